#include "engine/choose.h"

#include "solver/algorithms.h"

/* Tries both diagonals of each square of four cells, 64 squares at a time. */
static bool find_diagonal_move(const MazedGrid *grid, MazedDiagonal rule) {
    for (Node node = 0; node < grid->node_count - grid->pitch; node += 64) {
        uint64_t top_left = grid_bits(grid, node);
        uint64_t top_right = grid_bits(grid, node + 1);
        uint64_t bottom_left = grid_bits(grid, node + grid->pitch);
        uint64_t bottom_right = grid_bits(grid, node + grid->pitch + 1);
        if ((top_left & bottom_right & diagonal_passes(rule, top_right, bottom_left)) |
            (top_right & bottom_left & diagonal_passes(rule, top_left, bottom_right))) {
            return true;
        }
    }
    return false;
}

/* Threads that race here store the same answer. */
static bool fits_diagonal(const Board *board) {
    int fits = atomic_load_explicit(&board->fits_diagonal, memory_order_relaxed);
    if (fits < 0) {
        fits = find_diagonal_move(board->grid, board->rules.diagonal);
        atomic_store_explicit(&((Board *)board)->fits_diagonal, fits, memory_order_relaxed);
    }
    return fits;
}

/* Where corridors are too narrow for any diagonal move, the four-way solvers are exact too. */
static bool is_uniform_four_way(const Board *board) {
    return grid_is_uniform(board->grid) &&
           (board->rules.diagonal == MAZED_DIAGONAL_NEVER || !fits_diagonal(board));
}

MazedAlgorithm choose_solver(const Board *board) {
    if (is_uniform_four_way(board)) {
        return MAZED_BITBOARD;
    }
    return algorithm_unsupported_rule(MAZED_JPS, board) ? MAZED_ASTAR : MAZED_JPS;
}

MazedAlgorithm choose_flood(const Board *board, MazedAlgorithm asked, bool aimed) {
    if (asked != MAZED_AUTO && algorithm_info(asked)->floods) {
        return asked;
    }
    if (is_uniform_four_way(board)) {
        return MAZED_BFS;
    }
    return aimed ? MAZED_ASTAR : MAZED_DIJKSTRA;
}
