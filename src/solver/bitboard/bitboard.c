/* The fast solver for ground of one cost. It reads the grid a word at a time, by whichever of four
 * searches suits the map:
 *
 *     run_search    row by row along the runs, where those are long and the loops few
 *     rect_search   on a graph of the same runs, which many legs repay
 *     tile_search   floods toward the goal, among many small obstacles
 *     wave_search   floods from both ends, in narrow corridors and in every other world
 *
 * The choice depends on the board and the leg alone, so a leg always has the same path. The first
 * two follow diagonal moves as well, and where they decline, jump point search takes over. */
#include "solver/bitboard/cell_grid.h"
#include "solver/bitboard/direct_route.h"
#include "solver/bitboard/profile.h"
#include "solver/bitboard/searches.h"
#include "solver/bitboard/texture.h"
#include "solver/search/search.h"

/* A wave's time grows with the square of the distance. Across open ground that of a direct route
 * does not, nor that of A*, which on a long leg may settle one cell for so many of that square. */
enum { LEAST_DIRECT_LEG = 100, LONG_LEG = 800, SQUARE_PER_SETTLED = 400 };

static MazedStatus search_world(const Board *board, const Leg *leg, const MazedContext *context,
                                MazedRoute *route) {
    if (!wave_search_suits(board->grid)) {
        return astar_solve(board, leg, context, route);
    }
    double distance = board_lower_bound(board, (Box){leg->source, leg->source},
                                        (Box){leg->destination, leg->destination}) /
                      board->grid->min_cost;
    bool is_in_reach = distance <= leg_limit_in_moves(leg, board->grid);
    if (distance >= LEAST_DIRECT_LEG && is_in_reach) {
        MazedStatus status = direct_route(board, leg, distance, context->stop, route);
        if (status != MAZED_OK || route_exists(route)) {
            return status;
        }
    }
    if (distance >= LONG_LEG && is_in_reach) {
        SearchPlan plan = {.method = MAZED_ASTAR,
                           .origins = {&leg->source, 1},
                           .goals = {&leg->destination, 1},
                           .most_settled = (size_t)fmin(distance * distance / SQUARE_PER_SETTLED,
                                                        board->grid->node_count)};
        SearchTree tree;
        MazedStatus status = search_run(board, &plan, context, &tree);
        if (status != MAZED_OK) {
            return status;
        }
        if (search_cell_cost(&tree, leg->destination) < INFINITY) {
            return search_trace(&tree, leg->destination, context->stop, route);
        }
    }
    return wave_search(board, leg, context, route);
}

/* On the board's cell_grid(), where the graph may decline and tiles cannot. */
static MazedStatus search_cells(const Board *board, const Leg *leg, const MazedContext *context,
                                MazedRoute *route, bool by_graph, bool *declined) {
    Leg placed = *leg;
    placed.source = cell_grid_place(board, leg->source);
    placed.destination = cell_grid_place(board, leg->destination);
    placed.limit *= cell_grid_scale(board);
    *declined = false;
    MazedStatus status = by_graph ? rect_search(board, &placed, context, route, declined)
                                  : tile_search(board, &placed, context, route);
    if (status == MAZED_OK) {
        cell_grid_scale_down(board, route);
    }
    return status;
}

MazedStatus bitboard_solve(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route) {
    if (!cell_grid_suits(board)) {
        return search_world(board, leg, context, route);
    }
    Texture texture = board_texture(board);
    bool is_plain = board_is(board, BOARD_PLAIN);
    bool has_diagonals = board_has_diagonal_move(board);
    bool declined = true;
    MazedStatus status = MAZED_OK;
    if (leg->is_one_of_many || (has_diagonals && texture == TEXTURE_NARROW_MAZE)) {
        status = search_cells(board, leg, context, route, true, &declined);
    }
    if (declined && is_plain && texture == TEXTURE_OPEN &&
        board->grid->node_count <= PROFILE_MOST_NODES) {
        status = run_search(board, leg, context, route, &declined);
    }
    if (!declined) {
        return status;
    }
    if (has_diagonals) {
        return jps_solve(board, leg, context, route);
    }
    if (!is_plain && texture != TEXTURE_TINY && !leg->is_one_of_many) {
        return search_world(board, leg, context, route); /* a leg does not repay its cell_grid() */
    }
    bool is_narrow = texture == TEXTURE_NARROW_MAZE || texture == TEXTURE_DENSE_NOISE;
    return is_plain && is_narrow && wave_search_suits(board->grid)
               ? wave_search(board, leg, context, route)
               : search_cells(board, leg, context, route, false, &declined);
}
