/* The routes of one leg that have the fewest turns among the cheapest. */
#ifndef MAZED_ENGINE_RAYS_H
#define MAZED_ENGINE_RAYS_H

#include "solver/flood.h"

/* A leg from one cell to the cheapest of some others, flooded. */
typedef struct {
    MazedCell source;
    MazedCells ends;
    Flood flood;
    double cost; /* INFINITY when there is no route */
} FloodedLeg;

/* With no `ends`, the leg ends where it starts. */
MazedStatus rays_flood(const Board *board, MazedAlgorithm method, MazedCell source, MazedCells ends,
                       const MazedContext *context, FloodedLeg *leg);

/* The first moves with which the fewest turns are possible. No other move matters to the leg
 * before: any other costs a turn more, and so does turning into one of these. */
typedef struct {
    int count; /* 0 when the route has no moves, so that any heading will do */
    uint8_t ways[ALL_DIRECTIONS];
    size_t first_corner[ALL_DIRECTIONS + 1]; /* where each one's route lies in a list of corners */
    uint32_t runs; /* the straight runs that the leg adds to those after it */
} Departures;

/* The leg's cost is finite and not 0. `onward` is how the next leg can start. The routes are added
 * to `corners`. */
MazedStatus rays_find(const FloodedLeg *leg, const Departures *onward, const MazedContext *context,
                      MazedCellList *corners, Departures *departures);

#endif
