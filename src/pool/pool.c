#include "base/clock.h"
#include "pool/workers.h"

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
    BURST_PATIENCE_NS = 25 * 1000 * 1000,
};

static bool has_free_worker(const Pool *pool) {
    return pool->busy < pool->workers;
}

/* The job that may start now, if any. */
static PoolJob *next_job(Pool *pool) {
    PoolJob *job = TAILQ_FIRST(&pool->queue);
    if (has_free_worker(pool)) {
        return job;
    }
    if ((LIST_EMPTY(&pool->crews) && pool->bulk_running == 0) || pool->spare_is_busy) {
        return NULL;
    }
    while (job && job->bulk) {
        job = TAILQ_NEXT(job, link);
    }
    return job;
}

static Crew *next_crew(Pool *pool) {
    return has_free_worker(pool) ? team_wanting_help(pool) : NULL;
}

static bool has_ended(const Pool *pool) {
    return pool->stopping && pool->waiting + pool->running + pool->blocked == 0;
}

void pool_unlock_and_wake(Pool *pool) {
    Worker *idle = SLIST_FIRST(&pool->idle);
    bool wakes =
        idle && pool->waking == 0 && (next_job(pool) || next_crew(pool) || has_ended(pool));
    if (wakes) {
        SLIST_REMOVE_HEAD(&pool->idle, link);
        pool->waking++;
    }
    pthread_mutex_unlock(&pool->lock);
    if (wakes) {
        sem_post(&idle->alarm);
    }
}

static void take_from_queue(Pool *pool, PoolJob *job) {
    TAILQ_REMOVE(&pool->queue, job, link);
    job->waiting = false;
    pool->waiting--;
}

void pool_limit_scratch(Worker *worker) {
    size_t bytes = mazed_workspace_bytes(worker->workspace);
    if (bytes > KEPT_SCRATCH || bytes > memory_budget() / 4 / (worker->pool->workers + 1) ||
        worker->has_blocked) {
        mazed_workspace_trim(worker->workspace);
    }
    worker->has_blocked = false;
}

void pool_begin_turn(Worker *worker, bool as_spare) {
    Pool *pool = worker->pool;
    worker->is_spare = as_spare;
    pool->spare_is_busy |= as_spare;
    pool->busy += !as_spare;
    pool->running++;
    pool->bulk_running += worker->job->bulk;
}

void pool_end_turn(Worker *worker) {
    Pool *pool = worker->pool;
    pool->spare_is_busy &= !worker->is_spare;
    pool->busy -= !worker->is_spare;
    pool->running--;
    pool->bulk_running -= worker->job->bulk;
    if (pool->waiting <= pool->places / 2) {
        pthread_cond_broadcast(&pool->has_room);
    }
    if (pool->blocked > 0) {
        pthread_cond_signal(&pool->worker_freed);
    }
}

static void note_pace(Pool *pool, uint64_t job_ns) {
    if (job_ns < QUICK_JOB_NS) {
        pool->slowness -= pool->slowness > 0;
    } else if (pool->slowness < 2 * SLOW) {
        pool->slowness += SLOW_STEP;
    }
}

/* This and sleep_until_woken() are called with the lock held, and let go of it meanwhile. */
static void run_job(Worker *worker, PoolJob *job) {
    Pool *pool = worker->pool;
    take_from_queue(pool, job);
    worker->job = job;
    pool_begin_turn(worker, !has_free_worker(pool));
    pool_unlock_and_wake(pool);

    uint64_t started_ns = clock_now_ns();
    job->run(job, worker->workspace, &pool->team);
    pool_limit_scratch(worker);
    uint64_t job_ns = clock_now_ns() - started_ns;

    pthread_mutex_lock(&pool->lock);
    note_pace(pool, job_ns);
    pool_end_turn(worker);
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
    while (sem_wait(&worker->alarm) != 0) {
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
        Crew *crew = job ? NULL : next_crew(pool);
        if (job) {
            run_job(worker, job);
        } else if (crew) {
            team_help(crew, worker);
        } else {
            sleep_until_woken(worker);
        }
    }
    pool_unlock_and_wake(pool);
    return NULL;
}

bool pool_wait(Pool *pool, pthread_cond_t *condition, uint64_t until_ns) {
    struct timespec until = {(time_t)(until_ns / NS_PER_SECOND), (long)(until_ns % NS_PER_SECOND)};
    return pthread_cond_clockwait(condition, &pool->lock, CLOCK_MONOTONIC, &until) == 0;
}

static bool is_full(const Pool *pool) {
    return pool->waiting + pool->running >= pool->places;
}

/* A burst of tiny jobs can fill the queue before the system has even scheduled the workers. That
 * is no overload, and refusing such a job costs as much as running it, so let them catch up.
 * Behind slow jobs, or a queue that has stood still, nobody waits. */
static void let_workers_catch_up(Pool *pool) {
    const PoolJob *oldest = TAILQ_FIRST(&pool->queue);
    uint64_t until_ns = oldest ? oldest->submitted_ns + BURST_PATIENCE_NS : 0;
    if (pool->slowness >= SLOW || until_ns <= clock_now_ns()) {
        return;
    }
    pool_unlock_and_wake(pool);
    pthread_mutex_lock(&pool->lock);
    while (is_full(pool) && pool_wait(pool, &pool->has_room, until_ns)) {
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
        pool_unlock_and_wake(pool);
    } else {
        pthread_mutex_unlock(&pool->lock);
    }
    return accepted;
}

void pool_wake(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool_unlock_and_wake(pool);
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
    PoolLoad load = {pool->waiting, pool->busy, pool->blocked};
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
    *worker = (Worker){
        {handover_begin, handover_end, handover_yield}, pool, .workspace = mazed_workspace_new()};
    sem_init(&worker->alarm, 0, 0);
    if (!worker->workspace || pthread_create(&worker->thread, NULL, work, worker) != 0) {
        worker_free(worker);
        return NULL;
    }
    return worker;
}

bool pool_add_threads(Pool *pool) {
    bool started = true;
    pthread_mutex_lock(&pool->lock);
    while (started && pool->thread_count < pool->workers + 1 + pool->blocked) {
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
    pool->team.run = team_share_out;
    pool->workers = workers;
    pool->places = workers + capacity;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pthread_cond_init(&pool->has_room, NULL);
    pthread_cond_init(&pool->worker_freed, NULL);
    TAILQ_INIT(&pool->queue);
    pool->reclaimer = (MemoryReclaimer){.reclaim = reclaim_scratch, .owner = pool};
    memory_add_reclaimer(&pool->reclaimer);
    if (!pool_add_threads(pool)) {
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
    pool_unlock_and_wake(pool);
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
