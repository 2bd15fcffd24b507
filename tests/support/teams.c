#include "support/teams.h"

#include <pthread.h>

#include "base/array.h"

typedef struct {
    MazedTask *task;
    void *job;
    size_t count;
    MazedContext context;
    atomic_size_t next;
    _Atomic MazedStatus status;
} SharedJob;

static void *take_parts(void *data) {
    SharedJob *shared = data;
    for (size_t part; shared->status == MAZED_OK && (part = shared->next++) < shared->count;) {
        MazedStatus status = shared->task(shared->job, part, &shared->context);
        atomic_compare_exchange_strong(&shared->status, &(MazedStatus){MAZED_OK}, status);
    }
    return NULL;
}

static MazedStatus run_on_three_threads(const MazedTeam *team, MazedTask *task, void *job,
                                        size_t count, const MazedContext *caller) {
    (void)team;
    SharedJob shared = {.task = task, .job = job, .count = count, .context.stop = caller->stop};
    pthread_t helpers[2];
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        pthread_create(&helpers[i], NULL, take_parts, &shared);
    }
    take_parts(&shared);
    for (size_t i = 0; i < COUNT_OF(helpers); i++) {
        pthread_join(helpers[i], NULL);
    }
    return shared.status;
}

const MazedTeam THREE_THREADS = {run_on_three_threads};
