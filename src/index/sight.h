/* What a cell can see, on a uniform grid under `never` or `no_corner_cutting`.
 *
 * A subgoal is an open cell at the outer corner of a wall (Uras, Koenig and Hernandez, "Subgoal
 * Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013). Some cheapest route between any
 * two cells is a chain of pieces that meet at subgoals, where for each piece
 *   - all the cheapest routes across open ground, a rectangle or a parallelogram, are free;
 *   - it grazes the subgoals at its ends, and could graze none on its way.
 * A piece grazes a subgoal if it is straight, or slants past the wall rather than at it:
 *
 *      # # . /
 *      # # / .      rising pieces graze S, and falling pieces do not
 *      . . S .
 *      . / . .                                                                              */
#ifndef MAZED_INDEX_SIGHT_H
#define MAZED_INDEX_SIGHT_H

#include "index/skips.h"
#include "solver/board.h"

typedef struct {
    const Board *board;
    Lanes lanes;
    Skips skips; /* may be empty */
} Sight;

static inline bool sight_serves(const Board *board) {
    return grid_is_uniform(board->grid) &&
           board->rules.diagonal <= MAZED_DIAGONAL_NO_CORNER_CUTTING;
}

/* The caller frees `sight` even after a failure. */
bool sight_build(Sight *sight, const Board *board, size_t subgoal_count, Allowance *allowance);
void sight_free(Sight *sight);

/* The most cells that either of the next two can find. */
static inline size_t sight_capacity(const MazedGrid *grid) {
    return ALL_DIRECTIONS * (size_t)(1 + (grid->rows < grid->cols ? grid->rows : grid->cols));
}

/* Starts fetching what a look from `cell` will read. */
void sight_expect(const Sight *sight, MazedCell cell);

/* Lists the subgoals that one piece joins to an open cell, and returns their number. */
size_t sight_from_cell(const Sight *sight, MazedCell cell, MazedCell *found);

/* The same for the pieces that graze a subgoal and lead to a later node. */
size_t sight_from_subgoal(const Sight *sight, MazedCell subgoal, MazedCell *found);

/* -1 if a move from a subgoal lies in the upper of the two quadrants that graze it, edges included,
 * and 1 if in the lower. Otherwise 0, as it is when all four quadrants graze the subgoal. */
int sight_heading(const Sight *sight, MazedCell subgoal, Direction move);

/* Where a piece turns: it goes diagonally first, or without diagonals, up or down first. */
static inline MazedCell piece_bend(MazedDiagonal rule, MazedCell from, MazedCell to) {
    if (rule == MAZED_DIAGONAL_NEVER) {
        return (MazedCell){to.row, from.col};
    }
    int32_t rows = to.row - from.row;
    int32_t cols = to.col - from.col;
    int32_t steps = abs(rows) < abs(cols) ? abs(rows) : abs(cols);
    return (MazedCell){from.row + (rows < 0 ? -steps : steps),
                       from.col + (cols < 0 ? -steps : steps)};
}

/* Whether the route through piece_bend() is free. If so, it is a cheapest one. */
bool sight_is_clear(const Sight *sight, MazedCell from, MazedCell to);

#endif
