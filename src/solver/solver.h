/* What every point-to-point solver promises:
 *   - It sets `route`, to "no route" if there is none, and fills its corners if asked.
 *   - The path depends on the board and the leg alone: not on the CPU, on earlier searches, or on
 *     want_path. The cost is that of route_measure().
 *   - It never recurses, and stops within about a millisecond when the context says so. */
#ifndef MAZED_SOLVER_SOLVER_H
#define MAZED_SOLVER_SOLVER_H

#include "grid/route.h"
#include "mazed/context.h"
#include "solver/board.h"

/* Two different open cells. */
typedef struct {
    MazedCell source;
    MazedCell destination;
    bool want_path;
} Leg;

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

/* For no_corner_cutting on a uniform grid. */
Solve jps_solve;

#endif
