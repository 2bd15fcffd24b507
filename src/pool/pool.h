/* A bounded queue of jobs, and the workers that run them in order of arrival. Each thread owns a
 * workspace. Workers with nothing to do join a running job's team, until another job waits.
 *
 * Any job may keep its worker for long. So while no worker is idle, and one has a team or none has
 * begun a job for 50 ms, a spare thread runs waiting jobs one at a time, the small ones first. A
 * job that is still running its parts there after 50 ms is paused until a worker is free. One
 * without parts cannot be paused, so the next spare takes over the small jobs. Optional work
 * (blocking_yield()) is paused whenever another job wants its worker.
 *
 * A job that blocks (base/blocking.h) counts as neither running nor queued, and another thread
 * takes over as the worker. Every call is thread-safe. */
#ifndef MAZED_POOL_POOL_H
#define MAZED_POOL_POOL_H

#include <sys/queue.h>

#include "mazed/context.h"

/* The limit on blocked jobs, and on paused ones, since each keeps a thread. */
enum { POOL_MOST_BLOCKED = 256 };

/* It bounds the long jobs that run beside the workers', and so their memory. */
enum { POOL_SPARES = 3 };

typedef struct PoolJob {
    void (*run)(struct PoolJob *job, MazedWorkspace *workspace, const MazedTeam *team);
    /* Called after `run`, once the job's place is free. The pool never touches the job again. */
    void (*done)(struct PoolJob *job);
    bool is_large; /* its input is, so it passes others only after the small jobs */
    /* It fires, and `turned_away` is set, if the job blocks when POOL_MOST_BLOCKED others have. */
    MazedStop *stop;
    bool turned_away;
    /* The pool's own: */
    TAILQ_ENTRY(PoolJob) link;
    uint64_t submitted_ns;
    bool waiting;
} PoolJob;

typedef struct Pool Pool;

/* Up to `capacity` jobs wait while every worker runs one. NULL when out of memory or threads.
 * It adds a MemoryReclaimer, so no other thread may be allocating. */
Pool *pool_new(size_t workers, size_t capacity);

/* Finishes the jobs that were submitted. No other thread may be allocating, as above. */
void pool_free(Pool *pool);

/* Fails if the queue is full, though a burst of tiny jobs gets up to 25 ms to clear first. The job
 * may not start until pool_wake(), so that a run of submissions costs one wake-up. The pool
 * has no timer, so call that again every few milliseconds while jobs wait. */
bool pool_submit(Pool *pool, PoolJob *job);
void pool_wake(Pool *pool);

/* Takes a job back unless it has started. Neither of its functions is then called. */
bool pool_withdraw(Pool *pool, PoolJob *job);

/* Frees the scratch of workers that have been idle for `idle_ns`. Returns whether there was any. */
bool pool_trim(Pool *pool, uint64_t idle_ns);

typedef struct {
    size_t waiting_jobs; /* for a worker, paused optional work aside */
    size_t busy_workers; /* with a job of their own, or helping */
    size_t busy_spares;
    size_t blocked_jobs;
} PoolLoad;

PoolLoad pool_load(Pool *pool);

#endif
