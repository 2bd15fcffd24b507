/* A workspace holds a block of scratch for each key. A file declares the keys that it needs:
 *
 *     static const ScratchKey QUEUE = {"bfs queue"};
 *
 * A block stays valid until the next call with its key, and may vanish between questions. */
#ifndef MAZED_SOLVER_WORKSPACE_H
#define MAZED_SOLVER_WORKSPACE_H

#include "mazed/context.h"

/* Identified by its address. The name is for a debugger. */
typedef struct {
    const char *name;
} ScratchKey;

/* Room for `count` items, holding whatever was there. NULL when out of memory, as below. */
void *scratch_get(MazedWorkspace *workspace, const ScratchKey *key, size_t count, size_t item_size);

/* The same for a queue or stack: it keeps its contents, and grows by at least half.
 * `capacity` receives how many items fit. */
void *scratch_grow(MazedWorkspace *workspace, const ScratchKey *key, size_t count, size_t item_size,
                   size_t *capacity);

/* Room for items that carry a stamp and so need no clearing: no earlier call with this key gave
 * `*stamp` for this block, and a new block is all zeros. Stamps run from 1 to `max_stamp`.
 * A key must keep to one item type. */
void *scratch_stamped(MazedWorkspace *workspace, const ScratchKey *key, size_t count,
                      size_t item_size, uint32_t max_stamp, uint32_t *stamp);

/* Room that is all zeros, provided that the caller leaves it so. */
static inline void *scratch_zeroed(MazedWorkspace *workspace, const ScratchKey *key, size_t count,
                                   size_t item_size) {
    return scratch_stamped(workspace, key, count, item_size, UINT32_MAX, &(uint32_t){0});
}

#endif
