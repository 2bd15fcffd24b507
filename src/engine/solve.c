/* mazed_solve(): refuses what cannot be done, makes the trip, and answers its questions. */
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

static MazedStatus answer(Trip *trip, const MazedQuery *query) {
    MazedResult *result = trip->result;
    result->unsupported = unsupported_option(query, trip->board);
    if (result->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    trip->query.want_path |= query->want_smooth || query_has_questions(query);
    MazedStatus status = trip_find_route(trip);
    if (status != MAZED_OK) {
        return status;
    }
    result_note_end(result, query, trip->map->grid);
    status = trip_answer_questions(trip);
    if (status != MAZED_OK) {
        return status;
    }
    bool fell_short = result->outcome != MAZED_REACHED && result->outcome != MAZED_SOURCE_BLOCKED;
    return fell_short && query->closest ? trip_go_closest(trip) : MAZED_OK;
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
    Trip trip;
    MazedStatus status = trip_open(&trip, map, query, context, result);
    if (status == MAZED_OK) {
        status = answer(&trip, query);
    }
    trip_close(&trip);
    return status;
}
