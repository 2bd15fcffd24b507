/* The four searches that bitboard.c chooses among. Each has a file of its name. */
#ifndef MAZED_SOLVER_BITBOARD_SEARCHES_H
#define MAZED_SOLVER_BITBOARD_SEARCHES_H

#include "solver/solver.h"

/* A Solve for a plain board of one cost and at most PROFILE_MOST_NODES, under any diagonal rule.
 * It sets `declined` if it met too many loops. */
MazedStatus run_search(const Board *board, const Leg *leg, const MazedContext *context,
                       MazedRoute *route, bool *declined);

/* A Solve for the cell_grid() of a board of one cost. It declines where a rectangle graph would be
 * slow, and where runs join at their corners. */
MazedStatus rect_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route, bool *declined);

/* For four-way moves on a uniform grid. */
Solve tile_search;

/* False for a strip so long and thin that its tiles would waste much memory. */
bool wave_search_suits(const MazedGrid *grid);

/* For a board of one cost, with no diagonal moves and with BOARD_WHOLE_LINKS. */
Solve wave_search;

#endif
