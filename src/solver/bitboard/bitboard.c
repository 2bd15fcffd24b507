/* The fast solver for moves that all cost the same. It reads the grid a word at a time. */
#include "solver/bitboard/cell_grid.h"
#include "solver/bitboard/rect_search.h"
#include "solver/bitboard/runs.h"
#include "solver/bitboard/tile_search.h"
#include "solver/bitboard/wave_search.h"

MazedStatus bitboard_solve(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route) {
    const MazedGrid *grid = board->grid;
    bool suits_waves = wave_search_suits(grid);
    if (!cell_grid_suits(board)) {
        return (suits_waves ? wave_search : astar_solve)(board, leg, context, route);
    }
    if (!leg->is_one_of_many && suits_waves && grid->node_count > 4096 &&
        (grid->barred || (size_t)run_count_if_few_loops(grid) > grid_open_count(grid) / 8)) {
        return wave_search(board, leg, context, route);
    }
    Leg placed = {cell_grid_place(board, leg->source), cell_grid_place(board, leg->destination),
                  .want_path = leg->want_path};
    bool declined;
    MazedStatus status = rect_search(board, &placed, context, route, &declined);
    status = declined ? tile_search(board, &placed, context, route) : status;
    if (status == MAZED_OK) {
        cell_grid_scale_down(board, route);
    }
    return status;
}
