#ifndef MAZED_SOLVER_BITBOARD_WINDING_SEARCH_H
#define MAZED_SOLVER_BITBOARD_WINDING_SEARCH_H

#include "solver/solver.h"

/* Solves a leg in a maze of winding corridors one cell wide, on a board with fences at most. It
 * declines any other, and a leg that may have several shortest paths. */
MazedStatus winding_search(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route, bool *declined);

#endif
