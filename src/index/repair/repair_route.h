#ifndef MAZED_INDEX_REPAIR_REPAIR_ROUTE_H
#define MAZED_INDEX_REPAIR_REPAIR_ROUTE_H

#include "index/repair/detour.h"

/* About as much work as a search of the whole board is. */
static inline int64_t work_of_search(const Index *index) {
    enum { CELLS_PER_BOUND = 12, LEAST_WORK = 256 };
    return LEAST_WORK + (int64_t)index->open_count / CELLS_PER_BOUND;
}

/* repair_solve() within an effort. */
MazedStatus repair_route(Changes *changes, const Leg *leg, const MazedContext *context,
                         Effort *effort, MazedRoute *route);

#endif
