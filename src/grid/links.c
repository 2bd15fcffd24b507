#include "grid/links.h"

#include <math.h>

#include "base/memory.h"
#include "grid/box.h"

static void summarise(LinkTable *table, const MazedLink *link) {
    box_add(&table->entries, link->from);
    box_add(&table->exits, link->to);
    if (!link->one_way) {
        box_add(&table->entries, link->to);
        box_add(&table->exits, link->from);
    }
    if (link->has_cost) {
        table->least_cost = fmin(table->least_cost, link->cost);
        table->most_cost = fmax(table->most_cost, link->cost);
    }
    table->has_default_costs |= !link->has_cost;
    table->has_one_way |= link->one_way;
}

static void chain_ends(LinkTable *table, const MazedGrid *grid) {
    uint32_t *chains = (uint32_t *)(table->links + table->count);
    for (uint32_t end = 2 * table->count; end-- > 0;) {
        const MazedLink *link = &table->links[end / 2];
        uint32_t *slot =
            &chains[link_slot(table, grid_node(grid, end % 2 ? link->to : link->from))];
        chains[end] = *slot;
        *slot = end + 1;
    }
}

static bool are_valid(const MazedGrid *grid, const MazedLink *links, size_t count) {
    bool is_valid = grid && (links || count == 0) && count <= LINKS_MOST - grid_link_count(grid);
    for (const MazedLink *link = links; is_valid && count-- > 0; link++) {
        is_valid = grid_contains(grid, link->from) && grid_contains(grid, link->to) &&
                   (!link->has_cost || link->cost == 0 || cost_is_valid(link->cost));
    }
    return is_valid;
}

MazedStatus mazed_grid_link(MazedGrid *grid, const MazedLink *links, size_t count) {
    if (!are_valid(grid, links, count)) {
        return MAZED_INVALID_ARGUMENT;
    }
    if (count == 0) {
        return MAZED_OK;
    }
    size_t old_count = grid_link_count(grid);
    size_t total = old_count + count;
    /* Mostly empty slots, since nearly every node that is looked up has no link. */
    int slot_bits = 64 - __builtin_clzll(total < 64 ? 511 : 8 * total - 1);
    size_t chains = 2 * total + ((size_t)1 << slot_bits);
    LinkTable *table =
        memory_zeroed(1, sizeof *table + total * sizeof *links + chains * sizeof(uint32_t));
    if (!table) {
        return MAZED_NO_MEMORY;
    }
    table->count = (uint32_t)total;
    table->slot_bits = slot_bits;
    table->entries = table->exits = box_around((MazedCells){0});
    table->least_cost = INFINITY;
    for (size_t i = 0; i < total; i++) {
        table->links[i] = i < old_count ? grid->links->links[i] : links[i - old_count];
        summarise(table, &table->links[i]);
    }
    chain_ends(table, grid);
    if (!(grid->borrowed & GRID_LINKS)) {
        memory_free(grid->links);
    }
    grid->links = table;
    grid->borrowed &= ~GRID_LINKS;
    return MAZED_OK;
}
