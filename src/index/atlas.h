/* The best kind of index: a hierarchy, the shapes of its arcs, and as many labels as fit. */
#ifndef MAZED_INDEX_ATLAS_H
#define MAZED_INDEX_ATLAS_H

#include "index/labels.h"
#include "index/shapes.h"
#include "solver/solver.h"

typedef struct {
    Hierarchy hierarchy;
    Shapes shapes;
    Labels labels;
} Atlas;

/* After a failure nothing is left to free. */
bool atlas_build(Atlas *atlas, const Board *board, Allowance *allowance);
void atlas_free(Atlas *atlas);

/* As index_solve(), for cells that a route joins. */
MazedStatus atlas_solve(const Atlas *atlas, const Leg *leg, const MazedContext *context,
                        MazedRoute *route);

/* As index_table(). */
MazedStatus atlas_table(const Atlas *atlas, MazedCells sources, MazedCells destinations,
                        const MazedContext *context, double *costs);

#endif
