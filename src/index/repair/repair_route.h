#ifndef MAZED_INDEX_REPAIR_REPAIR_ROUTE_H
#define MAZED_INDEX_REPAIR_REPAIR_ROUTE_H

#include "index/repair/detour.h"

/* About as much work as a search through so many cells is. A graph of every cell has the longer
 * labels, so its bounds take longer. */
static inline int64_t work_of_cells(const Index *index, size_t cells) {
    enum { CELLS_PER_SUBGOAL_BOUND = 20, CELLS_PER_CELL_BOUND = 24 };
    bool has_subgoals = index->hub_index.hierarchy.graph.has_subgoals;
    return (int64_t)cells / (has_subgoals ? CELLS_PER_SUBGOAL_BOUND : CELLS_PER_CELL_BOUND);
}

/* Of the search for one line of a table, which goes by subgoals where it can. */
static inline int64_t work_of_search(const Index *index) {
    enum { LEAST_WORK = 256, CELLS_PER_SUBGOAL = 5 };
    const Graph *graph = &index->hub_index.hierarchy.graph;
    size_t cells =
        graph->has_subgoals ? (size_t)graph->vertex_count * CELLS_PER_SUBGOAL : index->open_count;
    return LEAST_WORK + work_of_cells(index, cells);
}

/* repair_solve() within an effort. */
MazedStatus repair_route(Changes *changes, const Leg *leg, const MazedContext *context,
                         Effort *effort, MazedRoute *route);

#endif
