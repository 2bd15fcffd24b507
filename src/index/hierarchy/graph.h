/* The graph that a hierarchy is built on: the subgoals where subgoals_serve() the board, and
 * otherwise every open cell. An edge is a segment or a move. */
#ifndef MAZED_INDEX_HIERARCHY_GRAPH_H
#define MAZED_INDEX_HIERARCHY_GRAPH_H

#include <math.h>

#include "grid/ranks.h"
#include "grid/tolerance.h"
#include "index/subgoals/visibility.h"
#include "solver/expansion/expansion.h"

typedef uint32_t Vertex;

static const Vertex NO_VERTEX = UINT32_MAX;

typedef struct {
    const Board *board;
    Visibility visibility; /* only for subgoals */
    bool has_subgoals;
    bool is_symmetric; /* each edge has a reverse at the same cost */
    /* Where a move costs just the cell that it enters, it is made symmetric by charging half of
     * each end: see graph_route_cost(). */
    bool halves_costs;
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

typedef void UseEdge(void *user, Vertex from, Vertex to, double cost);

/* Passes on the edges that leave the vertex at `cell`; in a symmetric graph, only those to later
 * vertices. `found` is scratch for visibility_capacity() cells. */
void graph_each_edge(const Graph *graph, MazedCell cell, MazedCell *found, UseEdge *use,
                     void *user);

/* Lists where a route from or to an open cell joins the graph, by a segment or on the spot, and
 * returns their number, which is at most visibility_capacity(). */
size_t graph_entrances(const Graph *graph, MazedCell cell, MazedCell *found);

static inline double graph_segment_cost(const Graph *graph, MazedCell from, MazedCell to) {
    return cost_at_least(graph->board->grid, &graph->board->rules, from, to);
}

/* The cost of a route whose edges add up to `sum`. */
static inline double graph_route_cost(const Graph *graph, MazedCell from, MazedCell to,
                                      double sum) {
    const MazedGrid *grid = graph->board->grid;
    if (!graph->halves_costs || isinf(sum)) {
        return sum;
    }
    return sum + (grid_node_cost(grid, grid_node(grid, to)) -
                  grid_node_cost(grid, grid_node(grid, from))) /
                     2;
}

/* Sums that are equal but for rounding must count as ties, or the index would keep both routes.
 * The margin is thousands of times smaller than the error that an answer may have. */
static inline double with_margin(double cost) {
    return cost * INDEX_ROUNDING;
}

#endif
