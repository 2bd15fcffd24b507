/* The lighter kind of index: A* with bounds from the triangle inequality (Goldberg and Harrelson,
 * "Computing the Shortest Path: A* Search Meets Graph Theory", 2005). A route from a cell to the
 * destination costs at least as much as the destination is farther from a landmark than the cell
 * is, and at least as much as it is nearer to one. */
#ifndef MAZED_INDEX_LANDMARKS_LANDMARKS_H
#define MAZED_INDEX_LANDMARKS_LANDMARKS_H

#include "index/budget.h"
#include "solver/solver.h"

typedef struct {
    const Board *board;
    size_t columns;
    /* For each node, two columns a landmark: the cost from it, and minus the cost to it, in whole
     * ticks. Zeros outside the component that the landmarks are in. */
    int32_t *ticks;
    void *block; /* owns the ticks, which start on a cache line */
} Landmarks;

/* Places as many as fit in the component of `start`. After a failure nothing is left to free. */
bool landmarks_build(Landmarks *landmarks, const Board *board, Node start, BuildBudget *budget);
void landmarks_free(Landmarks *landmarks);

/* As index_solve(), for cells that a route joins. */
MazedStatus landmarks_solve(const Landmarks *landmarks, const Leg *leg, const MazedContext *context,
                            MazedRoute *route);

#endif
