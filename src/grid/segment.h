/* The canonical route across the open ground of a plain grid: diagonally first and then straight,
 * or without diagonals, up or down first. No route between its ends has fewer or cheaper moves. */
#ifndef MAZED_GRID_SEGMENT_H
#define MAZED_GRID_SEGMENT_H

#include "grid/route.h"

/* The one cell where it turns; an end if it does not. */
static inline MazedCell segment_bend(MazedDiagonal rule, MazedCell from, MazedCell to) {
    if (rule == MAZED_DIAGONAL_NEVER) {
        return (MazedCell){to.row, from.col};
    }
    int32_t rows = to.row - from.row;
    int32_t cols = to.col - from.col;
    int32_t steps = abs(rows) < abs(cols) ? abs(rows) : abs(cols);
    return (MazedCell){from.row + (rows < 0 ? -steps : steps),
                       from.col + (cols < 0 ? -steps : steps)};
}

/* Extends a route that ends at `from`. */
static inline MazedStatus route_add_segment(MazedDiagonal rule, MazedCell from, MazedCell to,
                                            MazedRoute *route) {
    MazedStatus status = route_extend(route, segment_bend(rule, from, to));
    if (status != MAZED_OK) {
        return status;
    }
    return route_extend(route, to);
}

#endif
