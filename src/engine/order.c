/* optimize_order: measures the legs between the stops, and hands them to a tour solver. */
#include <string.h>

#include "engine/choose.h"
#include "engine/result.h"
#include "engine/table.h"
#include "engine/tour.h"
#include "engine/trip.h"
#include "solver/search/search.h"
#include "solver/workspace.h"

static const ScratchKey PLACES = {"order places"};
static const ScratchKey COSTS = {"order costs"};
static const ScratchKey END_COSTS = {"order end costs"};

/* With more destinations than this, one search from them all beats the index. */
enum { MOST_INDEXED_ENDS = 64 };

/* Below this, the few one-way moves of a map hardly keep a tour from being reversed. */
static const double LEAST_ASYMMETRY = 0.01;

/* Both of these set `costs[stop * stride]` to the cost from the stop to its nearest destination. */

static MazedStatus measure_ends_by_index(const Trip *trip, double *costs, size_t stride) {
    MazedCells stops = trip->query.via;
    MazedCells ends = trip->query.destinations;
    double *table =
        scratch_get(trip->context->workspace, &END_COSTS, stops.count, ends.count * sizeof *table);
    MazedTableQuery query = {.sources = stops, .destinations = ends};
    MazedStatus status =
        table ? table_fill(trip->board, trip->use, &query, trip->context, table) : MAZED_NO_MEMORY;
    for (size_t stop = 0; stop < stops.count && status == MAZED_OK; stop++) {
        costs[stop * stride] = INFINITY;
        for (size_t end = 0; end < ends.count; end++) {
            costs[stop * stride] = fmin(costs[stop * stride], table[stop * ends.count + end]);
        }
    }
    return status;
}

static MazedStatus measure_ends_by_flood(const Trip *trip, double *costs, size_t stride) {
    MazedCells stops = trip->query.via;
    SearchPlan plan = {.method = choose_search(trip->board, MAZED_AUTO, false),
                       .origins = trip->query.destinations,
                       .toward_origins = true,
                       .goals = stops,
                       .goal_costs_only = true};
    SearchTree search;
    MazedStatus status = search_run(trip->board, &plan, trip->context, &search);
    for (size_t stop = 0; stop < stops.count && status == MAZED_OK; stop++) {
        costs[stop * stride] = search_cell_cost(&search, stops.cells[stop]);
    }
    return status;
}

MazedStatus trip_measure_ends(const Trip *trip, double *costs, size_t stride) {
    size_t stops = trip->query.via.count;
    size_t ends = trip->query.destinations.count;
    if (ends == 0) {
        for (size_t stop = 0; stop < stops; stop++) {
            costs[stop * stride] = 0;
        }
        return MAZED_OK;
    }
    bool has_routes = trip->use.trust != INDEX_NO_ROUTES;
    return has_routes && ends <= (index_has_tables(trip->use.index) ? MOST_INDEXED_ENDS : 1)
               ? measure_ends_by_index(trip, costs, stride)
               : measure_ends_by_flood(trip, costs, stride);
}

/* The trip's stops and then its source, with room for the costs of their Tour. */
typedef struct {
    size_t stops;
    MazedCell *places;
    double *costs;
    uint32_t *order;
} Legs;

static double leg_cost(const Legs *legs, size_t from, size_t to) {
    return legs->costs[from * (legs->stops + 1) + to];
}

static bool start_legs(const Trip *trip, Legs *legs) {
    MazedCells via = trip->query.via;
    MazedWorkspace *workspace = trip->context->workspace;
    size_t side = via.count + 1;
    trip->result->order = result_array(trip->result->order, via.count, sizeof *legs->order);
    *legs = (Legs){via.count, scratch_get(workspace, &PLACES, side, sizeof *legs->places),
                   scratch_get(workspace, &COSTS, side, side * sizeof *legs->costs),
                   trip->result->order};
    if (!legs->places || !legs->costs || !legs->order) {
        return false;
    }
    memcpy(legs->places, via.cells, via.count * sizeof *legs->places);
    legs->places[via.count] = trip->query.source;
    return true;
}

static MazedStatus measure_rows(const Trip *trip, const Legs *legs, size_t first, size_t count) {
    MazedTableQuery table = {.sources = {legs->places + first, count},
                             .destinations = {legs->places, legs->stops + 1}};
    return table_fill(trip->board, trip->use, &table, trip->context,
                      legs->costs + first * (legs->stops + 1));
}

/* Puts `stop` among the first `count` of the order, as late as it can be passed. False if it and
 * one of them cannot reach each other. Reaching is transitive, so any other stops fit on one route.
 */
static bool insert_stop(const Legs *legs, size_t count, uint32_t stop) {
    size_t place = 0;
    while (place < count && !isinf(leg_cost(legs, legs->order[place], stop))) {
        place++;
    }
    if (place < count && isinf(leg_cost(legs, stop, legs->order[place]))) {
        return false;
    }
    memmove(legs->order + place + 1, legs->order + place, (count - place) * sizeof *legs->order);
    legs->order[place] = stop;
    return true;
}

static void fail_if(Trip *trip, MazedStatus status, bool fails, size_t leg) {
    if (trip_goes_on(trip, status) && fails) {
        trip_fail_at_leg(trip, leg);
    }
}

/* Leaves a possible order, which is the given one if that is possible. The source's row comes
 * first, so that a stop out of reach is found after one search. */
static MazedStatus measure_legs(Trip *trip, const Legs *legs) {
    size_t stops = legs->stops;
    MazedStatus status = measure_rows(trip, legs, stops, 1);
    for (size_t stop = 0; stop < stops && status == MAZED_OK; stop++) {
        double cost = leg_cost(legs, stops, stop);
        fail_if(trip, status, isinf(cost) || cost > trip_limit(trip), stop);
    }
    if (trip_goes_on(trip, status)) {
        status = measure_rows(trip, legs, 0, stops);
    }
    for (uint32_t stop = 0; stop < stops && trip_goes_on(trip, status); stop++) {
        fail_if(trip, status, !insert_stop(legs, stop, stop), stop);
    }
    if (trip_goes_on(trip, status)) {
        status = trip_measure_ends(trip, legs->costs + stops, stops + 1);
    }
    if (trip_goes_on(trip, status)) {
        fail_if(trip, status, isinf(leg_cost(legs, legs->order[stops - 1], stops)), stops);
    }
    return status;
}

/* Local search adds and subtracts costs, so a leg that cannot be made gets one that is finite, and
 * more expensive than any order without it. */
static void price_missing_legs(const Legs *legs) {
    size_t count = (legs->stops + 1) * (legs->stops + 1);
    double highest = MAZED_MIN_COST;
    for (size_t i = 0; i < count; i++) {
        highest = legs->costs[i] > highest && !isinf(legs->costs[i]) ? legs->costs[i] : highest;
    }
    for (size_t i = 0; i < count; i++) {
        legs->costs[i] =
            isinf(legs->costs[i]) ? highest * (double)(legs->stops + 2) : legs->costs[i];
    }
}

/* Judged by the legs between stops that are listed side by side. */
static bool legs_are_lopsided(const Legs *legs) {
    double difference = 0;
    double sum = 0;
    for (size_t stop = 1; stop < legs->stops; stop++) {
        difference += fabs(leg_cost(legs, stop - 1, stop) - leg_cost(legs, stop, stop - 1));
        sum += leg_cost(legs, stop - 1, stop);
    }
    return difference > LEAST_ASYMMETRY * sum;
}

static MazedStatus solve_tour(Trip *trip, const Legs *legs) {
    Tour tour = {legs->stops, legs->costs, .is_directed = false};
    trip->result->optimal = tour.stops <= TOUR_MOST_EXACT_STOPS;
    if (!trip->result->optimal) {
        price_missing_legs(legs);
        tour.is_directed = !board_is(trip->board, BOARD_REVERSIBLE) && legs_are_lopsided(legs);
        return tour_search(&tour, trip->context, legs->order);
    }
    return trip->query.fewest_turns ? trip_order_straightest(trip, &tour, legs->order)
                                    : tour_solve_exactly(&tour, trip->context, legs->order);
}

static void adopt_order(Trip *trip, const Legs *legs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        legs->places[i] = trip->query.via.cells[legs->order[i]];
    }
    trip->query.via = (MazedCells){legs->places, count};
}

MazedStatus trip_order_stops(Trip *trip) {
    Legs legs;
    if (trip->query.via.count == 0) {
        return MAZED_OK;
    }
    MazedStatus status = start_legs(trip, &legs) ? measure_legs(trip, &legs) : MAZED_NO_MEMORY;
    if (trip_goes_on(trip, status)) {
        status = solve_tour(trip, &legs);
    }
    if (trip_goes_on(trip, status)) {
        adopt_order(trip, &legs, legs.stops);
    }
    return status;
}

MazedStatus trip_drop_conflicting_stops(Trip *trip) {
    Legs legs;
    MazedStatus status =
        start_legs(trip, &legs) ? measure_rows(trip, &legs, 0, legs.stops + 1) : MAZED_NO_MEMORY;
    size_t count = 0;
    for (uint32_t stop = 0; status == MAZED_OK && stop < legs.stops; stop++) {
        count += !isinf(leg_cost(&legs, legs.stops, stop)) && insert_stop(&legs, count, stop);
    }
    if (status == MAZED_OK) {
        adopt_order(trip, &legs, count);
    }
    return status;
}
