/* Hadlock's minimum-detour search: the layers of tile_layers.h, where a cell's height is its
 * distance from the goal on open ground. So layer k makes k moves away from the goal:
 *
 *     2 2 2 2 2 2 2        S is in layer 0, and G in layer 2: 6 + 2 * 2 moves.
 *     1 1 1 # 2 2 2
 *     S 0 0 # 2 2 G
 *
 * Neighbours are at most one layer apart, so the parity of a cell's layer is enough to tell which
 * of them is nearer the start. The search starts at the destination, to trace the path in order. */

#include "base/stop.h"
#include "solver/bitboard/searches.h"
#include "solver/bitboard/tile_layers.h"

typedef struct {
    Layers layers;
    MazedCell goal;
} TileSearch;

/* The tile seeded last is flooded next. Making it the one along the longer way to go keeps both
 * directions of use, so the last layer tends to run straight to the goal. */
SPECIALISED void visit(TileSearch *search, int32_t tile, Phase phase) {
    MazedCell apart = tiles_apart(search->layers.tiles, tile, search->goal);
    if (phase == FLOOD) {
        tiles_approach(search->layers.tiles, tile);
    }
    bool further = abs(apart.row) > abs(apart.col);
    if (apart.row == 0 || apart.col == 0) {
        layers_visit(&search->layers, tile, phase, free_toward(search->goal, apart), further);
    } else {
        layers_visit_slope(&search->layers, tile, phase, apart.row > 0, apart.col > 0, further);
    }
}

SPECIALISED bool has_reached_goal(const TileSearch *search) {
    return search->layers.states[tile_of(search->layers.tiles, search->goal)].reached &
           tile_bit(search->goal);
}

SPECIALISED MazedStatus explore(TileSearch *search, double most_detours, StopMeter *meter) {
    for (; !list_is_empty(search->layers.seeds) && (double)search->layers.number <= most_detours;
         search->layers.number++) {
        while (!list_is_empty(search->layers.seeds)) {
            visit(search, *--search->layers.seeds.end, FLOOD);
            MazedStatus status = stop_meter_add(meter, 1);
            if (status != MAZED_OK || has_reached_goal(search)) {
                return status;
            }
        }
        while (!list_is_empty(search->layers.latest)) {
            visit(search, *--search->layers.latest.end, DETOUR);
        }
    }
    return MAZED_OK;
}

/* Goes straight from `cell` while that leads nearer the start. `odd` is the parity of its layer,
 * which changes with each move toward the goal, since the search made that move away from it. */
SPECIALISED MazedCell retrace(const TileSearch *search, MazedCell cell, Direction way, bool *odd) {
    int32_t moves_toward = (search->goal.row - cell.row) * DIRECTION_ROW[way] +
                           (search->goal.col - cell.col) * DIRECTION_COL[way];
    for (;; moves_toward--) {
        MazedCell next = cell_step(cell, way);
        bool next_odd = *odd ^ (moves_toward > 0);
        const TileState *state = &search->layers.states[tile_of(search->layers.tiles, next)];
        if (!((state->odd ^ (next_odd ? 0 : state->reached)) & tile_bit(next))) {
            return cell;
        }
        cell = next;
        *odd = next_odd;
    }
}

SPECIALISED MazedStatus trace(const TileSearch *search, MazedCell start, StopMeter *meter,
                              MazedRoute *route) {
    MazedCell cell = search->goal;
    bool odd = search->layers.number & 1;
    MazedStatus status = cell_list_push(&route->corners, cell);
    while (status == MAZED_OK && !cell_equal(cell, start)) {
        FOR_EACH_WAY (way) {
            MazedCell corner = retrace(search, cell, way, &odd);
            if (status == MAZED_OK && !cell_equal(corner, cell)) {
                status = cell_list_push(&route->corners, corner);
                meter->work += (uint64_t)moves_between(cell, corner);
            }
            cell = corner;
        }
        if (status == MAZED_OK) {
            status = stop_meter_add(meter, 0);
        }
    }
    return status;
}

MazedStatus tile_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    route_clear(route);
    MazedCell start = leg->destination;
    Layers layers;
    MazedStatus status = layers_begin(board, start, context, &layers);
    if (status != MAZED_OK) {
        return status;
    }
    TileSearch search = {layers, leg->source};
    StopMeter meter = {.stop = context->stop};
    int32_t direct = abs(start.row - search.goal.row) + abs(start.col - search.goal.col);
    status = explore(&search, (leg_limit_in_moves(leg, board->grid) - direct) / 2, &meter);
    if (status == MAZED_OK && has_reached_goal(&search)) {
        route_set_moves(route, board->grid, &board->rules, direct + 2 * search.layers.number, 0);
        status = leg->want_path ? trace(&search, start, &meter, route) : MAZED_OK;
    }
    layers_end(search.layers);
    return status;
}
