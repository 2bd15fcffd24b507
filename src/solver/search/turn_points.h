/* Jump points for a search in which turning costs, on a plain board of one cost that cuts no
 * corners. Of two routes with the same moves and turns it follows only the one that turns earlier:
 *
 *     > . a b . .      The run down from b gets further than the one from a, so b is worth a turn.
 *     . . . | . .      But a route that left that run before 1 could have turned at a instead.
 *     # # # 1 . .      So 1 is a turn point, and no cell above it need be looked at.
 *
 * With diagonals a cheapest route turns by 45 degrees, except round the corner of a wall. */
#ifndef MAZED_SOLVER_SEARCH_TURN_POINTS_H
#define MAZED_SOLVER_SEARCH_TURN_POINTS_H

#include "solver/search/run_lengths.h"

/* A line is followed for at most TURN_STRETCH moves at a time. */
enum { TURN_STRETCH = 32, TURN_MOST_GOALS = 8 };
enum { TURN_MOST_POINTS = 4 * TURN_STRETCH + 3 * TURN_MOST_GOALS + 1 };

/* It is reached by going straight on for some moves, and then `way` for some more. */
typedef struct {
    int32_t before_turn;
    int32_t after_turn;
    Direction way;
} TurnPoint;

/* Each cell of a line looks along a whole run, which on a longer grid would outgrow the search. */
enum { TURN_LONGEST_SIDE = 8192 };

static inline bool turn_points_serve(const Board *board, size_t goal_count) {
    return board_is(board, BOARD_PLAIN | BOARD_ONE_COST) &&
           board->rules.diagonal <= MAZED_DIAGONAL_NO_CORNER_CUTTING &&
           board->grid->rows <= TURN_LONGEST_SIDE && board->grid->cols <= TURN_LONGEST_SIDE &&
           goal_count <= TURN_MOST_GOALS;
}

/* Lists where a unit that has just entered `cell` with `heading` may next have to turn, or meets a
 * goal. Returns how many there are. */
size_t turn_points_list(RunLengths *runs, bool has_diagonals, MazedCell cell, Direction heading,
                        MazedCells goals, TurnPoint *points);

static inline MazedCell cell_after(MazedCell cell, Direction way, int32_t moves) {
    return (MazedCell){cell.row + moves * DIRECTION_ROW[way],
                       cell.col + moves * DIRECTION_COL[way]};
}

#endif
