/* What a cell can see, on a plain grid of one cost under `never` or `no_corner_cutting`.
 *
 * A subgoal is an open cell at the outer corner of a wall (Uras, Koenig and Hernandez, "Subgoal
 * Graphs for Optimal Pathfinding in Eight-Neighbor Grids", 2013). Some cheapest route between any
 * two cells is a chain of h-reachable segments that meet at subgoals, where for each segment
 *   - all the cheapest routes across open ground, a rectangle or a parallelogram, are free;
 *   - it grazes the subgoals at its ends, and could graze none on its way.
 * A segment grazes a subgoal if it is straight, or slants past the wall rather than at it:
 *
 *      # # . /
 *      # # / .      rising segments graze S, and falling segments do not
 *      . . S .
 *      . / . .                                                                              */
#ifndef MAZED_INDEX_SUBGOALS_VISIBILITY_H
#define MAZED_INDEX_SUBGOALS_VISIBILITY_H

#include "grid/segment.h"
#include "index/subgoals/skips.h"
#include "solver/board.h"

typedef struct {
    const Board *board;
    StopMaps maps;
    Skips skips; /* may be empty */
} Visibility;

static inline bool subgoals_serve(const Board *board) {
    return board_is(board, BOARD_PLAIN | BOARD_ONE_COST) &&
           board->rules.diagonal <= MAZED_DIAGONAL_NO_CORNER_CUTTING;
}

/* The caller frees `visibility` even after a failure. */
bool visibility_build(Visibility *visibility, const Board *board, size_t subgoal_count,
                      BuildBudget *budget);
void visibility_free(Visibility *visibility);

/* The most cells that a look can find. */
static inline size_t visibility_capacity(const MazedGrid *grid) {
    return ALL_DIRECTIONS * (size_t)(1 + (grid->rows < grid->cols ? grid->rows : grid->cols));
}

/* Starts fetching what a look from `cell` will read. */
void visibility_expect(const Visibility *visibility, MazedCell cell);

/* Lists the subgoals that one segment joins to an open cell, and returns their number. */
size_t visibility_from_cell(const Visibility *visibility, MazedCell cell, MazedCell *found);

/* The same for the segments whose first move is one of `ways`, which has a bit for each Direction.
 * A diagonal's bit stands for its quadrant, also under `never`. */
size_t visibility_toward(const Visibility *visibility, MazedCell cell, unsigned ways,
                         MazedCell *found);

/* The ways of the segments that graze a subgoal. */
unsigned visibility_grazing_ways(const Visibility *visibility, MazedCell subgoal);

/* The segments that graze a subgoal and lead to later nodes. */
size_t visibility_from_subgoal(const Visibility *visibility, MazedCell subgoal, MazedCell *found);

/* -1 if a move from a subgoal lies in the upper of the two quadrants that graze it, edges included,
 * and 1 if in the lower. Otherwise 0, as it is when all four quadrants graze the subgoal. */
int visibility_heading(const Visibility *visibility, MazedCell subgoal, Direction move);

/* Whether the route through segment_bend() is free. If so, it is a cheapest one. */
bool visibility_is_clear(const Visibility *visibility, MazedCell from, MazedCell to);

#endif
