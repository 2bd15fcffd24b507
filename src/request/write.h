/* Answers are written straight into a buffer: as cJSON nodes, a long path takes 100 times longer.
 * Strings still go through cJSON, for their escapes. */
#ifndef MAZED_REQUEST_WRITE_H
#define MAZED_REQUEST_WRITE_H

#include "base/buffer.h"
#include "format/profiles.h"
#include "grid/goal.h"
#include "mazed/context.h"
#include "request/coordinates.h"

/* `text` must be valid UTF-8. */
void write_string(Buffer *out, const char *text);

/* A distance or the cost of a route, given in cells. INFINITY is written as null. */
void write_length(Buffer *out, const Coordinates *coordinates, double cells);

/* With every digit that it takes to read back as the same number. */
void write_exact_number(Buffer *out, double number);

/* The same for one that may be negative. */
void write_signed_number(Buffer *out, double number);

/* Its text has a NUL after it. */
void write_cell_value(Buffer *out, CellValue value);

/* The value that a cell's code stands for. */
void write_code(Buffer *out, const Profiles *profiles, double code);

void write_cell(Buffer *out, const Coordinates *coordinates, MazedCell cell);
MazedStatus write_cells(Buffer *out, const Coordinates *coordinates, MazedCells cells,
                        const MazedStop *stop);

/* Each as a cell or an area, the way that a request gives it. */
MazedStatus write_goals(Buffer *out, const Coordinates *coordinates, Goals goals,
                        const MazedStop *stop);

/* An array of `rows` arrays of `cols` costs of routes. */
MazedStatus write_cost_matrix(Buffer *out, const Coordinates *coordinates, const double *costs,
                              size_t rows, size_t cols, const MazedStop *stop);

/* What each cell costs, to the last digit, with 0 for a wall. */
MazedStatus write_grid(Buffer *out, const MazedGrid *grid, const MazedStop *stop);

/* Lists are written with a comma after each item. This ends one, in place of the last comma. */
static inline void write_list_end(Buffer *out, char bracket) {
    out->size -= out->size > 0 && out->data[out->size - 1] == ',';
    buffer_append_char(out, bracket);
}

/* Writes `[3,4],` in at most CELL_ROOM bytes, and returns its end. */
static inline char *put_cell_item(char *at, const Coordinates *coordinates, MazedCell cell) {
    *at++ = '[';
    at = put_pair(at, coordinates, cell);
    *at++ = ']';
    *at++ = ',';
    return at;
}

/* Takes in what was written at the place that buffer_reserve() gave. */
static inline void write_up_to(Buffer *out, const char *end) {
    out->size = (size_t)(end - out->data);
}

#endif
