#include "solver/frontier.h"

#include <math.h>

#include "grid/tolerance.h"
#include "solver/workspace.h"

static const ScratchKey ENTRIES[2] = {{"frontier entries"}, {"second frontier entries"}};
static const ScratchKey HEAP = {"frontier heap"};

enum { SPARE_CHUNKS = 4, SPARE_BUCKETS = 4 };

void frontier_init(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                   double least_step, double most_step) {
    double narrowest = most_step / (FRONTIER_BUCKETS - SPARE_BUCKETS);
    *frontier = (Frontier){
        .workspace = workspace,
        .ready_up_to = first_key * MOVE_ROUNDING,
        .sorts_buckets = least_step < narrowest,
        .buckets_per_key = 1 / fmax(least_step, narrowest),
    };
    frontier->span = (size_t)(most_step * frontier->buckets_per_key) + SPARE_BUCKETS;
    frontier->bucket = (int64_t)(first_key * frontier->buckets_per_key);
}

void frontier_init_rough(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                         double roughness, double most_step) {
    frontier_init(frontier, workspace, first_key, roughness, most_step);
    frontier->is_rough = true;
    frontier->sorts_buckets = false;
}

void frontier_init_side(Frontier *frontier, MazedWorkspace *workspace, bool is_second,
                        int64_t first_bucket) {
    frontier_init(frontier, workspace, (double)first_bucket, 1, FRONTIER_BUCKETS - SPARE_BUCKETS);
    frontier->is_second = is_second;
}

bool frontier_grow(Frontier *frontier, size_t more) {
    size_t count = frontier_needs(frontier, more) + (size_t)SPARE_CHUNKS * CHUNK_ENTRIES;
    if (count > INT32_MAX) {
        return false;
    }
    size_t entry_room = 0;
    size_t heap_room = 0;
    MazedWorkspace *workspace = frontier->workspace;
    frontier->entries = scratch_grow(workspace, &ENTRIES[frontier->is_second], count,
                                     sizeof(FrontierEntry), &entry_room);
    if (!frontier->sorts_buckets && !frontier->is_rough) {
        frontier->capacity = entry_room;
        return frontier->entries != NULL;
    }
    frontier->heap.items = scratch_grow(workspace, &HEAP, count, sizeof(HeapItem), &heap_room);
    frontier->capacity = entry_room < heap_room ? entry_room : heap_room;
    return frontier->entries && frontier->heap.items;
}

void frontier_push_on_heap(Frontier *frontier, double key, Node node) {
    heap_push(&frontier->heap, key, (uint32_t)node);
}

/* Moves on to the next bucket that holds anything. False if there is none. */
static bool advance(Frontier *frontier) {
    size_t slot = (size_t)frontier->bucket % FRONTIER_BUCKETS;
    frontier->filled[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    for (int64_t bucket = frontier->bucket + 1; bucket < frontier->bucket + FRONTIER_BUCKETS;) {
        slot = (size_t)bucket % FRONTIER_BUCKETS;
        uint64_t ahead = frontier->filled[slot / 64] >> slot % 64;
        if (ahead) {
            frontier->bucket = bucket + __builtin_ctzll(ahead);
            return true;
        }
        bucket += (int64_t)(64 - slot % 64);
    }
    return false;
}

/* Leaves the least keys of the ready entries there, in their order, and moves the rest to the heap,
 * which is empty. Meanwhile they wait at the far end of the heap's array. */
static void keep_least_ready(Frontier *frontier) {
    HeapItem *end = frontier->heap.items + frontier->capacity;
    HeapItem *item = end;
    double least = INFINITY;
    for (Bucket *ready = frontier_ready(frontier); *ready;) {
        FrontierChunk chunk = frontier_take_chunk(frontier, ready);
        while (chunk.end-- > chunk.first) {
            *--item = (HeapItem){chunk.end->key, (uint32_t)chunk.end->node};
            least = item->key < least ? item->key : least;
        }
    }
    frontier->ready_up_to = least * MOVE_ROUNDING;
    for (; item < end; item++) {
        if (item->key <= frontier->ready_up_to) {
            frontier_push_to(frontier, frontier->bucket, item->key, (Node)item->id);
        } else {
            heap_push(&frontier->heap, item->key, item->id);
        }
    }
}

void frontier_sharpen(Frontier *frontier) {
    frontier->is_rough = false;
    frontier->sorts_buckets = true;
    if (*frontier_ready(frontier)) {
        keep_least_ready(frontier);
    }
}

bool frontier_refill(Frontier *frontier) {
    if (frontier->heap.count > 0) {
        HeapItem least = heap_pop(&frontier->heap);
        frontier->ready_up_to = least.key * MOVE_ROUNDING;
        frontier_push_to(frontier, frontier->bucket, least.key, (Node)least.id);
        return true;
    }
    if (!advance(frontier)) {
        return false;
    }
    if (frontier->sorts_buckets) {
        keep_least_ready(frontier);
    }
    return true;
}
