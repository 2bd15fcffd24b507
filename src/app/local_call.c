#include "app/local_call.h"

#include <semaphore.h>
#include <string.h>

#include "base/clock.h"
#include "pool/pool.h"

typedef struct {
    PoolJob job;
    Call *call;
    sem_t is_done;
} CallJob;

static void run_call(PoolJob *job, MazedWorkspace *workspace, const MazedTeam *team) {
    call_run(((CallJob *)job)->call, workspace, team);
}

static void end_call(PoolJob *job) {
    sem_post(&((CallJob *)job)->is_done);
}

static bool run_on_pool(Call *call, size_t workers) {
    CallJob job = {{.run = run_call, .done = end_call, .stop = call_stop(call)}, .call = call};
    sem_init(&job.is_done, 0, 0);
    Pool *pool = pool_new(workers, 1);
    bool is_submitted = pool && pool_submit(pool, &job.job);
    if (is_submitted) {
        pool_wake(pool);
        while (sem_wait(&job.is_done) != 0) {
        }
    }
    pool_free(pool);
    return is_submitted;
}

static bool run_here(Call *call) {
    MazedWorkspace *workspace = mazed_workspace_new();
    if (!workspace) {
        return false;
    }
    call_run(call, workspace, NULL);
    mazed_workspace_free(workspace);
    return true;
}

const Reply *local_call_run(LocalCall *local, const LocalRequest *request) {
    request_init();
    FieldOptions *options = &local->options;
    if (!field_options_build(request->fields, options)) {
        return NULL;
    }
    if (request->agents) {
        options->each[options->count++] =
            (TextOption){"agents", strlen("agents"), request->agents->data, request->agents->size};
    }
    const Buffer *body = request->body;
    local->front_end.limits = request->limits;
    local->nearby = (NearbyFiles){request->body_path, request->out_path,
                                  .bytes_left = request->limits.max_body - body->size};
    CallInput input = {.operation = request->operation,
                       .body = body->size ? body->data : "",
                       .body_size = body->size,
                       .options = options->each,
                       .option_count = options->count,
                       .accept = request->media_type,
                       .colour = request->in_colour,
                       .finder = nearby_files_finder(&local->nearby),
                       .received_ns = clock_now_ns()};
    local->call = call_new(&local->front_end, &input);
    if (!local->call) {
        return NULL;
    }
    bool has_run =
        request->workers ? run_on_pool(local->call, request->workers) : run_here(local->call);
    return has_run ? call_reply(local->call) : NULL;
}

void local_call_free(LocalCall *local) {
    call_free(local->call);
    nearby_files_free(&local->nearby);
    buffer_free(&local->options.text);
}
