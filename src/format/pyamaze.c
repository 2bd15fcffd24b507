/* The CSV that the Python package pyamaze saves: a heading, and then a line for each cell, which
 * counts from (1, 1) and has a 1 for each way out.
 *
 *     cell  ,E,W,N,S
 *     "(1, 1)",1,0,0,0 */
#include <ctype.h>

#include "format/readers.h"
#include "grid/grid.h"

static const char PUNCTUATION[] = " \t\"'(),;";

typedef struct {
    size_t row;
    size_t col;
    int mask;
} PyamazeCell;

static bool parse_heading(Span line, MaskSides *sides) {
    static const char LETTERS[] = {[DOWN] = 's', [RIGHT] = 'e', [UP] = 'n', [LEFT] = 'w'};
    unsigned seen = 0;
    line = span_trim_start(line, PUNCTUATION);
    bool ok = span_take(&line, "cell") || span_take(&line, "Cell") || span_take(&line, "CELL");
    for (int bit = 0; ok && bit < MASK_BITS; bit++) {
        line = span_trim_start(line, PUNCTUATION);
        const char *letter = span_is_empty(line)
                                 ? NULL
                                 : memchr(LETTERS, tolower((uint8_t)*line.at++), sizeof LETTERS);
        ok = letter != NULL;
        sides->of_bit[bit] = ok ? (Direction)(letter - LETTERS) : DOWN;
        seen |= 1U << sides->of_bit[bit];
    }
    return ok && seen == (1U << MASK_BITS) - 1 && span_is_empty(span_trim_start(line, PUNCTUATION));
}

/* Returns what follows the heading, which may stand below a title; or NULL if there is none. */
static const char *find_heading(Span text, MaskSides *sides) {
    enum { SEARCHED_BYTES = 512 };
    for (text = span_head(text, SEARCHED_BYTES); !span_is_empty(text);) {
        Span line = {text.at, span_find(text, "\r\n")};
        if (parse_heading(line, sides)) {
            return line.end;
        }
        text = span_trim_start((Span){line.end, text.end}, "\r\n");
    }
    return NULL;
}

bool pyamaze_is_maze(Span text) {
    return find_heading(text, &(MaskSides){0}) != NULL;
}

static bool take_number(Span *line, size_t *number) {
    *line = span_trim_start(*line, PUNCTUATION);
    bool ok = span_take_number(line, number);
    span_take(line, ".0");
    return ok;
}

static bool parse_cell(Span line, PyamazeCell *cell) {
    *cell = (PyamazeCell){0};
    bool ok = take_number(&line, &cell->row) && take_number(&line, &cell->col);
    for (int bit = 0; ok && bit < MASK_BITS; bit++) {
        size_t is_open = 0;
        ok = take_number(&line, &is_open) && is_open <= 1;
        cell->mask |= (is_open == 1) << bit;
    }
    return ok && cell->row > 0 && cell->col > 0 &&
           span_is_empty(span_trim_start(line, PUNCTUATION));
}

/* The fence that closes a block of Markdown is passed over too. */
static bool is_void(Span line) {
    span_take(&line, "```");
    return span_is_empty(span_trim_start(line, PUNCTUATION));
}

static bool measure(Reading *reading, Lines lines) {
    size_t rows = 0;
    size_t cols = 0;
    size_t count = 0;
    while (lines_next(&lines)) {
        PyamazeCell cell;
        if (is_void(lines.line)) {
            continue;
        }
        if (!parse_cell(lines.line, &cell)) {
            return reading_fail(reading,
                                "This is a maze of pyamaze's, but line %zu is not a cell and four "
                                "of 0 or 1, such as \"(1, 1)\",1,0,0,0.",
                                lines.number);
        }
        rows = cell.row > rows ? cell.row : rows;
        cols = cell.col > cols ? cell.col : cols;
        count++;
    }
    if (cols > 0 && (count % cols != 0 || count / cols != rows)) {
        return problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                            "This maze of pyamaze's reaches row %zu and column %zu, but lists %zu "
                            "cells. It may have been cut short.",
                            rows, cols, count);
    }
    return reading_start(reading, rows, cols);
}

bool pyamaze_read(Reading *reading, Span text) {
    if (!legend_is_default(reading->options->legend)) {
        return problem_fail(reading->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "A maze of pyamaze's says itself where its walls are, and its cells "
                            "have no values. Leave out the option that names some.");
    }
    MaskSides sides = {.are_passages = true};
    const char *heading_end = find_heading(text, &sides);
    Lines lines = lines_of(text, &reading->deadline);
    while (lines_next(&lines)) {
        if (lines.line.end >= heading_end) {
            break;
        }
    }
    if (!measure(reading, lines)) {
        return false;
    }
    MazedGrid *grid = reading->maze->grid;
    while (lines_next(&lines)) {
        PyamazeCell listed;
        if (!parse_cell(lines.line, &listed)) {
            continue;
        }
        MazedCell cell = {(int32_t)listed.row - 1, (int32_t)listed.col - 1};
        if (grid_cell_is_open(grid, cell)) {
            return reading_fail(reading, "Line %zu lists the cell (%zu, %zu) a second time.",
                                lines.number, listed.row, listed.col);
        }
        MaskRun run = masks_of_value(cell_value_of_number(listed.mask));
        if (!problem_check(reading->problem, masks_put(grid, &sides, cell, &run))) {
            return false;
        }
    }
    return true;
}
