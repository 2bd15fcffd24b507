/* What a solver searches: a grid that already has `blocked` and `agent_size` applied, the moves
 * allowed on it, and views of it that solvers build on first use. Threads may share a board. */
#ifndef MAZED_SOLVER_BOARD_H
#define MAZED_SOLVER_BOARD_H

#include <stdatomic.h>

#include "grid/moves.h"

typedef struct BuiltView BuiltView;

typedef struct {
    const MazedGrid *grid; /* borrowed */
    MazedRules rules;
    _Atomic(BuiltView *) views;
    /* What engine/choose.c has found out; -1 until it looks. */
    atomic_int fits_diagonal;
    atomic_int mean_maze_run;
} Board;

/* A read-only form of a board, such as its tiles. Identified by its address.
 * A build is not stopped at a deadline: it is short, and a stored map that is only ever asked with
 * shorter deadlines would otherwise never get its view. */
typedef struct {
    /* Returns one block from memory_alloc, or NULL when out of memory. */
    void *(*build)(const Board *board);
} BoardView;

void board_init(Board *board, const MazedGrid *grid, MazedRules rules);
void board_destroy(Board *board);

/* The view lasts as long as the board. NULL when out of memory. */
const void *board_view(const Board *board, const BoardView *view);

/* The memory that its views hold. */
size_t board_bytes(const Board *board);

#endif
