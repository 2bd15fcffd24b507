/* Costs from one origin to many goals, by the layers of tile_layers.h. Heights fall toward the box
 * around the goals. Inside it they fall away from a peak, which is the box's cell nearest the
 * origin. Along a row or a column:
 *
 *     \      peak      /
 *       \    /  \    /        Layer 0 runs into the box and spreads all over it. To leave the box
 *         \/      \/          takes a layer for each move, so near goals cost little.
 *        low      high                                                                        */
#include "solver/bitboard/tile_table.h"

#include <math.h>

#include "base/stop.h"
#include "grid/box.h"
#include "solver/bitboard/cell_grid.h"
#include "solver/bitboard/tile_layers.h"
#include "solver/workspace.h"

static const ScratchKey PLACES = {"places of tile goals"};
static const ScratchKey GOALS = {"tile goals"};
static const ScratchKey GOAL_LAYERS = {"tile goal layers"};
static const ScratchKey WAVE = {"tile wave"};

typedef struct {
    Layers layers;
    Box box;
    MazedCell peak;
    uint64_t *goals;      /* by tile: those not yet reached. All zeros between floods */
    int32_t *goal_layers; /* by tile and bit, for the goals reached */
    size_t tiles_left;    /* with goals not yet reached */
    TileList wave;
} TableSearch;

static int32_t moves_on_open_ground(MazedCell a, MazedCell b) {
    return abs(a.row - b.row) + abs(a.col - b.col);
}

static int64_t height(const TableSearch *search, MazedCell cell) {
    return (int64_t)moves_on_open_ground(cell, search->box.low) -
           moves_on_open_ground(cell, search->peak) + moves_on_open_ground(cell, search->box.high);
}

/* The slope changes its sign at each of the three bends, hence the exclusive or. */
SPECIALISED void visit(TableSearch *search, int32_t tile, Phase phase) {
    Layers *layers = &search->layers;
    MazedCell low = tiles_apart(layers->tiles, tile, search->box.low);
    MazedCell peak = tiles_apart(layers->tiles, tile, search->peak);
    MazedCell high = tiles_apart(layers->tiles, tile, search->box.high);
    if (low.row && low.col && peak.row && peak.col && high.row && high.col) {
        layers_visit_slope(layers, tile, phase, (low.row ^ peak.row ^ high.row) >= 0,
                           (low.col ^ peak.col ^ high.col) >= 0, false);
        return;
    }
    FreeMoves moves = free_toward(search->peak, peak);
    FOR_EACH_WAY (way) {
        moves.from[way] ^= free_toward(search->box.low, low).from[way] ^
                           free_toward(search->box.high, high).from[way];
    }
    layers_visit(layers, tile, phase, moves, false);
}

SPECIALISED void note_goals(TableSearch *search, int32_t tile) {
    uint64_t found = search->goals[tile] & search->layers.states[tile].reached;
    if (found) {
        search->goals[tile] ^= found;
        search->tiles_left -= search->goals[tile] == 0;
    }
    for (int32_t *layers = search->goal_layers + (size_t)tile * 64; found; found &= found - 1) {
        layers[__builtin_ctzll(found)] = (int32_t)search->layers.number;
    }
}

/* Tiles are flooded a wave at a time, so that most have both their sources of seeds behind them. */
SPECIALISED size_t flood_wave(TableSearch *search) {
    TileList wave = search->layers.seeds;
    search->layers.seeds = search->wave;
    for (const int32_t *tile = wave.first; tile != wave.end; tile++) {
        tiles_approach(search->layers.tiles, *tile);
        visit(search, *tile, FLOOD);
        note_goals(search, *tile);
    }
    search->wave = (TileList){wave.first, wave.first};
    return (size_t)(wave.end - wave.first);
}

SPECIALISED MazedStatus explore(TableSearch *search, const MazedStop *stop) {
    Layers *layers = &search->layers;
    StopMeter meter = {.stop = stop};
    for (; !list_is_empty(layers->seeds); layers->number++) {
        while (!list_is_empty(layers->seeds)) {
            MazedStatus status = stop_meter_add(&meter, flood_wave(search));
            if (status != MAZED_OK || search->tiles_left == 0) {
                return status;
            }
        }
        while (!list_is_empty(layers->latest)) {
            visit(search, *--layers->latest.end, DETOUR);
        }
    }
    return MAZED_OK;
}

static void mark_goals(TableSearch *search, MazedCells goals) {
    const Tiles *tiles = search->layers.tiles;
    for (size_t i = 0; i < goals.count; i++) {
        int32_t tile = tile_of(tiles, goals.cells[i]);
        uint64_t bit =
            grid_cell_is_open(tiles->grid, goals.cells[i]) ? tile_bit(goals.cells[i]) : 0;
        search->tiles_left += bit && !search->goals[tile];
        search->goals[tile] |= bit;
    }
}

/* Also takes the marks off the goals. */
static void read_costs(const TableSearch *search, double move_cost, MazedCell origin,
                       MazedCells goals, double *costs, size_t stride) {
    for (size_t i = 0; i < goals.count; i++) {
        int32_t tile = tile_of(search->layers.tiles, goals.cells[i]);
        uint64_t bit = tile_bit(goals.cells[i]);
        search->goals[tile] = 0;
        if (search->layers.states[tile].reached & bit) {
            int64_t layer = search->goal_layers[(size_t)tile * 64 + (size_t)__builtin_ctzll(bit)];
            int64_t moves = height(search, origin) - height(search, goals.cells[i]) + 2 * layer;
            costs[i * stride] = move_cost * (double)moves;
        } else {
            costs[i * stride] = INFINITY;
        }
    }
}

MazedStatus tile_table(const Board *board, MazedCell origin, MazedCells goals,
                       const MazedContext *context, double *costs, size_t stride) {
    MazedWorkspace *workspace = context->workspace;
    MazedCell *places = scratch_get(workspace, &PLACES, goals.count, sizeof *places);
    origin = cell_grid_place(board, origin);
    Layers layers;
    MazedStatus status = places ? layers_begin(board, origin, context, &layers) : MAZED_NO_MEMORY;
    if (status != MAZED_OK) {
        return status;
    }
    for (size_t i = 0; i < goals.count; i++) {
        places[i] = cell_grid_place(board, goals.cells[i]);
    }
    goals.cells = places;
    TableSearch search = {.layers = layers, .box = box_around(goals)};
    size_t count = (size_t)search.layers.tiles->count;
    search.peak = box_nearest(&search.box, origin);
    search.goals = scratch_zeroed(workspace, &GOALS, count, sizeof *search.goals);
    search.goal_layers = scratch_get(workspace, &GOAL_LAYERS, count, 64 * sizeof(int32_t));
    search.wave.first = search.wave.end = scratch_get(workspace, &WAVE, count, sizeof(int32_t));
    status = MAZED_NO_MEMORY;
    if (search.goals && search.goal_layers && search.wave.first) {
        mark_goals(&search, goals);
        status = explore(&search, context->stop);
        read_costs(&search, board->grid->min_cost / cell_grid_scale(board), origin, goals, costs,
                   stride);
    }
    layers_end(search.layers);
    return status;
}
