#include "solver/algorithms.h"

#include "grid/conflicts.h"
#include "grid/world.h"
#include "solver/bitboard/cell_grid.h"

enum {
    FOUR_WAY = 1 << MAZED_DIAGONAL_NEVER,
    ANY_MOVES = (2 << MAZED_DIAGONAL_ALWAYS) - 1,
    EIGHT_WAY = ANY_MOVES & ~FOUR_WAY,
    FIXED_MOVES = BOARD_ONE_COST | BOARD_FIXED_LINKS,
    WHOLE_MOVES = BOARD_ONE_COST | BOARD_WHOLE_LINKS,
    PLAIN_ONE_COST = BOARD_PLAIN | BOARD_ONE_COST,
};

/* clang-format off */
static const Algorithm ALGORITHMS[] = {
    /*                      name            solve               diagonals       needs           optimal searches tables fields */
    [MAZED_AUTO]         = {"auto",         NULL,               ANY_MOVES,      0,              true,  true,  true,  true},
    [MAZED_BACKTRACKING] = {"backtracking", backtracking_solve, FOUR_WAY,       PLAIN_ONE_COST, true,  false, false, false},
    [MAZED_RAT]          = {"rat",          rat_solve,          FOUR_WAY,       PLAIN_ONE_COST, false, false, false, false},
    [MAZED_BFS]          = {"bfs",          bfs_solve,          FOUR_WAY,       BOARD_ONE_COST, true,  true,  true,  true},
    [MAZED_BITBOARD]     = {"bitboard",     bitboard_solve,     FOUR_WAY,       WHOLE_MOVES,    true,  false, true,  false},
    [MAZED_DIJKSTRA]     = {"dijkstra",     dijkstra_solve,     ANY_MOVES,      0,              true,  true,  true,  true},
    [MAZED_ASTAR]        = {"astar",        astar_solve,        ANY_MOVES,      0,              true,  true,  true,  false},
    [MAZED_JPS]          = {"jps",          jps_solve,          EIGHT_WAY,      FIXED_MOVES,    true,  false, false, false},
    [MAZED_INDEX]        = {"index",        NULL,               0,              0,              true,  false, false, false},
};
/* clang-format on */

const Algorithm *algorithm_info(MazedAlgorithm algorithm) {
    return &ALGORITHMS[algorithm];
}

const char *mazed_algorithm_name(MazedAlgorithm algorithm) {
    return (unsigned)algorithm <= MAZED_INDEX ? ALGORITHMS[algorithm].name : "unknown";
}

/* The API's name for one thing that keeps a world from having these facts. */
static const char *world_field(const MazedGrid *grid, unsigned lacking) {
    if (lacking & BOARD_UNBARRED) {
        return grid->has_fences ? "fences" : "one_way";
    }
    if (grid->links) {
        return "links";
    }
    return grid->wrap ? "wrap" : "hex";
}

const char *algorithm_unsupported_rule(MazedAlgorithm algorithm, const Board *board) {
    const Algorithm *info = &ALGORITHMS[algorithm];
    if (algorithm == MAZED_INDEX) {
        return "algorithm"; /* it appears only in answers */
    }
    const char *conflict = board_is(board, BOARD_PLAIN)
                               ? NULL
                               : conflicting_feature(world_features(board->grid, &board->rules));
    if (conflict) {
        return conflict;
    }
    if (!(info->diagonals >> board->rules.diagonal & 1)) {
        return "diagonal";
    }
    const MazedGrid *grid = board->grid;
    unsigned lacking = info->needs & ~board->facts;
    /* Beside a barrier, a corner that may be cut gives turns that a jump does not look for. */
    if (algorithm == MAZED_JPS && board->rules.diagonal != MAZED_DIAGONAL_NO_CORNER_CUTTING) {
        lacking |= BOARD_UNBARRED & ~board->facts;
    }
    if (lacking & ~BOARD_ONE_COST) {
        return world_field(grid, lacking);
    }
    if (lacking) {
        return "costs";
    }
    /* A breadth-first search needs every move to cost the same, links included. */
    return algorithm == MAZED_BFS && grid->links && board->cheapest_move < board->max_move_cost
               ? "links"
               : NULL;
}

const char *algorithm_unsupported_in_table(MazedAlgorithm algorithm, const Board *board) {
    if (!ALGORITHMS[algorithm].tables) {
        return "table";
    }
    const char *rule = algorithm_unsupported_rule(algorithm, board);
    return !rule && algorithm == MAZED_BITBOARD && !cell_grid_suits(board) ? "table" : rule;
}
