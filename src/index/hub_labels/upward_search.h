/* One end's half of a query: the cost from a cell to each of its hubs, or from each to the cell.
 * It enters the graph, follows arcs upward until it meets vertices with labels, and merges those.
 * A vertex without a label is a hub itself. */
#ifndef MAZED_INDEX_HUB_LABELS_UPWARD_SEARCH_H
#define MAZED_INDEX_HUB_LABELS_UPWARD_SEARCH_H

#include "base/min_heap.h"
#include "index/cost_key.h"
#include "index/hub_labels/hub_index.h"

/* A label seed: a vertex with a label, its cost from the cell, and the entries that may serve. */
typedef struct {
    double cost;
    Range entries;
    Vertex vertex;
    Vertex parent; /* the vertex that it was reached from, or NO_VERTEX for an entrance */
    MazedCell cell;
} Seed;

/* It lives in the workspace, which holds one search for each side. */
typedef struct {
    const HubIndex *hub_index;
    Side side;
    bool takes_whole_labels; /* with the parts that no cheapest route from its cell takes */
    CostKey *keys;           /* by vertex */
    Vertex *parents;         /* by vertex without a label, as in a Seed */
    Vertex *hubs;            /* each vertex that has a key, once */
    size_t hub_count;
    Seed *seeds;
    size_t seed_count;
    Heap queue; /* lowest first. Arcs only lead upward, so a vertex's cost is final when taken */
    uint32_t *traced_arcs;
    MazedCell cell;
    MazedCell *entrances;
    Vertex *entrance_vertices;
    size_t entrance_count;
} UpwardSearch;

/* False when out of memory. */
bool upward_init(UpwardSearch *search, const HubIndex *hub_index, Side side,
                 MazedWorkspace *workspace);

/* Starts at an open cell. */
void upward_find_entrances(UpwardSearch *search, MazedCell cell);

/* Goes on from the entrances as far as the seeds. upward_clear() must follow. */
void upward_find_seeds(UpwardSearch *search);

/* Adds the hubs in the seeds' labels, and drops seeds that add nothing. */
void upward_merge_labels(UpwardSearch *search);

/* All three steps. */
void upward_find_hubs(UpwardSearch *search, MazedCell cell);
void upward_clear(UpwardSearch *search);

static inline double upward_cost(const UpwardSearch *search, Vertex hub) {
    return key_cost(search->keys[hub]);
}

/* How a hub is reached: through an entry of a seed, or else without any label. */
typedef struct {
    Vertex hub;
    const Seed *seed;
    uint32_t entry;
} HubChoice;

/* The choice that gave a hub its key. */
HubChoice upward_choice_for(const UpwardSearch *search, Vertex hub);

/* The arcs of a choice, from its entrance up. They last until the search is cleared. */
typedef struct {
    Vertex entrance;
    uint32_t *arcs;
    size_t arc_count;
} UpwardPath;

/* All three are by side. */
void upward_trace_both(UpwardSearch searches[2], const HubChoice choices[2], UpwardPath paths[2]);

#endif
