/* The bucket queue of every best-first search, whose keys never fall and never run more than a
 * known span ahead of the last one taken. Entries wait in one of three places:
 *
 *     ready    those that may be taken now, newest first
 *     heap     the rest of the current bucket
 *     ring     later buckets, unsorted (Dial, 1969)
 *
 * When a key grows by at least a bucket's width at every step, nothing in a bucket can improve on
 * anything else in it, so the whole bucket is ready at once (Dinitz, 1978). A node is queued again
 * when its key improves, and the caller skips the stale entry.
 *
 * A bucket is a stack of chunks, so that a search with a wide front reads and writes its entries in
 * runs. The ready entries are kept in the ring too, in the place of the current bucket. */
#ifndef MAZED_SOLVER_FRONTIER_H
#define MAZED_SOLVER_FRONTIER_H

#include "base/min_heap.h"
#include "grid/grid.h"
#include "mazed/context.h"

enum { FRONTIER_BUCKETS = 1024, CHUNK_ENTRIES = 64 };

typedef struct {
    double key;
    Node node;
} FrontierEntry;

/* The place after a bucket's newest entry, or 0 while it is empty. The first entry of each chunk
 * holds, as its node, the Bucket that comes before the chunk. */
typedef int32_t Bucket;

typedef struct {
    MazedWorkspace *workspace;
    bool is_second; /* of two that a search uses at once */
    FrontierEntry *entries;
    Heap heap; /* as large as `entries`, if it may be needed */
    size_t capacity;
    int32_t last_chunk; /* where it begins; the one at 0 is not used */
    int32_t spare;      /* a list of the chunks that were emptied */
    double ready_up_to;
    bool sorts_buckets;
    bool is_rough;
    double buckets_per_key;
    size_t span;    /* how many buckets a step can reach */
    int64_t bucket; /* the current one, not wrapped */
    uint64_t filled[FRONTIER_BUCKETS / 64];
    Bucket ring[FRONTIER_BUCKETS];
} Frontier;

/* Keys start at `first_key`, and a step adds from `least_step` to `most_step` to one. */
void frontier_init(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                   double least_step, double most_step);

/* The same, but keys within about `roughness` of each other come in any order, newest first. */
void frontier_init_rough(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                         double roughness, double most_step);

/* A frontier for one side of a two-ended search, which works out the buckets itself. */
void frontier_init_side(Frontier *frontier, MazedWorkspace *workspace, bool is_second,
                        int64_t first_bucket);

/* Makes a rough frontier exact from now on. */
void frontier_sharpen(Frontier *frontier);

/* The slow paths of the functions below. */
bool frontier_grow(Frontier *frontier, size_t more);
void frontier_push_on_heap(Frontier *frontier, double key, Node node);

/* Makes the next entries ready, once none is. False if there are none. */
bool frontier_refill(Frontier *frontier);

/* What `entries` must hold after `more` pushes. Each bucket within reach may start a chunk, and
 * beyond that the chunks fill up. */
static inline size_t frontier_needs(const Frontier *frontier, size_t more) {
    size_t chunks = (more < frontier->span ? more : frontier->span) + more / (CHUNK_ENTRIES - 1);
    return (size_t)frontier->last_chunk + frontier->heap.count + (chunks + 2) * CHUNK_ENTRIES;
}

/* Makes room for `more` pushes. False when out of memory. */
static inline bool frontier_reserve(Frontier *frontier, size_t more) {
    return frontier_needs(frontier, more) <= frontier->capacity || frontier_grow(frontier, more);
}

static inline Bucket *frontier_ready(Frontier *frontier) {
    return &frontier->ring[(size_t)frontier->bucket % FRONTIER_BUCKETS];
}

/* `bucket` is the current one, or one of the ring's later ones. */
static inline void frontier_push_to(Frontier *frontier, int64_t bucket, double key, Node node) {
    size_t slot = (size_t)bucket % FRONTIER_BUCKETS;
    Bucket end = frontier->ring[slot];
    if (__builtin_expect((end & (CHUNK_ENTRIES - 1)) == 0, false)) {
        int32_t chunk = frontier->spare;
        if (chunk) {
            frontier->spare = frontier->entries[chunk].node;
        } else {
            chunk = frontier->last_chunk += CHUNK_ENTRIES;
        }
        frontier->entries[chunk].node = end;
        frontier->filled[slot / 64] |= UINT64_C(1) << slot % 64;
        end = chunk + 1;
    }
    frontier->entries[end] = (FrontierEntry){key, node};
    frontier->ring[slot] = end + 1;
}

static inline void frontier_push(Frontier *frontier, double key, Node node) {
    int64_t bucket = (int64_t)(key * frontier->buckets_per_key);
    if (key <= frontier->ready_up_to) {
        frontier_push_to(frontier, frontier->bucket, key, node);
    } else if (bucket > frontier->bucket) {
        frontier_push_to(frontier, bucket, key, node);
    } else if (frontier->sorts_buckets) {
        frontier_push_on_heap(frontier, key, node);
    } else { /* only rounding keeps it out of the next bucket */
        frontier_push_to(frontier, frontier->bucket + 1, key, node);
    }
}

/* The push for a rough frontier. It does not branch on the key, which could not be predicted. */
static inline void frontier_push_rough(Frontier *frontier, double key, Node node) {
    int64_t bucket = (int64_t)(key * frontier->buckets_per_key);
    frontier_push_to(frontier, bucket > frontier->bucket ? bucket : frontier->bucket, key, node);
}

typedef struct {
    const FrontierEntry *first;
    const FrontierEntry *end;
} FrontierChunk;

/* Takes the newest chunk of a bucket that is not empty. Its entries last until the next push. */
static inline FrontierChunk frontier_take_chunk(Frontier *frontier, Bucket *bucket) {
    int32_t chunk = (*bucket - 1) & -CHUNK_ENTRIES;
    FrontierChunk taken = {frontier->entries + chunk + 1, frontier->entries + *bucket};
    *bucket = frontier->entries[chunk].node;
    frontier->entries[chunk].node = frontier->spare;
    frontier->spare = chunk;
    return taken;
}

/* Detaches the next ready entries, to be taken by chunks. Those that are pushed meanwhile wait for
 * the next wave. False when none is left. */
static inline bool frontier_take_wave(Frontier *frontier, Bucket *wave) {
    if (!*frontier_ready(frontier) && !frontier_refill(frontier)) {
        return false;
    }
    *wave = *frontier_ready(frontier);
    *frontier_ready(frontier) = 0;
    return true;
}

/* Takes from one to `most` entries that no other can improve on, or none if none is left. Among
 * equal keys the newest tend to be taken first, and come last in the chunk. */
static inline FrontierChunk frontier_take(Frontier *frontier, int32_t most) {
    if (!*frontier_ready(frontier) && !frontier_refill(frontier)) {
        return (FrontierChunk){0};
    }
    Bucket *ready = frontier_ready(frontier);
    if (((*ready - 1) & (CHUNK_ENTRIES - 1)) <= most) {
        return frontier_take_chunk(frontier, ready);
    }
    *ready -= most;
    return (FrontierChunk){frontier->entries + *ready, frontier->entries + *ready + most};
}

/* The same for one entry. False when none is left. */
static inline bool frontier_pop(Frontier *frontier, FrontierEntry *taken) {
    FrontierChunk chunk = frontier_take(frontier, 1);
    if (chunk.first) {
        *taken = *chunk.first;
    }
    return chunk.first != NULL;
}

#endif
