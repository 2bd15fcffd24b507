#include "base/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

/* Stands before each block, so that freeing needs no size. */
typedef struct {
    alignas(max_align_t) size_t size;
} Header;

static const size_t LARGEST_BLOCK = PTRDIFF_MAX / 4;

static atomic_size_t budget = SIZE_MAX;
static atomic_size_t in_use;
static atomic_size_t peak;
static MemoryReclaimer *reclaimers;

static _Thread_local size_t job_bytes;
static _Thread_local bool job_outgrew_budget;

static void note_peak(size_t bytes) {
    size_t highest = atomic_load_explicit(&peak, memory_order_relaxed);
    while (bytes > highest && !atomic_compare_exchange_weak(&peak, &highest, bytes)) {
    }
}

static bool take(size_t bytes) {
    size_t before = atomic_load_explicit(&in_use, memory_order_relaxed);
    do {
        if (before + bytes > memory_budget()) {
            return false;
        }
    } while (!atomic_compare_exchange_weak(&in_use, &before, before + bytes));
    note_peak(before + bytes);
    return true;
}

static bool reclaim(size_t bytes) {
    size_t own_bytes = job_bytes; /* what a reclaimer frees was never this job's */
    bool freed = false;
    for (MemoryReclaimer *each = reclaimers; each && !freed; each = each->next) {
        freed = each->reclaim(each->owner, bytes);
    }
    job_bytes = own_bytes;
    return freed;
}

bool memory_reserve(size_t bytes) {
    while (bytes > LARGEST_BLOCK || !take(bytes)) {
        bool hopeless = bytes > LARGEST_BLOCK || job_bytes + bytes > memory_budget();
        job_outgrew_budget |= hopeless;
        if (hopeless || !reclaim(bytes)) {
            return false;
        }
    }
    job_bytes += bytes;
    return true;
}

void memory_release(size_t bytes) {
    atomic_fetch_sub(&in_use, bytes);
    job_bytes -= bytes < job_bytes ? bytes : job_bytes;
}

/* Saturates at a size that no budget grants. */
static size_t size_with_header(size_t count, size_t item_size) {
    size_t size;
    bool overflows = __builtin_mul_overflow(count, item_size, &size);
    return overflows || size > LARGEST_BLOCK ? LARGEST_BLOCK + 1 : size + sizeof(Header);
}

static void *hand_out(Header *header, size_t total, size_t reserved) {
    if (!header) {
        memory_release(reserved);
        return NULL;
    }
    header->size = total - sizeof(Header);
    return header + 1;
}

void *memory_alloc(size_t count, size_t item_size) {
    size_t total = size_with_header(count, item_size);
    return memory_reserve(total) ? hand_out(malloc(total), total, total) : NULL;
}

void *memory_zeroed(size_t count, size_t item_size) {
    size_t total = size_with_header(count, item_size);
    return memory_reserve(total) ? hand_out(calloc(1, total), total, total) : NULL;
}

void *memory_resize(void *block, size_t count, size_t item_size) {
    if (!block) {
        return memory_alloc(count, item_size);
    }
    size_t before = memory_size(block) + sizeof(Header);
    size_t total = size_with_header(count, item_size);
    size_t growth = total > before ? total - before : 0;
    if (!memory_reserve(total > LARGEST_BLOCK ? total : growth)) {
        return NULL;
    }
    void *resized = hand_out(realloc((Header *)block - 1, total), total, growth);
    if (resized && total < before) {
        memory_release(before - total);
    }
    return resized;
}

void memory_free(void *block) {
    if (block) {
        memory_release(memory_size(block) + sizeof(Header));
        free((Header *)block - 1);
    }
}

size_t memory_size(const void *block) {
    return block ? ((const Header *)block - 1)->size : 0;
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

void memory_add_reclaimer(MemoryReclaimer *reclaimer) {
    MemoryReclaimer **end = &reclaimers;
    while (*end) {
        end = &(*end)->next;
    }
    reclaimer->next = NULL;
    *end = reclaimer;
}

void memory_remove_reclaimer(MemoryReclaimer *reclaimer) {
    for (MemoryReclaimer **link = &reclaimers; *link; link = &(*link)->next) {
        if (*link == reclaimer) {
            *link = reclaimer->next;
            return;
        }
    }
}

void memory_job_begin(size_t bytes_held) {
    job_bytes = bytes_held;
    job_outgrew_budget = false;
}

bool memory_job_outgrew_budget(void) {
    return job_outgrew_budget;
}
