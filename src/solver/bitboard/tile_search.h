#ifndef MAZED_SOLVER_BITBOARD_TILE_SEARCH_H
#define MAZED_SOLVER_BITBOARD_TILE_SEARCH_H

#include "solver/solver.h"

/* For four-way moves on a uniform grid. */
Solve tile_search;

#endif
