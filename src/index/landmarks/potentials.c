#include "index/landmarks/potentials.h"

#include <string.h>

#include "base/cpu.h"
#include "solver/workspace.h"

static const ScratchKey POTENTIALS = {"landmark potentials"};
static const ScratchKey KEYS = {"landmark keys"};
static const ScratchKey TILES = {"landmark tiles"};

/* As many that measure from a landmark as to one. */
static void choose_columns(Potentials *potentials, const Leg *leg) {
    const Landmarks *landmarks = potentials->landmarks;
    int32_t rises[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < landmarks->columns; i++) {
        rises[i] = *landmarks_ticks(landmarks, leg->destination, i) -
                   *landmarks_ticks(landmarks, leg->source, i);
    }
    for (size_t place = 0; place < ACTIVE_COLUMNS; place++) {
        uint32_t best = place % 2;
        for (uint32_t i = best; i < landmarks->columns; i += 2) {
            best = rises[i] > rises[best] ? i : best;
        }
        rises[best] = INT32_MIN;
        potentials->active[place] =
            (ActiveColumn){best, *landmarks_ticks(landmarks, leg->source, best),
                           *landmarks_ticks(landmarks, leg->destination, best)};
    }
}

bool potentials_init(Potentials *potentials, const Landmarks *landmarks, const Leg *leg,
                     MazedWorkspace *workspace) {
    size_t nodes = (size_t)landmarks->board->grid->node_count + 1; /* a window reads one more */
    CostKey *keys = scratch_zeroed(workspace, &KEYS, 2 * nodes, sizeof *keys);
    *potentials = (Potentials){
        .landmarks = landmarks,
        .keys = {keys, keys ? keys + nodes : NULL},
        .marks = scratch_zeroed(workspace, &POTENTIALS, nodes, sizeof(int32_t)),
        .tiles = scratch_get(workspace, &TILES, landmarks->tile_count, sizeof(MazedCell)),
    };
    choose_columns(potentials, leg);
    return keys && potentials->marks && potentials->tiles;
}

/* Copies as much of a tile as lies inside the grid, into an array by node. */
SPECIALISED void write_tile(const MazedGrid *grid, MazedCell first, void *array, const void *tile,
                            size_t item_size) {
    for (int32_t row = 0; row < TILE_ROWS && first.row + row < grid->rows; row++) {
        char *to = (char *)array + (size_t)(grid_node(grid, first) + row * grid->pitch) * item_size;
        const char *from = (const char *)tile + (size_t)row * TILE_COLS * item_size;
        if (first.col + TILE_COLS <= grid->cols) { /* a known size is copied inline */
            memcpy(to, from, TILE_COLS * item_size);
        } else {
            memcpy(to, from, (size_t)(grid->cols - first.col) * item_size);
        }
    }
}

void potentials_clear(Potentials *potentials) {
    static const CostKey ZEROS[TILE_CELLS];
    const MazedGrid *grid = potentials->landmarks->board->grid;
    while (potentials->tile_count > 0) {
        MazedCell first = potentials->tiles[--potentials->tile_count];
        write_tile(grid, first, potentials->marks, ZEROS, sizeof *potentials->marks);
        write_tile(grid, first, potentials->keys[0], ZEROS, sizeof(CostKey));
        write_tile(grid, first, potentials->keys[1], ZEROS, sizeof(CostKey));
    }
}

/* A search spends much of its time waiting for memory, and will soon want the tiles beside one. */
SPECIALISED void expect_tile(const Potentials *potentials, MazedCell first, bool backward) {
    const Landmarks *landmarks = potentials->landmarks;
    const MazedGrid *grid = landmarks->board->grid;
    Node node = grid_node(grid, first);
    if (!grid_contains(grid, first) || potentials->marks[node] != 0) {
        return;
    }
    const TileColumn *columns = landmarks_columns(landmarks, first);
    for (size_t i = 0; i < ACTIVE_COLUMNS; i++) {
        __builtin_prefetch(columns + potentials->active[i].column, 0, 2);
    }
    for (int32_t row = 0; row < TILE_ROWS && !grid_is_uniform(grid); row++) {
        Node middle = node + row * grid->pitch + TILE_COLS / 2;
        __builtin_prefetch(grid_cost_address(grid, middle), 0, 2);
        __builtin_prefetch(potentials->keys[backward] + middle, 0, 2);
    }
}

SPECIALISED Ticks greater(Ticks a, Ticks b) {
    return a > b ? a : b;
}

SPECIALISED void add_tile(Potentials *potentials, Node node, bool backward) {
    const Landmarks *landmarks = potentials->landmarks;
    MazedCell first = grid_cell(landmarks->board->grid, node);
    first = (MazedCell){first.row & -TILE_ROWS, first.col & -TILE_COLS};
    const TileColumn *columns = landmarks_columns(landmarks, first);
    Ticks ahead[TILE_CELLS] = {0};
    Ticks behind[TILE_CELLS] = {0};
    for (size_t i = 0; i < ACTIVE_COLUMNS; i++) {
        ActiveColumn active = potentials->active[i];
        const Ticks *ticks = columns[active.column].of_cell;
        for (size_t at = 0; at < TILE_CELLS; at++) {
            ahead[at] = greater(ahead[at], greater(ticks[at], active.at_destination) - ticks[at]);
            behind[at] =
                greater(behind[at], greater(ticks[at], active.at_source) - active.at_source);
        }
    }
    int32_t values[TILE_CELLS];
    for (size_t at = 0; at < TILE_CELLS; at++) {
        values[at] = (ahead[at] - behind[at]) * (1 << FLAG_BITS) + FLAG_KNOWN;
    }
    write_tile(landmarks->board->grid, first, potentials->marks, values, sizeof *values);
    potentials->tiles[potentials->tile_count++] = first;
    for (Direction way = DOWN; way <= LEFT; way++) {
        MazedCell beside = {first.row + DIRECTION_ROW[way] * TILE_ROWS,
                            first.col + DIRECTION_COL[way] * TILE_COLS};
        expect_tile(potentials, beside, backward);
    }
}

CPU_AVX2 static void add_tile_avx2(Potentials *potentials, Node node, bool backward) {
    add_tile(potentials, node, backward);
}

void potentials_add_tile(Potentials *potentials, Node node, bool backward) {
    if (cpu_uses_avx2()) {
        add_tile_avx2(potentials, node, backward);
    } else {
        add_tile(potentials, node, backward);
    }
}
