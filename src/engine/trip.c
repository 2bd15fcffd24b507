/* The course of a trip: it gets a map for its unit, looks for blocked ends, and runs the steps. */
#include "engine/trip.h"

#include "base/array.h"
#include "engine/choose.h"
#include "engine/places.h"
#include "engine/result.h"
#include "solver/algorithms.h"

/* A leg that the index cannot serve after all changes this. */
static MazedAlgorithm first_choice(const Trip *trip) {
    if (trip->query.algorithm != MAZED_AUTO) {
        return trip->query.algorithm;
    }
    if (trip->query.turn_cost > 0) {
        return MAZED_ASTAR;
    }
    if (trip->query.fewest_turns) {
        return choose_search(trip->board, MAZED_AUTO, true);
    }
    return trip->use.trust != INDEX_NO_ROUTES ? MAZED_INDEX : choose_solver(trip->board);
}

MazedStatus trip_open(Trip *trip, const MazedMap *map, const MazedQuery *query,
                      const MazedContext *context, MazedResult *result) {
    *trip = (Trip){.context = context, .query = *query, .result = result};
    Goals places[] = {{.cells = {&query->source, 1}}, query_stops(query), query_ends(query)};
    Unit unit = {places, COUNT_OF(places), query->blocked};
    MazedStatus status = map_for_unit(map, unit, context->stop, &trip->own_map);
    if (status != MAZED_OK) {
        return status;
    }
    trip->map = trip->own_map ? trip->own_map : map;
    trip->board = trip->map->board;
    trip->use = map_index_use(trip->map, query->algorithm);
    trip->query.is_one_of_many &= !trip->own_map; /* no other query would use a view of its board */
    result_clear_route(result, query->source);
    result->algorithm = first_choice(trip);
    result->optimal = algorithm_info(result->algorithm)->optimal;
    return MAZED_OK;
}

void trip_close(Trip *trip) {
    mazed_map_free(trip->own_map);
}

static MazedOutcome find_blocked_end(const MazedQuery *query, const MazedGrid *grid,
                                     size_t *via_index) {
    if (!grid_cell_is_open(grid, query->source)) {
        return MAZED_SOURCE_BLOCKED;
    }
    if (query->destinations.count > 0 && !first_open_cell(grid, query->destinations)) {
        return MAZED_DESTINATION_BLOCKED;
    }
    for (size_t i = 0; i < query->via.count; i++) {
        if (!grid_cell_is_open(grid, query->via.cells[i])) {
            *via_index = i;
            return MAZED_VIA_BLOCKED;
        }
    }
    return MAZED_REACHED;
}

static MazedStatus walk(Trip *trip) {
    if (trip->query.turn_cost > 0) {
        return trip_walk_with_turn_cost(trip);
    }
    return trip->query.fewest_turns ? trip_walk_straightest(trip) : trip_walk(trip);
}

/* `trip` is a copy, so that the caller's stops keep their order. */
static MazedStatus travel(Trip trip) {
    MazedStatus status = MAZED_OK;
    if (trip.query.via.count > 0) {
        trip_fail_if_hopeless(&trip);
    }
    if (trip.query.optimize_order && trip_goes_on(&trip, status)) {
        status = trip_order_stops(&trip);
    }
    if (trip_goes_on(&trip, status)) {
        trip.result->optimal &= !trip.has_unproved_cells;
        status = walk(&trip);
    }
    if (trip_goes_on(&trip, status) && trip.result->route.cost > trip_limit(&trip)) {
        trip_fail_at_leg(&trip, 0);
    }
    if (!trip_goes_on(&trip, status)) {
        result_clear_route(trip.result, trip.query.source);
    }
    return status;
}

MazedStatus trip_find_route(Trip *trip) {
    MazedStatus status = query_has_places(&trip->query) ? trip_settle_places(trip) : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    MazedResult *result = trip->result;
    result->outcome = find_blocked_end(&trip->query, trip->board->grid, &result->via_index);
    return result->outcome == MAZED_REACHED ? travel(*trip) : MAZED_OK;
}

MazedStatus trip_go_closest(Trip *trip) {
    MazedResult *result = trip->result;
    MazedOutcome outcome = result->outcome;
    MazedCellList stops = {0};
    MazedCellList ends = {0};
    MazedStatus status = trip_aim_closest(trip, &stops, &ends);
    if (status == MAZED_OK) {
        result->outcome = MAZED_REACHED;
        status = travel(*trip);
        result->has_closest = trip_goes_on(trip, status);
        result->outcome = outcome;
    }
    cell_list_free(&stops);
    cell_list_free(&ends);
    return status;
}
