#include "solver/algorithms.h"

enum {
    FOUR_WAY = 1 << MAZED_DIAGONAL_NEVER,
    AROUND_CORNERS = 1 << MAZED_DIAGONAL_NO_CORNER_CUTTING,
    ANY_MOVES = (2 << MAZED_DIAGONAL_ALWAYS) - 1,
};

/* clang-format off */
static const Algorithm ALGORITHMS[] = {
    /*                      name            solve               diagonals       weighted optimal floods tables fields */
    [MAZED_AUTO]         = {"auto",         NULL,               ANY_MOVES,      true,  true,  true,  true,  true},
    [MAZED_BACKTRACKING] = {"backtracking", backtracking_solve, FOUR_WAY,       false, true,  false, false, false},
    [MAZED_RAT]          = {"rat",          rat_solve,          FOUR_WAY,       false, false, false, false, false},
    [MAZED_BFS]          = {"bfs",          bfs_solve,          FOUR_WAY,       false, true,  true,  true,  true},
    [MAZED_BITBOARD]     = {"bitboard",     bitboard_solve,     FOUR_WAY,       false, true,  false, true,  false},
    [MAZED_DIJKSTRA]     = {"dijkstra",     dijkstra_solve,     ANY_MOVES,      true,  true,  true,  true,  true},
    [MAZED_ASTAR]        = {"astar",        astar_solve,        ANY_MOVES,      true,  true,  true,  true,  false},
    [MAZED_JPS]          = {"jps",          jps_solve,          AROUND_CORNERS, false, true,  false, false, false},
    [MAZED_INDEX]        = {"index",        NULL,               0,              true,  true,  false, false, false},
};
/* clang-format on */

const Algorithm *algorithm_info(MazedAlgorithm algorithm) {
    return &ALGORITHMS[algorithm];
}

const char *mazed_algorithm_name(MazedAlgorithm algorithm) {
    return ALGORITHMS[algorithm].name;
}

const char *algorithm_unsupported_rule(MazedAlgorithm algorithm, const Board *board) {
    const Algorithm *info = &ALGORITHMS[algorithm];
    if (algorithm == MAZED_INDEX) {
        return "algorithm"; /* it appears only in answers */
    }
    if (!(info->diagonals >> board->rules.diagonal & 1)) {
        return "diagonal";
    }
    return info->weighted || grid_is_uniform(board->grid) ? NULL : "costs";
}
