/* One end's half of a query: the cost from a cell to each of its hubs, or from each to the cell.
 * It enters the graph, follows arcs upward until it meets vertices with labels, and merges those.
 * A vertex without a label is a hub itself. */
#ifndef MAZED_INDEX_CLIMB_H
#define MAZED_INDEX_CLIMB_H

#include <string.h>

#include "base/min_heap.h"
#include "index/atlas.h"

/* A cost as an integer that is larger when the cost is smaller, and 0 for none. Zeroed memory is
 * then "nothing reached", and taking the better of two needs no branch. */
typedef uint64_t Merit;

static inline Merit merit_of(double cost) {
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return UINT64_C(0x7ff0000000000000) - bits; /* the bits of INFINITY */
}

static inline double merit_cost(Merit merit) {
    uint64_t bits = UINT64_C(0x7ff0000000000000) - merit;
    double cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

/* A vertex with a label, its cost from the cell, and the entries that may serve. */
typedef struct {
    double cost;
    Span entries;
    Vertex vertex;
    Vertex parent; /* the vertex that it was reached from, or NO_VERTEX for an entrance */
    MazedCell cell;
} Summit;

/* It lives in the workspace, which holds one climb for each side. */
typedef struct {
    const Atlas *atlas;
    Side side;
    Merit *merits;   /* by vertex */
    Vertex *parents; /* by vertex without a label, as in a Summit */
    Vertex *hubs;    /* each vertex that has a merit, once */
    size_t hub_count;
    Summit *summits;
    size_t summit_count;
    Heap queue; /* lowest first. Arcs only lead upward, so a vertex's cost is final when taken */
    uint32_t *traced_arcs;
    MazedCell cell;
    MazedCell *entrances;
    Vertex *entrance_vertices;
    size_t entrance_count;
} Climb;

/* False when out of memory. */
bool climb_init(Climb *climb, const Atlas *atlas, Side side, MazedWorkspace *workspace);

/* Starts at an open cell. */
void climb_find_entrances(Climb *climb, MazedCell cell);

/* Goes on from the entrances as far as the summits. climb_clear() must follow. */
void climb_to_summits(Climb *climb);

/* Adds the hubs in the summits' labels, and drops summits that add nothing. */
void climb_merge_labels(Climb *climb);
void climb_clear(Climb *climb);

static inline double climb_cost(const Climb *climb, Vertex hub) {
    return merit_cost(climb->merits[hub]);
}

/* The way to a hub: through an entry of a summit, or else without any label. */
typedef struct {
    Vertex hub;
    const Summit *summit;
    uint32_t entry;
} Way;

/* The way that gave a hub its merit. */
Way climb_way_to(const Climb *climb, Vertex hub);

/* The arcs of a way, from its entrance up. They last until the climb is cleared. */
typedef struct {
    Vertex entrance;
    uint32_t *arcs;
    size_t arc_count;
} Ascent;

/* All three are by side. */
void climbs_trace(Climb climbs[2], const Way ways[2], Ascent ascents[2]);

#endif
