#include "budget/account.h"

#include <pthread.h>

/* Below this an account takes no lock, so small requests pay nothing for the list. */
enum { LARGE_BYTES = 64 * 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, MemoryAccount) large = TAILQ_HEAD_INITIALIZER(large);

void account_open(MemoryAccount *account) {
    static _Atomic uint64_t last_id;
    *account = (MemoryAccount){.id = ++last_id, .started_ns = UINT64_MAX};
}

void account_close(MemoryAccount *account) {
    if (account->is_large) {
        pthread_mutex_lock(&lock);
        TAILQ_REMOVE(&large, account, link);
        account->is_large = false;
        pthread_mutex_unlock(&lock);
    }
}

void account_add(MemoryAccount *account, size_t bytes) {
    if (atomic_fetch_add(&account->bytes, bytes) + bytes >= LARGE_BYTES && !account->is_large) {
        pthread_mutex_lock(&lock);
        if (!atomic_exchange(&account->is_large, true)) {
            TAILQ_INSERT_TAIL(&large, account, link);
        }
        pthread_mutex_unlock(&lock);
    }
}

/* A job may release what an earlier one reserved, so this stops at zero. */
void account_subtract(MemoryAccount *account, size_t bytes) {
    size_t held = account->bytes;
    while (!atomic_compare_exchange_weak(&account->bytes, &held, held > bytes ? held - bytes : 0)) {
    }
}

static bool is_older(const MemoryAccount *a, const MemoryAccount *b) {
    return a->started_ns != b->started_ns ? a->started_ns < b->started_ns : a->id < b->id;
}

OtherAccounts account_compare(const MemoryAccount *account) {
    OtherAccounts others = {0};
    pthread_mutex_lock(&lock);
    for (MemoryAccount *each = TAILQ_FIRST(&large); each; each = TAILQ_NEXT(each, link)) {
        if (each != account) {
            bool older = !account || is_older(each, account);
            *(older ? &others.older_bytes : &others.younger_bytes) += each->bytes;
        }
    }
    pthread_mutex_unlock(&lock);
    return others;
}

/* The next account to displace, or NULL if those that were displaced already hold `bytes`. */
static MemoryAccount *next_to_displace(const MemoryAccount *account, size_t bytes) {
    MemoryAccount *youngest = NULL;
    size_t coming = 0;
    for (MemoryAccount *each = TAILQ_FIRST(&large); each; each = TAILQ_NEXT(each, link)) {
        if (each->displaced) {
            coming += each->bytes;
        } else if (each->bytes > 0 && is_older(youngest ? youngest : account, each)) {
            youngest = each;
        }
    }
    return coming < bytes ? youngest : NULL;
}

void account_displace_younger(const MemoryAccount *account, size_t bytes) {
    pthread_mutex_lock(&lock);
    for (MemoryAccount *next; (next = next_to_displace(account, bytes));) {
        next->displaced = true;
    }
    pthread_mutex_unlock(&lock);
}
