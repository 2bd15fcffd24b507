/* What the queue (pool.c), the teams (team.c) and blocked jobs (handover.c) share. Threads are all
 * alike: being a worker, or the spare, is a matter of the counts. Nothing allocates under `lock`,
 * since the reclaimer takes it. */
#ifndef MAZED_POOL_WORKERS_H
#define MAZED_POOL_WORKERS_H

#include <pthread.h>
#include <semaphore.h>

#include "base/blocking.h"
#include "budget/budget.h"
#include "pool/pool.h"

typedef struct Worker {
    BlockingHandler blocking; /* first, so that it leads back to its thread */
    Pool *pool;
    pthread_t thread;
    MazedWorkspace *workspace; /* guarded by the lock while the worker is asleep */
    sem_t alarm;
    PoolJob *job;
    bool is_spare; /* these two hold for the job in hand */
    bool has_blocked;
    uint64_t asleep_since_ns;
    SLIST_ENTRY(Worker) link; /* while idle */
    SLIST_ENTRY(Worker) among_all;
} Worker;

/* A job's parts, while they are on offer. */
typedef struct Crew Crew;

struct Pool {
    MazedTeam team; /* first, so that the team leads back to its pool */
    MemoryReclaimer reclaimer;
    size_t workers;
    size_t places; /* for jobs, waiting or running */

    pthread_mutex_t lock; /* guards all below */
    TAILQ_HEAD(, PoolJob) queue;
    atomic_size_t waiting; /* helpers read it without the lock */
    size_t running;        /* jobs, the spare's included */
    size_t bulk_running;
    size_t busy; /* workers, with a job or helping */
    bool spare_is_busy;
    size_t blocked;
    SLIST_HEAD(, Worker) idle; /* the latest first, as its caches are warm */
    size_t waking;             /* taken from `idle`, and not yet looking for work */
    LIST_HEAD(, Crew) crews;
    pthread_cond_t helper_left;
    pthread_cond_t has_room;
    pthread_cond_t worker_freed;
    unsigned slowness; /* of recent jobs */
    bool stopping;
    size_t thread_count; /* those being started too */
    SLIST_HEAD(, Worker) threads;
};

/* Unlocks, and wakes an idle worker if there is work for one and none is on its way. That worker
 * does the same in turn, so as many wake as are needed. */
void pool_unlock_and_wake(Pool *pool);

/* Call it with the lock held. Returns false if the time came first. */
bool pool_wait(Pool *pool, pthread_cond_t *condition, uint64_t until_ns);

/* Starts threads until there is one for each worker, the spare and each blocked job. */
bool pool_add_threads(Pool *pool);

/* Call these with the lock held. The second ends the thread's turn as a worker or the spare. */
void pool_begin_turn(Worker *worker, bool as_spare);
void pool_end_turn(Worker *worker);

/* Frees the thread's scratch if it is more than it may keep between jobs. */
void pool_limit_scratch(Worker *worker);

/* A thread's BlockingHandler. */
void handover_begin(BlockingHandler *handler);
void handover_end(BlockingHandler *handler);
bool handover_yield(BlockingHandler *handler, uint64_t until_ns);

MazedStatus team_share_out(const MazedTeam *team, MazedTask *task, void *job, size_t count,
                           const MazedContext *caller);

/* These two are called with the lock held. Helping lets go of it meanwhile. */
Crew *team_wanting_help(Pool *pool);
void team_help(Crew *crew, Worker *helper);

#endif
