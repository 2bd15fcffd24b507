/* Reads back an SVG that render/canvas_svg.c has written of walls, fences and ends. It follows the
 * strokes themselves, line by line. Any other line, such as an editor's or one for terrain, might
 * change the maze, so the drawing is then refused. */
#include <math.h>

#include "base/array.h"
#include "format/readers.h"
#include "grid/grid.h"

typedef struct {
    Reading *reading;
    MazedGrid *grid;
    double x; /* the pen, in cells from the top left corner */
    double y;
} Drawing;

/* Takes the stroke from that place to the pen. */
typedef bool Stroke(Drawing *drawing, double from_x, double from_y);

/* A number to a hundredth, and the space after it. */
static bool take_number(Span *path, double *number) {
    bool is_negative = span_take(path, "-");
    size_t whole = 0;
    if (!span_take_number(path, &whole) || whole > MAZED_MAX_CELLS) {
        return false;
    }
    *number = (double)whole;
    bool has_fraction = span_take(path, ".");
    for (int part = 10; has_fraction && part <= 100 && path->at < path->end && is_digit(*path->at);
         part *= 10) {
        *number += (double)(*path->at++ - '0') / part;
    }
    *number *= is_negative ? -1 : 1;
    span_take(path, " ");
    return true;
}

static int32_t nearest(double number) {
    return (int32_t)floor(number + 0.5);
}

/* Moves the pen by one command of a path. */
static bool take_move(Drawing *drawing, Span *path, double shift, char *command) {
    double first = 0;
    double second = 0;
    *command = *path->at++;
    bool has_two = *command == 'M' || *command == 'm';
    if (!is_one_of(*command, "Mmhv") || !take_number(path, &first) ||
        (has_two && !take_number(path, &second))) {
        return false;
    }
    drawing->x = (*command == 'M' ? shift : drawing->x) + (*command == 'v' ? 0 : first);
    drawing->y = (*command == 'M' ? shift : drawing->y) + (*command == 'v' ? first : second);
    return drawing->x >= 0 && drawing->x <= drawing->grid->cols && drawing->y >= 0 &&
           drawing->y <= drawing->grid->rows;
}

/* `shift` is what the group of the path adds to each coordinate. */
static bool follow_path(Drawing *drawing, Span path, double shift, Stroke *stroke) {
    while (!span_is_empty(path)) {
        double x = drawing->x;
        double y = drawing->y;
        char command;
        if (!take_move(drawing, &path, shift, &command) ||
            (is_one_of(command, "hv") && !stroke(drawing, x, y)) ||
            !reading_go_on(drawing->reading, 8 + (size_t)fabs(drawing->x - x + drawing->y - y))) {
            return false;
        }
    }
    return true;
}

static bool went_well(Drawing *drawing, MazedStatus status) {
    return status != MAZED_INVALID_ARGUMENT && problem_check(drawing->reading->problem, status);
}

/* It runs through the middle of a row. */
static bool add_wall(Drawing *drawing, double from_x, double from_y) {
    MazedEdit wall = {
        {{(int32_t)from_y, nearest(from_x)}, {(int32_t)drawing->y, nearest(drawing->x) - 1}}, 0};
    return went_well(drawing, mazed_grid_edit(drawing->grid, &wall, 1));
}

/* It runs between two rows or columns, or along an edge. */
static bool add_fence(Drawing *drawing, double from_x, double from_y) {
    const MazedGrid *grid = drawing->grid;
    MazedCell low = {nearest(from_y), nearest(from_x)};
    MazedCell high = {nearest(drawing->y), nearest(drawing->x)};
    MazedSide side;
    if (low.row == high.row) {
        side = low.row < grid->rows ? MAZED_UP : MAZED_DOWN;
        low.row = high.row -= side == MAZED_DOWN;
        high.col--;
    } else {
        side = low.col < grid->cols ? MAZED_LEFT : MAZED_RIGHT;
        low.col = high.col -= side == MAZED_RIGHT;
        high.row--;
    }
    return went_well(
        drawing, mazed_grid_fence(drawing->grid, (MazedArea){low, high}, side, MAZED_BLOCKS_BOTH));
}

static bool read_walls(Drawing *drawing, Span path) {
    return follow_path(drawing, path, 0, add_wall);
}

static bool read_fences(Drawing *drawing, Span path) {
    return follow_path(drawing, path, 0.5, add_fence);
}

/* Each mark starts with a move to the middle of its cell. */
static bool take_mark(Drawing *drawing, Span *path, MazedCell *cell) {
    char command = 0;
    bool ok = !span_is_empty(*path) && take_move(drawing, path, 0.5, &command) && command == 'M';
    *cell = ok ? (MazedCell){(int32_t)drawing->y, (int32_t)drawing->x} : (MazedCell){0, 0};
    path->at = span_find(*path, "M");
    return ok && reading_go_on(drawing->reading, 8);
}

static bool read_source(Drawing *drawing, Span path) {
    Maze *maze = drawing->reading->maze;
    maze->has_source = true;
    return take_mark(drawing, &path, &maze->source) && span_is_empty(path);
}

static bool read_destinations(Drawing *drawing, Span path) {
    for (MazedCell cell; !span_is_empty(path);) {
        if (!take_mark(drawing, &path, &cell) ||
            !went_well(drawing, cell_list_push(&drawing->reading->maze->destinations, cell))) {
            return false;
        }
    }
    return true;
}

/* How each line may begin. One without a reader says nothing of the maze. */
static const struct {
    const char *start;
    bool (*read)(Drawing *drawing, Span path);
} LINES[] = {
    {"<path stroke=\"#1c2128\"", read_walls},
    {"<path stroke=\"#a4abb5\"", read_walls},
    {"<g class=\"fence\">", read_fences},
    {"<g class=\"source\">", read_source},
    {"<g class=\"destination\">", read_destinations},
    {"<g class=\"route\">", NULL},
    {"<g class=\"smooth\">", NULL},
    {"<g class=\"ground\"", NULL},
    {"<g transform=", NULL},
    {"<rect width=", NULL},
    {"</g>", NULL},
};

static bool read_line(Drawing *drawing, Span line) {
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        if (span_take(&line, LINES[i].start)) {
            const char *data = span_find_text(line, " d=\"");
            Span path = {data ? data + strlen(" d=\"") : line.end, line.end};
            path.end = span_find(path, "\"");
            return !LINES[i].read || (data && LINES[i].read(drawing, path));
        }
    }
    return false;
}

static bool read_title(Span line, size_t *rows, size_t *cols) {
    return (span_take(&line, "<title>A maze of ") ||
            span_take(&line, "<title>The way through a maze of ")) &&
           span_take_number(&line, rows) && span_take(&line, " by ") &&
           span_take_number(&line, cols);
}

static bool marks_are_open(const Maze *maze) {
    bool are_open = !maze->has_source || mazed_grid_cost(maze->grid, maze->source) > 0;
    for (size_t i = 0; i < maze->destinations.count; i++) {
        are_open &= mazed_grid_cost(maze->grid, maze->destinations.cells[i]) > 0;
    }
    return are_open;
}

static bool read_drawing(Reading *reading, Span text) {
    Lines lines = lines_of(text, &reading->deadline);
    size_t rows = 0;
    size_t cols = 0;
    bool has_root = lines_next(&lines);
    if (!has_root || !lines_next(&lines) || !read_title(lines.line, &rows, &cols) ||
        !reading_start(reading, rows, cols)) {
        return false;
    }
    Drawing drawing = {.reading = reading, .grid = reading->maze->grid};
    MazedEdit all = {{{0, 0}, {drawing.grid->rows - 1, drawing.grid->cols - 1}}, 1};
    bool ok = went_well(&drawing, mazed_grid_edit(drawing.grid, &all, 1));
    while (ok && lines_next(&lines)) {
        if (span_take(&lines.line, "</svg>")) {
            return marks_are_open(reading->maze);
        }
        ok = read_line(&drawing, lines.line);
    }
    return false;
}

bool own_svg_read(Reading *reading, Span text) {
    if (read_drawing(reading, text)) {
        return true;
    }
    return reading->problem->code == PROBLEM_NONE &&
           reading_fail(reading,
                        "This SVG drawing cannot be read as a maze: only mazed's own can, "
                        "unedited and with just walls, fences and ends. Export it as a PNG.");
}
