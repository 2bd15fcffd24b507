#include "base/clock.h"
#include "pool/workers.h"

enum {
    /* A worker keeps no more scratch than this between jobs. */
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

static PoolJob *job_for_spare(Pool *pool) {
    if (LIST_EMPTY(&pool->crews) || !SLIST_EMPTY(&pool->idle) || pool->waking > 0) {
        return NULL;
    }
    PoolJob *job = TAILQ_FIRST(&pool->queue);
    while (job && job->bulk) {
        job = TAILQ_NEXT(job, link);
    }
    return job;
}

static Worker *next_to_wake(Pool *pool) {
    Worker *idle = SLIST_FIRST(&pool->idle);
    if (idle && pool->waking == 0 &&
        (pool->waiting > 0 || pool->stopping || team_wanting_help(pool))) {
        SLIST_REMOVE_HEAD(&pool->idle, link);
        pool->waking++;
        return idle;
    }
    Worker *spare = &pool->threads[0];
    return spare->asleep && (pool->stopping || job_for_spare(pool)) ? spare : NULL;
}

void pool_unlock_and_wake(Pool *pool) {
    Worker *woken = next_to_wake(pool);
    if (woken) {
        woken->asleep = false;
    }
    pthread_mutex_unlock(&pool->lock);
    if (woken) {
        sem_post(&woken->alarm);
    }
}

static void take_from_queue(Pool *pool, PoolJob *job) {
    TAILQ_REMOVE(&pool->queue, job, link);
    job->waiting = false;
    pool->waiting--;
}

static void give_back_large_scratch(Worker *worker) {
    size_t bytes = mazed_workspace_bytes(worker->workspace);
    if (bytes > KEPT_SCRATCH || bytes > memory_budget() / 4 / worker->pool->thread_count) {
        mazed_workspace_trim(worker->workspace);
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
    pool->running++;
    worker->has_job = true;
    pool_unlock_and_wake(pool);

    uint64_t started_ns = clock_now_ns();
    job->run(job, worker->workspace, &pool->team);
    give_back_large_scratch(worker);
    uint64_t job_ns = clock_now_ns() - started_ns;

    pthread_mutex_lock(&pool->lock);
    note_pace(pool, job_ns);
    pool->running--;
    worker->has_job = false;
    if (pool->waiting <= pool->places / 2) {
        pthread_cond_broadcast(&pool->has_room);
    }
    pthread_mutex_unlock(&pool->lock);
    job->done(job);
    pthread_mutex_lock(&pool->lock);
}

static void sleep_until_woken(Worker *worker) {
    Pool *pool = worker->pool;
    worker->asleep = true;
    worker->asleep_since_ns = clock_now_ns();
    pthread_mutex_unlock(&pool->lock);
    while (sem_wait(&worker->alarm) != 0) {
    }
    pthread_mutex_lock(&pool->lock);
}

static void *work(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    pthread_setname_np(pthread_self(), "mazed-worker");
    pthread_mutex_lock(&pool->lock);
    while (pool->waiting > 0 || !pool->stopping) {
        Crew *crew = team_wanting_help(pool);
        if (pool->waiting > 0) {
            run_job(worker, TAILQ_FIRST(&pool->queue));
        } else if (crew) {
            team_help(crew, worker);
            give_back_large_scratch(worker);
        } else {
            SLIST_INSERT_HEAD(&pool->idle, worker, link);
            sleep_until_woken(worker);
            pool->waking--;
        }
    }
    pool_unlock_and_wake(pool);
    return NULL;
}

static void *work_as_spare(void *argument) {
    Worker *spare = argument;
    Pool *pool = spare->pool;
    pthread_setname_np(pthread_self(), "mazed-spare");
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        PoolJob *job = job_for_spare(pool);
        if (job) {
            run_job(spare, job);
        } else {
            sleep_until_woken(spare);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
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
    struct timespec until = {(time_t)(until_ns / NS_PER_SECOND), (long)(until_ns % NS_PER_SECOND)};
    while (is_full(pool) &&
           pthread_cond_clockwait(&pool->has_room, &pool->lock, CLOCK_MONOTONIC, &until) == 0) {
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
    for (Worker *worker = pool->threads; worker < pool->threads + pool->thread_count; worker++) {
        if (worker->asleep && now_ns - worker->asleep_since_ns >= idle_ns) {
            freed |= mazed_workspace_bytes(worker->workspace) > 0;
            mazed_workspace_trim(worker->workspace);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return freed;
}

static bool reclaim_scratch(void *pool, size_t bytes_wanted) {
    (void)bytes_wanted;
    return pool_trim(pool, 0);
}

PoolLoad pool_load(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    PoolLoad load = {.waiting_jobs = pool->waiting, .busy_workers = pool->helping};
    for (size_t i = 1; i < pool->thread_count; i++) {
        load.busy_workers += pool->threads[i].has_job;
    }
    pthread_mutex_unlock(&pool->lock);
    return load;
}

static bool add_thread(Pool *pool, void *(*run)(void *)) {
    Worker *worker = &pool->threads[pool->thread_count];
    *worker = (Worker){.pool = pool, .workspace = mazed_workspace_new()};
    sem_init(&worker->alarm, 0, 0);
    if (!worker->workspace || pthread_create(&worker->thread, NULL, run, worker) != 0) {
        mazed_workspace_free(worker->workspace);
        return false;
    }
    pool->thread_count++;
    return true;
}

Pool *pool_new(size_t workers, size_t capacity) {
    Pool *pool = memory_zeroed(1, sizeof(Pool) + (1 + workers) * sizeof(Worker));
    if (!pool) {
        return NULL;
    }
    pool->team.run = team_share_out;
    pool->places = workers + capacity;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pthread_cond_init(&pool->has_room, NULL);
    TAILQ_INIT(&pool->queue);
    pool->reclaimer = (MemoryReclaimer){.reclaim = reclaim_scratch, .owner = pool};
    memory_add_reclaimer(&pool->reclaimer);
    while (pool->thread_count < 1 + workers) {
        if (!add_thread(pool, pool->thread_count == 0 ? work_as_spare : work)) {
            pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_free(Pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pool_unlock_and_wake(pool);
    for (size_t i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i].thread, NULL);
    }
    memory_remove_reclaimer(&pool->reclaimer);
    for (size_t i = 0; i < pool->thread_count; i++) {
        mazed_workspace_free(pool->threads[i].workspace);
    }
    memory_free(pool);
}
