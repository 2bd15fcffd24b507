/* What other searches through a board's expansions share with general.c. */
#ifndef MAZED_SOLVER_SEARCH_GENERAL_H
#define MAZED_SOLVER_SEARCH_GENERAL_H

#include "solver/board.h"
#include "solver/frontier.h"

/* A frontier for a search through a board's expansions, guided by board_lower_bound() or not, in
 * which a move may cost up to `surcharge` more than the board says. */
void frontier_init_for_board(Frontier *frontier, MazedWorkspace *workspace, const Board *board,
                             bool is_guided, double first_key, double surcharge);

#endif
