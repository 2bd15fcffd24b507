/* How a board differs from another of its size, whose index it hopes to use. */
#ifndef MAZED_SOLVER_DIFFERENCE_H
#define MAZED_SOLVER_DIFFERENCE_H

#include "solver/board.h"

/* More changed cells than this are counted as many, and not listed. */
enum { DIFFERENCE_MOST_NODES = 1 << 14 };

typedef struct {
    Node *nodes; /* owned, ascending: each that was opened, closed or re-costed */
    size_t count;
    bool has_many;
    bool closes;
    bool opens;
    bool raises_costs;
    bool lowers_costs;
    bool bars_moves; /* it has more fences or one-way areas */
    bool adds_moves; /* it has other links, wrap or hex, or lacks a fence */
} Difference;

/* Takes the time of grid_next_changes(). */
MazedStatus difference_find(const MazedGrid *old, const MazedGrid *grid, Difference *difference);

/* The same for a draft, in time for the words that it touched and for the nodes of `before`, which
 * is from `old` to its original. It may report a kind of change that the draft has undone. */
MazedStatus difference_extend(const Difference *before, const MazedGrid *old,
                              const MazedGrid *draft, Difference *difference);

void difference_free(Difference *difference);

static inline bool difference_keeps_moves(const Difference *difference) {
    return !difference->closes && !difference->opens && !difference->bars_moves &&
           !difference->adds_moves;
}

static inline bool difference_is_empty(const Difference *difference) {
    return difference_keeps_moves(difference) && !difference->raises_costs &&
           !difference->lowers_costs;
}

#endif
