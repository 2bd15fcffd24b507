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
#include "grid/tolerance.h"

#define NO_WALL_NEAR INT64_MAX

/* The greatest squared distance between two centres that is within `distance`. A square root that
 * was rounded down still takes in its square. */
static inline int64_t square_within(double distance) {
    return distance < 1e9 ? (int64_t)(distance * distance * SQUARE_ROUNDING) : INT64_MAX - 1;
}

/* Receives the squared distances of one row. Beyond the reach, any may be NO_WALL_NEAR. */
typedef MazedStatus TakeDistances(void *taker, int32_t row, const int64_t *squares);

MazedStatus wall_distances(const MazedGrid *grid, double reach, TakeDistances *take, void *taker,
                           const MazedStop *stop);

/* The same in bytes, many times faster, for a grid that does not wrap. A squared distance of more
 * than `within`, which is below FAR_SQUARE, is given as FAR_SQUARE. A row has FAR_SQUARE after its
 * end, up to a multiple of NEAR_ROW_STEP. */
enum { FAR_SQUARE = UINT8_MAX, NEAR_ROW_STEP = 32 };

typedef MazedStatus TakeNearDistances(void *taker, int32_t row, const uint8_t *squares);

MazedStatus wall_distances_near(const MazedGrid *grid, int within, TakeNearDistances *take,
                                void *taker, const MazedStop *stop);

#endif
