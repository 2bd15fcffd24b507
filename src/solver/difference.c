#include "solver/difference.h"

#include <string.h>

#include "base/memory.h"
#include "grid/draft.h"
#include "grid/links.h"
#include "grid/world.h"

static bool links_equal(const MazedLink *a, const MazedLink *b) {
    return cell_equal(a->from, b->from) && cell_equal(a->to, b->to) && a->one_way == b->one_way &&
           a->has_cost == b->has_cost && (!a->has_cost || a->cost == b->cost);
}

static bool have_same_links(const MazedGrid *old, const MazedGrid *grid) {
    size_t count = grid_link_count(grid);
    bool same = grid_link_count(old) == count;
    for (size_t i = 0; i < count && same && old->links != grid->links; i++) {
        same = links_equal(&old->links->links[i], &grid->links->links[i]);
    }
    return same;
}

static void compare_worlds(const MazedGrid *old, const MazedGrid *grid, Difference *difference) {
    difference->adds_moves |=
        !have_same_links(old, grid) || old->wrap != grid->wrap || old->hex != grid->hex;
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

/* Whether `more` nodes can be listed. If not, and the difference has not many, memory ran out. */
static bool reserve_nodes(Difference *difference, size_t more) {
    size_t count = difference->count + more;
    difference->has_many |= count > DIFFERENCE_MOST_NODES;
    if (difference->has_many ||
        (difference->nodes && count * sizeof(Node) <= memory_size(difference->nodes))) {
        return !difference->has_many;
    }
    Node *nodes = memory_resize(difference->nodes, 2 * count + 14, sizeof *nodes);
    difference->nodes = nodes ? nodes : difference->nodes;
    return nodes != NULL;
}

static MazedStatus compare_word(const MazedGrid *old, const MazedGrid *grid, size_t word,
                                Difference *difference) {
    uint64_t changed = old->open[word] ^ grid->open[word];
    difference->closes |= (changed & old->open[word]) != 0;
    difference->opens |= (changed & grid->open[word]) != 0;
    changed |= grids_share_costs(old, grid) ? 0 : compare_costs(old, grid, word, difference);
    if (changed && !reserve_nodes(difference, (size_t)__builtin_popcountll(changed))) {
        return difference->has_many ? MAZED_OK : MAZED_NO_MEMORY;
    }
    for (; changed; changed &= changed - 1) {
        difference->nodes[difference->count++] = (Node)word * 64 + __builtin_ctzll(changed);
    }
    return MAZED_OK;
}

MazedStatus difference_find(const MazedGrid *old, const MazedGrid *grid, Difference *difference) {
    *difference = (Difference){0};
    compare_worlds(old, grid, difference);
    MazedStatus status = MAZED_OK;
    for (WordRange words = {0}; status == MAZED_OK && grid_next_changes(old, grid, &words);) {
        for (size_t word = words.first; word < words.end && status == MAZED_OK; word++) {
            status = compare_word(old, grid, word, difference);
        }
    }
    return status;
}

/* Copies the nodes of `before` from `*next` on that lie before `word`, and skips those in it. */
static MazedStatus keep_nodes(const Difference *before, size_t *next, size_t word,
                              Difference *difference) {
    size_t first = *next;
    size_t end = first;
    while (end < before->count && (size_t)before->nodes[end] / 64 < word) {
        end++;
    }
    for (*next = end; *next < before->count && (size_t)before->nodes[*next] / 64 == word;) {
        ++*next;
    }
    if (end == first || !reserve_nodes(difference, end - first)) {
        return end == first || difference->has_many ? MAZED_OK : MAZED_NO_MEMORY;
    }
    memcpy(difference->nodes + difference->count, before->nodes + first,
           (end - first) * sizeof(Node));
    difference->count += end - first;
    return MAZED_OK;
}

MazedStatus difference_extend(const Difference *before, const MazedGrid *old,
                              const MazedGrid *draft, Difference *difference) {
    *difference = *before;
    difference->nodes = NULL;
    difference->count = 0;
    compare_worlds(draft->pool->original, draft, difference);
    size_t words = grid_word_count(draft);
    size_t next = before->has_many ? before->count : 0;
    MazedStatus status = MAZED_OK;
    for (size_t word = 0; word <= words && status == MAZED_OK; word++) {
        word = draft_next_touched(draft, word);
        status = keep_nodes(before, &next, word, difference);
        if (status == MAZED_OK && word < words) {
            status = compare_word(old, draft, word, difference);
        }
    }
    if (difference->count == 0 && !difference->has_many) {
        difference->closes = difference->opens = false;
        difference->raises_costs = difference->lowers_costs = false;
    }
    return status;
}

void difference_free(Difference *difference) {
    memory_free(difference->nodes);
    *difference = (Difference){0};
}
