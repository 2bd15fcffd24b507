#include "grid/grid.h"

#include <string.h>

#include "base/double_bits.h"
#include "base/memory.h"
#include "base/stop.h"

int compare_cells(const void *a, const void *b) {
    const MazedCell *one = a;
    const MazedCell *other = b;
    return cell_precedes(*other, *one) - cell_precedes(*one, *other);
}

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
        overlay->pool = NULL;
        overlay->touched = NULL;
    }
    return overlay;
}

/* NULL if the grid lacks the part, or borrows it. */
static void *owned(const MazedGrid *grid, GridPart part) {
    void *blocks[] = {grid->classes, grid->palette, grid->numbers,
                      grid->barred,  grid->one_way, grid->links};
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
    grid->classes = own(grid, parts & GRID_CLASSES, grid->classes, &status);
    grid->palette = own(grid, parts & GRID_PALETTE, grid->palette, &status);
    grid->numbers = own(grid, parts & GRID_NUMBERS, grid->numbers, &status);
    grid->barred = own(grid, parts & GRID_BARRED, grid->barred, &status);
    grid->one_way = own(grid, parts & GRID_ONE_WAY, grid->one_way, &status);
    grid->links = own(grid, parts & GRID_LINKS, grid->links, &status);
    return status;
}

static void free_parts(MazedGrid *grid, unsigned parts) {
    for (; parts; parts &= parts - 1) {
        memory_free(owned(grid, (GridPart)(parts & -parts)));
    }
}

void grid_destroy(MazedGrid *grid) {
    free_parts(grid, GRID_ALL_PARTS);
    memory_free(grid->touched);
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

static void drop_costs(MazedGrid *grid) {
    free_parts(grid, GRID_COSTS);
    if (grid->touched) {
        memset(grid->touched, 0xff, memory_size(grid->touched));
    }
    grid->classes = NULL;
    grid->palette = NULL;
    grid->numbers = NULL;
    grid->borrowed &= ~(unsigned)GRID_COSTS;
}

void grid_make_uniform(MazedGrid *grid, double cost) {
    drop_costs(grid);
    grid->min_cost = grid->max_cost = cost;
}

void grid_borrow_costs(MazedGrid *grid, const MazedGrid *other) {
    drop_costs(grid);
    grid->classes = other->classes;
    grid->palette = other->palette;
    grid->numbers = other->numbers;
    grid->min_cost = other->min_cost;
    grid->max_cost = other->max_cost;
    grid->borrowed |= GRID_COSTS;
}

void grid_borrow_world(MazedGrid *grid, const MazedGrid *other) {
    free_parts(grid, GRID_ALL_PARTS & ~GRID_COSTS);
    grid->barred = other->barred;
    grid->one_way = other->one_way;
    grid->links = other->links;
    grid->has_fences = other->has_fences;
    grid->wrap = other->wrap;
    grid->hex = other->hex;
    grid->clearance = other->clearance;
    grid->borrowed |= GRID_ALL_PARTS & ~GRID_COSTS;
}

/* Class 0 is the cost so far. Walls get it too, so that an overlay which opens one at that cost
 * need not copy the classes. */
static MazedStatus start_classes(MazedGrid *grid) {
    grid->classes = memory_zeroed((size_t)grid->node_count, sizeof *grid->classes);
    grid->palette = memory_zeroed(1, sizeof *grid->palette);
    if (!grid->classes || !grid->palette) {
        drop_costs(grid);
        return MAZED_NO_MEMORY;
    }
    palette_add(grid->palette, grid->min_cost);
    return MAZED_OK;
}

/* After a failure the grid is as it was. */
static MazedStatus replace_classes_by_numbers(MazedGrid *grid, const MazedStop *stop) {
    size_t count = (size_t)grid->node_count;
    double *numbers = memory_alloc(count, sizeof *numbers);
    MazedStatus status = numbers ? MAZED_OK : MAZED_NO_MEMORY;
    memory_expect_filled(numbers);
    for (size_t first = 0; first < count && status == MAZED_OK; first += STOP_METER_WORK) {
        size_t end = count - first < STOP_METER_WORK ? count : first + STOP_METER_WORK;
        for (size_t node = first; node < end; node++) {
            numbers[node] = grid->palette->costs[grid->classes[node]];
        }
        status = end < count ? stop_check(stop) : MAZED_OK;
    }
    if (status != MAZED_OK) {
        memory_free(numbers);
        return status;
    }
    drop_costs(grid);
    grid->numbers = numbers;
    return MAZED_OK;
}

/* Puts the costs of a grid, which owns them, in a form that can hold this one. */
static MazedStatus admit_cost(MazedGrid *grid, double cost, const MazedStop *stop) {
    if (grid->min_cost == 0) {
        grid->min_cost = grid->max_cost = cost;
    }
    MazedStatus status = MAZED_OK;
    if (grid_is_uniform(grid) && cost != grid->min_cost) {
        status = start_classes(grid);
    }
    if (grid->classes && palette_add(grid->palette, cost) == NO_CLASS) {
        status = replace_classes_by_numbers(grid, stop);
    }
    if (status == MAZED_OK) {
        grid->min_cost = cost < grid->min_cost ? cost : grid->min_cost;
        grid->max_cost = cost > grid->max_cost ? cost : grid->max_cost;
    }
    return status;
}

static MazedStatus own_costs(MazedGrid *grid) {
    return grid->borrowed & GRID_COSTS ? grid_own(grid, GRID_COSTS) : MAZED_OK;
}

/* The cost has been admitted. */
static void set_costs(MazedGrid *grid, Node first, uint64_t bits, double cost) {
    if (grid->classes) {
        uint8_t *classes = grid->classes + first;
        uint8_t cell_class = (uint8_t)palette_find(grid->palette, cost);
        if (bits == UINT64_MAX) {
            memset(classes, cell_class, 64);
            return;
        }
        for (; bits; bits &= bits - 1) {
            classes[__builtin_ctzll(bits)] = cell_class;
        }
    }
    for (; bits && grid->numbers; bits &= bits - 1) {
        grid->numbers[first + __builtin_ctzll(bits)] = cost;
    }
}

MazedStatus grid_open_bits(MazedGrid *grid, Node first, uint64_t bits, double cost,
                           const MazedStop *stop) {
    if (bits == 0) {
        return MAZED_OK;
    }
    MazedStatus status = own_costs(grid);
    if (status == MAZED_OK) {
        status = admit_cost(grid, cost, stop);
    }
    if (status == MAZED_OK) {
        grid_set_bits(grid, first, bits);
        set_costs(grid, first, bits, cost);
    }
    return status;
}

/* Gives classes to these cells until the palette overflows. Returns the cells that are left. */
static uint64_t set_classes(MazedGrid *grid, Node first, uint64_t bits, const double *costs) {
    uint8_t *classes = grid->classes + first;
    Palette *palette = grid->palette;
    for (; bits; bits &= bits - 1) {
        int i = __builtin_ctzll(bits);
        int cell_class = palette_add(palette, costs[i]);
        if (cell_class == NO_CLASS) {
            break;
        }
        classes[i] = (uint8_t)cell_class;
    }
    return bits;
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
    MazedStatus status = own_costs(grid);
    if (status == MAZED_OK) {
        status = admit_cost(grid, least, stop);
    }
    if (status == MAZED_OK) {
        status = admit_cost(grid, most, stop);
    }
    if (status == MAZED_OK && grid->classes && set_classes(grid, first, bits, costs) != 0) {
        status = replace_classes_by_numbers(grid, stop);
    }
    if (status != MAZED_OK) {
        return status;
    }
    grid_set_bits(grid, first, bits);
    if (grid->numbers && bits == UINT64_MAX) {
        memcpy(grid->numbers + first, costs, count * sizeof *costs);
        return MAZED_OK;
    }
    for (; bits && grid->numbers; bits &= bits - 1) {
        grid->numbers[first + __builtin_ctzll(bits)] = costs[__builtin_ctzll(bits)];
    }
    return MAZED_OK;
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
    size_t bytes = memory_size(grid) + (grid ? memory_size(grid->touched) : 0);
    for (GridPart part = GRID_CLASSES; grid && part < GRID_ALL_PARTS; part <<= 1) {
        bytes += memory_size(owned(grid, part));
    }
    return bytes;
}
