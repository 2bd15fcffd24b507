/* The bitboard searches know only walls and open cells. So they see a board with fences at twice
 * the size, with a cell for each side and each corner of its own:
 *
 *     a | b        a # b      A side is open where a move crosses it, and a corner where all four
 *     .   -   =>   . # #      sides around it are. Every shortest path is then twice as long, and
 *     c . d        c . d      halving its rows and columns gives one of the board.            */
#ifndef MAZED_SOLVER_BITBOARD_CELL_GRID_H
#define MAZED_SOLVER_BITBOARD_CELL_GRID_H

#include "grid/route.h"
#include "mazed/context.h"
#include "solver/board.h"

/* It has fences that block both ways at most, and twice the size is then within MAZED_MAX_CELLS. */
static inline bool cell_grid_suits(const Board *board) {
    return board_is(board, BOARD_ADJACENT | BOARD_REVERSIBLE) &&
           (!board->grid->barred || board->grid->node_count <= MAZED_MAX_CELLS / 4);
}

/* The board's own grid if it is plain. Only the open bits are of use. */
MazedStatus cell_grid(const Board *board, const MazedContext *context, const MazedGrid **grid);

static inline int32_t cell_grid_scale(const Board *board) {
    return board->grid->barred ? 2 : 1;
}

static inline MazedCell cell_grid_place(const Board *board, MazedCell cell) {
    return (MazedCell){cell.row * cell_grid_scale(board), cell.col * cell_grid_scale(board)};
}

/* Turns a route on it into the board's. */
void cell_grid_scale_down(const Board *board, MazedRoute *route);

#endif
