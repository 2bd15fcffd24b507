/* Changed copies of a grid, at a cost that grows with the change and not with the grid. A draft is
 * an overlay that notes which words of 64 nodes it has touched. When it is freed, those are
 * restored, and it waits in its pool for the next taker.
 *
 * Any threads may share a pool. Its original does not change, and it outlives its drafts. */
#ifndef MAZED_GRID_DRAFT_H
#define MAZED_GRID_DRAFT_H

#include "grid/grid.h"

enum { DRAFT_POOL_SIZE = 4 };

/* Start it as zeros, and set `original`, which may itself be a draft. */
struct DraftPool {
    const MazedGrid *original;
    _Atomic(MazedGrid *) spares[DRAFT_POOL_SIZE];
    atomic_size_t spare_bytes;
};

/* A grid that equals the original; give it to mazed_grid_free(). NULL when out of memory. */
MazedGrid *draft_take(DraftPool *pool);

/* Makes a draft a plain overlay, which never goes back. It takes any other grid too, and NULL. */
void draft_keep(MazedGrid *draft);

void draft_pool_free(DraftPool *pool);

static inline bool is_draft_of(const MazedGrid *grid, const MazedGrid *original) {
    return grid->pool && grid->pool->original == original;
}

/* The first word from `word` on that a draft may have changed, or else the number of words. */
size_t draft_next_touched(const MazedGrid *draft, size_t word);

#endif
