/* One call of mazed_solve(), and the steps that it is made of. A step that finds no way sets the
 * result's outcome and still returns MAZED_OK. */
#ifndef MAZED_ENGINE_TRIP_H
#define MAZED_ENGINE_TRIP_H

#include "engine/map.h"

typedef struct {
    const Board *board;
    IndexUse use;
    const MazedContext *context;
    MazedQuery query; /* a copy, whose stops and destinations the steps may replace */
    MazedResult *result;
} Trip;

static inline bool trip_goes_on(const Trip *trip, MazedStatus status) {
    return status == MAZED_OK && trip->result->outcome == MAZED_REACHED;
}

/* Where leg `leg` starts. The leg after the last stop leads to a destination. */
static inline MazedCell trip_leg_start(const Trip *trip, size_t leg) {
    return leg == 0 ? trip->query.source : trip->query.via.cells[leg - 1];
}

static inline void trip_fail_at_leg(Trip *trip, size_t leg) {
    bool at_stop = leg < trip->query.via.count;
    trip->result->outcome = at_stop ? MAZED_VIA_UNREACHABLE : MAZED_NO_PATH;
    trip->result->via_index = at_stop ? leg : 0;
}

/* legs.c: walks the stops in order and on to the cheapest destination. */
MazedStatus trip_walk(Trip *trip);

/* legs.c: adds a leg, which starts where the result's route ends. */
MazedStatus trip_append(Trip *trip, const MazedRoute *leg, MazedCell end);

/* turns.c: as trip_walk(), with the fewest turns. */
MazedStatus trip_walk_straightest(Trip *trip);

/* order.c: sets the result's order, and puts the trip's stops in it. */
MazedStatus trip_order_stops(Trip *trip);

/* closest.c: keeps the stops that can be reached, in `stops`, and makes the destinations the
 * reachable cells nearest to them, in `ends`. The caller frees both lists. */
MazedStatus trip_aim_closest(Trip *trip, MazedCellList *stops, MazedCellList *ends);

#endif
