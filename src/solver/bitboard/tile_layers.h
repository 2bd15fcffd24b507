/* A four-way search in layers, 64 cells at a time (Hadlock, Networks 7, 1977).
 *
 * Give each cell a height, such that neighbours differ by one. A move downhill is free, and layer
 * k holds the cells that k moves uphill can reach. A shortest path to such a cell has 2k moves more
 * than it descends. Free moves flood a tile by shifts; when a layer is complete, its moves uphill
 * seed the next. The caller chooses the heights, and so which way it goes first. */
#ifndef MAZED_SOLVER_BITBOARD_TILE_LAYERS_H
#define MAZED_SOLVER_BITBOARD_TILE_LAYERS_H

#include "base/cpu.h"
#include "mazed/context.h"
#include "solver/bitboard/tiles.h"

/* With this, directions and most masks are constants in the code that runs. */
#define FOR_EACH_WAY(way)                                                                          \
    UNROLL(4)                                                                                      \
    for (Direction way = DOWN; (way) <= LEFT; (way)++)

#define ALL UINT64_MAX

/* All zeros between searches. */
typedef struct {
    uint64_t reached;
    uint64_t odd;    /* reached in an odd layer */
    uint64_t latest; /* reached in this layer */
    uint64_t seeds;  /* of this layer, and not yet reached */
} TileState;

typedef struct {
    int32_t *first;
    int32_t *end;
} TileList;

typedef struct {
    Tiles *tiles;
    TileState *states;
    /* The tiles where that word of the state is not zero. */
    TileList reached;
    TileList latest;
    TileList seeds;
    int64_t number; /* of the current layer */
} Layers;

/* For each direction, the cells of a tile from which it is free. */
typedef struct {
    uint64_t from[STRAIGHT_DIRECTIONS];
} FreeMoves;

typedef enum { FLOOD, DETOUR } Phase;

/* Seeds layer 0 with `start`, unless it is a wall. */
MazedStatus layers_begin(const Board *board, MazedCell start, const MazedContext *context,
                         Layers *layers);

/* Leaves the workspace fit for the next search. */
void layers_end(Layers layers);

SPECIALISED void list_add_if(TileList *list, int32_t tile, bool condition) {
    *list->end = tile;
    list->end += condition;
}

SPECIALISED bool list_is_empty(TileList list) {
    return list.end == list.first;
}

SPECIALISED uint64_t unreached(const Layers *layers, int32_t tile) {
    return layers->tiles->open[tile] & ~layers->states[tile].reached;
}

SPECIALISED void seed(Layers *layers, int32_t tile, uint64_t cells) {
    cells &= unreached(layers, tile);
    list_add_if(&layers->seeds, tile, (cells != 0) & (layers->states[tile].seeds == 0));
    layers->states[tile].seeds |= cells;
}

SPECIALISED void seed_next_tile(Layers *layers, int32_t tile, uint64_t cells, Direction way) {
    seed(layers, tile + DIRECTION_ROW[way] * layers->tiles->pitch + DIRECTION_COL[way],
         tile_step_across(cells, way));
}

/* Seeds the tiles that free moves enter, along one axis. */
SPECIALISED void seed_along(Layers *layers, int32_t tile, uint64_t cells, FreeMoves moves,
                            Direction axis) {
    FOR_EACH_WAY (way) {
        if ((way == axis || way == direction_opposite(axis)) && moves.from[way]) {
            seed_next_tile(layers, tile, cells & moves.from[way], way);
        }
    }
}

/* Kogge and Stone's doubling takes cells up to seven moves in three steps. */
SPECIALISED uint64_t slide(uint64_t cells, uint64_t enterable, Direction way) {
    cells |= tile_shift(cells, way, 1) & enterable;
    enterable &= tile_shift(enterable, way, 1);
    cells |= tile_shift(cells, way, 2) & enterable;
    enterable &= tile_shift(enterable, way, 2);
    return cells | (tile_shift(cells, way, 4) & enterable);
}

SPECIALISED uint64_t spread(uint64_t cells, uint64_t fresh, FreeMoves moves) {
    for (;;) {
        uint64_t next = 0;
        FOR_EACH_WAY (way) {
            next |= tile_step_within(cells & moves.from[way], way);
        }
        if (!(next & fresh & ~cells)) {
            return cells;
        }
        FOR_EACH_WAY (way) {
            cells = slide(cells, fresh & tile_step_within(moves.from[way], way), way);
        }
    }
}

/* `rows_last` says which of the next tiles is seeded last. */
SPECIALISED void flood(Layers *layers, int32_t tile, FreeMoves moves, bool rows_last) {
    TileState *state = &layers->states[tile];
    uint64_t cells = spread(state->seeds, unreached(layers, tile), moves);
    list_add_if(&layers->reached, tile, state->reached == 0);
    list_add_if(&layers->latest, tile, state->latest == 0);
    state->reached |= cells;
    state->odd |= layers->number & 1 ? cells : 0;
    state->latest |= cells;
    state->seeds = 0;
    if (rows_last) {
        seed_along(layers, tile, cells, moves, RIGHT);
        seed_along(layers, tile, cells, moves, DOWN);
    } else {
        seed_along(layers, tile, cells, moves, DOWN);
        seed_along(layers, tile, cells, moves, RIGHT);
    }
}

/* Free moves need not be masked out: the layer has reached all that they can. */
SPECIALISED void detour(Layers *layers, int32_t tile, FreeMoves moves) {
    uint64_t cells = layers->states[tile].latest;
    uint64_t within = 0;
    layers->states[tile].latest = 0;
    FOR_EACH_WAY (way) {
        if (moves.from[way] != ALL) {
            within |= tile_step_within(cells, way);
            seed_next_tile(layers, tile, cells, way);
        }
    }
    seed(layers, tile, within);
}

/* How many tiles down and to the right of `tile` that of `cell` lies. */
SPECIALISED MazedCell tiles_apart(const Tiles *tiles, int32_t tile, MazedCell cell) {
    return (MazedCell){(cell.row >> 3) + 1 - tile / tiles->pitch,
                       (cell.col >> 3) + 1 - tile % tiles->pitch};
}

/* The moves that lead toward `goal`, in a tile that is so far apart from it. */
SPECIALISED FreeMoves free_toward(MazedCell goal, MazedCell apart) {
    int32_t row = goal.row % TILE_SIDE;
    int32_t col = goal.col % TILE_SIDE;
    uint64_t above = apart.row > 0 ? ALL : 0;
    uint64_t left = apart.col > 0 ? ALL : 0;
    return (FreeMoves){{
        [DOWN] = apart.row ? above : tile_first_rows(row),
        [RIGHT] = apart.col ? left : tile_first_cols(col),
        [UP] = apart.row ? ~above : ~tile_first_rows(row + 1),
        [LEFT] = apart.col ? ~left : ~tile_first_cols(col + 1),
    }};
}

SPECIALISED void layers_visit(Layers *layers, int32_t tile, Phase phase, FreeMoves moves,
                              bool rows_last) {
    if (phase == FLOOD) {
        flood(layers, tile, moves, rows_last);
    } else {
        detour(layers, tile, moves);
    }
}

/* The same for the usual tile, in which two directions are free everywhere and two nowhere. */
SPECIALISED void layers_visit_slope(Layers *layers, int32_t tile, Phase phase, bool down,
                                    bool right, bool rows_last) {
    if (down && right) {
        layers_visit(layers, tile, phase, (FreeMoves){{[DOWN] = ALL, [RIGHT] = ALL}}, rows_last);
    } else if (down) {
        layers_visit(layers, tile, phase, (FreeMoves){{[DOWN] = ALL, [LEFT] = ALL}}, rows_last);
    } else if (right) {
        layers_visit(layers, tile, phase, (FreeMoves){{[UP] = ALL, [RIGHT] = ALL}}, rows_last);
    } else {
        layers_visit(layers, tile, phase, (FreeMoves){{[UP] = ALL, [LEFT] = ALL}}, rows_last);
    }
}

#endif
