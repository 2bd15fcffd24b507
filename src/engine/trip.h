/* One call of mazed_solve(), and the steps that it is made of. A step that finds no way sets the
 * result's outcome and still returns MAZED_OK. */
#ifndef MAZED_ENGINE_TRIP_H
#define MAZED_ENGINE_TRIP_H

#include "engine/map.h"
#include "engine/tour.h"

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

/* The cells at which it may end. With none, it ends where it starts. */
static inline MazedCells trip_leg_ends(const Trip *trip, size_t leg) {
    MazedCells via = trip->query.via;
    return leg < via.count ? (MazedCells){&via.cells[leg], 1} : trip->query.destinations;
}

static inline void trip_fail_at_leg(Trip *trip, size_t leg) {
    bool at_stop = leg < trip->query.via.count;
    trip->result->outcome = at_stop ? MAZED_VIA_UNREACHABLE : MAZED_NO_PATH;
    trip->result->via_index = at_stop ? leg : 0;
}

/* rule_out.c: fails a trip that the index shows to be hopeless. */
MazedStatus trip_rule_out(Trip *trip);

/* legs.c: walks the stops in order and on to the cheapest destination. */
MazedStatus trip_walk(Trip *trip);

/* legs.c: adds a leg, which starts where the result's route ends. */
MazedStatus trip_append(Trip *trip, const MazedRoute *leg, MazedCell end);

/* turns.c: as trip_walk(), with the fewest turns. */
MazedStatus trip_walk_straightest(Trip *trip);

/* order.c: sets the result's order, and puts the trip's stops in it. */
MazedStatus trip_order_stops(Trip *trip);

/* order_turns.c: of the cheapest orders of `tour`, one that allows the fewest turns. */
MazedStatus trip_order_straightest(const Trip *trip, const Tour *tour, uint32_t *order);

/* closest.c: keeps the stops that can be reached, in `stops`, and makes the destinations the
 * reachable cells nearest to them, in `ends`. The caller frees both lists. */
MazedStatus trip_aim_closest(Trip *trip, MazedCellList *stops, MazedCellList *ends);

#endif
