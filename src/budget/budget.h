/* How the server's jobs and caches share the memory budget: the MemoryPolicy of base/memory.h.
 * When an allocation does not fit, the server gives up, in this order, idle scratch, surplus cached
 * maps, younger jobs (budget/account.h), and the rest of the cache. */
#ifndef MAZED_BUDGET_BUDGET_H
#define MAZED_BUDGET_BUDGET_H

#include "base/memory.h"
#include "budget/account.h"

/* Puts the policy in force. No other thread may be allocating. */
void budget_install(void);

/* How much a reclaimer is asked to give up. Each step includes those before it. */
typedef enum {
    RECLAIM_SCRATCH, /* what costs nothing to lose */
    RECLAIM_SURPLUS, /* what is worth less than another job */
    RECLAIM_ALL,
} ReclaimStep;

/* Called on the allocating thread when the budget is short; returns whether it freed anything.
 * So code must not allocate while it holds a lock that a reclaimer takes. Unless `bytes_needed`
 * can be freed in the end, the allocation will fail all the same. */
typedef struct MemoryReclaimer {
    bool (*reclaim)(void *owner, ReclaimStep step, size_t bytes_needed);
    void *owner;
    struct MemoryReclaimer *next;
} MemoryReclaimer;

/* Reclaimers are asked in the order in which they were added. Adding one installs the policy. No
 * other thread may be allocating during either call. */
void memory_add_reclaimer(MemoryReclaimer *reclaimer);
void memory_remove_reclaimer(MemoryReclaimer *reclaimer);

/* Asks them until one frees something, and returns whether one did. */
bool memory_reclaim(ReclaimStep step, size_t bytes_needed);

/* Charges what this thread allocates from now on to a job's account, or with NULL to none. Several
 * threads may use one account. */
void memory_use_account(MemoryAccount *account);
MemoryAccount *memory_account(void);

/* Tells the thread's account, if any, that its job must fit beside `bytes` that it does not own. */
void memory_borrow(size_t bytes);

/* The memory that the system has really given the process; 0 if it does not say. */
uint64_t resident_bytes(void);

#endif
