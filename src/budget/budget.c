#include "budget/budget.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/stop.h"

enum {
    CREDIT_BYTES = 8 * 1024,
    /* A displaced job ends within some 50 ms, unless it needs a lock that the waiting one holds. */
    DISPLACE_TIMEOUT_MS = 2000,
    DISPLACE_POLL_US = 500,
};

static MemoryReclaimer *reclaimers;

static _Thread_local MemoryAccount *current;
/* Charged to `current` and the budget ahead of need, so that small blocks touch neither. */
static _Thread_local size_t credit;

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

static size_t job_room(void) {
    return excess(memory_budget(), current ? current->bytes + current->borrowed_bytes : 0);
}

static bool refuse(size_t bytes) {
    /* The server's own tables, and scratch from earlier jobs, may fill the last eighth. */
    if (current && (bytes > MEMORY_LARGEST_BLOCK || bytes + memory_budget() / 8 > job_room())) {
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
    if (bytes > job_room() || (current && current->displaced)) {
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
    uint64_t until_ns = clock_now_ns() + DISPLACE_TIMEOUT_MS * NS_PER_MS;
    while (make_room(bytes, until_ns)) {
        if (memory_take(bytes)) {
            return true;
        }
    }
    return refuse(bytes);
}

static void return_credit(size_t bytes) {
    credit -= bytes;
    memory_give_back(bytes);
    account_subtract(current, bytes);
}

static bool add_credit(size_t bytes) {
    if (current->displaced) {
        return false;
    }
    if (memory_take(bytes + CREDIT_BYTES)) {
        bytes += CREDIT_BYTES;
    } else if (!memory_take(bytes) && !take_with_room(bytes)) {
        return false;
    }
    account_add(current, bytes);
    credit += bytes;
    return true;
}

static bool reserve(size_t bytes) {
    if (bytes > MEMORY_LARGEST_BLOCK) {
        return refuse(bytes);
    }
    if (!current) {
        return memory_take(bytes) || take_with_room(bytes);
    }
    while (bytes > credit) { /* a reclaimer that frees this job's blocks changes the credit */
        if (!add_credit(bytes - credit)) {
            return false;
        }
    }
    credit -= bytes;
    return true;
}

static void release(size_t bytes, uint64_t owner) {
    if (!current || owner != current->id) {
        memory_give_back(bytes);
    } else if ((credit += bytes) > (size_t)2 * CREDIT_BYTES) {
        return_credit(credit - CREDIT_BYTES);
    }
}

static void adopt(size_t bytes) {
    if (current) {
        account_add(current, bytes);
    }
}

/* A very large block gets huge pages, since its page faults would take longer than the writing. */
static void expect_filled(void *block, size_t size) {
    enum { HUGE_PAGE = 2 << 20, LEAST_BYTES = 8 * HUGE_PAGE };
    size_t skipped = -(uintptr_t)block % HUGE_PAGE;
    if (size >= LEAST_BYTES) {
        madvise((char *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
}

static uint64_t job_id(void) {
    return current ? current->id : 0;
}

static bool job_is_too_large(void) {
    return current && current->too_large;
}

void budget_install(void) {
    static const MemoryPolicy POLICY = {
        .job_id = job_id,
        .reserve = reserve,
        .release = release,
        .adopt = adopt,
        .expect_filled = expect_filled,
        .job_room = job_room,
        .job_is_too_large = job_is_too_large,
    };
    static bool is_installed; /* a later call must not write what running threads read */
    if (!is_installed) {
        is_installed = true;
        memory_set_policy(&POLICY);
    }
}

void memory_add_reclaimer(MemoryReclaimer *reclaimer) {
    budget_install();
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

uint64_t resident_bytes(void) {
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) {
        return 0;
    }
    char line[128];
    const char *second_field = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second_field ? strtoull(second_field, NULL, 10) * (uint64_t)getpagesize() : 0;
}
