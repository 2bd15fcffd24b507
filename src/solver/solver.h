/* What every point-to-point solver promises:
 *   - It sets `route`, to "no route" if there is none, and fills its corners if asked.
 *   - The path depends on the board and the leg alone: not on the CPU, on earlier searches, or on
 *     want_path. The cost is that of route_measure().
 *   - It never recurses, and stops within about a millisecond when the context says so. */
#ifndef MAZED_SOLVER_SOLVER_H
#define MAZED_SOLVER_SOLVER_H

#include <math.h>

#include "grid/route.h"
#include "grid/tolerance.h"
#include "mazed/context.h"
#include "solver/board.h"

/* Two different open cells. */
typedef struct {
    MazedCell source;
    MazedCell destination;
    bool want_path;
    bool is_one_of_many; /* so a view of the whole board will pay */
    double limit;        /* if above 0, a route that costs more need not be found */
} Leg;

/* The limit in moves of the cheapest kind. It is a little more, so that rounding loses no route. */
static inline double leg_limit_in_moves(const Leg *leg, const MazedGrid *grid) {
    return leg->limit > 0 ? leg->limit / grid->min_cost * ROUTE_ROUNDING : INFINITY;
}

typedef MazedStatus Solve(const Board *board, const Leg *leg, const MazedContext *context,
                          MazedRoute *route);

/* For four-way moves on a uniform grid. */
Solve backtracking_solve;
Solve rat_solve;
Solve bfs_solve;
Solve bitboard_solve;

/* For any board. */
Solve dijkstra_solve;
Solve astar_solve;

/* For squares of one cost. With four-way moves it does not follow wrap. */
Solve jps_solve;

#endif
