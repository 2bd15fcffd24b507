/* The fast four-way solver. It reads the grid a word at a time, in one of two forms:
 *   - mazes, caves, streets and large rooms have few loops, and become a graph (rect_graph.h);
 *   - noise, shelves and small rooms have many, and are flooded 64 cells at once (tile_search.c).
 * The choice depends on the board and the leg alone, so a leg always has the same path. A board's
 * first leg may be found without either, where its path is the only one (winding_search.c). */
#include "solver/bitboard/cell_grid.h"
#include "solver/bitboard/rect_search.h"
#include "solver/bitboard/tile_search.h"
#include "solver/bitboard/winding_search.h"

MazedStatus bitboard_solve(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route) {
    bool declined = true;
    MazedStatus status = board_expect_more_legs(board)
                             ? MAZED_OK
                             : winding_search(board, leg, context, route, &declined);
    if (status != MAZED_OK || !declined) {
        return status;
    }
    Leg placed = {cell_grid_place(board, leg->source), cell_grid_place(board, leg->destination),
                  leg->want_path};
    status = rect_search(board, &placed, context, route, &declined);
    status = declined ? tile_search(board, &placed, context, route) : status;
    if (status == MAZED_OK) {
        cell_grid_scale_down(board, route);
    }
    return status;
}
