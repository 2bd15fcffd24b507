/* A job that blocks hands its turn over to another thread, and takes a new one when it goes on. */
#include "base/stop.h"
#include "pool/workers.h"

void handover_begin(BlockingHandler *handler) {
    Worker *worker = (Worker *)handler;
    Pool *pool = worker->pool;
    PoolJob *job = worker->job;
    if (!job) {
        return; /* it is helping another */
    }
    pthread_mutex_lock(&pool->lock);
    bool has_room = pool->blocked < POOL_MOST_BLOCKED && !job->turned_away;
    if (has_room) {
        pool->blocked++;
        pool_end_turn(worker);
    }
    pool_unlock_and_wake(pool);
    if (has_room) {
        worker->has_blocked = true;
        pool_add_threads(pool); /* if that fails, there is a worker less for a while */
    } else {
        job->turned_away = true;
        job->stop->abandoned = true;
    }
}

/* The job has been through the queue, and may have little left to do, so it does not wait for the
 * one that took its turn. But when many go on at once, the workers are at most doubled. */
void handover_end(BlockingHandler *handler) {
    Worker *worker = (Worker *)handler;
    Pool *pool = worker->pool;
    if (!worker->job || worker->job->turned_away) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->busy >= 2 * pool->workers && stop_check(worker->job->stop) == MAZED_OK) {
        pool_wait(pool, &pool->worker_freed, clock_now_ns() + STOP_POLL_MS * NS_PER_MS);
    }
    pool->blocked--;
    pool_begin_turn(worker, false);
    pthread_mutex_unlock(&pool->lock);
}

bool handover_yield(BlockingHandler *handler, uint64_t until_ns) {
    (void)until_ns;
    Pool *pool = ((Worker *)handler)->pool;
    pthread_mutex_lock(&pool->lock);
    bool is_wanted = pool->waiting > 0 && TAILQ_FIRST(&pool->queue)->bulk;
    pthread_mutex_unlock(&pool->lock);
    return !is_wanted;
}
