/* One call of mazed_solve(), and the steps that it is made of. A step that finds no way sets the
 * result's outcome and still returns MAZED_OK. */
#ifndef MAZED_ENGINE_TRIP_H
#define MAZED_ENGINE_TRIP_H

#include "engine/map.h"
#include "engine/tour.h"
#include "solver/search/headings.h"

typedef struct {
    const MazedMap *map;
    const Board *board;
    IndexUse use;
    const MazedContext *context;
    MazedQuery query; /* a copy, whose stops and destinations the steps may replace */
    MazedResult *result;
    bool has_unproved_cells; /* other cells of its places might give a cheaper route */
    MazedCells last_area;    /* for `closest`, if the trip ends at a stop that is an area */
    MazedMap *own_map;       /* `map`, if that was made for this trip alone; else NULL */
} Trip;

/* The query is valid. The caller closes the trip, after a failure too. */
MazedStatus trip_open(Trip *trip, const MazedMap *map, const MazedQuery *query,
                      const MazedContext *context, MazedResult *result);
void trip_close(Trip *trip);

/* Sets the result's outcome and route. */
MazedStatus trip_find_route(Trip *trip);

/* For a trip that fell short: gives the result the route that gets nearest. The outcome stays. */
MazedStatus trip_go_closest(Trip *trip);

static inline bool trip_goes_on(const Trip *trip, MazedStatus status) {
    return status == MAZED_OK && trip->result->outcome == MAZED_REACHED;
}

/* The most that the whole route may cost. */
static inline double trip_limit(const Trip *trip) {
    return trip->query.has_max_cost ? cost_with_ties(trip->query.max_cost) : INFINITY;
}

/* WAY_LINK for none, as after a link. */
static inline Way trip_heading(const Trip *trip) {
    return way_of_letter(trip->query.heading);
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

/* Under max_cost, a search cannot tell what is too far from what is out of reach. */
static inline void trip_fail_at_leg(Trip *trip, size_t leg) {
    bool at_stop = leg < trip->query.via.count && !trip->query.has_max_cost;
    MazedOutcome at_end = trip->query.has_max_cost ? MAZED_TOO_FAR : MAZED_NO_PATH;
    trip->result->outcome = at_stop ? MAZED_VIA_UNREACHABLE : at_end;
    trip->result->via_index = at_stop ? leg : 0;
}

/* rule_out.c: fails a trip of several legs before any is searched, if the index shows that one
 * must. */
void trip_fail_if_hopeless(Trip *trip);

/* rule_out.c: whether the index, the map's cuts or the lower bound show that `from` reaches none of
 * `ends` within `limit`. It searches nothing. */
bool trip_rules_out(const Trip *trip, MazedCell from, MazedCells ends, double limit);

/* rule_out.c: whether changes have walled in one end or the other, by a brief search. */
MazedStatus trip_find_walled_in(const Trip *trip, MazedCell from, MazedCells ends, bool *found);

/* leg.c: the route to the first cheapest of `ends`, which goes in `end`; or no route, if that would
 * cost more than `limit`. */
MazedStatus trip_solve_leg(Trip *trip, MazedCell from, MazedCells ends, double limit,
                           MazedRoute *route, MazedCell *end);

/* walk.c: walks the stops in order and on to the cheapest destination. */
MazedStatus trip_walk(Trip *trip);

/* walk.c: adds a leg, which starts where the result's route ends. Smoothing may reroute it. */
MazedStatus trip_append(Trip *trip, MazedRoute *leg, MazedCell end);

/* fewest_turns.c: as trip_walk(), with the fewest turns. */
MazedStatus trip_walk_straightest(Trip *trip);

/* turn_cost.c: as trip_walk(), paying for turns. */
MazedStatus trip_walk_with_turn_cost(Trip *trip);

/* turn_cost.c: as trip_walk_straightest(), by jumping with a tiny cost for each turn. It declines
 * where that would be slower, or not exact. */
MazedStatus trip_jump_straightest(Trip *trip, bool *declined);

/* turn_cost.c: a search that stands on the trip's source. The caller frees it in any case. */
MazedStatus trip_start_headings(const Trip *trip, HeadingSearch *search);

/* order.c: sets the result's order, and puts the trip's stops in it. */
MazedStatus trip_order_stops(Trip *trip);

/* order.c: sets `costs[stop * stride]` to the cost from each stop to the trip's end. */
MazedStatus trip_measure_ends(const Trip *trip, double *costs, size_t stride);

/* order.c: leaves the trip only stops that one route can pass, in an order in which it can. */
MazedStatus trip_drop_conflicting_stops(Trip *trip);

/* order_turns.c: of the cheapest orders of `tour`, one that allows the fewest turns. */
MazedStatus trip_order_straightest(const Trip *trip, const Tour *tour, uint32_t *order);

/* closest.c: keeps the stops that can be reached, in `stops`, and makes the destinations the
 * reachable cells nearest to them, in `ends`. The caller frees both lists. */
MazedStatus trip_aim_closest(Trip *trip, MazedCellList *stops, MazedCellList *ends);

#endif
