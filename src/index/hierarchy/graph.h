/* The graph that a hierarchy is built on: the subgoals where subgoals_serve() the board, and
 * otherwise every open cell. An edge is a segment or a move, and exists in both directions. */
#ifndef MAZED_INDEX_HIERARCHY_GRAPH_H
#define MAZED_INDEX_HIERARCHY_GRAPH_H

#include <math.h>

#include "grid/ranks.h"
#include "index/subgoals/visibility.h"

typedef uint32_t Vertex;

static const Vertex NO_VERTEX = UINT32_MAX;

typedef struct {
    const Board *board;
    Visibility visibility; /* only for subgoals */
    bool has_subgoals;
    /* Whether an edge costs the same both ways. On weighted ground without diagonals it is made to,
     * by charging half of each end: see graph_route_cost(). */
    bool is_symmetric;
    RankWord *vertices; /* by node */
    Vertex vertex_count;
} Graph;

bool graph_build(Graph *graph, const Board *board, BuildBudget *budget);
void graph_free(Graph *graph);

static inline Vertex graph_vertex(const Graph *graph, MazedCell cell) {
    return ranks_of(graph->vertices, grid_node(graph->board->grid, cell));
}

/* Fills in the cell of each vertex. */
void graph_list_cells(const Graph *graph, MazedCell *cells);

/* The next two list up to visibility_capacity() vertices and return their number. First, the
 * neighbours of a vertex that come after it. */
size_t graph_later_neighbours(const Graph *graph, MazedCell vertex, MazedCell *found);

/* Where a route from or to an open cell joins the graph, at cost_at_least() from it. */
size_t graph_entrances(const Graph *graph, MazedCell cell, MazedCell *found);

double graph_edge_cost(const Graph *graph, MazedCell from, MazedCell to);

/* The cost of a route whose edges add up to `sum`. */
static inline double graph_route_cost(const Graph *graph, MazedCell from, MazedCell to,
                                      double sum) {
    const MazedGrid *grid = graph->board->grid;
    if (grid_is_uniform(grid) || !graph->is_symmetric || isinf(sum)) {
        return sum;
    }
    return sum + (grid->costs[grid_node(grid, to)] - grid->costs[grid_node(grid, from)]) / 2;
}

/* Sums that are equal but for rounding must count as ties, or the index would keep both routes.
 * The margin is thousands of times smaller than the error that an answer may have. */
static inline double with_margin(double cost) {
    return cost * (1 + 0x1p-45);
}

#endif
