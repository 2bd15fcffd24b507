#ifndef MAZED_SOLVER_BITBOARD_RECT_SEARCH_H
#define MAZED_SOLVER_BITBOARD_RECT_SEARCH_H

#include "solver/solver.h"

/* A Solve for the cell_grid() of a board of one cost. It declines where a rectangle graph would be
 * slow, and where runs join at their corners. */
MazedStatus rect_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route, bool *declined);

#endif
