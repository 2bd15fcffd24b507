#ifndef MAZED_ENGINE_STRING_PULLING_H
#define MAZED_ENGINE_STRING_PULLING_H

#include "grid/route.h"
#include "mazed/context.h"

/* Sets `waypoints` to a few cells of a route without jumps, each in clear view of the next.
 * `terrain` has the costs that `grid` had before its clearance was applied. */
MazedStatus pull_string(const MazedGrid *grid, const MazedGrid *terrain, const MazedRoute *leg,
                        const MazedContext *context, MazedCellList *waypoints);

/* The four-way route through the cells that the segments cross. Its cost is not set. */
MazedStatus staircase_along(const MazedGrid *grid, MazedCells waypoints, MazedRoute *route);

#endif
