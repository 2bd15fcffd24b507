#include "solver/difference.h"

#include <string.h>

#include "base/memory.h"
#include "grid/world.h"

/* Words that are compared at once, since nearly all are equal. */
enum { WORDS_AT_ONCE = 64 };

static void compare_worlds(const MazedGrid *old, const MazedGrid *grid, Difference *difference) {
    difference->adds_moves =
        old->links != grid->links || old->wrap != grid->wrap || old->hex != grid->hex;
    if (old->barred == grid->barred) {
        return;
    }
    size_t words = world_plane_start(grid, (Direction)STRAIGHT_DIRECTIONS);
    for (size_t word = 0; word < words; word++) {
        uint64_t before = old->barred ? old->barred[word] : 0;
        uint64_t after = grid->barred ? grid->barred[word] : 0;
        difference->bars_moves |= (after & ~before) != 0;
        difference->adds_moves |= (before & ~after) != 0;
    }
}

/* A bit for each node of the word that is open in both grids, at another cost. */
static uint64_t compare_costs(const MazedGrid *old, const MazedGrid *grid, size_t word,
                              Difference *difference) {
    uint64_t changed = 0;
    for (uint64_t open = old->open[word] & grid->open[word]; open; open &= open - 1) {
        Node node = (Node)word * 64 + __builtin_ctzll(open);
        double rise = grid_node_cost(grid, node) - grid_node_cost(old, node);
        difference->raises_costs |= rise > 0;
        difference->lowers_costs |= rise < 0;
        changed |= rise != 0 ? open & -open : 0;
    }
    return changed;
}

/* Whether some words are sure to hold no change. It is quick, and says no in doubt. */
static bool are_alike(const MazedGrid *old, const MazedGrid *grid, size_t first, size_t count) {
    Node node = (Node)first * 64;
    size_t nodes_left = (size_t)(grid->node_count - node);
    return memcmp(old->open + first, grid->open + first, count * sizeof *grid->open) == 0 &&
           grid_costs_are_alike(old, grid, node, count * 64 < nodes_left ? count * 64 : nodes_left);
}

static MazedStatus list_nodes(Difference *difference, size_t word, uint64_t changed) {
    size_t count = difference->count + (size_t)__builtin_popcountll(changed);
    difference->has_many |= count > DIFFERENCE_MOST_NODES;
    if (difference->has_many) {
        return MAZED_OK;
    }
    if (count * sizeof(Node) > memory_size(difference->nodes)) {
        Node *nodes = memory_resize(difference->nodes, 2 * count + 14, sizeof *nodes);
        if (!nodes) {
            return MAZED_NO_MEMORY;
        }
        difference->nodes = nodes;
    }
    for (; changed; changed &= changed - 1) {
        difference->nodes[difference->count++] = (Node)word * 64 + __builtin_ctzll(changed);
    }
    return MAZED_OK;
}

MazedStatus difference_find(const MazedGrid *old, const MazedGrid *grid, Difference *difference) {
    *difference = (Difference){0};
    compare_worlds(old, grid, difference);
    bool same_costs = grids_share_costs(old, grid);
    size_t words = old == grid ? 0 : grid_word_count(grid);
    MazedStatus status = MAZED_OK;
    for (size_t first = 0; first < words; first += WORDS_AT_ONCE) {
        size_t count = words - first < WORDS_AT_ONCE ? words - first : WORDS_AT_ONCE;
        if (are_alike(old, grid, first, count)) {
            continue;
        }
        for (size_t word = first; word < first + count && status == MAZED_OK; word++) {
            uint64_t changed = old->open[word] ^ grid->open[word];
            difference->closes |= (changed & old->open[word]) != 0;
            difference->opens |= (changed & grid->open[word]) != 0;
            changed |= same_costs ? 0 : compare_costs(old, grid, word, difference);
            status = changed ? list_nodes(difference, word, changed) : MAZED_OK;
        }
    }
    return status;
}

void difference_free(Difference *difference) {
    memory_free(difference->nodes);
    *difference = (Difference){0};
}
