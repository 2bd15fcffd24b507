/* What the queue (pool.c) and the teams (team.c) share. Nothing allocates under `lock`, since the
 * reclaimer takes it. */
#ifndef MAZED_POOL_WORKERS_H
#define MAZED_POOL_WORKERS_H

#include <pthread.h>
#include <semaphore.h>

#include "base/memory.h"
#include "pool/pool.h"

typedef struct Worker {
    Pool *pool;
    pthread_t thread;
    MazedWorkspace *workspace; /* guarded by the lock while the worker is asleep */
    sem_t alarm;
    bool has_job;
    bool asleep;
    uint64_t asleep_since_ns;
    SLIST_ENTRY(Worker) link;
} Worker;

/* A job's parts, while they are on offer. */
typedef struct Crew Crew;

struct Pool {
    MazedTeam team; /* first, so that the team leads back to its pool */
    MemoryReclaimer reclaimer;
    size_t places; /* for jobs, waiting or running */

    pthread_mutex_t lock; /* guards all below */
    TAILQ_HEAD(, PoolJob) queue;
    atomic_size_t waiting; /* helpers read it without the lock */
    size_t running;        /* jobs, the spare's included */
    size_t helping;
    SLIST_HEAD(, Worker) idle; /* the latest first, as its caches are warm */
    size_t waking;             /* taken from `idle`, and not yet looking for work */
    LIST_HEAD(, Crew) crews;
    pthread_cond_t helper_left;
    pthread_cond_t has_room;
    unsigned slowness; /* of recent jobs */
    bool stopping;

    size_t thread_count;
    Worker threads[]; /* the spare, then the workers */
};

/* Unlocks, and wakes an idle worker if there is work for one and none is on its way. That worker
 * does the same in turn, so as many wake as are needed, and last of all the spare. */
void pool_unlock_and_wake(Pool *pool);

MazedStatus team_share_out(const MazedTeam *team, MazedTask *task, void *job, size_t count,
                           const MazedContext *caller);

/* These two are called with the lock held. Helping lets go of it meanwhile. */
Crew *team_wanting_help(Pool *pool);
void team_help(Crew *crew, Worker *helper);

#endif
