#include "solver/flood.h"

#include <endian.h>
#include <string.h>

#include "base/stop.h"
#include "solver/workspace.h"

static const ScratchKey BLOCKS = {"flood blocks"};
static const ScratchKey MARKS = {"flood marks"};
static const ScratchKey COSTS = {"flood costs"};

/* Eight bytes of 0 or 1 from the low eight bits, the lowest first in memory. */
static uint64_t bytes_of_bits(uint64_t bits) {
    uint64_t own_bits = (bits & 0xff) * 0x0101010101010101 & 0x8040201008040201;
    return htole64((own_bits + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101);
}

static void reset_block(const Flood *flood, Node block) {
    if (flood->blocks[block] >= flood->reset) {
        return;
    }
    flood->blocks[block] = (uint16_t)flood->reset;
    size_t first = (size_t)block * BLOCK_NODES;
    uint64_t open = flood->board->grid->open[block];
    for (size_t i = 0; i < BLOCK_NODES; i += 8) {
        uint64_t marks = bytes_of_bits(open >> i) * (MARK_OPEN | MARK_FRESH);
        memcpy(flood->marks + first + i, &marks, sizeof marks);
    }
    static const double PAIRS[4][2] = {{0, 0}, {INFINITY, 0}, {0, INFINITY}, {INFINITY, INFINITY}};
    double *costs = flood->costs + first;
    for (size_t i = 0, end = flood->resets_costs ? BLOCK_NODES : 0; i < end; i += 2, open >>= 2) {
        memcpy(costs + i, PAIRS[open & 3], sizeof *PAIRS);
    }
}

void flood_reset_around(const Flood *flood, Node node) {
    const MazedGrid *grid = flood->board->grid;
    Node start = node & -BLOCK_NODES;
    for (Node row = -1; row <= 1; row++) {
        Node first = start + row * grid->pitch - 1;
        Node last = first + BLOCK_NODES + 1;
        last = last < grid->node_count ? last : grid->node_count - 1;
        for (Node block = first > 0 ? first >> BLOCK_SHIFT : 0; block <= last >> BLOCK_SHIFT;
             block++) {
            reset_block(flood, block);
        }
    }
    flood->blocks[node >> BLOCK_SHIFT] = (uint16_t)(flood->reset + 1);
}

static MazedStatus mark_ends(Flood *flood, const FloodPlan *plan, const MazedStop *stop) {
    const MazedGrid *grid = flood->board->grid;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < plan->origins.count && status == MAZED_OK; i++) {
        Node node = grid_node(grid, plan->origins.cells[i]);
        reset_block(flood, node >> BLOCK_SHIFT);
        flood->marks[node] |= MARK_ORIGIN;
        status = stop_meter_add(&meter, BLOCK_NODES);
    }
    for (size_t i = 0; i < plan->goals.count && status == MAZED_OK; i++) {
        Node node = grid_node(grid, plan->goals.cells[i]);
        reset_block(flood, node >> BLOCK_SHIFT);
        if ((flood->marks[node] & (MARK_OPEN | MARK_GOAL)) == MARK_OPEN) {
            flood->marks[node] |= MARK_GOAL;
            flood->goals_left++;
        }
        status = stop_meter_add(&meter, BLOCK_NODES);
    }
    return status;
}

MazedStatus flood_run(const Board *board, const FloodPlan *plan, const MazedContext *context,
                      Flood *flood) {
    MazedWorkspace *workspace = context->workspace;
    size_t count = grid_word_count(board->grid);
    uint32_t stamp = 0;
    uint16_t *blocks =
        scratch_stamped(workspace, &BLOCKS, count, sizeof *blocks, UINT16_MAX / 2, &stamp);
    *flood = (Flood){
        .board = board,
        .marks = scratch_get(workspace, &MARKS, count, BLOCK_NODES * sizeof *flood->marks),
        .costs = scratch_get(workspace, &COSTS, count, BLOCK_NODES * sizeof *flood->costs),
        .blocks = blocks,
        .reset = 2 * stamp,
        .resets_costs = plan->method != MAZED_BFS,
        .limit = plan->has_max_cost ? cost_with_ties(plan->max_cost) : INFINITY,
    };
    if (!flood->blocks || !flood->marks || !flood->costs) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = mark_ends(flood, plan, context->stop);
    bool only_walls = board->grid->min_cost == 0 || (plan->goals.count && !flood->goals_left);
    if (status != MAZED_OK || only_walls || plan->origins.count == 0 || flood->limit < 0) {
        return status;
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
    for (MazedCell cell = end; status == MAZED_OK && !(flood->marks[node] & MARK_ORIGIN);) {
        Direction back = flood_way_back(flood, node);
        cell = cell_step(cell, back);
        node += direction_offset(grid, back);
        bool is_corner = flood->marks[node] & MARK_ORIGIN || flood_way_back(flood, node) != back;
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
    FloodPlan plan = {.method = method,
                      .origins = {&leg->source, 1},
                      .goals = {&leg->destination, 1},
                      .goal_costs_only = true};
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
