/* mazed_solve(): refuses what cannot be done, looks for blocked ends, and runs the steps. */
#include "base/array.h"
#include "base/stop.h"
#include "engine/choose.h"
#include "engine/places.h"
#include "engine/questions.h"
#include "engine/result.h"
#include "grid/conflicts.h"
#include "solver/algorithms.h"

static bool query_is_valid(const MazedQuery *query, const MazedGrid *grid) {
    return query && (unsigned)query->algorithm <= MAZED_INDEX &&
           grid_contains(grid, query->source) && goals_are_valid(grid, query_ends(query)) &&
           goals_are_valid(grid, query_stops(query)) && grid_contains_all(grid, query->blocked) &&
           (!query->has_max_cost || query->max_cost >= 0) && query->snap >= 0 &&
           query->routes <= MAZED_MAX_ROUTES &&
           (query->turn_cost == 0 || cost_is_valid(query->turn_cost)) &&
           (!query->heading || way_of_letter(query->heading) < WAY_LINK);
}

static const char *unsupported_option(const MazedQuery *query, const Board *board) {
    const Algorithm *info = algorithm_info(query->algorithm);
    const char *rule = algorithm_unsupported_rule(query->algorithm, board);
    if (rule) {
        return rule;
    }
    const char *conflict =
        conflicting_feature(query_features(query) | feature_if(FEATURE_HEX, board->grid->hex));
    if (conflict) {
        return conflict;
    }
    const char *question = unsupported_question(query, board);
    if (question) {
        return question;
    }
    if (query->turn_cost > 0 && (!info->searches || info->needs)) {
        return "turn_cost";
    }
    if (query->fewest_turns && !info->searches) {
        return "fewest_turns";
    }
    if (info->optimal) {
        return NULL;
    }
    /* Each of these asks for the cheapest of several routes. */
    if (query->destinations.count > 1 || goals_have_area(query_ends(query))) {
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
    if (trip->query.turn_cost > 0) {
        return MAZED_ASTAR;
    }
    if (trip->query.fewest_turns) {
        return choose_search(trip->board, MAZED_AUTO, true);
    }
    return trip->use.trust != INDEX_NO_ROUTES ? MAZED_INDEX : choose_solver(trip->board);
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

static MazedStatus solve(const MazedMap *map, const MazedQuery *query, const MazedContext *context,
                         MazedResult *result) {
    Trip trip = {map,     map->board, map_index_use(map, query->algorithm),
                 context, *query,     .result = result};
    trip.query.want_path |= query->want_smooth || query_has_questions(query);
    result_clear_route(result, query->source);
    result->algorithm = first_choice(&trip);
    result->optimal = algorithm_info(result->algorithm)->optimal;
    result->unsupported = unsupported_option(query, map->board);
    if (result->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    MazedStatus status = query_has_places(query) ? trip_settle_places(&trip) : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    result->outcome = find_blocked_end(&trip.query, map->board->grid, &result->via_index);
    status = result->outcome == MAZED_REACHED ? travel(trip) : MAZED_OK;
    if (status == MAZED_OK) {
        result_note_end(result, query, map->grid);
        status = trip_answer_questions(&trip);
    }
    bool fell_short = result->outcome != MAZED_REACHED && result->outcome != MAZED_SOURCE_BLOCKED;
    return status == MAZED_OK && fell_short && query->closest ? travel_closest(&trip) : status;
}

MazedStatus mazed_solve(const MazedMap *map, const MazedQuery *query, const MazedContext *context,
                        MazedResult *result) {
    if (!result) {
        return MAZED_INVALID_ARGUMENT;
    }
    route_clear(&result->route);
    result->outcome = MAZED_NO_PATH;
    result->has_closest = false;
    result->via_index = 0;
    result->count = result->route_count = result->chokepoints.count = result->visited.count = 0;
    if (!map_can_answer(map, context) || !query_is_valid(query, map->grid)) {
        return MAZED_INVALID_ARGUMENT;
    }
    Goals places[] = {{.cells = {&query->source, 1}}, query_stops(query), query_ends(query)};
    MazedMap *own = NULL;
    MazedStatus status =
        map_for_unit(map, (Unit){places, COUNT_OF(places), query->blocked}, context->stop, &own);
    if (status == MAZED_OK) {
        MazedQuery asked = *query;
        asked.is_one_of_many &= !own; /* no other query would use a view of its board */
        status = solve(own ? own : map, &asked, context, result);
    }
    mazed_map_free(own);
    return status;
}
