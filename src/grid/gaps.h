/* The gaps in a grid's border. A gap is a run of open cells, which may turn a corner. */
#ifndef MAZED_GRID_GAPS_H
#define MAZED_GRID_GAPS_H

#include "grid/grid.h"

typedef struct {
    int count;
    int32_t cells;    /* in all of them */
    MazedCell two[2]; /* if there are up to two: the first cell of each, all in reading order */
} Gaps;

/* It stops once there are more than `most`. With `inverted`, walls are open and open cells are
 * walls. A single row or column has no border, and so no gaps. */
Gaps gaps_find(const MazedGrid *grid, int most, bool inverted);

static inline int32_t border_length(const MazedGrid *grid) {
    return grid->rows == 1 || grid->cols == 1 ? 0 : 2 * (grid->rows + grid->cols - 2);
}

#endif
