#include "index/hierarchy/graph.h"

/* Halves of a very dear end would drown the rest of a route's cost in rounding. */
static const double MAX_SPREAD_TO_HALVE = 256;

bool graph_build(Graph *graph, const Board *board, BuildBudget *budget) {
    const MazedGrid *grid = board->grid;
    bool halves = board->rules.diagonal == MAZED_DIAGONAL_NEVER &&
                  grid->max_cost <= grid->min_cost * MAX_SPREAD_TO_HALVE;
    *graph = (Graph){
        .board = board,
        .has_subgoals = subgoals_serve(board),
        .is_symmetric = grid_is_uniform(grid) || halves,
        .vertices = budget_take(budget, ranks_word_count(grid), sizeof(RankWord)),
    };
    for (size_t at = 0; at < grid_word_count(grid) && budget_spend(budget, 8); at++) {
        uint64_t bits = graph->has_subgoals ? subgoal_bits(grid, (Node)at * 64) : grid->open[at];
        graph->vertex_count = ranks_store(graph->vertices, at, bits, graph->vertex_count);
    }
    return graph->has_subgoals
               ? visibility_build(&graph->visibility, board, graph->vertex_count, budget)
               : budget_ok(budget);
}

void graph_free(Graph *graph) {
    visibility_free(&graph->visibility);
    memory_free(graph->vertices);
}

void graph_list_cells(const Graph *graph, MazedCell *cells) {
    const MazedGrid *grid = graph->board->grid;
    for (size_t at = 0; at < ranks_word_count(grid); at++) {
        for (uint32_t bits = graph->vertices[at].bits; bits; bits &= bits - 1) {
            *cells++ = grid_cell(grid, (Node)at * 32 + __builtin_ctz(bits));
        }
    }
}

size_t graph_later_neighbours(const Graph *graph, MazedCell vertex, MazedCell *found) {
    if (graph->has_subgoals) {
        return visibility_from_subgoal(&graph->visibility, vertex, found);
    }
    const MazedGrid *grid = graph->board->grid;
    unsigned moves = moves_from(grid, graph->board->rules.diagonal, grid_node(grid, vertex)) &
                     (1U << DOWN | 1U << RIGHT | 1U << DOWN_RIGHT | 1U << DOWN_LEFT);
    size_t count = 0;
    for (; moves; moves &= moves - 1) {
        found[count++] = cell_step(vertex, (Direction)__builtin_ctz(moves));
    }
    return count;
}

size_t graph_entrances(const Graph *graph, MazedCell cell, MazedCell *found) {
    if (graph->has_subgoals) {
        return visibility_from_cell(&graph->visibility, cell, found);
    }
    found[0] = cell;
    return 1;
}

double graph_edge_cost(const Graph *graph, MazedCell from, MazedCell to) {
    const MazedGrid *grid = graph->board->grid;
    const MazedRules *rules = &graph->board->rules;
    if (grid_is_uniform(grid)) {
        return cost_at_least(grid, rules, from, to);
    }
    double cost = move_cost(grid, rules, direction_between(from, to), grid_node(grid, to));
    return graph->is_symmetric ? (cost + grid->costs[grid_node(grid, from)]) / 2 : cost;
}
