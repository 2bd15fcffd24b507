#ifndef MAZED_ENGINE_SMOOTH_H
#define MAZED_ENGINE_SMOOTH_H

#include "grid/route.h"
#include "mazed/context.h"

/* Adds the any-angle waypoints of one leg to `waypoints`, which is empty or ends where it starts.
 */
MazedStatus smooth_append(const MazedGrid *grid, const MazedRoute *leg, const MazedContext *context,
                          MazedCellList *waypoints);

#endif
