#ifndef MAZED_SOLVER_BITBOARD_RECT_SEARCH_H
#define MAZED_SOLVER_BITBOARD_RECT_SEARCH_H

#include "solver/solver.h"

/* A Solve for four-way moves on a uniform grid, which declines where a rectangle graph would be
 * slow. */
MazedStatus rect_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route, bool *declined);

#endif
