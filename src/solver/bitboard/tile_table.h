/* The costs from one cell to many, for four-way moves on a uniform grid. */
#ifndef MAZED_SOLVER_BITBOARD_TILE_TABLE_H
#define MAZED_SOLVER_BITBOARD_TILE_TABLE_H

#include "mazed/context.h"
#include "mazed/query.h"
#include "solver/board.h"

/* Sets `costs[i * stride]` for each goal, to INFINITY if there is no route. There is at least one
 * goal. Any of the cells may be walls, and goals may repeat. */
MazedStatus tile_table(const Board *board, MazedCell origin, MazedCells goals,
                       const MazedContext *context, double *costs, size_t stride);

#endif
