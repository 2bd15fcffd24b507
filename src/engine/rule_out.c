/* Cheap ways to tell that a leg has no route, before a search of the whole board finds out. */
#include "engine/trip.h"
#include "solver/search/reach.h"

/* Enough to exhaust a closet, and little beside the search that otherwise follows. With one cost
 * that search is so quick that the look is cut down on a small board. */
enum { WALLED_IN_TURNS = 256, LEAST_TURNS = 10, NODES_PER_TURN = 8192 };

static bool index_rules_out(const Trip *trip, MazedCell from, MazedCells ends) {
    bool might = !trip->use.rules_out || ends.count == 0;
    for (size_t i = 0; i < ends.count && !might; i++) {
        might = grid_cell_is_open(trip->board->grid, ends.cells[i]) &&
                index_connects(trip->use.index, trip->board->rules.diagonal, from, ends.cells[i]);
    }
    return !might;
}

/* The answer names the first leg that fails, so the index must be sure of those before it. */
void trip_fail_if_hopeless(Trip *trip) {
    size_t last = trip->use.knows_reach ? trip->query.via.count : 0;
    for (size_t leg = 0; leg <= last && trip_goes_on(trip, MAZED_OK); leg++) {
        if (index_rules_out(trip, trip->query.source, trip_leg_ends(trip, leg))) {
            trip_fail_at_leg(trip, leg);
        }
    }
}

bool trip_rules_out(const Trip *trip, MazedCell from, MazedCells ends, double limit) {
    const Board *board = trip->board;
    if (limit < INFINITY && board_lower_bound(board, (Box){from, from}, box_around(ends)) > limit) {
        return true;
    }
    return index_rules_out(trip, from, ends) || cuts_separate(&trip->map->cuts, board, from, ends);
}

MazedStatus trip_find_walled_in(const Trip *trip, MazedCell from, MazedCells ends, bool *found) {
    const MazedMap *map = trip->map;
    *found = map->base ? !difference_keeps_moves(&map->difference) : map->board->grid != map->grid;
    Cuts *cuts = (Cuts *)&map->cuts;
    /* With one cost a look takes as long as a route, so a batch looks again only after a failure.
     */
    *found &= !board_is(trip->board, BOARD_ONE_COST) || !cuts->looked_in_vain || cuts->failures > 0;
    if (!*found) {
        return MAZED_OK;
    }
    size_t turns = LEAST_TURNS + (size_t)trip->board->grid->node_count / NODES_PER_TURN;
    if (turns > WALLED_IN_TURNS || !board_is(trip->board, BOARD_ONE_COST)) {
        turns = WALLED_IN_TURNS;
    }
    Reach reach;
    reach_start(&reach, trip->board, from, turns, trip->context);
    for (size_t i = 0; i < ends.count && *found; i++) {
        *found = reach_test(&reach, ends.cells[i]) == REACH_NO;
    }
    if (!*found) {
        cuts->looked_in_vain = true;
    }
    return reach.status;
}
