/* A grid's links, with a hash table from a node to those that touch it. Link n has two ends:
 * 2n at `from`, and 2n + 1 at `to`. */
#ifndef MAZED_GRID_LINKS_H
#define MAZED_GRID_LINKS_H

#include "grid/grid.h"

enum { LINKS_MOST = 1 << 28 };

/* One block, with no pointers, so that a copy of it is whole. */
struct LinkTable {
    uint32_t count;
    int slot_bits;
    MazedArea entries; /* around the cells at which a link can be taken */
    MazedArea exits;
    double least_cost; /* of those that have one; else INFINITY and 0 */
    double most_cost;
    bool has_default_costs;
    bool has_one_way;
    /* After the links come a chain for each end and then the slots. Each is an end plus 1, or 0. */
    MazedLink links[];
};

static inline size_t grid_link_count(const MazedGrid *grid) {
    return grid->links ? grid->links->count : 0;
}

static inline double link_cost(const MazedGrid *grid, const MazedLink *link, Node entered) {
    return link->has_cost ? link->cost : grid_node_cost(grid, entered);
}

static inline size_t link_slot(const LinkTable *table, Node node) {
    return 2 * (size_t)table->count + ((uint32_t)node * 0x9e3779b1U >> (32 - table->slot_bits));
}

/* A chain holds every end that lies on `node`, lowest first, among others. 0 ends it. */
static inline uint32_t link_chain_first(const LinkTable *table, Node node) {
    return ((const uint32_t *)(table->links + table->count))[link_slot(table, node)];
}

static inline uint32_t link_chain_next(const LinkTable *table, uint32_t end_plus_one) {
    return ((const uint32_t *)(table->links + table->count))[end_plus_one - 1];
}

#endif
