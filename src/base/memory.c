#include "base/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Stands before each block, so that freeing needs no size. */
typedef struct {
    alignas(max_align_t) size_t total; /* with this header */
    uint64_t job_id;
} Header;

static atomic_size_t budget = SIZE_MAX;
static atomic_size_t in_use;
static atomic_size_t peak;
static MemoryAllocator custom; /* all zeros for malloc */
static const MemoryPolicy *policy;

static size_t excess(size_t amount, size_t limit) {
    return amount > limit ? amount - limit : 0;
}

static void note_peak(size_t bytes) {
    size_t highest = atomic_load_explicit(&peak, memory_order_relaxed);
    while (bytes > highest && !atomic_compare_exchange_weak(&peak, &highest, bytes)) {
    }
}

bool memory_take(size_t bytes) {
    size_t before = atomic_load_explicit(&in_use, memory_order_relaxed);
    do {
        if (bytes > MEMORY_LARGEST_BLOCK || bytes > excess(memory_budget(), before)) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&in_use, &before, before + bytes));
    note_peak(before + bytes);
    return true;
}

void memory_give_back(size_t bytes) {
    in_use -= bytes;
}

static uint64_t current_job(void) {
    return policy ? policy->job_id() : 0;
}

bool memory_reserve(size_t bytes) {
    return policy ? policy->reserve(bytes) : memory_take(bytes);
}

static void release_for(uint64_t job_id, size_t bytes) {
    if (policy) {
        policy->release(bytes, job_id);
    } else {
        memory_give_back(bytes);
    }
}

void memory_release(size_t bytes) {
    release_for(current_job(), bytes);
}

static Header *raw_alloc(size_t total) {
    return custom.allocate ? custom.allocate(total, custom.user) : malloc(total);
}

static Header *raw_zeroed(size_t total) {
    if (!custom.allocate) {
        return calloc(1, total);
    }
    Header *header = raw_alloc(total);
    return header ? memset(header, 0, total) : NULL;
}

static void raw_free(Header *header) {
    if (custom.allocate) {
        custom.release(header, header->total, custom.user);
    } else {
        free(header);
    }
}

static Header *raw_resize(Header *header, size_t total) {
    if (!custom.allocate) {
        return realloc(header, total);
    }
    Header *moved = raw_alloc(total);
    if (moved) {
        memcpy(moved, header, total < header->total ? total : header->total);
        raw_free(header);
    }
    return moved;
}

/* Saturates at a size that no budget grants. */
static size_t size_with_header(size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > MEMORY_LARGEST_BLOCK) {
        return MEMORY_LARGEST_BLOCK + 1;
    }
    return size + sizeof(Header);
}

static void *hand_out(Header *header, size_t total, size_t reserved) {
    if (!header) {
        memory_release(reserved);
        return NULL;
    }
    *header = (Header){total, current_job()};
    return header + 1;
}

void *memory_alloc(size_t count, size_t item_size) {
    size_t total = size_with_header(count, item_size);
    return memory_reserve(total) ? hand_out(raw_alloc(total), total, total) : NULL;
}

void *memory_zeroed(size_t count, size_t item_size) {
    size_t total = size_with_header(count, item_size);
    return memory_reserve(total) ? hand_out(raw_zeroed(total), total, total) : NULL;
}

void *memory_resize(void *block, size_t count, size_t item_size) {
    if (!block) {
        return memory_alloc(count, item_size);
    }
    Header old = ((Header *)block)[-1];
    size_t total = size_with_header(count, item_size);
    size_t growth = total > MEMORY_LARGEST_BLOCK ? total : excess(total, old.total);
    if (!memory_reserve(growth)) {
        return NULL;
    }
    void *resized = hand_out(raw_resize((Header *)block - 1, total), total, growth);
    if (!resized) {
        return NULL;
    }
    if (policy && old.job_id != current_job()) {
        policy->adopt(total - growth);
    }
    if (total < old.total) {
        release_for(old.job_id, old.total - total);
    }
    return resized;
}

void memory_free(void *block) {
    if (block) {
        Header *header = (Header *)block - 1;
        release_for(header->job_id, header->total);
        raw_free(header);
    }
}

void memory_expect_filled(void *block) {
    if (policy) {
        policy->expect_filled(block, memory_size(block));
    }
}

size_t memory_size(const void *block) {
    return block ? ((const Header *)block - 1)->total - sizeof(Header) : 0;
}

void memory_set_budget(size_t bytes) {
    atomic_store(&budget, bytes);
}

size_t memory_budget(void) {
    return atomic_load_explicit(&budget, memory_order_relaxed);
}

size_t memory_in_use(void) {
    return atomic_load(&in_use);
}

size_t memory_peak(void) {
    return atomic_load(&peak);
}

size_t memory_unused(void) {
    return excess(memory_budget(), memory_in_use());
}

size_t memory_job_room(void) {
    return policy ? policy->job_room() : memory_unused();
}

/* Without a policy there is one job, and no other will make room for it. */
bool memory_job_is_too_large(void) {
    return policy ? policy->job_is_too_large() : memory_budget() < SIZE_MAX;
}

bool memory_set_allocator(const MemoryAllocator *allocator) {
    if (memory_in_use() > 0) {
        return false;
    }
    custom = allocator ? *allocator : (MemoryAllocator){0};
    return true;
}

void memory_set_policy(const MemoryPolicy *new_policy) {
    policy = new_policy;
}
