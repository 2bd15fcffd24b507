#include "format/builder.h"

#include <math.h>
#include <stdio.h>
#include <unistr.h>

#include "base/array.h"
#include "grid/grid.h"

bool builder_start(MazeBuilder *builder, const ReadOptions *options, size_t rows, size_t cols,
                   Maze *maze, Problem *problem) {
    *builder = (MazeBuilder){
        .options = options, .maze = maze, .problem = problem, .meter = {.stop = options->stop}};
    if (rows == 0 || cols == 0) {
        return problem_fail(problem, PROBLEM_EMPTY_MAZE,
                            "The maze has no cells. It needs at least one row and one column.");
    }
    size_t max_cells = options->max_cells < MAZED_MAX_CELLS ? options->max_cells : MAZED_MAX_CELLS;
    if (rows > max_cells / cols) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "The maze has %zu rows of %zu cells, and the limit is %zu cells "
                            "(--max-cells).",
                            rows, cols, max_cells);
    }
    maze->grid = mazed_grid_new((int32_t)rows, (int32_t)cols);
    return maze->grid || problem_no_memory(problem);
}

typedef struct {
    char text[80];
} Place;

static Place place_of(const MazeBuilder *builder, MazedCell cell) {
    Place place;
    int size = snprintf(place.text, sizeof place.text, "row %d, column %d", cell.row, cell.col);
    if (builder->line > 0) {
        snprintf(place.text + size, sizeof place.text - (size_t)size, " (line %zu)", builder->line);
    }
    return place;
}

static bool refuse_value(MazeBuilder *builder, MazedCell cell, CellValue value) {
    builder->bad_cell = cell;
    Place place = place_of(builder, cell);
    if (value.text) {
        return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                            "The value \"%s\" at %s has no meaning. List the values that can be "
                            "entered in `open`, or give this one a cost in `costs`.",
                            excerpt_of(value.text, value.size).text, place.text);
    }
    if (!isfinite(value.number) || builder->options->legend->values_are_costs) {
        return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                            "The number at %s is out of range. A cost lies between %g and %g.",
                            place.text, MAZED_MIN_COST, MAZED_MAX_COST);
    }
    return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                        "The value %.15g at %s has no meaning. List the values that can be entered "
                        "in `open`, give this one a cost in `costs`, or set `costs` to \"values\".",
                        value.number, place.text);
}

static bool mark_source(MazeBuilder *builder, MazedCell cell) {
    Maze *maze = builder->maze;
    if (!maze->has_source) {
        maze->has_source = true;
        maze->source = cell;
    } else if (!builder->options->source_given) {
        builder->bad_cell = cell;
        return problem_fail(builder->problem, PROBLEM_BAD_CELL,
                            "There is a second source mark at %s; the first is at row %d, column "
                            "%d. Keep one, give `source`, or make the letter terrain by naming it "
                            "in `open` or `costs`.",
                            place_of(builder, cell).text, maze->source.row, maze->source.col);
    }
    return true;
}

/* Characters are looked up once. An unknown one ends the build, so 0 can mean "not yet". */
static CellMeaning character_meaning(MazeBuilder *builder, char character) {
    CellMeaning *meaning = &builder->by_character[(size_t)character];
    if (meaning->kind == CELL_UNKNOWN) {
        builder->maze->has_zeros |= character == '0';
        *meaning = legend_meaning(builder->options->legend, cell_value_of_text(&character, 1));
    }
    return *meaning;
}

static CellMeaning meaning_of(MazeBuilder *builder, CellValue value) {
    if (!value.text && value.number >= 0 && value.number <= 9 &&
        value.number == (int)value.number) {
        return character_meaning(builder, (char)('0' + (int)value.number));
    }
    if (value.text && value.size == 1 && (uint8_t)*value.text < COUNT_OF(builder->by_character)) {
        return character_meaning(builder, *value.text);
    }
    return legend_meaning(builder->options->legend, value);
}

static bool count_work(MazeBuilder *builder, size_t work) {
    return problem_check(builder->problem, stop_meter_add(&builder->meter, work));
}

bool builder_put(MazeBuilder *builder, MazedCell cell, CellValue value) {
    CellMeaning meaning = meaning_of(builder, value);
    if (meaning.kind == CELL_UNKNOWN) {
        return refuse_value(builder, cell, value);
    }
    if (meaning.kind == CELL_SOURCE && !mark_source(builder, cell)) {
        return false;
    }
    if (meaning.kind == CELL_DESTINATION &&
        !problem_check(builder->problem, cell_list_push(&builder->maze->destinations, cell))) {
        return false;
    }
    MazedGrid *grid = builder->maze->grid;
    uint64_t is_open = meaning.kind != CELL_WALL;
    return problem_check(builder->problem,
                         grid_open_bits(grid, grid_node(grid, cell), is_open, meaning.cost)) &&
           count_work(builder, 1);
}

/* Sets a bit for each open cell among the first characters that are already known to be a wall or
 * open at `cost`, and returns how many of those there are. */
static size_t pack_known_characters(const MazeBuilder *builder, const char *text, size_t size,
                                    double cost, uint64_t *open) {
    uint64_t bits = 0;
    size_t count = 0;
    for (; count < size && count < 64 && (uint8_t)text[count] < 128; count++) {
        const CellMeaning *meaning = &builder->by_character[(size_t)text[count]];
        uint64_t is_open = (meaning->kind == CELL_OPEN) & (meaning->cost == cost);
        if (!(is_open | (meaning->kind == CELL_WALL))) {
            break;
        }
        bits |= is_open << count;
    }
    *open = bits;
    return count;
}

bool builder_put_characters(MazeBuilder *builder, int32_t row, const char *text, size_t size) {
    MazedGrid *grid = builder->maze->grid;
    MazedCell cell = {row, 0};
    for (const char *end = text + size; text < end;) {
        uint64_t open;
        double cost = grid->min_cost;
        size_t count = pack_known_characters(builder, text, (size_t)(end - text), cost, &open);
        grid_open_bits(grid, grid_node(grid, cell), open, cost); /* a known cost cannot fail */
        text += count;
        cell.col += (int32_t)count;
        if (!count_work(builder, count)) {
            return false;
        }
        if (count < 64 && text < end) {
            ucs4_t character;
            size_t bytes =
                (size_t)u8_mbtouc(&character, (const uint8_t *)text, (size_t)(end - text));
            if (!builder_put(builder, cell, cell_value_of_text(text, bytes))) {
                return false;
            }
            text += bytes;
            cell.col++;
        }
    }
    return true;
}

/* No legend leaves 0 or 1 without a meaning, or makes a mark of either. */
bool builder_put_bits(MazeBuilder *builder, MazedCell first, const uint64_t *bits, size_t count) {
    MazedGrid *grid = builder->maze->grid;
    double one_cost = character_meaning(builder, '1').cost;
    Node node = grid_node(grid, first);
    for (size_t done = 0; done < count; done += 64, node += 64, bits++) {
        uint64_t cells = count - done < 64 ? (UINT64_C(1) << (count - done)) - 1 : UINT64_MAX;
        double zero_cost = ~*bits & cells ? character_meaning(builder, '0').cost : 0;
        if ((one_cost > 0 && grid_open_bits(grid, node, *bits & cells, one_cost) != MAZED_OK) ||
            (zero_cost > 0 && grid_open_bits(grid, node, ~*bits & cells, zero_cost) != MAZED_OK)) {
            return problem_no_memory(builder->problem);
        }
    }
    return count_work(builder, 1 + count / 16);
}
