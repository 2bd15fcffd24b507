#include "solver/frontier.h"

#include <math.h>

#include "grid/tolerance.h"
#include "solver/workspace.h"

static const ScratchKey ENTRIES = {"frontier entries"};
static const ScratchKey HEAP = {"frontier heap"};

enum { FIRST_CAPACITY = 256, SPARE_BUCKETS = 4 };

void frontier_init(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                   double least_step, double most_step) {
    double narrowest = most_step / (FRONTIER_BUCKETS - SPARE_BUCKETS);
    *frontier = (Frontier){
        .workspace = workspace,
        .used = 1,
        .ready_up_to = first_key * MOVE_ROUNDING,
        .sorts_buckets = least_step < narrowest,
        .buckets_per_key = 1 / fmax(least_step, narrowest),
    };
    frontier->bucket = (int64_t)(first_key * frontier->buckets_per_key);
}

void frontier_init_rough(Frontier *frontier, MazedWorkspace *workspace, double first_key,
                         double roughness, double most_step) {
    frontier_init(frontier, workspace, first_key, roughness, most_step);
    frontier->is_rough = true;
    frontier->sorts_buckets = false;
}

bool frontier_grow(Frontier *frontier, size_t more) {
    size_t count = (size_t)frontier->used + frontier->heap.count + more + FIRST_CAPACITY;
    size_t entry_room = 0;
    size_t heap_room = 0;
    MazedWorkspace *workspace = frontier->workspace;
    frontier->entries =
        scratch_grow(workspace, &ENTRIES, count, sizeof(FrontierEntry), &entry_room);
    frontier->heap.items = scratch_grow(workspace, &HEAP, count, sizeof(HeapItem), &heap_room);
    frontier->capacity = entry_room < heap_room ? entry_room : heap_room;
    return frontier->entries && frontier->heap.items;
}

void frontier_push_on_heap(Frontier *frontier, double key, Node node) {
    heap_push(&frontier->heap, key, (uint32_t)node);
}

/* Advances to the next bucket that holds anything and detaches its list. 0 if there is none. */
static uint32_t take_next_bucket(Frontier *frontier) {
    for (int64_t bucket = frontier->bucket + 1; bucket <= frontier->bucket + FRONTIER_BUCKETS;) {
        size_t slot = (size_t)bucket % FRONTIER_BUCKETS;
        uint64_t ahead = frontier->filled[slot / 64] >> slot % 64;
        if (ahead) {
            frontier->bucket = bucket + __builtin_ctzll(ahead);
            slot += (size_t)__builtin_ctzll(ahead);
            frontier->filled[slot / 64] &= ~(UINT64_C(1) << slot % 64);
            uint32_t list = frontier->ring[slot];
            frontier->ring[slot] = 0;
            return list;
        }
        bucket += (int64_t)(64 - slot % 64);
    }
    return 0;
}

/* Leaves the least keys of the ready list there, in their order, and moves the rest to the heap. */
static void keep_least_ready(Frontier *frontier) {
    FrontierEntry *entries = frontier->entries;
    double least = INFINITY;
    double most = 0;
    for (uint32_t entry = frontier->ready; entry; entry = entries[entry].next) {
        least = entries[entry].key < least ? entries[entry].key : least;
        most = entries[entry].key > most ? entries[entry].key : most;
    }
    frontier->ready_up_to = least * MOVE_ROUNDING;
    for (uint32_t *link = &frontier->ready; *link && most > frontier->ready_up_to;) {
        uint32_t entry = *link;
        if (entries[entry].key <= frontier->ready_up_to) {
            link = &entries[entry].next;
        } else {
            frontier_push_on_heap(frontier, entries[entry].key, entries[entry].node);
            *link = entries[entry].next;
            entries[entry].next = frontier->spare;
            frontier->spare = entry;
        }
    }
}

void frontier_sharpen(Frontier *frontier) {
    frontier->is_rough = false;
    frontier->sorts_buckets = true;
    if (frontier->ready) {
        keep_least_ready(frontier);
    }
}

bool frontier_refill(Frontier *frontier) {
    if (frontier->heap.count > 0) {
        HeapItem least = heap_pop(&frontier->heap);
        frontier->ready_up_to = least.key * MOVE_ROUNDING;
        frontier_link(frontier, &frontier->ready, least.key, (Node)least.id);
        return true;
    }
    frontier->ready = take_next_bucket(frontier);
    if (frontier->ready && frontier->sorts_buckets) {
        keep_least_ready(frontier);
    }
    return frontier->ready != 0;
}
