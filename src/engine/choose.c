#include "engine/choose.h"

#include "solver/algorithms.h"

static bool can_run(MazedAlgorithm algorithm, const Board *board) {
    return algorithm_unsupported_rule(algorithm, board) == NULL;
}

MazedAlgorithm choose_solver(const Board *board) {
    if (can_run(MAZED_BITBOARD, board)) {
        return MAZED_BITBOARD;
    }
    return can_run(MAZED_JPS, board) ? MAZED_JPS : MAZED_ASTAR;
}

MazedAlgorithm choose_flood(const Board *board, MazedAlgorithm asked, bool aimed) {
    if (asked != MAZED_AUTO && algorithm_info(asked)->floods) {
        return asked;
    }
    if (can_run(MAZED_BFS, board)) {
        return MAZED_BFS;
    }
    return aimed ? MAZED_ASTAR : MAZED_DIJKSTRA;
}
