#include "engine/questions.h"

#include "engine/choose.h"
#include "engine/result.h"
#include "grid/conflicts.h"
#include "solver/questions/questions.h"

static const ScratchKey SURE = {"chokepoints at any cost"};
static const ScratchKey SUSPECTS = {"chokepoints not ruled out"};
static const ScratchKey NEEDED = {"chokepoints of a detour"};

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

static void set_cells(uint64_t *plane, const MazedGrid *grid, MazedCells cells) {
    for (size_t i = 0; i < cells.count; i++) {
        plane_add(plane, grid_node(grid, cells.cells[i]));
    }
}

/* Solves again with `cell` closed. A detour clears every suspect that it does not need. */
static MazedStatus try_closing(const Trip *trip, const Question *question, MazedCell cell,
                               uint64_t *suspects) {
    const MazedGrid *grid = trip->board->grid;
    MazedQuery query = {
        question->source,     question->destinations,           .want_path = true,
        .has_max_cost = true, .max_cost = trip->query.max_cost, .blocked = {&cell, 1}};
    MazedResult detour = {0};
    MazedCellList cells = {0};
    uint64_t *needed = empty_plane(question, &NEEDED);
    MazedStatus status =
        needed ? mazed_solve(trip->map, &query, trip->context, &detour) : MAZED_NO_MEMORY;
    if (status == MAZED_OK && detour.outcome == MAZED_REACHED) {
        status = list_cells_needed(question, &detour.route, &cells);
        set_cells(needed, grid, cell_list_view(&cells));
        plane_remove(needed, grid_node(grid, cell));
        for (size_t word = 0; word < grid_word_count(grid); word++) {
            suspects[word] &= needed[word];
        }
    }
    cell_list_free(&cells);
    mazed_result_free(&detour);
    return status == MAZED_OK ? stop_check(trip->context->stop) : status;
}

/* Under max_cost, a cell is a chokepoint too if every way round it costs too much. No linear method
 * is known for that, so each cell that is still in doubt takes a search. */
static MazedStatus add_costly_chokepoints(const Trip *trip, const Question *question) {
    const MazedGrid *grid = trip->board->grid;
    MazedCellList *cells = &trip->result->chokepoints;
    uint64_t *sure = empty_plane(question, &SURE);
    uint64_t *suspects = empty_plane(question, &SUSPECTS);
    if (!sure || !suspects) {
        return MAZED_NO_MEMORY;
    }
    set_cells(sure, grid, cell_list_view(cells));
    MazedStatus status = list_cells_needed(question, &trip->result->route, cells);
    set_cells(suspects, grid, cell_list_view(cells));
    plane_remove(suspects, grid_node(grid, question->source));
    for (size_t i = 0; i < question->destinations.count; i++) {
        plane_remove(suspects, grid_node(grid, question->destinations.cells[i]));
    }
    size_t count = cells->count;
    cells->count = 0;
    for (size_t i = 0; i < count && status == MAZED_OK; i++) {
        Node node = grid_node(grid, cells->cells[i]);
        if (plane_has(suspects, node) && !plane_has(sure, node)) {
            status = try_closing(trip, question, cells->cells[i], suspects);
        }
        if (plane_has(suspects, node)) {
            cells->cells[cells->count++] = cells->cells[i];
            plane_remove(suspects, node);
        }
    }
    return status;
}

static MazedStatus answer_chokepoints(const Trip *trip, const Question *question) {
    MazedResult *result = trip->result;
    MazedStatus status = find_chokepoints(question, &result->route, &result->chokepoints);
    return status == MAZED_OK && trip->query.has_max_cost ? add_costly_chokepoints(trip, question)
                                                          : status;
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
        status = count_cheapest_routes(&question, &result->count);
    }
    if (query->want_chokepoints && trip_goes_on(trip, status)) {
        status = answer_chokepoints(trip, &question);
    }
    if (query->routes && trip_goes_on(trip, status)) {
        status = answer_routes(trip, &question);
    }
    return status;
}
