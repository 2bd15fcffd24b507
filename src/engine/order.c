/* optimize_order: measures the legs between the stops, and hands them to a tour solver. */
#include <string.h>

#include "engine/choose.h"
#include "engine/result.h"
#include "engine/table.h"
#include "engine/tour.h"
#include "engine/trip.h"
#include "solver/flood.h"
#include "solver/workspace.h"

static const ScratchKey PLACES = {"order places"};
static const ScratchKey COSTS = {"order costs"};
static const ScratchKey END_COSTS = {"order end costs"};

/* With more destinations than this, one flood from them all beats the index. */
enum { MOST_INDEXED_ENDS = 64 };

/* Both of these set `costs[stop * stride]` to the cost from the stop to its nearest destination. */

static MazedStatus measure_ends_by_index(const Trip *trip, double *costs, size_t stride) {
    MazedCells stops = trip->query.via;
    MazedCells ends = trip->query.destinations;
    double *table =
        scratch_get(trip->context->workspace, &END_COSTS, stops.count, ends.count * sizeof *table);
    MazedStatus status =
        table ? index_table(trip->use.index, stops, ends, trip->context, table) : MAZED_NO_MEMORY;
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
    FloodPlan plan = {.method = choose_flood(trip->board, MAZED_AUTO, false),
                      .origins = trip->query.destinations,
                      .toward_origins = true,
                      .goals = stops,
                      .goal_costs_only = true};
    Flood flood;
    MazedStatus status = flood_run(trip->board, &plan, trip->context, &flood);
    for (size_t stop = 0; stop < stops.count && status == MAZED_OK; stop++) {
        costs[stop * stride] = flood_cell_cost(&flood, stops.cells[stop]);
    }
    return status;
}

/* Fills the last column of a Tour's costs. */
static MazedStatus measure_ends(const Trip *trip, double *costs) {
    size_t stops = trip->query.via.count;
    size_t ends = trip->query.destinations.count;
    if (ends == 0) {
        for (size_t stop = 0; stop < stops; stop++) {
            costs[stop * (stops + 1) + stops] = 0;
        }
        return MAZED_OK;
    }
    return index_fills_tables(trip->use) && ends <= MOST_INDEXED_ENDS
               ? measure_ends_by_index(trip, costs + stops, stops + 1)
               : measure_ends_by_flood(trip, costs + stops, stops + 1);
}

/* `places` holds the stops and then the source. The source's row comes first, so that a stop out
 * of reach is found after one search. */
static MazedStatus measure_legs(Trip *trip, const MazedCell *places, double *costs) {
    size_t stops = trip->query.via.count;
    double *from_source = costs + stops * (stops + 1);
    MazedTableQuery table = {
        .sources = {places + stops, 1},
        .destinations = {places, stops + 1},
        .algorithm = table_method(trip->board, trip->use, MAZED_AUTO),
    };
    MazedStatus status = table_fill(trip->board, trip->use, &table, trip->context, from_source);
    for (size_t stop = 0; stop < stops && trip_goes_on(trip, status); stop++) {
        if (isinf(from_source[stop])) {
            trip_fail_at_leg(trip, stop);
        }
    }
    if (trip_goes_on(trip, status)) {
        table.sources = (MazedCells){places, stops};
        status = table_fill(trip->board, trip->use, &table, trip->context, costs);
    }
    status = trip_goes_on(trip, status) ? measure_ends(trip, costs) : status;
    if (trip_goes_on(trip, status) && isinf(costs[stops])) {
        trip_fail_at_leg(trip, stops);
    }
    return status;
}

static MazedStatus solve_tour(Trip *trip, const Tour *tour) {
    MazedResult *result = trip->result;
    result->optimal = tour->stops <= TOUR_MOST_EXACT_STOPS;
    if (!result->optimal) {
        return tour_search(tour, trip->context, result->order);
    }
    return trip->query.fewest_turns ? trip_order_straightest(trip, tour, result->order)
                                    : tour_solve_exactly(tour, trip->context, result->order);
}

MazedStatus trip_order_stops(Trip *trip) {
    MazedCells via = trip->query.via;
    MazedResult *result = trip->result;
    MazedWorkspace *workspace = trip->context->workspace;
    if (via.count == 0) {
        return MAZED_OK;
    }
    size_t side = via.count + 1;
    result->order = result_array(result->order, via.count, sizeof *result->order);
    MazedCell *places = scratch_get(workspace, &PLACES, side, sizeof *places);
    double *costs = scratch_get(workspace, &COSTS, side, side * sizeof *costs);
    if (!result->order || !places || !costs) {
        return MAZED_NO_MEMORY;
    }
    memcpy(places, via.cells, via.count * sizeof *places);
    places[via.count] = trip->query.source;
    MazedStatus status = measure_legs(trip, places, costs);
    if (!trip_goes_on(trip, status)) {
        return status;
    }
    status = solve_tour(trip, &(Tour){via.count, costs});
    for (size_t i = 0; i < via.count && status == MAZED_OK; i++) {
        places[i] = via.cells[result->order[i]];
    }
    trip->query.via.cells = places;
    return status;
}
