/* All of mazed's allocations, counted against one budget for the process. Thread-safe.
 * Any allocation may fail, and every caller handles that. Blocks are aligned as malloc's are. */
#ifndef MAZED_BASE_MEMORY_H
#define MAZED_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each takes a count and an item size, and fails if their product overflows. */
void *memory_alloc(size_t count, size_t item_size);
void *memory_zeroed(size_t count, size_t item_size);

/* Like realloc: on failure `block` is untouched. */
void *memory_resize(void *block, size_t count, size_t item_size);
void memory_free(void *block);

/* Says that all of a block is about to be written, which a policy may speed up. */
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

/* How much more the calling thread's job could take if it had the budget to itself. */
size_t memory_job_room(void);

/* Whether that job was refused memory that it would not get on another try either. */
bool memory_job_is_too_large(void);

/* Where blocks come from, in place of malloc and free. `allocate` returns NULL or a block aligned
 * as malloc's are, and `release` gets the size that it was asked for. */
typedef struct {
    void *(*allocate)(size_t size, void *user);
    void (*release)(void *block, size_t size, void *user);
    void *user;
} MemoryAllocator;

/* Copies `allocator`; NULL restores malloc. Fails while any memory is in use. No other thread may
 * be allocating. */
bool memory_set_allocator(const MemoryAllocator *allocator);

/* Decides who gets memory when several jobs share the budget. Without a policy, an allocation
 * fails as soon as it does not fit. Each function is called on the allocating thread. */
typedef struct {
    /* The id of the thread's job, with which its blocks are marked; 0 for none. */
    uint64_t (*job_id)(void);
    /* These two stand in for memory_take() and memory_give_back(), and call them in the end. */
    bool (*reserve)(size_t bytes);
    void (*release)(size_t bytes, uint64_t job_id);
    /* The thread's job has resized a block of another's, and now holds these bytes too. */
    void (*adopt)(size_t bytes);
    void (*expect_filled)(void *block, size_t size);
    size_t (*job_room)(void);
    bool (*job_is_too_large)(void);
} MemoryPolicy;

/* `policy` is borrowed for good. No other thread may be allocating. */
void memory_set_policy(const MemoryPolicy *policy);

/* For a policy: the bare count. Taking fails if the bytes do not fit in the budget. */
bool memory_take(size_t bytes);
void memory_give_back(size_t bytes);

/* No reservation of more succeeds, so sums of a few sizes cannot overflow. */
#define MEMORY_LARGEST_BLOCK ((size_t)PTRDIFF_MAX / 2)

#endif
