/* The priority queue of a best-first search, whose keys never fall and never run more than a known
 * span ahead of the last one taken. Entries wait in one of three places:
 *
 *     ready    a stack of those that may be taken now
 *     heap     the rest of the current bucket
 *     ring     later buckets, unsorted (Dial, 1969)
 *
 * When a key grows by at least a bucket's width at every step, nothing in a bucket can improve on
 * anything else in it, so the whole bucket is ready at once (Dinitz, 1978). A node is queued again
 * when its key improves, and the caller skips the stale entry. */
#ifndef MAZED_SOLVER_FRONTIER_H
#define MAZED_SOLVER_FRONTIER_H

#include "base/min_heap.h"
#include "grid/grid.h"
#include "mazed/context.h"

enum { FRONTIER_BUCKETS = 1024 };

typedef struct {
    double key;
    Node node;
    uint32_t next; /* the entry after it in its list; 0 ends the list */
} FrontierEntry;

typedef struct {
    MazedWorkspace *workspace;
    FrontierEntry *entries;
    Heap heap; /* as large as `entries` */
    size_t capacity;
    uint32_t used;
    uint32_t spare;
    uint32_t ready;
    double ready_up_to;
    bool sorts_buckets;
    bool is_rough;
    double buckets_per_key;
    int64_t bucket; /* the current one, not wrapped */
    uint64_t filled[FRONTIER_BUCKETS / 64];
    uint32_t ring[FRONTIER_BUCKETS];
} Frontier;

/* Keys start at `first_key`, and a step adds from `least_step` to `most_step` to one. */
void frontier_init(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                   double least_step, double most_step);

/* The same, but keys within about `roughness` of each other come in any order, newest first. */
void frontier_init_rough(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                         double roughness, double most_step);

/* Makes a rough frontier exact from now on. */
void frontier_sharpen(Frontier *frontier);

/* The slow paths of the functions below. */
bool frontier_grow(Frontier *frontier, size_t more);
void frontier_push_on_heap(Frontier *frontier, double key, Node node);
bool frontier_refill(Frontier *frontier);

/* Makes room for `more` pushes. False when out of memory. */
static inline bool frontier_reserve(Frontier *frontier, size_t more) {
    return (size_t)frontier->used + frontier->heap.count + more <= frontier->capacity ||
           frontier_grow(frontier, more);
}

static inline void frontier_link(Frontier *frontier, uint32_t *list, double key, Node node) {
    uint32_t entry = frontier->spare;
    if (entry) {
        frontier->spare = frontier->entries[entry].next;
    } else {
        entry = frontier->used++;
    }
    frontier->entries[entry] = (FrontierEntry){key, node, *list};
    *list = entry;
}

static inline void frontier_push(Frontier *frontier, double key, Node node) {
    int64_t bucket = (int64_t)(key * frontier->buckets_per_key);
    if (key <= frontier->ready_up_to) {
        frontier_link(frontier, &frontier->ready, key, node);
    } else if (bucket > frontier->bucket) {
        size_t slot = (size_t)bucket % FRONTIER_BUCKETS;
        frontier->filled[slot / 64] |= UINT64_C(1) << slot % 64;
        frontier_link(frontier, &frontier->ring[slot], key, node);
    } else {
        frontier_push_on_heap(frontier, key, node);
    }
}

/* The push for a rough frontier. It does not branch on the key, which could not be predicted. */
static inline void frontier_push_rough(Frontier *frontier, double key, Node node) {
    int64_t bucket = (int64_t)(key * frontier->buckets_per_key);
    uint64_t is_later = bucket > frontier->bucket;
    size_t slot = (size_t)bucket % FRONTIER_BUCKETS;
    uint32_t *lists[] = {&frontier->ready, &frontier->ring[slot]};
    frontier->filled[slot / 64] |= is_later << slot % 64;
    frontier_link(frontier, lists[is_later], key, node);
}

/* Takes an entry that no other can improve on; among equal keys, the newest tends to come first.
 * False when none is left. */
static inline bool frontier_pop(Frontier *frontier, FrontierEntry *taken) {
    if (!frontier->ready && !frontier_refill(frontier)) {
        return false;
    }
    uint32_t entry = frontier->ready;
    *taken = frontier->entries[entry];
    frontier->ready = taken->next;
    frontier->entries[entry].next = frontier->spare;
    frontier->spare = entry;
    return true;
}

#endif
