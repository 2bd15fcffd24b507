/* A route by landmarks: the two-ended search, with a table of potentials. A node's is its bound to
 * the destination less its bound from the source. They come from the few columns that bound the
 * whole route best, and are worked out a tile at a time, as the search comes near. */
#include <string.h>

#include "base/cpu.h"
#include "index/landmarks/landmarks.h"
#include "solver/expansion/expansion.h"
#include "solver/search/two_ended.h"
#include "solver/workspace.h"

static const ScratchKey POTENTIALS = {"landmark potentials"};
static const ScratchKey TILES = {"landmark tiles"};

/* Costs count for a little more than potentials. Keys then grow along even the best route, so the
 * search does not run far ahead of gains that it would have to follow up. */
static const double COST_WEIGHT = 1.0005;

enum { ACTIVE_COLUMNS = 8, LEAST_WORK = 4096 };

typedef struct {
    uint32_t column;
    Ticks at_source;
    Ticks at_destination;
} ActiveColumn;

typedef struct {
    const Landmarks *landmarks;
    ActiveColumn active[ACTIVE_COLUMNS];
    int32_t *by_node; /* all zeros between searches */
    MazedCell *tiles; /* the first cell of each that is known */
    size_t tile_count;
} Potentials;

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

/* Copies as much of a tile as lies inside the grid. */
SPECIALISED void write_tile(const Potentials *potentials, MazedCell first, const int32_t *tile) {
    const MazedGrid *grid = potentials->landmarks->board->grid;
    int32_t *to = potentials->by_node + grid_node(grid, first);
    for (int32_t row = 0; row < TILE_ROWS && first.row + row < grid->rows; row++) {
        if (first.col + TILE_COLS <= grid->cols) { /* a known size is copied inline */
            memcpy(to, tile, TILE_COLS * sizeof *tile);
        } else {
            memcpy(to, tile, (size_t)(grid->cols - first.col) * sizeof *tile);
        }
        to += grid->pitch;
        tile += TILE_COLS;
    }
}

/* A search spends much of its time waiting for memory, and will soon want the tiles beside one. */
SPECIALISED void expect_tile(const Potentials *potentials, MazedCell first) {
    const Landmarks *landmarks = potentials->landmarks;
    const MazedGrid *grid = landmarks->board->grid;
    Node node = grid_node(grid, first);
    if (!grid_contains(grid, first) || potentials->by_node[node] != 0) {
        return;
    }
    const TileColumn *columns = landmarks_columns(landmarks, first);
    for (size_t i = 0; i < ACTIVE_COLUMNS; i++) {
        __builtin_prefetch(columns + potentials->active[i].column, 0, 2);
    }
    for (int32_t row = 0; row < TILE_ROWS && !grid_is_uniform(grid); row++) {
        Node middle = node + row * grid->pitch + TILE_COLS / 2;
        __builtin_prefetch(grid_cost_address(grid, middle), 0, 2);
    }
}

SPECIALISED Ticks greater(Ticks a, Ticks b) {
    return a > b ? a : b;
}

SPECIALISED void add_tile(Potentials *potentials, Node node) {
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
        values[at] = POTENTIAL_ZERO + ahead[at] - behind[at];
    }
    write_tile(potentials, first, values);
    potentials->tiles[potentials->tile_count++] = first;
    for (Direction way = DOWN; way <= LEFT; way++) {
        MazedCell beside = {first.row + DIRECTION_ROW[way] * TILE_ROWS,
                            first.col + DIRECTION_COL[way] * TILE_COLS};
        expect_tile(potentials, beside);
    }
}

static void find_potentials(void *potentials, Node node) {
    add_tile(potentials, node);
}

CPU_AVX2 static void find_potentials_with_avx2(void *potentials, Node node) {
    add_tile(potentials, node);
}

/* Where landmarks see no more than open ground, A* runs straight down one of many equal routes. */
static bool landmarks_see_detour(const Landmarks *landmarks, const Board *board, const Leg *leg) {
    return landmarks_bound(landmarks, leg->source, leg->destination) >
           board_lower_bound(board, (Box){leg->source, leg->source},
                             (Box){leg->destination, leg->destination});
}

static bool keys_fit(const Landmarks *landmarks, const Board *board) {
    return board->max_move_cost * board->grid->node_count / landmarks->tick < 0x1p56;
}

MazedStatus landmarks_solve(const Landmarks *landmarks, const Board *board, const Leg *leg,
                            const MazedContext *context, MazedRoute *route, size_t *expanded) {
    *expanded = 0;
    if (!landmarks_see_detour(landmarks, board, leg) || !keys_fit(landmarks, board)) {
        return astar_solve(board, leg, context, route);
    }
    size_t nodes = (size_t)board->grid->node_count;
    Potentials potentials = {
        .landmarks = landmarks,
        .by_node = scratch_zeroed(context->workspace, &POTENTIALS, nodes, sizeof(int32_t)),
        .tiles = scratch_get(context->workspace, &TILES, landmarks->tile_count, sizeof(MazedCell))};
    if (!potentials.by_node || !potentials.tiles) {
        return MAZED_NO_MEMORY;
    }
    choose_columns(&potentials, leg);
    /* It gives up once it has done as much as a search without landmarks might. */
    int64_t most_work = LEAST_WORK + (int64_t)nodes / 3;
    Guidance guidance = {.buckets_per_cost = COST_WEIGHT / landmarks->tick,
                         .potentials = potentials.by_node,
                         .find_potentials =
                             cpu_uses_avx2() ? find_potentials_with_avx2 : find_potentials,
                         .finder = &potentials,
                         .work = most_work};
    MazedStatus status = two_ended_solve(board, leg, &guidance, context, route);
    while (potentials.tile_count > 0) {
        static const int32_t ZEROS[TILE_CELLS];
        write_tile(&potentials, potentials.tiles[--potentials.tile_count], ZEROS);
    }
    *expanded = (size_t)(most_work - guidance.work);
    if (status != MAZED_OK) {
        return status;
    }
    return guidance.work < 0 ? astar_solve(board, leg, context, route) : MAZED_OK;
}
