/* Which shortcuts the removal of a vertex needs: one for each way through it that has no witness,
 * a route as cheap that avoids it. A witness that is missed costs a shortcut, never exactness. */
#ifndef MAZED_INDEX_HIERARCHY_WITNESS_H
#define MAZED_INDEX_HIERARCHY_WITNESS_H

#include "base/min_heap.h"
#include "index/hierarchy/contraction_graph.h"

typedef struct {
    Vertex from;
    Arc arc;
} Shortcut;

typedef struct {
    ContractionGraph *remaining;
    double *costs; /* by vertex; INFINITY between searches */
    Vertex *reached;
    size_t reached_count;
    Heap heap;
    Arc *targets;
    Shortcut *shortcuts;
    size_t shortcut_count;
} Witnesses;

bool witnesses_init(Witnesses *witnesses, ContractionGraph *remaining);
void witnesses_free(Witnesses *witnesses);

/* Sets `shortcuts`. Each search expands at most `effort` vertices. */
bool witnesses_find_shortcuts(Witnesses *witnesses, Vertex vertex, size_t effort);

#endif
