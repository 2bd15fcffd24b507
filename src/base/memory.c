#include "base/memory.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/account.h"
#include "base/stop.h"

/* Stands before each block, so that freeing needs no size. */
typedef struct {
    alignas(max_align_t) size_t size;
    uint64_t account_id;
} Header;

enum {
    CREDIT_BYTES = 8 * 1024,
    /* A displaced job ends within some 50 ms, unless it needs a lock that the waiting one holds. */
    DISPLACE_PATIENCE_MS = 2000,
    DISPLACE_POLL_US = 500,
};

static const size_t LARGEST_BLOCK = PTRDIFF_MAX / 4;

static atomic_size_t budget = SIZE_MAX;
static atomic_size_t in_use;
static atomic_size_t peak;
static MemoryReclaimer *reclaimers;

static _Thread_local MemoryAccount *current;
/* Charged to `current` and the budget ahead of need, so that small blocks touch neither. */
static _Thread_local size_t credit;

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

bool memory_reclaim(ReclaimStep step, size_t bytes_needed) {
    bool freed = false;
    for (MemoryReclaimer *each = reclaimers; each && !freed; each = each->next) {
        freed = each->reclaim(each->owner, step, bytes_needed);
    }
    return freed;
}

static size_t excess(size_t amount, size_t limit) {
    return amount > limit ? amount - limit : 0;
}

size_t memory_job_room(void) {
    return excess(memory_budget(), current ? current->bytes + current->borrowed_bytes : 0);
}

static bool refuse(size_t bytes) {
    /* The server's own tables, and scratch from earlier jobs, may fill the last eighth. */
    if (current && (bytes > LARGEST_BLOCK || bytes + memory_budget() / 8 > memory_job_room())) {
        current->too_large = true;
    }
    return false;
}

static bool wait_for_younger_jobs(size_t bytes, uint64_t until_ns) {
    if (!current->stop || stop_check(current->stop) != MAZED_OK || clock_now_ns() >= until_ns) {
        return false;
    }
    account_displace_younger(current, bytes);
    usleep(DISPLACE_POLL_US);
    return true;
}

/* Gives up the least valuable thing that brings `bytes` nearer, and nothing for a job that would
 * fail even so. Returns whether to try again. */
static bool make_room(size_t bytes, uint64_t until_ns) {
    if (memory_reclaim(RECLAIM_SCRATCH, 0)) {
        return true;
    }
    if (bytes > memory_job_room() || (current && current->displaced)) {
        return false;
    }
    OtherAccounts others = account_compare(current);
    size_t displaceable = current && current->stop ? others.younger_bytes : 0;
    size_t missing = excess(bytes, memory_unused());
    if (missing == 0 || memory_reclaim(RECLAIM_SURPLUS, excess(missing, displaceable)) ||
        (displaceable > 0 && wait_for_younger_jobs(missing, until_ns))) {
        return true;
    }
    /* A large job behind another is likely to be displaced yet, and background work can wait. */
    bool is_behind = (!current || current->is_large) && others.older_bytes > memory_budget() / 16;
    return !is_behind && memory_reclaim(RECLAIM_ALL, missing);
}

static bool take_with_room(size_t bytes) {
    uint64_t until_ns = clock_now_ns() + DISPLACE_PATIENCE_MS * NS_PER_MS;
    while (make_room(bytes, until_ns)) {
        if (take(bytes)) {
            return true;
        }
    }
    return refuse(bytes);
}

static void return_credit(size_t bytes) {
    credit -= bytes;
    in_use -= bytes;
    account_subtract(current, bytes);
}

static bool add_credit(size_t bytes) {
    if (current->displaced) {
        return false;
    }
    if (take(bytes + CREDIT_BYTES)) {
        bytes += CREDIT_BYTES;
    } else if (!take(bytes) && !take_with_room(bytes)) {
        return false;
    }
    account_add(current, bytes);
    credit += bytes;
    return true;
}

bool memory_reserve(size_t bytes) {
    if (bytes > LARGEST_BLOCK) {
        return refuse(bytes);
    }
    if (!current) {
        return take(bytes) || take_with_room(bytes);
    }
    while (bytes > credit) { /* a reclaimer that frees this job's blocks changes the credit */
        if (!add_credit(bytes - credit)) {
            return false;
        }
    }
    credit -= bytes;
    return true;
}

void memory_release(size_t bytes) {
    if (!current) {
        in_use -= bytes;
    } else if ((credit += bytes) > (size_t)2 * CREDIT_BYTES) {
        return_credit(credit - CREDIT_BYTES);
    }
}

static void release_part(const Header *header, size_t bytes) {
    if (current && header->account_id == current->id) {
        memory_release(bytes);
    } else {
        in_use -= bytes;
    }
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
    *header = (Header){total - sizeof(Header), current ? current->id : 0};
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
    Header old = ((Header *)block)[-1];
    size_t before = old.size + sizeof(Header);
    size_t total = size_with_header(count, item_size);
    size_t growth = excess(total, before);
    if (!memory_reserve(total > LARGEST_BLOCK ? total : growth)) {
        return NULL;
    }
    void *resized = hand_out(realloc((Header *)block - 1, total), total, growth);
    if (resized && current && old.account_id != current->id) {
        account_add(current, total - growth); /* it has become this job's */
    }
    if (resized && total < before) {
        release_part(&old, before - total);
    }
    return resized;
}

void memory_free(void *block) {
    if (block) {
        Header *header = (Header *)block - 1;
        release_part(header, header->size + sizeof(Header));
        free(header);
    }
}

void memory_expect_filled(void *block) {
    enum { HUGE_PAGE = 2 << 20, LEAST_BYTES = 8 * HUGE_PAGE };
    size_t size = memory_size(block);
    size_t skipped = -(uintptr_t)block % HUGE_PAGE;
    if (size >= LEAST_BYTES) {
        madvise((char *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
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

size_t memory_unused(void) {
    return excess(memory_budget(), memory_in_use());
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

void memory_use_account(MemoryAccount *account) {
    if (credit > 0) {
        return_credit(credit);
    }
    current = account;
}

MemoryAccount *memory_account(void) {
    return current;
}

void memory_borrow(size_t bytes) {
    if (current) {
        current->borrowed_bytes += bytes;
    }
}
