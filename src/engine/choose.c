#include "engine/choose.h"

#include <limits.h>

#include "solver/algorithms.h"
#include "solver/bitboard/runs.h"
#include "solver/bitboard/texture.h"
#include "solver/search/search.h"

/* In a maze of narrow corridors an estimate misleads, and a tile holds little of a front. These are
 * the mean lengths of a run up to which the plainer search is the faster. */
enum { NARROW_FOR_ASTAR = 24, NARROW_FOR_TILES = 12 };

enum { LEAST_MAZE_RUNS = 256 };

/* INT_MAX unless the grid is a maze: not tiny, and with few loops. */
static int measure_maze_runs(const Board *board) {
    size_t runs = (size_t)run_count_if_few_loops(board->grid, RUNS_PER_LOOP);
    return runs < LEAST_MAZE_RUNS ? INT_MAX : (int)(grid_open_count(board->grid) / runs);
}

static bool is_maze(const Board *board, int longest_mean_run) {
    return board_is(board, BOARD_PLAIN) &&
           board_remembered(board, &board->mean_maze_run, measure_maze_runs) <= longest_mean_run;
}

/* Where corridors are too narrow for any diagonal move, the four-way solvers are exact too. */
static bool is_uniform_four_way(const Board *board) {
    return board_is(board, BOARD_PLAIN | BOARD_ONE_COST) && !board_has_diagonal_move(board);
}

MazedAlgorithm choose_solver(const Board *board) {
    if (!algorithm_unsupported_rule(MAZED_BITBOARD, board) || is_uniform_four_way(board)) {
        return MAZED_BITBOARD;
    }
    /* Here a link costs part of a step, which no wave can follow. */
    if (board_is(board, BOARD_STRAIGHT_ONLY | BOARD_ONE_COST | BOARD_FIXED_LINKS) &&
        !board->grid->wrap) {
        return MAZED_JPS;
    }
    if (algorithm_unsupported_rule(MAZED_JPS, board)) {
        return choose_search(board, MAZED_AUTO, true);
    }
    Texture texture = board_is(board, BOARD_PLAIN) ? board_texture(board) : TEXTURE_TINY;
    bool suits_graph = (texture == TEXTURE_NARROW_MAZE || texture == TEXTURE_DENSE_NOISE) &&
                       board->rules.diagonal != MAZED_DIAGONAL_ALWAYS;
    if (texture == TEXTURE_OPEN || suits_graph) {
        return MAZED_BITBOARD;
    }
    /* Where corners may be cut, noise has a jump point in most cells, and hardly bends a route. */
    return texture == TEXTURE_NOISE && board->rules.diagonal != MAZED_DIAGONAL_NO_CORNER_CUTTING
               ? MAZED_ASTAR
               : MAZED_JPS;
}

MazedAlgorithm choose_for_table(const Board *board) {
    if (board_is(board, BOARD_EVEN_STEPS) && !board_is(board, BOARD_PLAIN)) {
        return MAZED_BFS;
    }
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
