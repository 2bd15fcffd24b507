#include "solver/bitboard/tile_layers.h"

#include "solver/workspace.h"

static const ScratchKey STATES = {"tile states"};
static const ScratchKey LISTS = {"tile lists"};

MazedStatus layers_begin(const Board *board, MazedCell start, const MazedContext *context,
                         Layers *layers) {
    Tiles *tiles;
    MazedStatus status = board_tiles(board, context, &tiles);
    if (status != MAZED_OK) {
        return status;
    }
    MazedWorkspace *workspace = context->workspace;
    size_t count = (size_t)tiles->count;
    TileState *states = scratch_zeroed(workspace, &STATES, count, sizeof *states);
    int32_t *lists = scratch_get(workspace, &LISTS, 3 * count, sizeof *lists);
    if (!states || !lists) {
        return MAZED_NO_MEMORY;
    }
    *layers = (Layers){
        .tiles = tiles,
        .states = states,
        .reached = {lists, lists},
        .latest = {lists + count, lists + count},
        .seeds = {lists + 2 * count, lists + 2 * count},
    };
    tiles_approach(tiles, tile_of(tiles, start));
    seed(layers, tile_of(tiles, start), tile_bit(start));
    return MAZED_OK;
}

static void clear(TileState *states, TileList list) {
    for (const int32_t *tile = list.first; tile != list.end; tile++) {
        states[*tile] = (TileState){0};
    }
}

void layers_end(Layers layers) {
    clear(layers.states, layers.seeds);
    clear(layers.states, layers.reached);
}
