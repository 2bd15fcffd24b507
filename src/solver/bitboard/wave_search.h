#ifndef MAZED_SOLVER_BITBOARD_WAVE_SEARCH_H
#define MAZED_SOLVER_BITBOARD_WAVE_SEARCH_H

#include "solver/solver.h"

/* False for a strip so long and thin that its tiles would waste much memory. */
bool wave_search_suits(const MazedGrid *grid);

/* For a board of one cost, with no diagonal moves and with BOARD_WHOLE_LINKS. */
Solve wave_search;

#endif
