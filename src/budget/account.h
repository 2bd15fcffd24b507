/* What one job holds of the memory budget. It tells "too large" from "try again", and settles who
 * gives way when the budget is short: an older job displaces younger ones and waits for their
 * memory, never the reverse (wound-wait: Rosenkrantz, Stearns and Lewis, TODS 1978). So the oldest
 * job finishes if it would alone. Every call is thread-safe. */
#ifndef MAZED_BUDGET_ACCOUNT_H
#define MAZED_BUDGET_ACCOUNT_H

#include <sys/queue.h>

#include "mazed/context.h"

typedef struct MemoryAccount {
    /* Set while the job runs on a thread that may wait for memory, until this fires. */
    const MazedStop *stop;
    /* An older job needs the memory. Allocations fail, and the owner should end the job. */
    atomic_bool displaced;
    /* An allocation failed that would hardly have fitted with the budget to itself. */
    atomic_bool too_large;

    uint64_t id;                 /* marks its blocks */
    _Atomic uint64_t started_ns; /* its age; until it starts it is the youngest */
    atomic_size_t bytes;
    atomic_size_t borrowed_bytes; /* shared with others, but it must fit beside them */
    atomic_bool is_large;         /* only such accounts are listed, displaced or given way to */
    TAILQ_ENTRY(MemoryAccount) link;
} MemoryAccount;

void account_open(MemoryAccount *account);

/* No thread may be using it. Its blocks may live on, and are then nobody's. It can be closed
 * again. */
void account_close(MemoryAccount *account);

/* The rest is for budget.c. */
void account_add(MemoryAccount *account, size_t bytes);
void account_subtract(MemoryAccount *account, size_t bytes);

/* What the other large accounts hold. Beside NULL, all are older. */
typedef struct {
    size_t older_bytes;
    size_t younger_bytes;
} OtherAccounts;

OtherAccounts account_compare(const MemoryAccount *account);

/* Displaces the youngest accounts that are younger than this one, until they hold `bytes`. */
void account_displace_younger(const MemoryAccount *account, size_t bytes);

#endif
