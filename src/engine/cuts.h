/* What a map has learnt from searches that failed: sets of cells that no move enters, or none
 * leaves. With them a batch toward a walled-in target pays for one failure, not for each. They only
 * ever spare a search, so no answer depends on them. Any threads may share them. */
#ifndef MAZED_ENGINE_CUTS_H
#define MAZED_ENGINE_CUTS_H

#include "mazed/context.h"
#include "mazed/query.h"
#include "solver/board.h"

enum { MOST_CUTS = 8 };

typedef struct Cut Cut;

/* Start it as zeros. */
typedef struct {
    atomic_uint failures;
    atomic_bool looked_in_vain; /* a brief search for a walled-in end has found none */
    _Atomic(Cut *) cuts[MOST_CUTS];
} Cuts;

/* Whether it is known that `from` reaches none of `ends`. */
bool cuts_separate(const Cuts *cuts, const Board *board, MazedCell from, MazedCells ends);

/* Notes that a search found so. */
MazedStatus cuts_learn(Cuts *cuts, const Board *board, MazedCell from, MazedCells ends,
                       const MazedContext *context);

size_t cuts_bytes(const Cuts *cuts);
void cuts_free(Cuts *cuts);

#endif
