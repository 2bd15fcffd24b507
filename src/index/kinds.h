/* What an index is made of, and building one with every limit named, which lets tests reach each
 * kind on a small board. */
#ifndef MAZED_INDEX_KINDS_H
#define MAZED_INDEX_KINDS_H

#include "index/components.h"
#include "index/hub_labels/hub_index.h"
#include "index/index.h"
#include "index/landmarks/landmarks.h"

typedef enum { INDEX_COMPONENTS, INDEX_LANDMARKS, INDEX_HUB_LABELS } IndexKind;

struct Index {
    const Board *board;
    size_t open_count;
    IndexKind kind;
    size_t bytes;
    Components components;
    HubIndex hub_index;
    Landmarks landmarks;
};

typedef struct {
    IndexKind best; /* the first to try */
    size_t bytes;
    int64_t work; /* for each try, as a BuildBudget counts it */
} IndexLimits;

MazedStatus index_build_within(const Board *board, IndexLimits limits, const MazedStop *stop,
                               Index **built);

#endif
