/* Hadlock's minimum-detour search (Networks 7, 1977), on tiles of 8 by 8 cells in a word each.
 *
 * Layer k holds the cells whose shortest paths make k moves away from the destination. A move
 * toward it stays in the layer and floods a tile with shifts; a move away seeds the next layer. */
#include "base/stop.h"
#include "solver/solver.h"
#include "solver/workspace.h"

static const ScratchKey TILES = {"bitboard tiles"};
static const ScratchKey LISTS = {"bitboard work lists"};

#define FIRST_COL UINT64_C(0x0101010101010101)
#define LAST_COL (FIRST_COL << 7)

typedef struct {
    uint64_t fresh;      /* open and not reached */
    uint64_t reached[2]; /* by the parity of the layer */
    uint64_t seeds[2];
} Tile;

typedef struct {
    Tile *tiles;
    int32_t pitch;
    int32_t *lists[2]; /* the tiles that have seeds */
    int32_t counts[2];
    MazedCell goal;
} Search;

static int32_t tile_of(const Search *search, MazedCell cell) {
    return (cell.row + 8) / 8 * search->pitch + (cell.col + 8) / 8;
}

static uint64_t bit_of(MazedCell cell) {
    return UINT64_C(1) << ((cell.row & 7) * 8 + (cell.col & 7));
}

static void seed(Search *search, int parity, int32_t index, uint64_t cells) {
    Tile *tile = &search->tiles[index];
    cells &= tile->fresh;
    if (cells && !tile->seeds[parity]) {
        search->lists[parity][search->counts[parity]++] = index;
    }
    tile->seeds[parity] |= cells;
}

/* Seeds the neighbours of `cells[way]` in each direction. */
static void seed_moves(Search *search, int parity, int32_t index, const uint64_t cells[4]) {
    seed(search, parity, index,
         cells[DOWN] << 8 | (cells[RIGHT] & ~LAST_COL) << 1 | cells[UP] >> 8 |
             (cells[LEFT] & ~FIRST_COL) >> 1);
    seed(search, parity, index + search->pitch, cells[DOWN] >> 56);
    seed(search, parity, index + 1, (cells[RIGHT] & LAST_COL) >> 7);
    seed(search, parity, index - search->pitch, cells[UP] << 56);
    seed(search, parity, index - 1, (cells[LEFT] & FIRST_COL) << 7);
}

static uint64_t first_rows(int32_t count) {
    return count <= 0 ? 0 : count >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * count) - 1;
}

static uint64_t first_cols(int32_t count) {
    return count <= 0 ? 0 : count >= 8 ? UINT64_MAX : FIRST_COL * ((1U << count) - 1);
}

static void expand(Search *search, int parity, int32_t index) {
    Tile *tile = &search->tiles[index];
    uint64_t cells = tile->seeds[parity] & tile->fresh;
    tile->seeds[parity] = 0;
    tile->fresh &= ~cells;
    tile->reached[parity] |= cells;
    int32_t row = search->goal.row - (index / search->pitch - 1) * 8;
    int32_t col = search->goal.col - (index % search->pitch - 1) * 8;
    uint64_t toward[4] = {cells & first_rows(row), cells & first_cols(col),
                          cells & ~first_rows(row + 1), cells & ~first_cols(col + 1)};
    uint64_t away[4] = {cells ^ toward[0], cells ^ toward[1], cells ^ toward[2], cells ^ toward[3]};
    seed_moves(search, parity, index, toward);
    seed_moves(search, !parity, index, away);
}

static int32_t distance(MazedCell a, MazedCell b) {
    return abs(a.row - b.row) + abs(a.col - b.col);
}

static MazedStatus trace(const Search *search, int parity, const Leg *leg, MazedRoute *route) {
    MazedCell cell = leg->source;
    MazedStatus status = route_extend(route, cell);
    for (Direction way = DOWN; status == MAZED_OK && !cell_equal(cell, leg->destination);) {
        MazedCell next = cell_step(cell, way);
        int before = parity ^ (distance(next, search->goal) < distance(cell, search->goal));
        if (search->tiles[tile_of(search, next)].reached[before] & bit_of(next)) {
            cell = next;
            parity = before;
            status = route_extend(route, cell);
        } else {
            way = (way + 1) % STRAIGHT_DIRECTIONS;
        }
    }
    return status;
}

static bool start(Search *search, const MazedGrid *grid, MazedWorkspace *workspace) {
    search->pitch = (grid->cols + 7) / 8 + 1;
    size_t count = (size_t)((grid->rows + 7) / 8 + 2) * (size_t)search->pitch + 1;
    search->tiles = scratch_get(workspace, &TILES, count, sizeof(Tile));
    search->lists[0] = scratch_get(workspace, &LISTS, count, 2 * sizeof(int32_t));
    if (!search->tiles || !search->lists[0]) {
        return false;
    }
    search->lists[1] = search->lists[0] + count;
    for (size_t i = 0; i < count; i++) {
        search->tiles[i] = (Tile){0};
    }
    for (MazedCell cell = {0, 0}; cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col += 8) {
            uint64_t bits = grid_bits(grid, grid_node(grid, cell)) & UINT8_MAX;
            search->tiles[tile_of(search, cell)].fresh |= (bits & first_cols(grid->cols - cell.col))
                                                          << (cell.row & 7) * 8;
        }
    }
    return true;
}

/* It searches from the destination, so that the path is traced in order. */
MazedStatus bitboard_solve(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route) {
    route_clear(route);
    Search search = {.goal = leg->source};
    if (!start(&search, board->grid, context->workspace)) {
        return MAZED_NO_MEMORY;
    }
    seed(&search, 0, tile_of(&search, leg->destination), bit_of(leg->destination));
    const Tile *goal = &search.tiles[tile_of(&search, search.goal)];
    StopMeter meter = {.stop = context->stop};
    int64_t layer = 0;
    while (goal->fresh & bit_of(search.goal)) {
        layer += search.counts[layer & 1] == 0;
        int parity = (int)(layer & 1);
        MazedStatus status = stop_meter_add(&meter, 1);
        if (status != MAZED_OK || search.counts[parity] == 0) {
            return status;
        }
        expand(&search, parity, search.lists[parity][--search.counts[parity]]);
    }
    route_set_moves(route, board->grid, &board->rules,
                    distance(leg->source, leg->destination) + 2 * layer, 0);
    return leg->want_path ? trace(&search, (int)(layer & 1), leg, route) : MAZED_OK;
}
