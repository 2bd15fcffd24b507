/* A character per cell. A space is an open cell, but editors also add spaces at the ends of lines
 * and take them away, so the drawing is as wide as its visible part, and no row may be shorter. */
#include <unistr.h>

#include "format/text/shapes.h"

typedef struct {
    Reading *reading;
    Lines rows;
    Span ink;      /* from the first visible line to the last */
    size_t indent; /* bytes before every row */
    size_t width;
    size_t widest_line;
    bool commas_are_cells;
    bool has_inner_space;
    bool has_open_side; /* some row begins or ends with a space */
    bool has_dots_or_digits;
} Drawing;

static Span row_on(const Drawing *drawing, Span line) {
    return drawing->commas_are_cells ? line : row_unwrapped(line);
}

static size_t indent_of(Span row) {
    return (size_t)(span_trim(row).at - row.at);
}

/* Spaces before every row are an indent if the top and bottom rows begin right after them. */
static bool survey(Drawing *drawing) {
    size_t top_indent = 0;
    size_t bottom_indent = 0;
    drawing->indent = SIZE_MAX;
    for (Lines lines = drawing->rows; lines_next(&lines);) {
        if (line_is_void(lines.line)) {
            continue;
        }
        Span row = row_on(drawing, lines.line);
        Span visible = span_trim(row);
        if (!row_check_characters(drawing->reading, row, lines.number)) {
            return false;
        }
        bottom_indent = indent_of(row);
        top_indent = drawing->ink.at ? top_indent : bottom_indent;
        drawing->ink = (Span){drawing->ink.at ? drawing->ink.at : row.at, row.end};
        drawing->indent = bottom_indent < drawing->indent ? bottom_indent : drawing->indent;
        drawing->has_inner_space |= span_has(visible, ' ');
        drawing->has_dots_or_digits |= span_has(visible, '.') || span_has(visible, '1');
        size_t width = bottom_indent + span_character_count(visible);
        if (width > drawing->width) {
            drawing->width = width;
            drawing->widest_line = lines.number;
        }
    }
    drawing->indent = top_indent == drawing->indent && bottom_indent == top_indent ? top_indent : 0;
    drawing->width -= drawing->indent;
    return true;
}

/* Where open cells are written otherwise, a space at the end of a line is not one. */
static bool draws_with_spaces(const Drawing *drawing) {
    return drawing->has_inner_space || !drawing->has_dots_or_digits;
}

static bool is_inside(const Drawing *drawing, Span line) {
    return line.at > drawing->ink.at && line.at < drawing->ink.end;
}

/* Gives the cells on a line, which may be too few, or returns false if it holds no row. */
static bool cells_on(const Drawing *drawing, Span line, Span *row) {
    size_t full_size = drawing->indent + drawing->width;
    if (line_is_void(line)) {
        size_t spaces = (size_t)(span_trim_start(line, " ").at - line.at);
        *row = span_head(line, drawing->width);
        return draws_with_spaces(drawing) &&
               (is_inside(drawing, line) ? spaces >= full_size : spaces == full_size);
    }
    *row = row_on(drawing, line);
    Span visible = span_trim(*row);
    row->at += drawing->indent;
    const char *end = visible.end;
    size_t missing = drawing->width - span_character_count((Span){row->at, end});
    Span spare = span_head((Span){end, row->end}, draws_with_spaces(drawing) ? missing : 0);
    row->end = span_trim_start(spare, " ").at;
    return true;
}

static bool count_rows(Drawing *drawing, size_t *count) {
    Reading *reading = drawing->reading;
    size_t gap_line = 0;
    for (Lines lines = drawing->rows; lines_next(&lines);) {
        Span row;
        if (!cells_on(drawing, lines.line, &row)) {
            gap_line = !gap_line && is_inside(drawing, lines.line) ? lines.number : gap_line;
            continue;
        }
        size_t width = span_character_count(row);
        if (width != drawing->width) {
            return row_refuse_ragged(
                reading, lines.number, width, drawing->widest_line, drawing->width,
                drawing->has_inner_space ? "If it ends in open cells, write them as spaces or dots."
                                         : NULL);
        }
        drawing->has_open_side |= *row.at == ' ' || row.end[-1] == ' ';
        ++*count;
    }
    return !gap_line || !drawing->has_open_side ||
           problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                        "Line %zu could be a blank line or a row of open cells. Remove it, or fill "
                        "it with %zu spaces or dots.",
                        gap_line, drawing->width);
}

static size_t first_character_size(Span text) {
    ucs4_t character;
    return (size_t)u8_mbtouc(&character, (const uint8_t *)text.at, span_size(text));
}

static bool alternates_with(Span row, char character) {
    bool is_due = character == '|' && *row.at == '|';
    for (Span rest = row; !span_is_empty(rest); rest.at += first_character_size(rest)) {
        if (is_due && *rest.at != character) {
            return false;
        }
        is_due = !is_due;
    }
    return span_character_count(row) >= 3;
}

static bool all_rows_alternate_with(const Drawing *drawing, char character) {
    for (Lines lines = drawing->rows; lines_next(&lines);) {
        Span row;
        if (cells_on(drawing, lines.line, &row) && !alternates_with(row, character)) {
            return false;
        }
    }
    return true;
}

/* What stands for an open cell, if that is not the space. */
static char floor_of(const Drawing *drawing) {
    Span text = drawing->rows.rest;
    if (drawing->has_dots_or_digits) {
        return span_has(text, '.') ? '.' : '1';
    }
    bool has_dashes = span_has(text, '-') && span_find(text, "+|") == text.end;
    return (char)(span_has(text, 'O') ? 'O' : has_dashes ? '-' : 0);
}

/* In "S . #", "X O X" or ".|#|." the writer most likely meant three cells. Read as five, the spaces
 * would open a way through every wall, and the bars would close every way. */
static bool check_for_separators(const Drawing *drawing, size_t rows) {
    const Legend *legend = drawing->reading->options->legend;
    char separator = drawing->has_inner_space ? ' ' : '|';
    if (rows < 2 || legend_names(legend, cell_value_of_text(&separator, 1)) ||
        !all_rows_alternate_with(drawing, separator) || !floor_of(drawing)) {
        return true;
    }
    Hint advice = {0};
    if (separator == '|') {
        hint_add(&advice, "separators",
                 "Put commas between the cells, or nothing; or send the maze as JSON.");
    } else if (legend->has_walls) {
        hint_add(&advice, "separators", "Give `open` in place of `walls`: spaces then separate.");
    } else {
        hint_add(&advice, "floor", "If \"%c\" is the floor, set `open=%c`: spaces then separate.",
                 floor_of(drawing), floor_of(drawing));
    }
    problem_set(drawing->reading->problem, PROBLEM_UNREADABLE_FILE,
                "On line %zu and on all the others, each second character is \"%c\", which "
                "could separate the cells or be one.",
                drawing->widest_line, separator);
    problem_advise(drawing->reading->problem, &advice);
    return false;
}

/* A walled maze with a space after each cell, though its floor may be spaces too. As cells, it
 * would have a way through every wall. */
static bool is_spaced_out(const Drawing *drawing, size_t rows) {
    enum { SMALLEST_SIDE = 4, MOST_GAPS = 2 };
    const ReadOptions *options = drawing->reading->options;
    size_t cols = (drawing->width + 1) / 2;
    Span top = {drawing->ink.at, span_find(drawing->ink, "\r\n")};
    if (options->mode == READ_CELLS || rows < SMALLEST_SIDE || cols < SMALLEST_SIDE ||
        !all_rows_alternate_with(drawing, ' ') || span_word_count(top) + MOST_GAPS < cols ||
        floor_of(drawing)) {
        return false;
    }
    hint_add(options->hint, "separators",
             "Each second character is a space, and was taken to separate the cells, so the maze "
             "has %zu columns.",
             cols);
    return true;
}

static bool put_spaced_row(MazeBuilder *builder, MazedCell cell, Span row) {
    for (; row.at < row.end; cell.col++) {
        size_t size = first_character_size(row);
        if (!builder_put_characters(builder, cell, row.at, size)) {
            return false;
        }
        row.at += size;
        span_take(&row, " ");
    }
    return true;
}

bool drawing_read(Reading *reading, const Text *text) {
    Drawing drawing = {.reading = reading, .rows = text->rows};
    const Legend *legend = reading->options->legend;
    drawing.commas_are_cells = legend_names(legend, cell_value_of_text(",", 1)) ||
                               legend_names(legend, cell_value_of_text(";", 1));
    size_t rows = 0;
    if (!survey(&drawing) || (drawing.width > 0 && !count_rows(&drawing, &rows)) ||
        !check_for_separators(&drawing, rows)) {
        return false;
    }
    bool is_spaced = is_spaced_out(&drawing, rows);
    if (!heading_start_maze(reading, text, rows,
                            is_spaced ? (drawing.width + 1) / 2 : drawing.width)) {
        return false;
    }
    int32_t row = 0;
    for (Lines lines = drawing.rows; lines_next(&lines);) {
        Span cells;
        reading->builder.line = lines.number;
        if (!cells_on(&drawing, lines.line, &cells)) {
            continue;
        }
        MazedCell first = {row++, 0};
        if (is_spaced
                ? !put_spaced_row(&reading->builder, first, cells)
                : !builder_put_characters(&reading->builder, first, cells.at, span_size(cells))) {
            return false;
        }
    }
    return true;
}
