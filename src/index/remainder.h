/* The part of a graph that is not yet contracted, with the shortcuts added so far. An arc is listed
 * at both its ends, on opposite sides, until one end is removed: that end keeps its lists as they
 * then were. */
#ifndef MAZED_INDEX_REMAINDER_H
#define MAZED_INDEX_REMAINDER_H

#include "index/hierarchy.h"

typedef struct {
    uint32_t first; /* in the pool */
    uint16_t count;
    uint16_t capacity;
} ArcList;

typedef struct {
    const Graph *graph;
    Allowance *allowance;
    ArcList *lists[2]; /* by side and vertex */
    Arc *pool;         /* moves whenever an arc is added */
    size_t pool_used;
} Remainder;

/* Starts with the whole graph, whose vertices are at `cells`. */
bool remainder_build(Remainder *remainder, const Graph *graph, const MazedCell *cells,
                     Allowance *allowance);
void remainder_free(Remainder *remainder);

/* Replaces any dearer arc between the two. */
void remainder_add(Remainder *remainder, Vertex from, Arc arc);
void remainder_drop(Remainder *remainder, Vertex from, Vertex to);
void remainder_remove(Remainder *remainder, Vertex vertex);

static inline Arc *remainder_arcs(const Remainder *remainder, Side side, Vertex vertex) {
    return remainder->pool + remainder->lists[side][vertex].first;
}

#endif
