/* The one definition of a MazedClearance, as walls and costs. */
#ifndef MAZED_GRID_CLEARANCE_H
#define MAZED_GRID_CLEARANCE_H

#include "grid/grid.h"

static inline bool grid_has_clearance(const MazedGrid *grid) {
    return grid->clearance.radius >= 1 || grid->clearance.distance > 1;
}

/* One that adds no cost has no distance either, so that equal ones give a map one id. */
static inline MazedClearance clearance_normalised(MazedClearance clearance) {
    bool is_idle = clearance.distance == 0 || clearance.cost == 0;
    return is_idle ? (MazedClearance){.radius = clearance.radius} : clearance;
}

/* Closes the cells of `standable`, which has the size of `grid`, that are too near the walls of
 * `grid`. Those a little farther get the cost that they have in `grid`, raised. */
MazedStatus clearance_apply(const MazedGrid *grid, MazedClearance clearance, MazedGrid *standable,
                            const MazedStop *stop);

#endif
