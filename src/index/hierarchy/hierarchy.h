/* A contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008). Vertices are ranked,
 * and shortcuts are added until between any two of them some cheapest route only climbs and then
 * only descends. Each arc is kept at its lower end.
 *
 * Here and in everything built on it, a vertex is named by its rank. */
#ifndef MAZED_INDEX_HIERARCHY_HIERARCHY_H
#define MAZED_INDEX_HIERARCHY_HIERARCHY_H

#include "index/hierarchy/graph.h"

/* Whether arcs are travelled away from the vertex that keeps them, or toward it. In a symmetric
 * graph the two sides share their data. */
typedef enum { OUTWARD, INWARD } Side;

static inline Side side_opposite(Side side) {
    return (Side)(side ^ 1);
}

static inline Side last_side(const Graph *graph) {
    return graph->is_symmetric ? OUTWARD : INWARD;
}

typedef struct {
    double cost;
    Vertex head;
    Vertex middle; /* the vertex that a shortcut passes; NO_VERTEX for an edge of the graph */
} Arc;

/* Items `first` to `end` - 1 of an array. */
typedef struct {
    uint32_t first;
    uint32_t end;
} Range;

typedef struct {
    Graph graph;
    Vertex *ranks;    /* by the graph's vertex */
    MazedCell *cells; /* by rank */
    Range *ranges[2]; /* of `arcs`, by side and rank */
    Arc *arcs;
    uint32_t arc_count;
} Hierarchy;

/* The caller frees `hierarchy` even after a failure. */
bool hierarchy_build(Hierarchy *hierarchy, const Board *board, BuildBudget *budget);
void hierarchy_free(Hierarchy *hierarchy);

/* The arc must exist. */
static inline uint32_t hierarchy_find_arc(const Hierarchy *hierarchy, Side side, Vertex low,
                                          Vertex high) {
    uint32_t arc = hierarchy->ranges[side][low].first;
    while (hierarchy->arcs[arc].head != high) {
        arc++;
    }
    return arc;
}

#endif
