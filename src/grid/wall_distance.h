/* The exact Euclidean distance from each cell's centre to the nearest wall's, a row at a time, in
 * time linear in the cells and memory linear in the columns. The grid's edge is no wall, and a
 * wrapped edge is looked across.
 *
 * A. Meijster, J. Roerdink and W. Hesselink, "A General Algorithm for Computing Distance Transforms
 * in Linear Time", 2000. */
#ifndef MAZED_GRID_WALL_DISTANCE_H
#define MAZED_GRID_WALL_DISTANCE_H

#include "base/stop.h"
#include "grid/grid.h"

#define NO_WALL_NEAR INT64_MAX

/* Receives the squared distances of one row. Beyond the reach, any may be NO_WALL_NEAR. */
typedef MazedStatus TakeDistances(void *taker, int32_t row, const int64_t *squares);

typedef struct {
    int32_t first;
    int32_t end;
} RowRange;

MazedStatus wall_distances(const MazedGrid *grid, RowRange rows, double reach, TakeDistances *take,
                           void *taker, const MazedStop *stop);

#endif
