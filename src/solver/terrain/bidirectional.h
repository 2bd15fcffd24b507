#ifndef MAZED_SOLVER_TERRAIN_BIDIRECTIONAL_H
#define MAZED_SOLVER_TERRAIN_BIDIRECTIONAL_H

#include "solver/solver.h"

/* A Solve for a plain board with several costs, as MAZED_ASTAR or MAZED_DIJKSTRA. It declines any
 * other board, and a leg for which a search from one end is the better. */
MazedStatus bidirectional_solve(MazedAlgorithm method, const Board *board, const Leg *leg,
                                const MazedContext *context, MazedRoute *route, bool *declined);

#endif
