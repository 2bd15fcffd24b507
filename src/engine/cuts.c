#include "engine/cuts.h"

#include <string.h>

#include "base/memory.h"
#include "solver/search/reach.h"

struct Cut {
    bool cannot_be_left; /* or else entered */
    uint64_t inside[];   /* a plane */
};

static bool cut_separates(const Cut *cut, const MazedGrid *grid, MazedCell from, MazedCells ends) {
    bool separates = plane_has(cut->inside, grid_node(grid, from)) == cut->cannot_be_left;
    for (size_t i = 0; i < ends.count && separates; i++) {
        Node end = grid_node(grid, ends.cells[i]);
        separates = plane_has(cut->inside, end) != cut->cannot_be_left || !grid_is_open(grid, end);
    }
    return separates;
}

bool cuts_separate(const Cuts *cuts, const Board *board, MazedCell from, MazedCells ends) {
    for (size_t i = 0; i < MOST_CUTS; i++) {
        const Cut *cut = atomic_load(&cuts->cuts[i]);
        if (!cut || cut_separates(cut, board->grid, from, ends)) {
            return cut != NULL;
        }
    }
    return false;
}

static void publish(Cuts *cuts, Cut *cut) {
    for (size_t i = 0; i < MOST_CUTS; i++) {
        if (atomic_compare_exchange_strong(&cuts->cuts[i], &(Cut *){NULL}, cut)) {
            return;
        }
    }
    memory_free(cut);
}

/* The first failure teaches nothing, since most maps are asked only once. */
MazedStatus cuts_learn(Cuts *cuts, const Board *board, MazedCell from, MazedCells ends,
                       const MazedContext *context) {
    if (atomic_fetch_add(&cuts->failures, 1) == 0 || atomic_load(&cuts->cuts[MOST_CUTS - 1]) ||
        cuts_separate(cuts, board, from, ends)) {
        return MAZED_OK;
    }
    Reach reach;
    reach_start(&reach, board, from, SIZE_MAX, context);
    for (size_t i = 0; i < ends.count; i++) {
        reach_test(&reach, ends.cells[i]);
    }
    if (reach.status != MAZED_OK) {
        return reach.status;
    }
    size_t bytes = grid_word_count(board->grid) * sizeof(uint64_t);
    Cut *cut = memory_alloc(1, sizeof *cut + bytes);
    if (!cut) {
        return MAZED_NO_MEMORY;
    }
    cut->cannot_be_left = reach_is_complete(&reach);
    memcpy(cut->inside, cut->cannot_be_left ? reach.ahead.seen : reach.behind.seen, bytes);
    publish(cuts, cut);
    return MAZED_OK;
}

size_t cuts_bytes(const Cuts *cuts) {
    size_t bytes = 0;
    for (size_t i = 0; i < MOST_CUTS; i++) {
        bytes += memory_size(atomic_load(&cuts->cuts[i]));
    }
    return bytes;
}

void cuts_free(Cuts *cuts) {
    for (size_t i = 0; i < MOST_CUTS; i++) {
        memory_free(cuts->cuts[i]);
    }
}
