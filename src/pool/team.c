#include "base/stop.h"
#include "pool/workers.h"

/* It lives on the stack of the job's own worker, which waits for the last helper to leave. */
struct Crew {
    MazedTask *task;
    void *job;
    size_t count;
    const MazedStop *stop;
    struct MemoryAccount *account;
    atomic_size_t next_part;
    _Atomic MazedStatus status; /* the first failure */
    size_t helpers;
    size_t most_helpers;
    LIST_ENTRY(Crew) link;
};

/* Returns false when there was no part to start. */
static bool run_next_part(Crew *crew, MazedWorkspace *workspace) {
    size_t part = atomic_fetch_add(&crew->next_part, 1);
    if (part >= crew->count || crew->status != MAZED_OK) {
        return false;
    }
    MazedContext alone = {.workspace = workspace, .stop = crew->stop};
    MazedStatus status = stop_check(crew->stop);
    if (status == MAZED_OK) {
        status = crew->task(crew->job, part, &alone);
    }
    if (status != MAZED_OK) {
        atomic_compare_exchange_strong(&crew->status, &(MazedStatus){MAZED_OK}, status);
    }
    return true;
}

/* Each helper will want as much scratch as the first part took. Too many of them would fail a job
 * that one worker could have done, so together they get half of the memory that is free. */
static size_t affordable_helpers(const MazedWorkspace *workspace) {
    return memory_unused() / 2 / (mazed_workspace_bytes(workspace) + 1);
}

MazedStatus team_share_out(const MazedTeam *team, MazedTask *task, void *job, size_t count,
                           const MazedContext *caller) {
    Pool *pool = (Pool *)team;
    Crew crew = {.task = task,
                 .job = job,
                 .count = count,
                 .stop = caller->stop,
                 .account = memory_account()};
    pthread_mutex_lock(&pool->lock);
    LIST_INSERT_HEAD(&pool->crews, &crew, link);
    pool_unlock_and_wake(pool);

    run_next_part(&crew, caller->workspace);
    pthread_mutex_lock(&pool->lock);
    crew.most_helpers = affordable_helpers(caller->workspace);
    pool_unlock_and_wake(pool);

    while (run_next_part(&crew, caller->workspace)) {
    }

    pthread_mutex_lock(&pool->lock);
    LIST_REMOVE(&crew, link);
    while (crew.helpers > 0) {
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return crew.status;
}

Crew *team_wanting_help(Pool *pool) {
    Crew *smallest = NULL;
    for (Crew *crew = LIST_FIRST(&pool->crews); crew; crew = LIST_NEXT(crew, link)) {
        bool wants_help = crew->next_part < crew->count && crew->status == MAZED_OK &&
                          crew->helpers < crew->most_helpers;
        if (wants_help && (!smallest || crew->helpers < smallest->helpers)) {
            smallest = crew;
        }
    }
    return smallest;
}

void team_help(Crew *crew, Worker *helper) {
    Pool *pool = helper->pool;
    crew->helpers++;
    pool->busy++;
    pool_unlock_and_wake(pool);

    memory_use_account(crew->account);
    while (pool->waiting == 0 && run_next_part(crew, helper->workspace)) {
    }
    pool_limit_scratch(helper);
    memory_use_account(NULL);

    pthread_mutex_lock(&pool->lock);
    pool->busy--;
    if (--crew->helpers == 0) {
        pthread_cond_broadcast(&pool->helper_left);
    }
}
