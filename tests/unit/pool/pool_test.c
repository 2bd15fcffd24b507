#include <unistd.h>

#include "base/array.h"
#include "base/blocking.h"
#include "base/memory.h"
#include "base/team.h"
#include "pool/pool.h"
#include "solver/workspace.h"
#include "support/faults.h"
#include "support/suite.h"

/* A hang ends in the suite's timeout. */
#define WAIT_UNTIL(condition)                                                                      \
    while (!(condition)) {                                                                         \
        usleep(200);                                                                               \
    }

enum { MIB = 1 << 20, PART_COUNT = 2000 };

static const ScratchKey SCRATCH = {"test scratch"};

typedef struct {
    PoolJob job;
    size_t scratch_bytes;
    MazedTask *task; /* if set, it is run PART_COUNT times on the team */
    MazedStop stop;
    MazedStatus status;
    atomic_bool held; /* it, or its task, goes on only once this is cleared */
    atomic_bool done;
    bool is_large;
    uint64_t optional_until_ns; /* if set, it does optional work while it is held */
    atomic_int optional_steps;
    bool blocks;     /* while it is held */
    atomic_int turn; /* among all jobs, from 1, once it has started */
    atomic_int runs[PART_COUNT];
    atomic_int parts_running;
} Job;

static atomic_int turns;

static void run(PoolJob *base, MazedWorkspace *workspace, const MazedTeam *team) {
    Job *job = (Job *)base;
    job->turn = ++turns;
    job->status =
        scratch_get(workspace, &SCRATCH, job->scratch_bytes, 1) ? MAZED_OK : MAZED_NO_MEMORY;
    if (job->task) {
        job->status =
            team_run(&(MazedContext){workspace, &job->stop, team}, job->task, job, PART_COUNT);
    } else if (job->optional_until_ns) {
        for (; job->held && blocking_yield(job->optional_until_ns); job->optional_steps++) {
            usleep(200);
        }
    } else if (job->blocks) {
        blocking_begin();
        WAIT_UNTIL(!job->held || job->stop.abandoned);
        blocking_end();
    } else {
        WAIT_UNTIL(!job->held);
    }
}

static void done(PoolJob *base) {
    ((Job *)base)->done = true;
}

static bool submit(Pool *pool, Job *job) {
    job->job = (PoolJob){.run = run, .done = done, .is_large = job->is_large, .stop = &job->stop};
    bool accepted = pool_submit(pool, &job->job);
    pool_wake(pool);
    return accepted;
}

static void run_to_end(Pool *pool, Job *job) {
    ck_assert(submit(pool, job));
    WAIT_UNTIL((pool_wake(pool), job->done));
}

static void start(Pool *pool, Job *job) {
    ck_assert(submit(pool, job));
    WAIT_UNTIL((pool_wake(pool), job->turn));
}

/* Fills the one worker and the spares. */
static void hold_every_thread(Pool *pool, Job jobs[1 + POOL_SPARES]) {
    for (size_t i = 0; i <= POOL_SPARES; i++) {
        jobs[i].held = true;
        start(pool, &jobs[i]);
    }
}

START_TEST(the_queue_is_bounded_and_keeps_its_order) {
    static Job held[1 + POOL_SPARES];
    static Job jobs[4];
    Pool *pool = pool_new(1, POOL_SPARES + 3);
    hold_every_thread(pool, held);
    for (size_t i = 0; i < 3; i++) {
        ck_assert(submit(pool, &jobs[i]));
    }
    ck_assert(!submit(pool, &jobs[3]));
    ck_assert_uint_eq(pool_load(pool).waiting_jobs, 3);
    ck_assert_uint_eq(pool_load(pool).busy_workers, 1);

    ck_assert(!pool_withdraw(pool, &held[0].job));
    ck_assert(pool_withdraw(pool, &jobs[1].job));
    ck_assert(submit(pool, &jobs[3]));
    held[0].held = false;
    WAIT_UNTIL(jobs[3].done);
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        held[i].held = false;
    }
    pool_free(pool);
    ck_assert(!jobs[1].turn && !jobs[1].done);
    ck_assert(jobs[0].turn < jobs[2].turn && jobs[2].turn < jobs[3].turn);
}

START_TEST(short_jobs_pass_long_ones_that_cannot_be_paused) {
    static Job long_ones[POOL_SPARES];
    Pool *pool = pool_new(1, POOL_SPARES);
    for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
        long_ones[i].held = true;
        start(pool, &long_ones[i]);
        run_to_end(pool, &(Job){0});
    }
    for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
        long_ones[i].held = false;
    }
    pool_free(pool);
}

START_TEST(without_a_queue_a_finished_jobs_place_is_free_at_once) {
    Pool *pool = pool_new(1, 0);
    for (int i = 0; i < 200; i++) {
        run_to_end(pool, &(Job){0});
    }
    pool_free(pool);
}

START_TEST(one_wake_up_sets_every_worker_going) {
    static Job jobs[4];
    Pool *pool = pool_new(COUNT_OF(jobs), 0);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i] = (Job){.job = {.run = run, .done = done}, .held = true};
        ck_assert(pool_submit(pool, &jobs[i].job));
    }
    pool_wake(pool);
    WAIT_UNTIL(pool_load(pool).busy_workers == COUNT_OF(jobs));
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].held = false;
    }
    pool_free(pool);
}

/* While the job is held, each part but the first takes long enough that the parts outlast it. */
static MazedStatus count_part(void *data, size_t part, const MazedContext *context) {
    Job *job = data;
    job->parts_running++;
    for (int nap = 0; part > 0 && nap < 100 && job->held; nap++) {
        usleep(200);
    }
    job->runs[part] += context->workspace && !context->team;
    job->parts_running--;
    return MAZED_OK;
}

static int parts_run_once(const Job *job) {
    int count = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        count += job->runs[part] == 1;
    }
    return count;
}

START_TEST(idle_workers_help_but_leave_for_a_waiting_job) {
    static Job large = {.task = count_part, .held = true};
    Pool *pool = pool_new(3, 1);
    ck_assert(submit(pool, &large));
    WAIT_UNTIL(large.parts_running == 3);
    run_to_end(pool, &(Job){0});
    ck_assert(!large.done);
    WAIT_UNTIL(large.parts_running == 3);
    large.held = false;
    pool_free(pool);
    ck_assert_int_eq(large.status, MAZED_OK);
    ck_assert_int_eq(parts_run_once(&large), PART_COUNT);
}

START_TEST(short_jobs_pass_long_ones_whatever_their_kind) {
    static Job long_ones[4];
    Pool *pool = pool_new(2, 3);
    for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
        long_ones[i] = (Job){.task = count_part, .is_large = true, .held = true};
    }
    for (size_t i = 0; i < 2; i++) {
        ck_assert(submit(pool, &long_ones[i]));
        WAIT_UNTIL(long_ones[i].turn);
    }
    run_to_end(pool, &(Job){.is_large = true});

    /* The third tries the spare and is paused. The fourth then stays in the queue. */
    ck_assert(submit(pool, &long_ones[2]) && submit(pool, &long_ones[3]));
    WAIT_UNTIL(long_ones[2].turn && pool_load(pool).waiting_jobs == 2);
    for (int i = 0; i < 20; i++) {
        run_to_end(pool, &(Job){0});
    }
    ck_assert(!long_ones[0].done && !long_ones[1].done && !long_ones[3].turn);

    /* However long the spare takes over a job, no other waits for that. */
    static Job slow = {.held = true};
    ck_assert(submit(pool, &slow));
    WAIT_UNTIL(slow.turn);
    ck_assert_uint_eq(pool_load(pool).busy_workers, 2);
    for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
        long_ones[i].held = false;
        WAIT_UNTIL(long_ones[i].done);
        ck_assert_int_eq(parts_run_once(&long_ones[i]), PART_COUNT);
    }
    slow.held = false;
    pool_free(pool);
}

START_TEST(optional_work_pauses_for_other_jobs_and_then_goes_on) {
    static Job optional = {.optional_until_ns = UINT64_MAX, .held = true};
    static Job other = {.held = true};
    Pool *pool = pool_new(1, 2);
    ck_assert(submit(pool, &optional));
    WAIT_UNTIL(optional.optional_steps);
    ck_assert(submit(pool, &other));
    WAIT_UNTIL(other.turn);
    int steps = optional.optional_steps;
    ck_assert(!optional.done && pool_load(pool).busy_workers == 1);
    other.held = false;
    WAIT_UNTIL(optional.optional_steps > steps);
    optional.held = false;
    pool_free(pool);
}

START_TEST(paused_optional_work_ends_on_time) {
    static Job optional = {.optional_until_ns = 1, .held = true};
    static Job other = {.held = true};
    Pool *pool = pool_new(1, 2);
    ck_assert(submit(pool, &optional) && submit(pool, &other));
    WAIT_UNTIL(optional.done && other.turn);
    other.held = false;
    pool_free(pool);
}

START_TEST(blocked_jobs_hold_neither_a_worker_nor_a_place) {
    static Job jobs[POOL_MOST_BLOCKED];
    Pool *pool = pool_new(1, 0);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i] = (Job){.blocks = true, .held = true};
        ck_assert(submit(pool, &jobs[i]));
        WAIT_UNTIL(pool_load(pool).blocked_jobs == i + 1);
    }
    static Job one_too_many = {.blocks = true, .held = true};
    run_to_end(pool, &one_too_many);
    ck_assert(one_too_many.job.turned_away);

    /* For all those threads, there is still one worker. */
    static Job running = {.held = true};
    ck_assert(submit(pool, &running));
    WAIT_UNTIL(running.turn);
    ck_assert(!submit(pool, &(Job){0}));
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].held = false;
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        WAIT_UNTIL(jobs[i].done);
        ck_assert(!jobs[i].job.turned_away);
    }
    running.held = false;
    pool_free(pool);
}

START_TEST(only_as_many_help_as_the_budget_can_equip) {
    static Job large = {.task = count_part, .held = true, .scratch_bytes = 10 * (size_t)MIB};
    memory_set_budget(40 * (size_t)MIB);
    Pool *pool = pool_new(6, 0);
    ck_assert(submit(pool, &large));
    WAIT_UNTIL(large.runs[6]);
    ck_assert_uint_le(pool_load(pool).busy_workers, 2);
    WAIT_UNTIL(pool_load(pool).busy_workers == 2);
    large.held = false;
    pool_free(pool);
    memory_set_budget(SIZE_MAX);
}

static MazedStatus fail_at_ten(void *job, size_t part, const MazedContext *context) {
    return part == 10 ? MAZED_NO_MEMORY : count_part(job, part, context);
}

START_TEST(a_failure_or_a_stop_ends_the_whole_job) {
    static Job failing = {.task = fail_at_ten, .held = true};
    static Job abandoned = {.task = count_part, .held = true};
    Pool *pool = pool_new(3, 0);
    run_to_end(pool, &failing);
    ck_assert_int_eq(failing.status, MAZED_NO_MEMORY);
    ck_assert(failing.parts_running == 0 && !failing.runs[PART_COUNT - 1]);

    ck_assert(submit(pool, &abandoned));
    WAIT_UNTIL(abandoned.parts_running == 3);
    abandoned.stop.abandoned = true;
    WAIT_UNTIL(abandoned.done);
    ck_assert_int_eq(abandoned.status, MAZED_ABANDONED);
    ck_assert(abandoned.parts_running == 0 && !abandoned.runs[PART_COUNT - 1]);
    pool_free(pool);
}

START_TEST(teams_side_by_side_each_run_every_part_once) {
    static Job jobs[40];
    Pool *pool = pool_new(4, COUNT_OF(jobs));
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i].task = count_part;
        ck_assert(submit(pool, &jobs[i]));
        usleep(100);
    }
    pool_free(pool);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        ck_assert_int_eq(parts_run_once(&jobs[i]), PART_COUNT);
    }
}

START_TEST(scratch_is_kept_unless_large_long_idle_or_needed) {
    memory_set_budget(16 * (size_t)MIB);
    Pool *pool = pool_new(1, 0);
    run_to_end(pool, &(Job){.scratch_bytes = 8 * (size_t)MIB});
    ck_assert_uint_lt(memory_in_use(), MIB);

    run_to_end(pool, &(Job){.scratch_bytes = 2 * (size_t)MIB});
    ck_assert(!pool_trim(pool, UINT64_MAX) && memory_in_use() > MIB);
    WAIT_UNTIL(pool_trim(pool, 0));
    ck_assert_uint_lt(memory_in_use(), MIB);

    run_to_end(pool, &(Job){.scratch_bytes = 2 * (size_t)MIB});
    WAIT_UNTIL(memory_reserve(15 * (size_t)MIB));
    memory_release(15 * (size_t)MIB);
    pool_free(pool);
    memory_set_budget(SIZE_MAX);
}

START_TEST(a_failed_allocation_leaves_no_pool_behind) {
    for (long n = 0;; n++) {
        faults_fail_allocation(n);
        Pool *pool = pool_new(3, 1);
        bool failed = faults_disarm();
        ck_assert(failed == !pool);
        pool_free(pool);
        if (!failed) {
            break;
        }
    }
}

SUITE("pool", short_jobs_pass_long_ones_that_cannot_be_paused,
      the_queue_is_bounded_and_keeps_its_order,
      without_a_queue_a_finished_jobs_place_is_free_at_once, one_wake_up_sets_every_worker_going,
      idle_workers_help_but_leave_for_a_waiting_job, short_jobs_pass_long_ones_whatever_their_kind,
      optional_work_pauses_for_other_jobs_and_then_goes_on, paused_optional_work_ends_on_time,
      blocked_jobs_hold_neither_a_worker_nor_a_place, only_as_many_help_as_the_budget_can_equip,
      a_failure_or_a_stop_ends_the_whole_job, teams_side_by_side_each_run_every_part_once,
      scratch_is_kept_unless_large_long_idle_or_needed, a_failed_allocation_leaves_no_pool_behind)
