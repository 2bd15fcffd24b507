#include "grid/grid.h"

#include <string.h>

#include "base/double_bits.h"
#include "base/memory.h"
#include "base/stop.h"

MazedGrid *mazed_grid_new(int32_t rows, int32_t cols) {
    if (rows < 1 || cols < 1 || rows > MAZED_MAX_CELLS / cols) {
        return NULL;
    }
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

static void *copy_block(const void *block) {
    void *copy = memory_alloc(1, memory_size(block));
    return copy ? memcpy(copy, block, memory_size(block)) : NULL;
}

MazedGrid *mazed_grid_overlay(const MazedGrid *grid) {
    MazedGrid *overlay = grid ? copy_block(grid) : NULL;
    if (overlay) {
        overlay->open = (uint64_t *)(overlay + 1) + GRID_GUARD_WORDS;
        overlay->borrowed = GRID_ALL_PARTS;
    }
    return overlay;
}

/* NULL if the grid lacks the part, or borrows it. */
static void *owned(const MazedGrid *grid, GridPart part) {
    void *blocks[] = {grid->costs, grid->barred, grid->one_way, grid->links};
    return grid->borrowed & part ? NULL : blocks[__builtin_ctz(part)];
}

/* The block itself if it need not be copied, or cannot be, which sets `status`. */
static void *own(MazedGrid *grid, unsigned part, void *block, MazedStatus *status) {
    void *copy = grid->borrowed & part && block ? copy_block(block) : block;
    if (block && !copy) {
        *status = MAZED_NO_MEMORY;
        return block;
    }
    grid->borrowed &= ~part;
    return copy;
}

MazedStatus grid_own(MazedGrid *grid, unsigned parts) {
    MazedStatus status = MAZED_OK;
    grid->costs = own(grid, parts & GRID_COSTS, grid->costs, &status);
    grid->barred = own(grid, parts & GRID_BARRED, grid->barred, &status);
    grid->one_way = own(grid, parts & GRID_ONE_WAY, grid->one_way, &status);
    grid->links = own(grid, parts & GRID_LINKS, grid->links, &status);
    return status;
}

void mazed_grid_free(MazedGrid *grid) {
    for (GridPart part = GRID_COSTS; grid && part < GRID_ALL_PARTS; part <<= 1) {
        memory_free(owned(grid, part));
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

/* Walls get the cost too, so that an overlay which opens one at that cost need not copy them all.
 * After a failure the grid is as it was. */
static MazedStatus spell_out_costs(MazedGrid *grid, const MazedStop *stop) {
    size_t count = (size_t)grid->node_count;
    double cost = grid->min_cost;
    double *costs = grid->costs = memory_alloc(count, sizeof *costs);
    MazedStatus status = costs ? MAZED_OK : MAZED_NO_MEMORY;
    memory_expect_filled(costs);
    for (size_t first = 0; first < count && status == MAZED_OK; first += STOP_METER_WORK) {
        size_t end = count - first < STOP_METER_WORK ? count : first + STOP_METER_WORK;
        for (size_t node = first; node < end; node++) {
            costs[node] = cost;
        }
        status = end < count ? stop_check(stop) : MAZED_OK;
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
    MazedStatus status = grid->borrowed & GRID_COSTS ? grid_own(grid, GRID_COSTS) : MAZED_OK;
    if (status == MAZED_OK && cost != grid->min_cost) {
        status = admit_cost(grid, cost, stop);
    }
    if (status != MAZED_OK) {
        return status;
    }
    grid_set_bits(grid, first, bits);
    if (grid->costs) {
        set_costs(grid, first, bits, cost);
    }
    return MAZED_OK;
}

MazedStatus grid_open_costs(MazedGrid *grid, Node first, const double *costs, size_t count,
                            const MazedStop *stop) {
    /* Bit patterns compare sooner than doubles. Less 1, that of a 0 comes last. */
    uint64_t bits = 0;
    uint64_t below_least = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = count; i-- > 0;) {
        uint64_t pattern = double_bits(costs[i]);
        bits = 2 * bits + (pattern != 0);
        below_least = pattern - 1 < below_least ? pattern - 1 : below_least;
        highest = pattern > highest ? pattern : highest;
    }
    double least = double_of_bits(below_least + 1);
    double most = double_of_bits(highest);
    if (least == most) {
        return grid_open_bits(grid, first, bits, most, stop);
    }
    MazedStatus status = grid_own(grid, GRID_COSTS);
    status = status == MAZED_OK ? admit_cost(grid, least, stop) : status;
    status = status == MAZED_OK ? admit_cost(grid, most, stop) : status;
    if (status == MAZED_OK) {
        grid_set_bits(grid, first, bits);
        if (bits == UINT64_MAX) {
            memcpy(grid->costs + first, costs, count * sizeof *costs);
            return MAZED_OK;
        }
        for (; bits; bits &= bits - 1) {
            grid->costs[first + __builtin_ctzll(bits)] = costs[__builtin_ctzll(bits)];
        }
    }
    return status;
}

MazedStatus mazed_grid_open(MazedGrid *grid, MazedCell cell, double cost) {
    if (!grid || !grid_contains(grid, cell) || !cost_is_valid(cost)) {
        return MAZED_INVALID_ARGUMENT;
    }
    return grid_open_bits(grid, grid_node(grid, cell), 1, cost, NULL);
}

double mazed_grid_cost(const MazedGrid *grid, MazedCell cell) {
    if (!grid || !grid_contains(grid, cell) || !grid_cell_is_open(grid, cell)) {
        return 0;
    }
    return grid_node_cost(grid, grid_node(grid, cell));
}

int32_t mazed_grid_rows(const MazedGrid *grid) {
    return grid ? grid->rows : 0;
}

int32_t mazed_grid_cols(const MazedGrid *grid) {
    return grid ? grid->cols : 0;
}

size_t grid_open_count(const MazedGrid *grid) {
    size_t count = 0;
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        count += (size_t)__builtin_popcountll(grid->open[word]);
    }
    return count;
}

size_t grid_bytes(const MazedGrid *grid) {
    size_t bytes = memory_size(grid);
    for (GridPart part = GRID_COSTS; grid && part < GRID_ALL_PARTS; part <<= 1) {
        bytes += memory_size(owned(grid, part));
    }
    return bytes;
}
