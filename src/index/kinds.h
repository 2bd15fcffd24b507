/* Building an index with every limit named, which lets tests reach each kind on a small board. */
#ifndef MAZED_INDEX_KINDS_H
#define MAZED_INDEX_KINDS_H

#include "index/index.h"

typedef enum { INDEX_COMPONENTS, INDEX_LANDMARKS, INDEX_HUB_LABELS } IndexKind;

typedef struct {
    IndexKind best; /* the first to try */
    size_t bytes;
    int64_t work; /* for each try, as a BuildBudget counts it */
} IndexLimits;

MazedStatus index_build_within(const Board *board, IndexLimits limits, const MazedStop *stop,
                               Index **built);

#endif
