#include "fleet/rerouting.h"

#include "base/memory.h"
#include "fleet/space_time.h"

enum { WORK_PER_AGENT_STEP = 8, SPARE_STEPS = 32 };

typedef struct {
    const Instance *instance;
    Reservations table;
    SpaceTime search;
    Rng rng;
    Agent *waiting;
    size_t waiting_count;
} Rerouting;

/* A random one of those that the agent meets on a random shortest path, or else the next to cross
 * its goal. There is one if the agent has no path. */
static Agent draw_blocker(Rerouting *job, Agent agent) {
    const Instance *instance = job->instance;
    Vertex vertex = instance->sources[agent];
    Agent drawn = NO_AGENT;
    size_t met = 0;
    for (int32_t step = 1; step <= job->table.horizon; step++) {
        bool is_home = vertex == instance->goals[agent];
        if (is_home && drawn != NO_AGENT) {
            break;
        }
        Vertex next =
            is_home ? vertex : step_nearer(instance, agent, vertex, job->search.options, &job->rng);
        Vertex clash = reservations_swap(&job->table, vertex, next, step) ? vertex : next;
        if (reservations_is_taken(&job->table, clash, step) && rng_below(&job->rng, ++met) == 0) {
            drawn = reservations_agent_at(&job->table, clash, step);
        }
        vertex = next;
    }
    return drawn;
}

static MazedStatus place_next(Rerouting *job, TimeLimit *limit, Solution *solution) {
    Agent *slot = &job->waiting[rng_below(&job->rng, job->waiting_count)];
    Agent agent = *slot;
    Path *path = &solution->paths[agent];
    *slot = job->waiting[--job->waiting_count];
    for (;;) {
        MazedStatus status =
            space_time_search(&job->search, agent, INT32_MAX, &job->rng, limit, path);
        if (status != MAZED_OK) {
            return status;
        }
        if (path->length >= 0) {
            solution->cost += path->length;
            return reservations_add(&job->table, agent, path) ? MAZED_OK : MAZED_NO_MEMORY;
        }
        Agent blocker = draw_blocker(job, agent);
        if (blocker != NO_AGENT) {
            reservations_remove(&job->table, blocker);
            solution->cost -= solution->paths[blocker].length;
            job->waiting[job->waiting_count++] = blocker;
        }
    }
}

MazedStatus plan_by_rerouting(const Instance *instance, LacamRun run, Solution *solution) {
    Rerouting job = {.instance = instance,
                     .rng = {run.seed},
                     .waiting = memory_alloc(instance->count, sizeof(Agent)),
                     .waiting_count = instance->count};
    int32_t horizon = (int32_t)(1 + run.seed % 3) * instance->distances.longest + SPARE_STEPS;
    bool ok = job.waiting && solution_start(solution, instance->count) &&
              reservations_init(&job.table, instance, horizon) &&
              space_time_init(&job.search, &job.table);
    for (size_t agent = 0; ok && agent < instance->count; agent++) {
        job.waiting[agent] = (Agent)agent;
    }
    MazedStatus status = ok ? MAZED_OK : MAZED_NO_MEMORY;
    uint64_t most_work = run.most_steps * instance->count * WORK_PER_AGENT_STEP;
    while (status == MAZED_OK && job.waiting_count > 0 && job.search.work < most_work) {
        status = place_next(&job, &run.limit, solution);
    }
    if (status != MAZED_OK || job.waiting_count > 0) {
        solution_free(solution);
    }
    space_time_free(&job.search);
    reservations_free(&job.table);
    memory_free(job.waiting);
    return status;
}
