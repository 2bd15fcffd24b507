#include "solver/flood.h"

#include "base/stop.h"
#include "solver/workspace.h"

static const ScratchKey MARKS = {"flood marks"};
static const ScratchKey COSTS = {"flood costs"};

static void mark_goals(Flood *flood, MazedCells goals) {
    const MazedGrid *grid = flood->board->grid;
    for (size_t i = 0; i < goals.count; i++) {
        Node node = grid_node(grid, goals.cells[i]);
        if (grid_is_open(grid, node) && flood->marks[node] < flood->untouched) {
            flood->marks[node] = (uint16_t)(flood->untouched | MARK_GOAL);
            flood->goals_left++;
        }
    }
}

MazedStatus flood_run(const Board *board, const FloodPlan *plan, const MazedContext *context,
                      Flood *flood) {
    size_t nodes = (size_t)board->grid->node_count;
    uint32_t stamp = 0;
    uint16_t *marks = scratch_stamped(context->workspace, &MARKS, nodes, sizeof *marks,
                                      UINT16_MAX >> MARK_STAMP_SHIFT, &stamp);
    double *costs = marks ? scratch_get(context->workspace, &COSTS, nodes, sizeof *costs) : NULL;
    if (!costs) {
        return MAZED_NO_MEMORY;
    }
    *flood = (Flood){
        .board = board,
        .marks = marks,
        .costs = costs,
        .untouched = stamp << MARK_STAMP_SHIFT,
        .limit = plan->has_max_cost ? cost_with_ties(plan->max_cost) : INFINITY,
    };
    mark_goals(flood, plan->goals);
    bool only_walls = board->grid->min_cost == 0 || (plan->goals.count && !flood->goals_left);
    if (only_walls || plan->origins.count == 0 || flood->limit < 0) {
        return MAZED_OK;
    }
    return plan->method == MAZED_BFS ? flood_breadth_first(flood, plan, context)
                                     : flood_best_first(flood, plan, context);
}

MazedStatus flood_trace(const Flood *flood, MazedCell end, const MazedStop *stop,
                        MazedRoute *route) {
    const MazedGrid *grid = flood->board->grid;
    Node node = grid_node(grid, end);
    route_clear(route);
    if (!flood_has_settled(flood, node)) {
        return MAZED_OK;
    }
    StopMeter meter = {.stop = stop};
    MazedStatus status = cell_list_push(&route->corners, end);
    for (MazedCell cell = end; status == MAZED_OK && flood->costs[node] > 0;) {
        Direction back = flood_way_back(flood, node);
        cell = cell_step(cell, back);
        node += direction_offset(grid, back);
        bool is_corner = flood->costs[node] == 0 || flood_way_back(flood, node) != back;
        status = is_corner ? cell_list_push(&route->corners, cell) : MAZED_OK;
        status = status == MAZED_OK ? stop_meter_add(&meter, 1) : status;
    }
    if (status == MAZED_OK) {
        cell_list_reverse(&route->corners);
        route_measure(route, grid, &flood->board->rules);
    }
    return status;
}

static MazedStatus solve_by(MazedAlgorithm method, const Board *board, const Leg *leg,
                            const MazedContext *context, MazedRoute *route) {
    FloodPlan plan = {
        .method = method, .origins = {&leg->source, 1}, .goals = {&leg->destination, 1}};
    Flood flood;
    MazedStatus status = flood_run(board, &plan, context, &flood);
    return status == MAZED_OK ? flood_trace(&flood, leg->destination, context->stop, route)
                              : status;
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
