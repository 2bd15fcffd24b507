/* An index remembers the cells of a route, and finds the moves between them again. */
#ifndef MAZED_INDEX_ROUTE_MOVE_H
#define MAZED_INDEX_ROUTE_MOVE_H

#include <math.h>

#include "solver/expansion/expansion.h"

/* Adds the cheapest move from the end of a route to `to`. There must be one. */
static inline MazedStatus route_move_to(MazedRoute *route, const Board *board, MazedCell to) {
    if (board_is(board, BOARD_PLAIN)) {
        return route_extend(route, to);
    }
    Move best = {.node = grid_node(board->grid, to), .cost = INFINITY};
    Expansion moves;
    for (const Move *move = successors(&moves, board, grid_node(board->grid, route_end(route)));
         move; move = next_move(&moves)) {
        best = move->node == best.node && move->cost < best.cost ? *move : best;
    }
    return route_add_move(route, best.way, to);
}

#endif
