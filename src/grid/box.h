/* A rectangle of cells, with both corners inside it. */
#ifndef MAZED_GRID_BOX_H
#define MAZED_GRID_BOX_H

#include "mazed/query.h"

typedef MazedArea Box;

static inline int32_t clamp_between(int32_t value, int32_t low, int32_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

static inline void box_add(Box *box, MazedCell cell) {
    box->low.row = clamp_between(cell.row, 0, box->low.row);
    box->low.col = clamp_between(cell.col, 0, box->low.col);
    box->high.row = clamp_between(cell.row, box->high.row, INT32_MAX);
    box->high.col = clamp_between(cell.col, box->high.col, INT32_MAX);
}

static inline Box box_around(MazedCells cells) {
    Box box = {{INT32_MAX, INT32_MAX}, {0, 0}};
    for (size_t i = 0; i < cells.count; i++) {
        box_add(&box, cells.cells[i]);
    }
    return box;
}

/* How far apart two ranges of rows, or of columns, lie. */
static inline int32_t gap_between(int32_t low, int32_t high, int32_t other_low,
                                  int32_t other_high) {
    int32_t gap = other_low - high > low - other_high ? other_low - high : low - other_high;
    return gap > 0 ? gap : 0;
}

/* The cell of the box that is nearest to `cell`. */
static inline MazedCell box_nearest(const Box *box, MazedCell cell) {
    return (MazedCell){clamp_between(cell.row, box->low.row, box->high.row),
                       clamp_between(cell.col, box->low.col, box->high.col)};
}

#endif
