/* One end's half of a query: the cost from a cell to each of its hubs, or from each to the cell.
 * It enters the graph, follows arcs upward until it meets vertices with labels, and merges those.
 * A vertex without a label is a hub itself. */
#ifndef MAZED_INDEX_CLIMB_H
#define MAZED_INDEX_CLIMB_H

#include <string.h>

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

/* A vertex whose label was merged, at this cost from the cell. */
typedef struct {
    double cost;
    Vertex vertex;
} Summit;

/* It lives in the workspace, which holds one climb for each side. */
typedef struct {
    const Atlas *atlas;
    Side side;
    Merit *merits;   /* by vertex */
    Vertex *parents; /* by vertex: the one it was reached from by an arc, or NO_VERTEX */
    Vertex *hubs;    /* each vertex that has a merit, once */
    size_t hub_count;
    Summit *summits;
    size_t summit_count;
    Vertex *queue;
    size_t queue_count;
    MazedCell *entrances;
} Climb;

/* False when out of memory. */
bool climb_init(Climb *climb, const Atlas *atlas, Side side, MazedWorkspace *workspace);

/* Climbs from an open cell. Every run must be followed by climb_clear(). */
void climb_run(Climb *climb, MazedCell cell);
void climb_clear(Climb *climb);

static inline double climb_cost(const Climb *climb, Vertex hub) {
    return merit_cost(climb->merits[hub]);
}

/* Writes the arcs from an entrance up to one of the hubs, and returns that entrance. They stay
 * valid until the climb is cleared. */
typedef struct {
    Vertex entrance;
    const uint32_t *arcs;
    size_t arc_count;
} Ascent;

Ascent climb_trace(Climb *climb, Vertex hub);

#endif
