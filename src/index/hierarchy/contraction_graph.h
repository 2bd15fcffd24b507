/* The part of a graph that is not yet contracted, with the shortcuts added so far. An arc is listed
 * at both its ends, on opposite sides, until one end is removed: that end keeps its lists as they
 * then were. */
#ifndef MAZED_INDEX_HIERARCHY_CONTRACTION_GRAPH_H
#define MAZED_INDEX_HIERARCHY_CONTRACTION_GRAPH_H

#include "index/hierarchy/hierarchy.h"

typedef struct {
    uint32_t first; /* in the pool */
    uint16_t count;
    uint16_t capacity;
} ArcList;

typedef struct {
    const Graph *graph;
    BuildBudget *budget;
    ArcList *lists[2]; /* by side and vertex */
    Arc *pool;         /* moves whenever an arc is added */
    size_t pool_used;
} ContractionGraph;

/* Starts with the whole graph, whose vertices are at `cells`. */
bool contraction_graph_build(ContractionGraph *remaining, const Graph *graph,
                             const MazedCell *cells, BuildBudget *budget);
void contraction_graph_free(ContractionGraph *remaining);

/* Replaces any more expensive arc between the two. */
void contraction_graph_add(ContractionGraph *remaining, Vertex from, Arc arc);
void contraction_graph_drop(ContractionGraph *remaining, Vertex from, Vertex to);
void contraction_graph_remove(ContractionGraph *remaining, Vertex vertex);

static inline Arc *contraction_graph_arcs(const ContractionGraph *remaining, Side side,
                                          Vertex vertex) {
    return remaining->pool + remaining->lists[side][vertex].first;
}

#endif
