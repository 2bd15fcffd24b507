#include "index/lanes.h"

/* The subgoals among 64 nodes that pieces of one slant graze. */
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

static void flip_cells(Lanes *lanes, const MazedGrid *grid, Stops stops, Node first,
                       uint64_t bits) {
    for (; bits; bits &= bits - 1) {
        MazedCell cell = grid_cell(grid, first + __builtin_ctzll(bits));
        for (Direction way = DOWN; way <= LEFT; way++) {
            int64_t place = lane_place(&lanes->toward[way], cell);
            lanes->toward[way].stops[stops][place >> 3] ^= (uint8_t)(1 << (place & 7));
        }
    }
}

bool lanes_build(Lanes *lanes, const MazedGrid *grid, Allowance *allowance) {
    int64_t across = grid->cols + 1;
    int64_t down = grid->rows + 1;
    int64_t end = (across + 1) * (down + 1);
    size_t length = (size_t)end / 8 + 2 * sizeof(uint64_t);
    size_t layer = length * STRAIGHT_DIRECTIONS;
    *lanes = (Lanes){
        .toward = {[DOWN] = {.origin = down + 1, .per_row = 1, .per_col = down},
                   [RIGHT] = {.origin = across + 1, .per_row = across, .per_col = 1},
                   [UP] = {.origin = end - down - 1, .per_row = -1, .per_col = -down},
                   [LEFT] = {.origin = end - across - 1, .per_row = -across, .per_col = -1}},
        .bytes = allowance_take(allowance, layer, STOPS_COUNT),
    };
    if (!lanes->bytes) {
        return false;
    }
    for (size_t i = 0; i < (size_t)STRAIGHT_DIRECTIONS * STOPS_COUNT; i++) {
        lanes->toward[i % STRAIGHT_DIRECTIONS].stops[i / STRAIGHT_DIRECTIONS] =
            lanes->bytes + i * length;
    }
    uint8_t *walls = lanes->bytes + STOPS_WALLS * layer;
    memset(walls, UINT8_MAX, layer);
    for (Node at = 0; at < grid->node_count && allowance_spend(allowance, 192); at += 64) {
        flip_cells(lanes, grid, STOPS_WALLS, at, grid_bits(grid, at));
    }
    for (Stops slant = STOPS_FALLING; slant <= STOPS_RISING; slant++) {
        memcpy(lanes->bytes + slant * layer, walls, layer);
        for (Node at = 0; at < grid->node_count && allowance_spend(allowance, 8); at += 64) {
            flip_cells(lanes, grid, slant, at, grazed_bits(grid, at, slant));
        }
    }
    return allowance_ok(allowance);
}
