/* Answers for a board that differs from the indexed one in some cells, at a cost that grows with
 * what the changes touch. Where that would be more than a plain search costs, it gives up. */
#ifndef MAZED_INDEX_REPAIR_REPAIR_H
#define MAZED_INDEX_REPAIR_REPAIR_H

#include "index/index.h"
#include "solver/difference.h"

/* The index has routes, and the two boards have the same rules. */
typedef struct {
    const Index *index;
    const Board *board;
    const Difference *difference; /* from the indexed board, without `adds_moves` */
} Repair;

/* As a Solve function, unless it leaves `answered` false. A route that costs more than `limit`
 * counts as none. */
MazedStatus repair_solve(const Repair *repair, const Leg *leg, double limit,
                         const MazedContext *context, MazedRoute *route, bool *answered);

/* As index_table(), for any index with routes, but with NAN for what is left to a search. */
MazedStatus repair_table(const Repair *repair, MazedCells sources, MazedCells destinations,
                         const MazedContext *context, double *costs);

#endif
