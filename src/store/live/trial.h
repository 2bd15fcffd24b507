/* Tries a live map out before it is stored, so that a write is accepted only if questions can be
 * answered afterwards. A map that is large for the memory budget is asked for one route, without
 * an index, since a replica may have none. */
#ifndef MAZED_STORE_LIVE_TRIAL_H
#define MAZED_STORE_LIVE_TRIAL_H

#include "base/problem.h"
#include "store/types.h"

bool trial_of_maze(const Maze *maze, MazedRules rules, const MazedStop *stop, Problem *problem);

/* `*tried_bytes` is the size of the map's largest view to have been asked; no smaller one is. */
bool trial_of_view(const StoredMap *view, size_t *tried_bytes, const MazedStop *stop,
                   Problem *problem);

/* Adds to a refusal for lack of memory that the write was not made. Returns false. */
bool trial_explain(Problem *problem);

#endif
