/* The routes of one leg that have the fewest turns among the cheapest. */
#ifndef MAZED_ENGINE_RAYS_H
#define MAZED_ENGINE_RAYS_H

#include "solver/flood.h"

/* The first moves with which the fewest turns are possible. No other move matters to the leg
 * before: arriving with it costs a turn, and arriving with one of these may not. */
typedef struct {
    int count; /* 0 when the route has no moves, so that any heading will do */
    uint8_t ways[ALL_DIRECTIONS];
    size_t first_corner[ALL_DIRECTIONS + 1]; /* where each one's route lies in a list of corners */
} Departures;

/* `flood` ran from `source` to the nearest of `ends`, and reached one that is not the source.
 * `onward` is how the next leg can start. The routes are added to `corners`. */
MazedStatus rays_find(const Flood *flood, MazedCell source, MazedCells ends,
                      const Departures *onward, const MazedContext *context, MazedCellList *corners,
                      Departures *departures);

#endif
