/* The one definition of a grid's MazedClearance. Like a footprint, it becomes walls and costs
 * before any search starts. */
#ifndef MAZED_GRID_CLEARANCE_H
#define MAZED_GRID_CLEARANCE_H

#include "grid/grid.h"
#include "grid/tolerance.h"

static inline bool grid_has_clearance(const MazedGrid *grid) {
    return grid->clearance.radius >= 1 || grid->clearance.distance > 1;
}

/* Closes the cells of `standable`, an overlay, that are too near the walls of `grid`, and makes
 * those a little farther dearer. */
MazedStatus clearance_apply(const MazedGrid *grid, MazedGrid *standable, const MazedStop *stop);

/* The same, given what it made of an `old` grid of that size: only the rows near a change are
 * measured again. `standable` has the open cells of `grid`. */
MazedStatus clearance_update(const MazedGrid *old, const MazedGrid *old_standable,
                             const MazedGrid *grid, MazedGrid *standable, const MazedStop *stop);

/* The greatest squared distance between two centres that is within `distance`. A square root that
 * was rounded down still takes in its square. */
static inline int64_t square_within(double distance) {
    return distance < 1e9 ? (int64_t)(distance * distance * SQUARE_ROUNDING) : INT64_MAX - 1;
}

#endif
