#include "engine/questions.h"

#include "engine/choose.h"
#include "engine/result.h"
#include "grid/conflicts.h"

/* Makes `route` that of the trip's result, with what else the query wants of it. */
static MazedStatus adopt_route(Trip *trip, MazedRoute *route) {
    result_clear_route(trip->result, trip->query.source);
    return trip_append(trip, route, route_end(route));
}

/* The route that a search finds is one that it has visited. A faster form may find another. */
static MazedStatus answer_visited(Trip *trip, const Question *question) {
    MazedRoute route = {0};
    MazedResult *result = trip->result;
    MazedStatus status = textbook_search(question, trip->query.algorithm, &result->visited, &route);
    if (status == MAZED_OK && result->outcome == MAZED_REACHED && route_exists(&route) &&
        !trip->query.fewest_turns) {
        status = adopt_route(trip, &route);
    }
    route_free(&route);
    return status;
}

/* With diagonals on one cost, a whole field takes less time than a search of most cells. */
static MazedStatus answer_count(const Trip *trip, const Question *question) {
    const Board *board = trip->board;
    MazedField field = {0};
    MazedStatus status = MAZED_OK;
    if (board_is(board, BOARD_PLAIN | BOARD_ONE_COST) && question->flood != MAZED_BFS &&
        route_is_winding(board, &trip->result->route)) {
        MazedFieldQuery query = {.origins = {&question->source, 1}};
        status = mazed_field(trip->map, &query, trip->context, &field);
    }
    if (status == MAZED_OK) {
        status = count_cheapest_routes(question, field.costs, &trip->result->count);
    }
    mazed_field_free(&field);
    return status;
}

static MazedStatus keep_route(void *owner, size_t rank, MazedRoute *route) {
    const Trip *trip = owner;
    MazedResult *routes = trip->result->routes;
    trip->result->route_count = rank + 1;
    if (rank > 0) { /* so that rounding cannot put them out of order */
        route->cost = fmax(route->cost, routes[rank - 1].route.cost);
    }
    Trip own = *trip;
    own.result = &routes[rank];
    own.result->outcome = MAZED_REACHED;
    own.query.algorithm = MAZED_RAT; /* whose route is never traded for a straighter one */
    return adopt_route(&own, route);
}

static MazedStatus answer_routes(Trip *trip, const Question *question) {
    MazedResult *result = trip->result;
    size_t held = memory_size(result->routes) / sizeof *result->routes;
    if (held < trip->query.routes) {
        MazedResult *routes = memory_resize(result->routes, trip->query.routes, sizeof *routes);
        if (!routes) {
            return MAZED_NO_MEMORY;
        }
        memset(routes + held, 0, (trip->query.routes - held) * sizeof *routes);
        result->routes = routes;
    }
    /* By free links, a cheapest route might enter a cell twice. */
    bool is_first = result->optimal && trip->board->cheapest_move > 0;
    return rank_routes(question, is_first ? &result->route : NULL, trip->query.routes, keep_route,
                       trip);
}

static MazedStatus answer_chokepoints(const Trip *trip, const Question *question) {
    MazedResult *result = trip->result;
    MazedStatus status = find_chokepoints(question, &result->route, &result->chokepoints);
    if (status != MAZED_OK) {
        return status;
    }
    return trip->query.has_max_cost ? add_costly_chokepoints(trip, question) : MAZED_OK;
}

const char *unsupported_question(const MazedQuery *query, const Board *board) {
    if (query->want_visited && !textbook_has(query->algorithm)) {
        return "visited";
    }
    return query_has_questions(query)
               ? conflicting_feature(query_features(query) |
                                     world_features(board->grid, &board->rules))
               : NULL;
}

MazedStatus trip_answer_questions(Trip *trip) {
    const MazedQuery *query = &trip->query;
    MazedResult *result = trip->result;
    if (!query_has_questions(query) || result->outcome == MAZED_SOURCE_BLOCKED) {
        return MAZED_OK;
    }
    Question question = {.board = trip->board,
                         .context = trip->context,
                         .source = query->source,
                         .destinations = query->destinations.count
                                             ? query->destinations
                                             : (MazedCells){&query->source, 1},
                         .limit = trip_limit(trip),
                         .flood = choose_search(trip->board, MAZED_AUTO, false),
                         .aimed = choose_search(trip->board, MAZED_AUTO, true)};
    MazedStatus status = query->want_visited ? answer_visited(trip, &question) : MAZED_OK;
    if (query->want_count && trip_goes_on(trip, status)) {
        status = answer_count(trip, &question);
    }
    if (query->want_chokepoints && trip_goes_on(trip, status)) {
        status = answer_chokepoints(trip, &question);
    }
    if (query->routes && trip_goes_on(trip, status)) {
        status = answer_routes(trip, &question);
    }
    return status;
}
