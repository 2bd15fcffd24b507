#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

#include "base/problem.h"
#include "budget/budget.h"
#include "support/suite.h"

static const size_t MB = 1000000;

static void *alloc_for(MemoryAccount *account, size_t bytes) {
    memory_use_account(account);
    void *block = memory_alloc(bytes, 1);
    memory_use_account(NULL);
    return block;
}

static ProblemCode refusal_for(MemoryAccount *account, size_t bytes) {
    Problem problem;
    memory_use_account(account);
    ck_assert_ptr_null(memory_alloc(bytes, 1));
    problem_no_memory(&problem);
    memory_use_account(NULL);
    return problem.code;
}

START_TEST(a_busy_budget_differs_from_one_too_small) {
    budget_install();
    memory_set_budget(1000);
    MemoryAccount holder;
    MemoryAccount other;
    account_open(&holder);
    account_open(&other);
    void *block = alloc_for(&holder, 600);
    ck_assert_int_eq(refusal_for(&other, 600), PROBLEM_OVERLOADED);
    ck_assert_int_eq(refusal_for(&holder, 600), PROBLEM_TOO_LARGE);
    memory_free(block);
}
END_TEST

START_TEST(an_account_counts_its_own_blocks) {
    budget_install();
    MemoryAccount account;
    account_open(&account);
    void *foreign = memory_alloc(MB, 1);
    void *adopted = memory_alloc(MB, 1);
    memory_use_account(&account);
    void *own = memory_alloc(MB, 1);
    memory_free(memory_alloc(MB, 1));
    memory_free(foreign);
    adopted = memory_resize(adopted, 2 * MB, 1);
    memory_use_account(NULL);
    ck_assert_uint_eq(account.bytes, memory_in_use());
    ck_assert_uint_eq(account.bytes / MB, 3);
    account_close(&account);
    memory_free(own);
    memory_free(adopted);
}
END_TEST

static bool drop_at_last(void *owner, ReclaimStep step, size_t bytes_needed) {
    void **cache = owner;
    bool drops = *cache && step == RECLAIM_ALL && bytes_needed <= memory_size(*cache);
    if (drops) {
        memory_free(*cache);
        *cache = NULL;
    }
    return drops;
}

typedef struct {
    MemoryAccount account;
    void *block;
} Job;

static void *end_when_displaced(void *argument) {
    Job *job = argument;
    while (!job->account.displaced) {
        usleep(200);
    }
    memory_free(job->block);
    account_close(&job->account);
    return NULL;
}

START_TEST(the_youngest_job_gives_way_and_the_cache_goes_last) {
    memory_set_budget(100 * MB);
    void *cache = memory_alloc(10 * MB, 1);
    MemoryReclaimer reclaimer = {.reclaim = drop_at_last, .owner = &cache};
    memory_add_reclaimer(&reclaimer);
    MazedStop stop = {0};
    Job jobs[3];
    for (size_t i = 0; i < 3; i++) {
        account_open(&jobs[i].account);
        jobs[i].account.started_ns = i;
        jobs[i].account.stop = &stop;
        jobs[i].block = alloc_for(&jobs[i].account, 25 * MB);
    }
    ck_assert_int_eq(refusal_for(&jobs[2].account, 20 * MB), PROBLEM_OVERLOADED);
    ck_assert(cache && !jobs[0].account.displaced && !jobs[1].account.displaced);

    pthread_t youngest;
    pthread_create(&youngest, NULL, end_when_displaced, &jobs[2]);
    void *more = alloc_for(&jobs[0].account, 35 * MB);
    pthread_join(youngest, NULL);
    ck_assert(more && cache && !jobs[1].account.displaced);

    pthread_create(&youngest, NULL, end_when_displaced, &jobs[1]);
    void *rest = alloc_for(&jobs[0].account, 35 * MB);
    pthread_join(youngest, NULL);
    ck_assert(rest && !cache);
    account_close(&jobs[0].account);
    memory_remove_reclaimer(&reclaimer);
    memory_free(jobs[0].block);
    memory_free(more);
    memory_free(rest);
}
END_TEST

SUITE("budget", a_busy_budget_differs_from_one_too_small, an_account_counts_its_own_blocks,
      the_youngest_job_gives_way_and_the_cache_goes_last)
