/* Threads are all alike: being a worker, or a spare, is a matter of the counts. A job holds a
 * "turn" while it counts as running on one of them. Nothing allocates under the pool's lock, since
 * the reclaimer takes it. */
#include "pool/pool.h"

#include <pthread.h>
#include <semaphore.h>

#include "base/blocking.h"
#include "base/stop.h"
#include "budget/budget.h"

enum {
    /* A worker keeps no more scratch than this between jobs, and all a quarter of the budget. */
    KEPT_SCRATCH = 64 << 20,
    /* A long run of submissions does not wait for pool_wake(). */
    WAKE_EVERY = 32,
    /* A slow job adds SLOW_STEP to the slowness and a quick one takes 1 away, so one job that was
     * merely descheduled does not make the pool count as slow. */
    QUICK_JOB_NS = 250 * 1000,
    SLOW_STEP = 4,
    SLOW = 2 * SLOW_STEP,
    BURST_WAIT_NS = 25 * 1000 * 1000,
    TIME_SLICE_NS = 50 * 1000 * 1000, /* a job that takes more counts as long */
};

typedef struct Worker {
    BlockingHandler blocking; /* first, so that it leads back to its thread */
    Pool *pool;
    pthread_t thread;
    MazedWorkspace *workspace; /* guarded by the lock while the worker is asleep */
    sem_t wakeup;
    PoolJob *job; /* NULL while it helps with another's; the next three describe it */
    uint64_t started_ns;
    bool is_spare;
    bool drops_scratch; /* another thread has stood in for it, or it for a spare */
    uint64_t asleep_since_ns;
    SLIST_ENTRY(Worker) link; /* while idle */
    SLIST_ENTRY(Worker) among_all;
} Worker;

/* A job's parts, while idle workers may take them. It lives on the stack of the job's own thread,
 * which waits for the last helper to leave. */
typedef struct ParallelFor {
    MazedTask *task;
    void *job;
    size_t count;
    const MazedStop *stop;
    MemoryAccount *account;
    atomic_size_t next_part;
    _Atomic MazedStatus status; /* the first failure */
    size_t helpers;
    size_t most_helpers;
    LIST_ENTRY(ParallelFor) link;
} ParallelFor;

/* What a job is given as its MazedTeam. */
typedef struct {
    MazedTeam team; /* first, so that it leads back to the rest */
    Worker *owner;
} JobTeam;

struct Pool {
    MemoryReclaimer reclaimer;
    size_t workers;
    size_t places; /* for jobs: waiting, running or paused */

    pthread_mutex_t lock; /* guards all below; helpers read the atomics without it */
    TAILQ_HEAD(, PoolJob) queue;
    atomic_size_t waiting;
    size_t running;         /* jobs, the spares' included */
    size_t busy;            /* workers, with a job or helping */
    uint64_t last_start_ns; /* of a job on a worker */
    size_t busy_spares;
    const Worker *latest_spare; /* the last to start a job, until that job ends */
    size_t blocked;
    atomic_size_t paused;
    size_t deferred;           /* of the paused jobs, those whose work is not optional */
    SLIST_HEAD(, Worker) idle; /* the latest first, as its caches are warm */
    size_t waking;             /* taken from `idle`, and not yet looking for work */
    LIST_HEAD(, ParallelFor) loops;
    pthread_cond_t helper_left;
    pthread_cond_t has_room;
    pthread_cond_t worker_freed;
    unsigned slowness; /* of recent jobs */
    bool stopping;
    size_t thread_count; /* those being started too */
    SLIST_HEAD(, Worker) threads;
};

static bool add_threads(Pool *pool);

/* Deferred jobs have the first claim on a worker. */
static bool has_free_worker(const Pool *pool) {
    return pool->busy + pool->deferred < pool->workers;
}

static bool is_long_ago(uint64_t time_ns) {
    return clock_now_ns() - time_ns >= TIME_SLICE_NS;
}

static bool has_free_spare(const Pool *pool) {
    return pool->busy_spares < POOL_SPARES &&
           (!LIST_EMPTY(&pool->loops) || is_long_ago(pool->last_start_ns)) &&
           (!pool->latest_spare || is_long_ago(pool->latest_spare->started_ns));
}

/* The job that may start now, if any. */
static PoolJob *next_job(Pool *pool) {
    PoolJob *first = TAILQ_FIRST(&pool->queue);
    if (!first || has_free_worker(pool)) {
        return first;
    }
    if (!has_free_spare(pool)) {
        return NULL;
    }
    for (PoolJob *job = first; job; job = TAILQ_NEXT(job, link)) {
        if (!job->is_large) {
            return job;
        }
    }
    /* A large job holds much memory once it has started, so one at most is left half done. */
    return pool->deferred + pool->busy_spares == 0 ? first : NULL;
}

/* The loop that an idle worker should help with, if any: the one with the fewest helpers. */
static ParallelFor *next_loop(Pool *pool) {
    if (!has_free_worker(pool) || pool->paused > 0) {
        return NULL;
    }
    ParallelFor *chosen = NULL;
    for (ParallelFor *loop = LIST_FIRST(&pool->loops); loop; loop = LIST_NEXT(loop, link)) {
        bool wants_help = loop->next_part < loop->count && loop->status == MAZED_OK &&
                          loop->helpers < loop->most_helpers;
        if (wants_help && (!chosen || loop->helpers < chosen->helpers)) {
            chosen = loop;
        }
    }
    return chosen;
}

static size_t places_taken(const Pool *pool) {
    return pool->waiting + pool->running + pool->paused;
}

static bool has_ended(const Pool *pool) {
    return pool->stopping && places_taken(pool) + pool->blocked == 0;
}

/* Unlocks, and wakes an idle worker if there is work for one and none is on its way. That worker
 * does the same in turn, so as many wake as are needed. */
static void unlock_and_wake(Pool *pool) {
    Worker *idle = SLIST_FIRST(&pool->idle);
    bool wakes =
        idle && pool->waking == 0 && (next_job(pool) || next_loop(pool) || has_ended(pool));
    if (wakes) {
        SLIST_REMOVE_HEAD(&pool->idle, link);
        pool->waking++;
    }
    pthread_mutex_unlock(&pool->lock);
    if (wakes) {
        sem_post(&idle->wakeup);
    }
}

/* Call it with the lock held. Returns false if the time came first. */
static bool wait_until(Pool *pool, pthread_cond_t *condition, uint64_t until_ns) {
    struct timespec until = {(time_t)(until_ns / NS_PER_SECOND), (long)(until_ns % NS_PER_SECOND)};
    return pthread_cond_clockwait(condition, &pool->lock, CLOCK_MONOTONIC, &until) == 0;
}

static void take_from_queue(Pool *pool, PoolJob *job) {
    TAILQ_REMOVE(&pool->queue, job, link);
    job->waiting = false;
    pool->waiting--;
}

/* Frees the thread's scratch if it is more than it may keep between jobs. */
static void limit_scratch(Worker *worker) {
    size_t bytes = mazed_workspace_bytes(worker->workspace);
    if (bytes > KEPT_SCRATCH || bytes > memory_budget() / 4 / (worker->pool->workers + 1) ||
        worker->drops_scratch) {
        mazed_workspace_trim(worker->workspace);
    }
    worker->drops_scratch = false;
}

/* This and end_turn() are called with the lock held. */
static void begin_turn(Worker *worker, bool as_spare) {
    Pool *pool = worker->pool;
    worker->is_spare = as_spare;
    pool->busy_spares += as_spare;
    pool->busy += !as_spare;
    pool->running++;
    if (as_spare) {
        pool->latest_spare = worker;
        worker->drops_scratch = pool->busy_spares > 1;
    }
}

static void end_turn(Worker *worker) {
    Pool *pool = worker->pool;
    pool->busy_spares -= worker->is_spare;
    pool->busy -= !worker->is_spare;
    pool->running--;
    if (pool->latest_spare == worker) {
        pool->latest_spare = NULL;
    }
    if (pool->waiting <= pool->places / 2) {
        pthread_cond_broadcast(&pool->has_room);
    }
    if (pool->deferred > 0) {
        pthread_cond_broadcast(&pool->worker_freed);
    } else if (pool->blocked > 0) {
        pthread_cond_signal(&pool->worker_freed);
    }
}

/* The job's thread is about to wait, and another takes its turn. It lets go of the lock. */
static void hand_over_turn(Worker *worker) {
    end_turn(worker);
    worker->drops_scratch = true;
    unlock_and_wake(worker->pool);
    add_threads(worker->pool); /* if that fails, there is a worker less for a while */
}

/* Nothing signals a MazedStop, so this waits only briefly. Returns false once the stop has fired.
 */
static bool wait_for_freed_worker(Worker *worker) {
    Pool *pool = worker->pool;
    wait_until(pool, &pool->worker_freed, clock_now_ns() + STOP_POLL_MS * NS_PER_MS);
    return stop_check(worker->job->stop) == MAZED_OK;
}

static void begin_blocking(BlockingHandler *handler) {
    Worker *worker = (Worker *)handler;
    Pool *pool = worker->pool;
    PoolJob *job = worker->job;
    if (!job) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    if (pool->blocked < POOL_MOST_BLOCKED && !job->turned_away) {
        pool->blocked++;
        hand_over_turn(worker);
        return;
    }
    pthread_mutex_unlock(&pool->lock);
    job->turned_away = true;
    job->stop->abandoned = true;
}

/* The job has been through the queue, and may have little left to do, so it does not wait for the
 * one that took its turn. But when many go on at once, the workers are at most doubled. */
static void end_blocking(BlockingHandler *handler) {
    Worker *worker = (Worker *)handler;
    Pool *pool = worker->pool;
    if (!worker->job || worker->job->turned_away) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->busy >= 2 * pool->workers && wait_for_freed_worker(worker)) {
    }
    pool->blocked--;
    begin_turn(worker, false);
    pthread_mutex_unlock(&pool->lock);
}

/* Optional work goes on only with a worker that no other job wants. */
static bool yield_optional_work(BlockingHandler *handler, uint64_t until_ns) {
    Worker *worker = (Worker *)handler;
    Pool *pool = worker->pool;
    if (!worker->job) {
        return true; /* a helper leaves between parts */
    }
    pthread_mutex_lock(&pool->lock);
    bool is_in_the_way = worker->is_spare || (pool->waiting > 0 && !next_job(pool)) ||
                         (pool->deferred > 0 && pool->busy + pool->deferred > pool->workers);
    if (!is_in_the_way || pool->paused >= POOL_MOST_BLOCKED) {
        pthread_mutex_unlock(&pool->lock);
        return !is_in_the_way;
    }
    pool->paused++;
    hand_over_turn(worker);

    pthread_mutex_lock(&pool->lock);
    bool may_go_on = true;
    while (may_go_on && (pool->waiting > 0 || !has_free_worker(pool))) {
        may_go_on = wait_for_freed_worker(worker) && clock_now_ns() < until_ns;
    }
    pool->paused--;
    begin_turn(worker, false);
    unlock_and_wake(pool);
    return may_go_on;
}

/* A job that outlasts its time slice on a spare was not small after all. It waits for a worker.
 */
static void defer_if_long(Worker *worker) {
    Pool *pool = worker->pool;
    if (!worker->is_spare || !is_long_ago(worker->started_ns)) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    if (pool->paused >= POOL_MOST_BLOCKED) {
        pthread_mutex_unlock(&pool->lock);
        return;
    }
    pool->paused++;
    pool->deferred++;
    hand_over_turn(worker);

    pthread_mutex_lock(&pool->lock);
    while (pool->busy >= pool->workers && wait_for_freed_worker(worker)) {
    }
    pool->paused--;
    pool->deferred--;
    begin_turn(worker, false);
    unlock_and_wake(pool);
}

/* Returns false when there was no part to start. */
static bool run_next_part(ParallelFor *loop, MazedWorkspace *workspace) {
    size_t part = atomic_fetch_add(&loop->next_part, 1);
    if (part >= loop->count || loop->status != MAZED_OK) {
        return false;
    }
    MazedContext alone = {.workspace = workspace, .stop = loop->stop};
    MazedStatus status = stop_check(loop->stop);
    if (status == MAZED_OK) {
        status = loop->task(loop->job, part, &alone);
    }
    if (status != MAZED_OK) {
        atomic_compare_exchange_strong(&loop->status, &(MazedStatus){MAZED_OK}, status);
    }
    return true;
}

/* Each helper will want as much scratch as the first part took. Too many of them would fail a job
 * that one worker could have done, so together they get half of the memory that is free. */
static size_t affordable_helpers(const MazedWorkspace *workspace) {
    return memory_unused() / 2 / (mazed_workspace_bytes(workspace) + 1);
}

static MazedStatus run_parallel_for(const MazedTeam *team, MazedTask *task, void *job, size_t count,
                                    const MazedContext *caller) {
    Worker *owner = ((const JobTeam *)team)->owner;
    Pool *pool = owner->pool;
    ParallelFor loop = {.task = task,
                        .job = job,
                        .count = count,
                        .stop = caller->stop,
                        .account = memory_account()};
    pthread_mutex_lock(&pool->lock);
    LIST_INSERT_HEAD(&pool->loops, &loop, link);
    unlock_and_wake(pool);

    run_next_part(&loop, caller->workspace);
    pthread_mutex_lock(&pool->lock);
    loop.most_helpers = affordable_helpers(caller->workspace);
    unlock_and_wake(pool);

    while (loop.next_part < count && loop.status == MAZED_OK) {
        defer_if_long(owner);
        run_next_part(&loop, caller->workspace);
    }

    pthread_mutex_lock(&pool->lock);
    LIST_REMOVE(&loop, link);
    while (loop.helpers > 0) {
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return loop.status;
}

/* This, run_job() and sleep_until_woken() are called with the lock held, and let go meanwhile. */
static void help_with(ParallelFor *loop, Worker *helper) {
    Pool *pool = helper->pool;
    loop->helpers++;
    pool->busy++;
    unlock_and_wake(pool);

    memory_use_account(loop->account);
    while (pool->waiting + pool->paused == 0 && run_next_part(loop, helper->workspace)) {
    }
    limit_scratch(helper);
    memory_use_account(NULL);

    pthread_mutex_lock(&pool->lock);
    pool->busy--;
    if (--loop->helpers == 0) {
        pthread_cond_broadcast(&pool->helper_left);
    }
}

static void note_pace(Pool *pool, uint64_t job_ns) {
    if (job_ns < QUICK_JOB_NS) {
        pool->slowness -= pool->slowness > 0;
    } else if (pool->slowness < 2 * SLOW) {
        pool->slowness += SLOW_STEP;
    }
}

static void run_job(Worker *worker, PoolJob *job) {
    Pool *pool = worker->pool;
    take_from_queue(pool, job);
    worker->job = job;
    worker->started_ns = clock_now_ns();
    begin_turn(worker, !has_free_worker(pool));
    if (!worker->is_spare) {
        pool->last_start_ns = worker->started_ns;
    }
    unlock_and_wake(pool);

    JobTeam team = {{run_parallel_for}, worker};
    job->run(job, worker->workspace, &team.team);
    limit_scratch(worker);
    uint64_t job_ns = clock_now_ns() - worker->started_ns;

    pthread_mutex_lock(&pool->lock);
    note_pace(pool, job_ns);
    end_turn(worker);
    worker->job = NULL;
    pthread_mutex_unlock(&pool->lock);
    job->done(job);
    pthread_mutex_lock(&pool->lock);
}

static void sleep_until_woken(Worker *worker) {
    Pool *pool = worker->pool;
    SLIST_INSERT_HEAD(&pool->idle, worker, link);
    worker->asleep_since_ns = clock_now_ns();
    pthread_mutex_unlock(&pool->lock);
    while (sem_wait(&worker->wakeup) != 0) {
    }
    pthread_mutex_lock(&pool->lock);
    pool->waking--;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    pthread_setname_np(pthread_self(), "mazed-worker");
    blocking_set_handler(&worker->blocking);
    pthread_mutex_lock(&pool->lock);
    while (!has_ended(pool)) {
        PoolJob *job = next_job(pool);
        ParallelFor *loop = job ? NULL : next_loop(pool);
        if (job) {
            run_job(worker, job);
        } else if (loop) {
            help_with(loop, worker);
        } else {
            sleep_until_woken(worker);
        }
    }
    unlock_and_wake(pool);
    return NULL;
}

static bool is_full(const Pool *pool) {
    return places_taken(pool) >= pool->places;
}

/* A burst of tiny jobs can fill the queue before the system has even scheduled the workers. That
 * is no overload, and refusing such a job costs as much as running it, so let them catch up.
 * Behind slow jobs, or a queue that has stood still, nobody waits. */
static void let_workers_catch_up(Pool *pool) {
    const PoolJob *oldest = TAILQ_FIRST(&pool->queue);
    uint64_t until_ns = oldest ? oldest->submitted_ns + BURST_WAIT_NS : 0;
    if (pool->slowness >= SLOW || until_ns <= clock_now_ns()) {
        return;
    }
    unlock_and_wake(pool);
    pthread_mutex_lock(&pool->lock);
    while (is_full(pool) && wait_until(pool, &pool->has_room, until_ns)) {
    }
}

bool pool_submit(Pool *pool, PoolJob *job) {
    job->submitted_ns = clock_now_ns();
    pthread_mutex_lock(&pool->lock);
    if (is_full(pool)) {
        let_workers_catch_up(pool);
    }
    bool accepted = !is_full(pool);
    job->waiting = accepted;
    if (accepted) {
        TAILQ_INSERT_TAIL(&pool->queue, job, link);
        pool->waiting++;
    }
    if (pool->waiting % WAKE_EVERY == 0) {
        unlock_and_wake(pool);
    } else {
        pthread_mutex_unlock(&pool->lock);
    }
    return accepted;
}

void pool_wake(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    unlock_and_wake(pool);
}

bool pool_withdraw(Pool *pool, PoolJob *job) {
    pthread_mutex_lock(&pool->lock);
    bool waiting = job->waiting;
    if (waiting) {
        take_from_queue(pool, job);
    }
    pthread_mutex_unlock(&pool->lock);
    return waiting;
}

bool pool_trim(Pool *pool, uint64_t idle_ns) {
    bool freed = false;
    pthread_mutex_lock(&pool->lock);
    uint64_t now_ns = clock_now_ns();
    Worker *worker;
    SLIST_FOREACH(worker, &pool->idle, link) {
        if (now_ns - worker->asleep_since_ns >= idle_ns) {
            freed |= mazed_workspace_bytes(worker->workspace) > 0;
            mazed_workspace_trim(worker->workspace);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return freed;
}

static bool reclaim_scratch(void *pool, ReclaimStep step, size_t bytes_needed) {
    (void)step, (void)bytes_needed;
    return pool_trim(pool, 0);
}

PoolLoad pool_load(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    PoolLoad load = {pool->waiting + pool->deferred, pool->busy, pool->busy_spares, pool->blocked};
    pthread_mutex_unlock(&pool->lock);
    return load;
}

static void worker_free(Worker *worker) {
    mazed_workspace_free(worker->workspace);
    memory_free(worker);
}

static Worker *worker_start(Pool *pool) {
    Worker *worker = memory_alloc(1, sizeof *worker);
    if (!worker) {
        return NULL;
    }
    *worker = (Worker){{begin_blocking, end_blocking, yield_optional_work},
                       pool,
                       .workspace = mazed_workspace_new()};
    sem_init(&worker->wakeup, 0, 0);
    if (!worker->workspace || pthread_create(&worker->thread, NULL, work, worker) != 0) {
        worker_free(worker);
        return NULL;
    }
    return worker;
}

/* Starts threads until there is one for each worker, each spare, and each blocked or paused job. */
static bool add_threads(Pool *pool) {
    bool started = true;
    pthread_mutex_lock(&pool->lock);
    while (started &&
           pool->thread_count < pool->workers + POOL_SPARES + pool->blocked + pool->paused) {
        pool->thread_count++;
        pthread_mutex_unlock(&pool->lock);
        Worker *worker = worker_start(pool);
        pthread_mutex_lock(&pool->lock);
        started = worker != NULL;
        if (started) {
            SLIST_INSERT_HEAD(&pool->threads, worker, among_all);
        } else {
            pool->thread_count--;
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return started;
}

Pool *pool_new(size_t workers, size_t capacity) {
    Pool *pool = memory_zeroed(1, sizeof *pool);
    if (!pool) {
        return NULL;
    }
    pool->workers = workers;
    pool->places = workers + capacity;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pthread_cond_init(&pool->has_room, NULL);
    pthread_cond_init(&pool->worker_freed, NULL);
    TAILQ_INIT(&pool->queue);
    pool->reclaimer = (MemoryReclaimer){.reclaim = reclaim_scratch, .owner = pool};
    memory_add_reclaimer(&pool->reclaimer);
    if (!add_threads(pool)) {
        pool_free(pool);
        return NULL;
    }
    return pool;
}

static Worker *take_thread(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    Worker *worker = SLIST_FIRST(&pool->threads);
    if (worker) {
        SLIST_REMOVE_HEAD(&pool->threads, among_all);
    }
    unlock_and_wake(pool);
    return worker;
}

void pool_free(Pool *pool) {
    if (!pool) {
        return;
    }
    for (Worker *worker; (worker = take_thread(pool));) {
        pthread_join(worker->thread, NULL);
        worker_free(worker);
    }
    memory_remove_reclaimer(&pool->reclaimer);
    memory_free(pool);
}
