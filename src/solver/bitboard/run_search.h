#ifndef MAZED_SOLVER_BITBOARD_RUN_SEARCH_H
#define MAZED_SOLVER_BITBOARD_RUN_SEARCH_H

#include "solver/solver.h"

/* A Solve for a plain board of one cost and at most PROFILE_MOST_NODES, under any diagonal rule.
 * It sets `declined` if it met too many loops. */
MazedStatus run_search(const Board *board, const Leg *leg, const MazedContext *context,
                       MazedRoute *route, bool *declined);

#endif
