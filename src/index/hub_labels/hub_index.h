/* The best kind of index: a hierarchy, the unpacking of its arcs, and as many labels as fit. */
#ifndef MAZED_INDEX_HUB_LABELS_HUB_INDEX_H
#define MAZED_INDEX_HUB_LABELS_HUB_INDEX_H

#include "index/hierarchy/unpacking.h"
#include "index/hub_labels/labels.h"
#include "solver/solver.h"

typedef struct {
    Hierarchy hierarchy;
    Unpacking unpacking;
    Labels labels;
} HubIndex;

/* After a failure nothing is left to free. */
bool hub_index_build(HubIndex *hub_index, const Board *board, BuildBudget *budget);
void hub_index_free(HubIndex *hub_index);

/* As index_solve(). */
MazedStatus hub_index_solve(const HubIndex *hub_index, const Leg *leg, const MazedContext *context,
                            MazedRoute *route);

/* As index_table(). */
MazedStatus hub_index_table(const HubIndex *hub_index, MazedCells sources, MazedCells destinations,
                            const MazedContext *context, double *costs);

#endif
