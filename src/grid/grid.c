#include "grid/grid.h"

#include <string.h>

#include "base/memory.h"
#include "base/stop.h"

MazedGrid *mazed_grid_new(int32_t rows, int32_t cols) {
    MazedGrid shape = {.rows = rows, .cols = cols, .pitch = cols + 1};
    shape.node_count = (rows + 2) * shape.pitch + 1;
    size_t words = grid_word_count(&shape) + (size_t)2 * GRID_GUARD_WORDS;
    MazedGrid *grid = memory_zeroed(1, sizeof *grid + words * sizeof *grid->open);
    if (grid) {
        *grid = shape;
        grid->open = (uint64_t *)(grid + 1) + GRID_GUARD_WORDS;
    }
    return grid;
}

MazedGrid *grid_overlay(const MazedGrid *grid) {
    MazedGrid *overlay = mazed_grid_new(grid->rows, grid->cols);
    if (overlay) {
        uint64_t *open = memcpy(overlay->open, grid->open, grid_word_count(grid) * sizeof *open);
        *overlay = *grid;
        overlay->open = open;
        overlay->borrows_costs = true;
    }
    return overlay;
}

void mazed_grid_free(MazedGrid *grid) {
    if (grid && !grid->borrows_costs) {
        memory_free(grid->costs);
    }
    memory_free(grid);
}

void grid_set_words(MazedGrid *grid, Node first, const uint64_t *bits, size_t count,
                    uint64_t flips) {
    uint64_t *words = grid->open + (first >> 6);
    int shift = first & 63;
    uint64_t carried = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t open = bits[i] ^ flips;
        words[i] |= open << shift | carried;
        carried = open >> 1 >> (63 - shift);
    }
    words[count] |= carried;
}

static void set_costs(MazedGrid *grid, Node first, uint64_t bits, double cost) {
    for (; bits; bits &= bits - 1) {
        grid->costs[first + __builtin_ctzll(bits)] = cost;
    }
}

/* After a failure the grid is as it was. */
static MazedStatus spell_out_costs(MazedGrid *grid, const MazedStop *stop) {
    grid->costs = memory_zeroed((size_t)grid->node_count, sizeof *grid->costs);
    MazedStatus status = grid->costs ? MAZED_OK : MAZED_NO_MEMORY;
    StopMeter meter = {.stop = stop};
    for (Node first = 0; first < grid->node_count && status == MAZED_OK; first += 64) {
        set_costs(grid, first, grid->open[first >> 6], grid->min_cost);
        status = stop_meter_add(&meter, 64);
    }
    if (status != MAZED_OK) {
        memory_free(grid->costs);
        grid->costs = NULL;
    }
    return status;
}

/* A grid pays for an array of costs only once a second cost appears. */
static MazedStatus admit_cost(MazedGrid *grid, double cost, const MazedStop *stop) {
    if (grid->min_cost == 0) {
        grid->min_cost = grid->max_cost = cost;
    }
    MazedStatus status =
        grid->costs || cost == grid->min_cost ? MAZED_OK : spell_out_costs(grid, stop);
    if (status == MAZED_OK) {
        grid->min_cost = cost < grid->min_cost ? cost : grid->min_cost;
        grid->max_cost = cost > grid->max_cost ? cost : grid->max_cost;
    }
    return status;
}

MazedStatus grid_open_bits(MazedGrid *grid, Node first, uint64_t bits, double cost,
                           const MazedStop *stop) {
    if (bits == 0) {
        return MAZED_OK;
    }
    MazedStatus status = cost == grid->min_cost ? MAZED_OK : admit_cost(grid, cost, stop);
    if (status != MAZED_OK) {
        return status;
    }
    grid_set_bits(grid, first, bits);
    if (grid->costs) {
        set_costs(grid, first, bits, cost);
    }
    return MAZED_OK;
}

MazedStatus mazed_grid_open(MazedGrid *grid, MazedCell cell, double cost) {
    return grid_open_bits(grid, grid_node(grid, cell), 1, cost, NULL);
}

double mazed_grid_cost(const MazedGrid *grid, MazedCell cell) {
    if (!grid_contains(grid, cell) || !grid_cell_is_open(grid, cell)) {
        return 0;
    }
    return grid_node_cost(grid, grid_node(grid, cell));
}

int32_t mazed_grid_rows(const MazedGrid *grid) {
    return grid->rows;
}

int32_t mazed_grid_cols(const MazedGrid *grid) {
    return grid->cols;
}

size_t grid_open_count(const MazedGrid *grid) {
    size_t count = 0;
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        count += (size_t)__builtin_popcountll(grid->open[word]);
    }
    return count;
}

size_t grid_bytes(const MazedGrid *grid) {
    return memory_size(grid) + (grid->borrows_costs ? 0 : memory_size(grid->costs));
}
