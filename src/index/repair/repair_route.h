#ifndef MAZED_INDEX_REPAIR_REPAIR_ROUTE_H
#define MAZED_INDEX_REPAIR_REPAIR_ROUTE_H

#include "index/repair/detour.h"

/* About as much work as a search through so many cells is. A graph of every cell has the longer
 * labels, so its bounds take longer. */
static inline int64_t work_of_cells(const Index *index, size_t cells) {
    enum { CELLS_PER_SUBGOAL_BOUND = 12, CELLS_PER_CELL_BOUND = 24 };
    bool has_subgoals = index->hub_index.hierarchy.graph.has_subgoals;
    return (int64_t)cells / (has_subgoals ? CELLS_PER_SUBGOAL_BOUND : CELLS_PER_CELL_BOUND);
}

static inline int64_t work_of_search(const Index *index) {
    enum { LEAST_WORK = 256 };
    return LEAST_WORK + work_of_cells(index, index->open_count);
}

/* repair_solve() within an effort. */
MazedStatus repair_route(Changes *changes, const Leg *leg, const MazedContext *context,
                         Effort *effort, MazedRoute *route);

#endif
