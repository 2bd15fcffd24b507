/* Hub labels (Abraham, Delling, Goldberg and Werneck, "Hierarchical Hub Labelings for Shortest
 * Paths", 2012). A vertex's label lists hubs that it can climb to, with their costs, such that some
 * cheapest route between two vertices passes a hub in both their labels.
 *
 * Labels are made from the top of the hierarchy down, for as long as they pay and the budget lasts.
 */
#ifndef MAZED_INDEX_HUB_LABELS_LABELS_H
#define MAZED_INDEX_HUB_LABELS_LABELS_H

#include "index/hierarchy/unpacking.h"

/* Packed, since reading these is most of a query. */
typedef struct __attribute__((packed, aligned(4))) {
    double cost;
    Vertex hub;
} LabelEntry;

/* The first step from an entry's vertex toward its hub. Only the entries of a route need it. */
typedef struct {
    uint32_t arc;
    uint32_t next; /* the hub's entry at the end of the arc; NO_ENTRY if the vertex is the hub */
} LabelStep;

static const uint32_t NO_ENTRY = UINT32_MAX;

/* Indices of entries. A cheapest route never leaves a subgoal toward the quadrant that it came
 * from, so a label is kept in three parts, of which a segment that slants in needs two:
 *
 *     first            shared                 downward           end
 *     | leave upward   | the vertex, others   | leave downward   |                      */
typedef struct {
    uint32_t first;
    uint32_t shared;
    uint32_t downward;
    uint32_t end;
} Label;

typedef struct {
    Vertex lowest;       /* this vertex and all above it have labels */
    Label *of_vertex[2]; /* by side and rank */
    LabelEntry *entries;
    LabelStep *steps; /* by entry */
} Labels;

/* The caller frees `labels` even after a failure. */
bool labels_build(Labels *labels, const Hierarchy *hierarchy, const Unpacking *unpacking,
                  BuildBudget *budget);
void labels_free(Labels *labels);

#endif
