/* A ring of buckets of nodes (Dial, 1969), each a list of chunks. A whole chunk is taken at once,
 * so neither a push nor a take has a branch that is hard to predict. */
#ifndef MAZED_SOLVER_TERRAIN_BUCKETS_H
#define MAZED_SOLVER_TERRAIN_BUCKETS_H

#include "grid/grid.h"

enum { RING_BUCKETS = 1024, CHUNK_ITEMS = 64 };

/* A bucket is the place after its last node, or 0 while it is empty. */
typedef int32_t Bucket;

/* The chunks of any number of buckets. The first item of each is the Bucket that comes before. */
typedef struct {
    MazedWorkspace *workspace;
    Node *items;
    size_t capacity;
    int32_t last;  /* where the last chunk begins; that at 0 is not used */
    int32_t spare; /* a list of the chunks that were taken */
} Chunks;

bool chunks_grow(Chunks *chunks, size_t items);

/* Makes room for so many pushes. False when out of memory. */
static inline bool chunks_reserve(Chunks *chunks, size_t pushes) {
    size_t items = (size_t)chunks->last + (pushes + 1) * CHUNK_ITEMS;
    return items <= chunks->capacity || chunks_grow(chunks, items);
}

/* Returns the bucket with a new, empty chunk. */
static inline Bucket chunks_add(Chunks *chunks, Bucket bucket) {
    int32_t chunk = chunks->spare;
    if (chunk) {
        chunks->spare = chunks->items[chunk];
    } else {
        chunk = chunks->last += CHUNK_ITEMS;
    }
    chunks->items[chunk] = bucket;
    return chunk + 1;
}

static inline void bucket_push(Chunks *chunks, Bucket *bucket, Node node) {
    Bucket end = *bucket;
    if (__builtin_expect(end % CHUNK_ITEMS == 0, false)) {
        end = chunks_add(chunks, end);
    }
    chunks->items[end] = node;
    *bucket = end + 1;
}

typedef struct {
    const Node *first;
    const Node *end;
} Nodes;

/* Takes the newest chunk of a bucket that is not empty. Its nodes last until the next push. */
static inline Nodes bucket_take(Chunks *chunks, Bucket *bucket) {
    int32_t chunk = (*bucket - 1) & -CHUNK_ITEMS;
    Nodes nodes = {chunks->items + chunk + 1, chunks->items + *bucket};
    *bucket = chunks->items[chunk];
    chunks->items[chunk] = chunks->spare;
    chunks->spare = chunk;
    return nodes;
}

#endif
