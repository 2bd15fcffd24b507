/* A portal is a cell where a move may leave the neighbourhood: the end of a link, or a cell on a
 * wrapped edge. A solver that steps by shifting bits stops at portals, and asks expansion.h there.
 */
#ifndef MAZED_SOLVER_EXPANSION_PORTALS_H
#define MAZED_SOLVER_EXPANSION_PORTALS_H

#include "solver/expansion/expansion.h"

/* Sets `plane` to the board's portals, or to NULL if it has no links and no wrap. */
MazedStatus board_portals(const Board *board, const MazedContext *context, const uint64_t **plane);

/* Whether the move is a link or crosses a wrapped edge. */
static inline bool leaves_neighbourhood(const Expansion *expansion, const Move *move) {
    const MazedGrid *grid = expansion->board->grid;
    Node ahead = expansion->backward ? expansion->node - move->node : move->node - expansion->node;
    return move->way >= WAY_LINK ||
           (grid->wrap && ahead != direction_offset(grid, (Direction)move->way));
}

#endif
