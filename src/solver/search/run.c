/* Runs a SearchPlan by the loop that suits the board, and makes solvers of the three methods. */
#include "base/stop.h"
#include "solver/search/search.h"
#include "solver/search/two_ended.h"

static MazedStatus mark_ends(SearchTree *search, const SearchPlan *plan, const MazedStop *stop) {
    const MazedGrid *grid = search->board->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < plan->origins.count && status == MAZED_OK; i++) {
        Node node = grid_node(grid, plan->origins.cells[i]);
        search_reset_block(search, node >> BLOCK_SHIFT);
        search->marks[node] |= MARK_ORIGIN;
        status = stop_meter_add(&meter, BLOCK_NODES);
    }
    for (size_t i = 0; i < plan->goals.count && status == MAZED_OK; i++) {
        Node node = grid_node(grid, plan->goals.cells[i]);
        search_reset_block(search, node >> BLOCK_SHIFT);
        if ((search->marks[node] & (MARK_FRESH | MARK_GOAL)) == MARK_FRESH) {
            search->marks[node] |= MARK_GOAL;
            search->goals_left++;
        }
        status = stop_meter_add(&meter, BLOCK_NODES);
    }
    return status;
}

MazedStatus search_run(const Board *board, const SearchPlan *plan, const MazedContext *context,
                       SearchTree *search) {
    if (!search_begin(board, context->workspace, search, 1)) {
        return MAZED_NO_MEMORY;
    }
    /* Among barred moves, the levels of two neighbours do not tell which came first, and the
     * cheapest routes to a nearest goal are read from those. */
    bool takes_bars =
        plan->goal_costs_only && !plan->nearest_goal && board_is(board, BOARD_EVEN_STEPS);
    search->has_levels = plan->method == MAZED_BFS && (board_is(board, BOARD_PLAIN) || takes_bars);
    search->arrivals = search->has_levels ? NULL : search->arrivals;
    search->toward_origins = plan->toward_origins;
    search->limit = plan->has_max_cost ? cost_with_ties(plan->max_cost) : INFINITY;
    MazedStatus status = mark_ends(search, plan, context->stop);
    bool only_walls = board->grid->min_cost == 0 || (plan->goals.count && !search->goals_left);
    if (status != MAZED_OK || only_walls || plan->origins.count == 0 || search->limit < 0) {
        return status;
    }
    if (search->has_levels) {
        return search_breadth_first(search, plan, context);
    }
    return board_is(board, BOARD_PLAIN) ? search_best_first(search, plan, context)
                                        : search_general(search, plan, context);
}

static MazedStatus solve_by(MazedAlgorithm method, const Board *board, const Leg *leg,
                            const MazedContext *context, MazedRoute *route) {
    bool declined;
    MazedStatus status = terrain_solve(method, board, leg, context, route, &declined);
    if (!declined) {
        return status;
    }
    SearchPlan plan = {.method = method,
                       .origins = {&leg->source, 1},
                       .goals = {&leg->destination, 1},
                       .goal_costs_only = true};
    SearchTree search;
    status = search_run(board, &plan, context, &search);
    if (status != MAZED_OK) {
        return status;
    }
    return search_trace(&search, leg->destination, context->stop, route);
}

MazedStatus bfs_solve(const Board *board, const Leg *leg, const MazedContext *context,
                      MazedRoute *route) {
    return solve_by(MAZED_BFS, board, leg, context, route);
}

MazedStatus dijkstra_solve(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route) {
    return solve_by(MAZED_DIJKSTRA, board, leg, context, route);
}

MazedStatus astar_solve(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    return solve_by(MAZED_ASTAR, board, leg, context, route);
}
