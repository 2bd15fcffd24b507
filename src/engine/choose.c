#include "engine/choose.h"

#include <limits.h>

#include "solver/algorithms.h"
#include "solver/bitboard/runs.h"

/* In a maze of narrow corridors an estimate misleads, and a tile holds little of a front. These are
 * the mean lengths of a run up to which the plainer search is the faster. */
enum { NARROW_FOR_ASTAR = 24, NARROW_FOR_TILES = 12 };

enum { LEAST_MAZE_RUNS = 256 };

/* Tries both diagonals of each square of four cells, 64 squares at a time. */
static int find_diagonal_move(const Board *board) {
    const MazedGrid *grid = board->grid;
    MazedDiagonal rule = board->rules.diagonal;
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

/* INT_MAX unless the grid is a maze: not tiny, and with few loops. */
static int measure_maze_runs(const Board *board) {
    size_t runs = (size_t)run_count_if_few_loops(board->grid);
    return runs < LEAST_MAZE_RUNS ? INT_MAX : (int)(grid_open_count(board->grid) / runs);
}

/* Threads that race here store the same answer. */
static int remembered(const Board *board, const atomic_int *memo, int (*find)(const Board *)) {
    int answer = atomic_load_explicit(memo, memory_order_relaxed);
    if (answer < 0) {
        answer = find(board);
        atomic_store_explicit((atomic_int *)memo, answer, memory_order_relaxed);
    }
    return answer;
}

static bool fits_diagonal(const Board *board) {
    return remembered(board, &board->fits_diagonal, find_diagonal_move);
}

static bool is_maze(const Board *board, int longest_mean_run) {
    return board_is(board, BOARD_PLAIN) &&
           remembered(board, &board->mean_maze_run, measure_maze_runs) <= longest_mean_run;
}

/* Where corridors are too narrow for any diagonal move, the four-way solvers are exact too. */
static bool is_uniform_four_way(const Board *board) {
    return board_is(board, BOARD_PLAIN | BOARD_ONE_COST) &&
           (board->rules.diagonal == MAZED_DIAGONAL_NEVER || !fits_diagonal(board));
}

MazedAlgorithm choose_solver(const Board *board) {
    if (!algorithm_unsupported_rule(MAZED_BITBOARD, board) || is_uniform_four_way(board)) {
        return MAZED_BITBOARD;
    }
    return algorithm_unsupported_rule(MAZED_JPS, board) ? choose_search(board, MAZED_AUTO, true)
                                                        : MAZED_JPS;
}

MazedAlgorithm choose_for_table(const Board *board) {
    return is_uniform_four_way(board) && !is_maze(board, NARROW_FOR_TILES)
               ? MAZED_BITBOARD
               : choose_search(board, MAZED_AUTO, false);
}

MazedAlgorithm choose_search(const Board *board, MazedAlgorithm asked, bool aimed) {
    if (asked != MAZED_AUTO && algorithm_info(asked)->searches) {
        return asked;
    }
    if (is_uniform_four_way(board)) {
        return MAZED_BFS;
    }
    return aimed && !is_maze(board, NARROW_FOR_ASTAR) ? MAZED_ASTAR : MAZED_DIJKSTRA;
}
