/* What a solver searches: a grid that already has `blocked` and `agent_size` applied, the moves
 * allowed on it, and views of it that solvers build on first use. Threads may share a board. */
#ifndef MAZED_SOLVER_BOARD_H
#define MAZED_SOLVER_BOARD_H

#include <stdatomic.h>

#include "grid/moves.h"

typedef struct BuiltView BuiltView;

/* What is true of a board's moves. A tuned solver declares the facts that it needs. */
typedef enum {
    BOARD_ADJACENT = 1,      /* every move leads to one of the squares around a cell */
    BOARD_ONE_COST = 2,      /* all open cells cost the same */
    BOARD_STRAIGHT_ONLY = 4, /* no step is diagonal, or between hexagons */
    BOARD_REVERSIBLE = 8,    /* every move has a reverse, so what is connected is reachable */
    BOARD_SYMMETRIC = 16,    /* and the reverse costs the same */
    BOARD_UNBARRED = 32,     /* no fence or one-way area bars any */
    BOARD_WHOLE_LINKS = 64,  /* each link costs a whole number of the cheapest cells */
    BOARD_FIXED_LINKS = 128, /* or at least suits a fixed-point sum of such cells */
    BOARD_PLAIN = BOARD_ADJACENT | BOARD_UNBARRED, /* the moves are just those of grid/moves.h */
} BoardFact;

typedef struct {
    const MazedGrid *grid; /* borrowed */
    MazedRules rules;
    uint64_t serial; /* no other board of this process has it, and it is never 0 */
    /* From solver/expansion: */
    unsigned facts;
    unsigned move_kinds;
    double cheapest_move;
    double max_move_cost;
    _Atomic(BuiltView *) views;
    /* For board_remembered(); -1 until it is first asked. */
    atomic_int fits_diagonal;
    atomic_int mean_maze_run;
    atomic_int texture;
} Board;

/* Whether all of these BoardFacts hold. */
static inline bool board_is(const Board *board, unsigned facts) {
    return (board->facts & facts) == facts;
}

/* A read-only form of a whole board, such as its graph of rectangles. Identified by its address. */
typedef struct {
    /* Sets `block` to one block from memory_alloc, or to NULL. It is freed after a failure. */
    MazedStatus (*build)(const Board *board, const MazedContext *context, void **block);
} BoardView;

/* The grid must not change afterwards. */
void board_init(Board *board, const MazedGrid *grid, MazedRules rules);
void board_destroy(Board *board);

/* The block lasts as long as the board. A build that is stopped begins again at the next call. */
MazedStatus board_view(const Board *board, const BoardView *view, const MazedContext *context,
                       const void **block);

/* What `ask` gives for this board, which is not negative. `memo` is one of its fields. */
int board_remembered(const Board *board, const atomic_int *memo, int (*ask)(const Board *));

/* False if the rules allow none, or if the corridors of a plain grid are too narrow for any. */
bool board_has_diagonal_move(const Board *board);

/* The memory that its views hold. */
size_t board_bytes(const Board *board);

#endif
