#ifndef MAZED_SOLVER_BITBOARD_DIRECT_ROUTE_H
#define MAZED_SOLVER_BITBOARD_DIRECT_ROUTE_H

#include "solver/solver.h"

/* Looks for a four-way route that only ever steps toward the destination, on a board of one cost.
 * `least_moves` is a lower bound on the leg, and a route is given only if it meets that. It may
 * miss one, and then sets "no route". Its time is linear in the distance, and it needs no scratch.
 */
MazedStatus direct_route(const Board *board, const Leg *leg, double least_moves,
                         const MazedStop *stop, MazedRoute *route);

#endif
