#include "index/subgoals/stop_maps.h"

/* The subgoals among 64 nodes that segments of one slant graze. */
static uint64_t grazed_bits(const MazedGrid *grid, Node first, Stops slant) {
    if (first >= grid->node_count - grid->pitch - 1 || first + 63 <= grid->pitch) {
        return 0;
    }
    uint64_t grazed = 0;
    for (Node down = -1; down <= 1; down += 2) {
        Node beside = slant == STOPS_RISING ? down : -down;
        Node level = first + down * grid->pitch;
        grazed |= grid_bits(grid, level) & grid_bits(grid, first + beside) &
                  ~grid_bits(grid, level + beside);
    }
    return grazed & grid_bits(grid, first);
}

uint64_t subgoal_bits(const MazedGrid *grid, Node first) {
    return grazed_bits(grid, first, STOPS_FALLING) | grazed_bits(grid, first, STOPS_RISING);
}

static void flip_cells(StopMaps *maps, const MazedGrid *grid, Stops stops, Node first,
                       uint64_t bits) {
    for (; bits; bits &= bits - 1) {
        MazedCell cell = grid_cell(grid, first + __builtin_ctzll(bits));
        for (Direction way = DOWN; way <= LEFT; way++) {
            int64_t place = stop_map_place(&maps->toward[way], cell);
            maps->toward[way].stops[stops][place >> 3] ^= (uint8_t)(1 << (place & 7));
        }
    }
}

bool stop_maps_build(StopMaps *maps, const MazedGrid *grid, BuildBudget *budget) {
    int64_t across = grid->cols + 1;
    int64_t down = grid->rows + 1;
    int64_t end = (across + 1) * (down + 1);
    size_t length = (size_t)end / 8 + 2 * sizeof(uint64_t);
    size_t layer = length * STRAIGHT_DIRECTIONS;
    *maps = (StopMaps){
        .toward =
            {[DOWN] = {.frame = {.origin = down + 1, .per_row = 1, .per_col = down}},
             [RIGHT] = {.frame = {.origin = across + 1, .per_row = across, .per_col = 1}},
             [UP] = {.frame = {.origin = end - down - 1, .per_row = -1, .per_col = -down}},
             [LEFT] = {.frame = {.origin = end - across - 1, .per_row = -across, .per_col = -1}}},
        .bytes = budget_take(budget, layer, STOPS_COUNT),
    };
    if (!maps->bytes) {
        return false;
    }
    for (size_t i = 0; i < (size_t)STRAIGHT_DIRECTIONS * STOPS_COUNT; i++) {
        maps->toward[i % STRAIGHT_DIRECTIONS].stops[i / STRAIGHT_DIRECTIONS] =
            maps->bytes + i * length;
    }
    uint8_t *walls = maps->bytes + STOPS_WALLS * layer;
    memset(walls, UINT8_MAX, layer);
    for (Node at = 0; at < grid->node_count && budget_spend(budget, 192); at += 64) {
        flip_cells(maps, grid, STOPS_WALLS, at, grid_bits(grid, at));
    }
    for (Stops slant = STOPS_FALLING; slant <= STOPS_RISING; slant++) {
        memcpy(maps->bytes + slant * layer, walls, layer);
        for (Node at = 0; at < grid->node_count && budget_spend(budget, 8); at += 64) {
            flip_cells(maps, grid, slant, at, grazed_bits(grid, at, slant));
        }
    }
    return budget_ok(budget);
}
