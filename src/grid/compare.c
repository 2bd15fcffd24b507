/* Finds where two grids differ, a word of 64 nodes at a time. */
#include <string.h>

#include "grid/draft.h"

/* Whether each class of the smaller palette costs the same in the larger. */
static bool palettes_agree(const Palette *a, const Palette *b) {
    size_t count = (size_t)(a->count < b->count ? a->count : b->count);
    return a == b || memcmp(a->costs, b->costs, count * sizeof *a->costs) == 0;
}

static bool has_one_cost(const MazedGrid *grid, Node first, size_t count, double cost) {
    const char *costs = grid_cost_address(grid, first);
    size_t size = grid->classes ? sizeof *grid->classes : sizeof *grid->numbers;
    return grid_node_cost(grid, first) == cost &&
           memcmp(costs, costs + size, (count - 1) * size) == 0;
}

/* It is quick, and says no in doubt. */
static bool costs_are_alike(const MazedGrid *a, const MazedGrid *b, Node first, size_t count) {
    if (grids_share_costs(a, b)) {
        return true;
    }
    if (a->classes && b->classes) {
        return palettes_agree(a->palette, b->palette) &&
               memcmp(a->classes + first, b->classes + first, count) == 0;
    }
    if (a->numbers && b->numbers) {
        return memcmp(a->numbers + first, b->numbers + first, count * sizeof *a->numbers) == 0;
    }
    if (grid_is_uniform(a) == grid_is_uniform(b)) {
        return false;
    }
    return grid_is_uniform(a) ? has_one_cost(b, first, count, a->min_cost)
                              : has_one_cost(a, first, count, b->min_cost);
}

bool grid_next_changes(const MazedGrid *old, const MazedGrid *grid, WordRange *words) {
    enum { WORDS_AT_ONCE = 64 }; /* since nearly all are equal */
    size_t count = old == grid ? 0 : grid_word_count(grid);
    if (is_draft_of(grid, old)) {
        words->first = draft_next_touched(grid, words->end);
        words->end = words->first + 1;
        return words->first < count;
    }
    while (words->end < count) {
        size_t first = words->first = words->end;
        words->end = count - first < WORDS_AT_ONCE ? count : first + WORDS_AT_ONCE;
        size_t end_node = words->end < count ? 64 * words->end : (size_t)grid->node_count;
        if (memcmp(old->open + first, grid->open + first, (words->end - first) * 8) != 0 ||
            !costs_are_alike(old, grid, (Node)first * 64, end_node - 64 * first)) {
            return true;
        }
    }
    return false;
}
