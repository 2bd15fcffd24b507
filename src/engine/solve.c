/* mazed_solve(): refuses what cannot be done, looks for blocked ends, and runs the steps. */
#include "base/stop.h"
#include "engine/choose.h"
#include "engine/trip.h"
#include "solver/algorithms.h"

static const char *unsupported_option(const MazedQuery *query, const Board *board) {
    const Algorithm *info = algorithm_info(query->algorithm);
    const char *rule = algorithm_unsupported_rule(query->algorithm, board);
    if (rule) {
        return rule;
    }
    if (query->fewest_turns && !info->floods) {
        return "fewest_turns";
    }
    if (info->optimal) {
        return NULL;
    }
    /* Each of these asks for the cheapest of several routes. */
    if (query->destinations.count > 1) {
        return "destinations";
    }
    if (query->optimize_order) {
        return "optimize_order";
    }
    return query->closest ? "closest" : NULL;
}

/* A leg that the index cannot serve after all changes this. */
static MazedAlgorithm first_choice(const Trip *trip) {
    if (trip->query.algorithm != MAZED_AUTO) {
        return trip->query.algorithm;
    }
    if (trip->query.fewest_turns) {
        return choose_flood(trip->board, MAZED_AUTO, true);
    }
    return trip->use.trust >= INDEX_SUGGESTS ? MAZED_INDEX : choose_solver(trip->board);
}

static MazedOutcome find_blocked_end(const MazedQuery *query, const MazedGrid *grid,
                                     size_t *via_index) {
    if (!grid_cell_is_open(grid, query->source)) {
        return MAZED_SOURCE_BLOCKED;
    }
    bool can_end = query->destinations.count == 0;
    for (size_t i = 0; i < query->destinations.count && !can_end; i++) {
        can_end = grid_cell_is_open(grid, query->destinations.cells[i]);
    }
    if (!can_end) {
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

static void clear_route(Trip *trip) {
    route_clear(&trip->result->route);
    trip->result->smooth.count = 0;
    trip->result->end = trip->query.source;
}

/* `trip` is a copy, so that the caller's stops keep their order. */
static MazedStatus travel(Trip trip) {
    MazedStatus status = trip.use.trust >= INDEX_RULES_OUT ? trip_rule_out(&trip) : MAZED_OK;
    if (trip.query.optimize_order && trip_goes_on(&trip, status)) {
        status = trip_order_stops(&trip);
    }
    if (trip_goes_on(&trip, status)) {
        status = trip.query.fewest_turns ? trip_walk_straightest(&trip) : trip_walk(&trip);
    }
    if (!trip_goes_on(&trip, status)) {
        clear_route(&trip);
    }
    return status;
}

static MazedStatus travel_closest(Trip *trip) {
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

MazedStatus mazed_solve(const MazedMap *map, const MazedQuery *query, const MazedContext *context,
                        MazedResult *result) {
    Trip trip = {map->board, map_index_use(map, query->algorithm), context, *query, result};
    trip.query.want_path |= query->want_smooth;
    clear_route(&trip);
    result->algorithm = first_choice(&trip);
    result->optimal = algorithm_info(result->algorithm)->optimal;
    result->has_closest = false;
    result->via_index = 0;
    result->unsupported = unsupported_option(query, map->board);
    if (result->unsupported) {
        result->outcome = MAZED_NO_PATH;
        return MAZED_UNSUPPORTED;
    }
    result->outcome = find_blocked_end(query, map->board->grid, &result->via_index);
    MazedStatus status = result->outcome == MAZED_REACHED ? travel(trip) : MAZED_OK;
    bool fell_short = result->outcome != MAZED_REACHED && result->outcome != MAZED_SOURCE_BLOCKED;
    return status == MAZED_OK && fell_short && query->closest ? travel_closest(&trip) : status;
}
