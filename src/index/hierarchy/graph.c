#include "index/hierarchy/graph.h"

/* Halves of a very expensive end would drown the rest of a route's cost in rounding. */
static const double MAX_SPREAD_TO_HALVE = 256;

bool graph_build(Graph *graph, const Board *board, BuildBudget *budget) {
    const MazedGrid *grid = board->grid;
    bool halves = !grid_is_uniform(grid) && board_is(board, BOARD_REVERSIBLE) && !grid->links &&
                  board->rules.diagonal == MAZED_DIAGONAL_NEVER &&
                  grid->max_cost <= grid->min_cost * MAX_SPREAD_TO_HALVE;
    *graph = (Graph){
        .board = board,
        .has_subgoals = subgoals_serve(board),
        .is_symmetric = board_is(board, BOARD_SYMMETRIC) || halves,
        .halves_costs = halves,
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

void graph_each_edge(const Graph *graph, MazedCell cell, MazedCell *found, UseEdge *use,
                     void *user) {
    const MazedGrid *grid = graph->board->grid;
    Vertex from = graph_vertex(graph, cell);
    if (graph->has_subgoals) {
        size_t count = visibility_from_subgoal(&graph->visibility, cell, found);
        for (size_t i = 0; i < count; i++) {
            use(user, from, graph_vertex(graph, found[i]),
                graph_segment_cost(graph, cell, found[i]));
        }
        return;
    }
    Node node = grid_node(grid, cell);
    Expansion moves;
    for (const Move *move = successors(&moves, graph->board, node); move;
         move = next_move(&moves)) {
        if (graph->is_symmetric ? move->node > node : move->node != node) {
            use(user, from, ranks_of(graph->vertices, move->node),
                graph->halves_costs ? (move->cost + grid_node_cost(grid, node)) / 2 : move->cost);
        }
    }
}

size_t graph_entrances(const Graph *graph, MazedCell cell, MazedCell *found) {
    if (graph->has_subgoals) {
        return visibility_from_cell(&graph->visibility, cell, found);
    }
    found[0] = cell;
    return 1;
}
