/* All of mazed's allocations, counted against one budget for the process. Thread-safe.
 * Any allocation may fail, and every caller handles that. Blocks are aligned as malloc's are. */
#ifndef MAZED_BASE_MEMORY_H
#define MAZED_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Each takes a count and an item size, and fails if their product overflows. */
void *memory_alloc(size_t count, size_t item_size);
void *memory_zeroed(size_t count, size_t item_size);

/* Like realloc: on failure `block` is untouched. */
void *memory_resize(void *block, size_t count, size_t item_size);
void memory_free(void *block);

/* The bytes that were asked for; 0 for NULL. */
size_t memory_size(const void *block);

/* Counts memory that a library allocates on our behalf. */
bool memory_reserve(size_t bytes);
void memory_release(size_t bytes);

/* The budget starts unlimited. */
void memory_set_budget(size_t bytes);
size_t memory_budget(void);
size_t memory_in_use(void);
size_t memory_peak(void);

/* Called on the allocating thread when the budget is short; returns whether it freed anything.
 * So code must not allocate while it holds a lock that a reclaimer takes. Add and remove
 * reclaimers only while no other thread allocates. They are asked in the order they were added. */
typedef struct MemoryReclaimer {
    bool (*reclaim)(void *owner, size_t bytes_wanted);
    void *owner;
    struct MemoryReclaimer *next;
} MemoryReclaimer;

void memory_add_reclaimer(MemoryReclaimer *reclaimer);
void memory_remove_reclaimer(MemoryReclaimer *reclaimer);

/* Starts a tally of what this thread allocates for one job, which already holds `bytes_held`. */
void memory_job_begin(size_t bytes_held);

/* Whether an allocation since then would have failed even with the budget to itself.
 * It tells "too large" from "try again". */
bool memory_job_outgrew_budget(void);

#endif
