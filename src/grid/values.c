#include "grid/values.h"

#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "base/stop.h"
#include "grid/class_set.h"
#include "grid/edit.h"

#define CODE_OF_ZERO 0x1p349
#define POSITIVE_SCALE 0x1p500
#define NEGATIVE_SCALE (-0x1p810)
#define LEAST_SIZE 0x1p-150
#define SIZE_LIMIT 0x1p150

double code_of_number(double number) {
    if (number == 0) {
        return CODE_OF_ZERO;
    }
    bool fits = fabs(number) >= LEAST_SIZE && fabs(number) < SIZE_LIMIT;
    return fits ? number * (number > 0 ? POSITIVE_SCALE : NEGATIVE_SCALE) : 0;
}

bool code_to_number(double code, double *number) {
    *number = code == CODE_OF_ZERO                 ? 0
              : code < SIZE_LIMIT * POSITIVE_SCALE ? code / POSITIVE_SCALE
                                                   : code / NEGATIVE_SCALE;
    return code >= CODE_OF_ZERO && code < CODE_FIRST_SHORT_TEXT;
}

double mazed_value(uint32_t value) {
    return code_of_number(value);
}

static double price(const Pricing *pricing, double cost) {
    return is_code(cost) ? pricing->cost(pricing, cost) : cost;
}

/* With classes, only the palette and the open bits are new. */

static MazedStatus close_walls(MazedGrid *grid, const MazedStop *stop) {
    ClassSet walls;
    class_set_of_cost(grid->palette, 0, &walls);
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (size_t word = 0; word < grid_word_count(grid) && status == MAZED_OK; word++) {
        grid->open[word] &= ~class_set_bits(&walls, grid, (Node)word * 64);
        status = stop_meter_add(&meter, 4);
    }
    return status;
}

static MazedStatus translate_classes(const Pricing *pricing, const MazedStop *stop,
                                     MazedGrid *grid) {
    const Palette *codes = grid->palette;
    if (grid_own(grid, GRID_PALETTE) != MAZED_OK) {
        return MAZED_NO_MEMORY;
    }
    *grid->palette = (Palette){0};
    grid->min_cost = grid->max_cost = 0;
    for (int cell_class = 0; cell_class < codes->count; cell_class++) {
        double cost = price(pricing, codes->costs[cell_class]);
        palette_append(grid->palette, cost);
        if (cost > 0 && (cost < grid->min_cost || grid->min_cost == 0)) {
            grid->min_cost = cost;
        }
        grid->max_cost = fmax(grid->max_cost, cost);
    }
    MazedStatus status = close_walls(grid, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return grid_tighten_costs(grid, stop);
}

/* Without classes, each cell is priced, unless its value was lately. */

enum { RECENT_PRICE_BITS = 9 };

typedef struct {
    const Pricing *pricing;
    double codes[1 << RECENT_PRICE_BITS];
    double costs[1 << RECENT_PRICE_BITS];
} RecentPrices;

static double recent_price(RecentPrices *recent, double code) {
    size_t slot = double_hash(code, RECENT_PRICE_BITS);
    if (recent->codes[slot] != code) {
        recent->codes[slot] = code;
        recent->costs[slot] = price(recent->pricing, code);
    }
    return recent->costs[slot];
}

static MazedStatus translate_cells(const MazedGrid *values, const Pricing *pricing,
                                   const MazedStop *stop, MazedGrid *grid) {
    RecentPrices recent = {.pricing = pricing};
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    grid_make_uniform(grid, 0);
    for (size_t word = 0; word < grid_word_count(grid) && status == MAZED_OK; word++) {
        double costs[64] = {0};
        for (uint64_t open = values->open[word]; open; open &= open - 1) {
            int i = __builtin_ctzll(open);
            costs[i] = recent_price(&recent, grid_node_cost(values, (Node)word * 64 + i));
        }
        grid->open[word] = 0;
        status = grid_open_costs(grid, (Node)word * 64, costs, 64, stop);
        if (status == MAZED_OK) {
            status = stop_meter_add(&meter, 256);
        }
    }
    return status;
}

MazedStatus values_translate(const MazedGrid *values, const Pricing *pricing, const MazedStop *stop,
                             MazedGrid **grid) {
    *grid = mazed_grid_overlay(values);
    if (!*grid) {
        return MAZED_NO_MEMORY;
    }
    return values->classes ? translate_classes(pricing, stop, *grid)
                           : translate_cells(values, pricing, stop, *grid);
}

/* Changes become edits of the profile's grid. */

typedef struct {
    const MazedGrid *old;
    const MazedGrid *values;
    const MazedGrid *grid;
    Translating which;
    RecentPrices recent;
    Buffer edits;
} ChangedCells;

/* Neighbours in a row share an edit. */
static void add_edit(Buffer *edits, MazedCell cell, double cost) {
    MazedEdit *last = edits->size > 0 ? (MazedEdit *)(edits->data + edits->size) - 1 : NULL;
    if (last && last->cost == cost &&
        cell_equal(last->area.high, (MazedCell){cell.row, cell.col - 1})) {
        last->area.high = cell;
    } else {
        buffer_append(edits, &(MazedEdit){{cell, cell}, cost}, sizeof(MazedEdit));
    }
}

static double cost_or_wall(const MazedGrid *grid, Node node) {
    return grid_is_open(grid, node) ? grid_node_cost(grid, node) : 0;
}

static void list_changes(ChangedCells *changed, size_t word) {
    uint64_t either = changed->old->open[word] | changed->values->open[word];
    for (; either; either &= either - 1) {
        Node node = (Node)word * 64 + __builtin_ctzll(either);
        double code = cost_or_wall(changed->values, node);
        if (code == cost_or_wall(changed->old, node)) {
            continue;
        }
        double cost = recent_price(&changed->recent, code);
        double before = cost_or_wall(changed->grid, node);
        bool is_cheaper = cost > 0 && (before == 0 || cost < before);
        if (changed->which == TRANSLATE_ALL ? cost != before : is_cheaper) {
            add_edit(&changed->edits, grid_cell(changed->grid, node), cost);
        }
    }
}

MazedStatus values_translate_changes(const MazedGrid *old, const MazedGrid *values,
                                     const Pricing *pricing, Translating which,
                                     const MazedStop *stop, MazedGrid *grid) {
    MazedClearance clearance = grid->clearance;
    grid_borrow_world(grid, values);
    grid->clearance = clearance;
    ChangedCells changed = {old, values, grid, which, .recent.pricing = pricing};
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (WordRange words = {0}; status == MAZED_OK && grid_next_changes(old, values, &words);) {
        for (size_t word = words.first; word < words.end; word++) {
            list_changes(&changed, word);
        }
        status = stop_meter_add(&meter, 64 * (words.end - words.first));
    }
    size_t count = changed.edits.size / sizeof(MazedEdit);
    if (status == MAZED_OK && changed.edits.failed) {
        status = MAZED_NO_MEMORY;
    }
    if (status == MAZED_OK && count > 0) {
        status = grid_edit(grid, (const MazedEdit *)changed.edits.data, count, stop);
    }
    buffer_free(&changed.edits);
    return status;
}
