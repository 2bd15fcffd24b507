/* All of mazed's allocations, counted against one budget for the process. Thread-safe.
 * Any allocation may fail, and every caller handles that. Blocks are aligned as malloc's are. */
#ifndef MAZED_BASE_MEMORY_H
#define MAZED_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

struct MemoryAccount;

/* Each takes a count and an item size, and fails if their product overflows. */
void *memory_alloc(size_t count, size_t item_size);
void *memory_zeroed(size_t count, size_t item_size);

/* Like realloc: on failure `block` is untouched. */
void *memory_resize(void *block, size_t count, size_t item_size);
void memory_free(void *block);

/* Says that all of a block is about to be written. A very large one then gets huge pages, since its
 * page faults would take longer than the writing. */
void memory_expect_filled(void *block);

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

/* What can be had without taking it from anything else. */
size_t memory_unused(void);

/* How much a reclaimer is asked to give up. Each step includes those before it. */
typedef enum {
    RECLAIM_SCRATCH, /* what costs nothing to lose */
    RECLAIM_SURPLUS, /* what is worth less than another job */
    RECLAIM_ALL,
} ReclaimStep;

/* Called on the allocating thread when the budget is short; returns whether it freed anything.
 * So code must not allocate while it holds a lock that a reclaimer takes. Add and remove
 * reclaimers only while no other thread allocates. They are asked in the order they were added.
 * Unless `bytes_needed` can be freed in the end, the allocation will fail all the same. */
typedef struct MemoryReclaimer {
    bool (*reclaim)(void *owner, ReclaimStep step, size_t bytes_needed);
    void *owner;
    struct MemoryReclaimer *next;
} MemoryReclaimer;

void memory_add_reclaimer(MemoryReclaimer *reclaimer);
void memory_remove_reclaimer(MemoryReclaimer *reclaimer);

/* Asks them until one frees something, and returns whether one did. */
bool memory_reclaim(ReclaimStep step, size_t bytes_needed);

/* Charges what this thread allocates from now on to a job's account (base/account.h), or with NULL
 * to none. Several threads may use one account. */
void memory_use_account(struct MemoryAccount *account);
struct MemoryAccount *memory_account(void);

/* Tells the thread's account, if any, that its job must fit beside `bytes` that it does not own. */
void memory_borrow(size_t bytes);

/* How much more the thread's job could take if it had the budget to itself. */
size_t memory_job_room(void);

#endif
