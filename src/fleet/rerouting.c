#include "fleet/rerouting.h"

#include "base/memory.h"
#include "fleet/space_time.h"

enum { WORK_PER_AGENT_STEP = 40, SPARE_STEPS = 32 };

typedef struct {
    const Instance *instance;
    Reservations table;
    SpaceTime search;
    Rng rng;
    Agent *waiting;
    size_t waiting_count;
} Rerouting;

/* The first that the agent meets on a random walk: on from its source if it is trapped, and else
 * back in time from its goal. */
static Agent draw_blocker(Rerouting *job, Agent agent) {
    const Instance *instance = job->instance;
    const Reservations *table = &job->table;
    bool goes_on = job->search.was_trapped;
    const Edges *edges = goes_on ? &instance->graph.forward : &instance->graph.backward;
    Vertex vertex = goes_on ? instance->sources[agent] : instance->goals[agent];
    for (int32_t steps = 1; steps <= table->horizon; steps++) {
        int32_t step = goes_on ? steps : table->horizon + 1 - steps;
        size_t moves = edges_options(edges, vertex, job->search.options) - 1;
        Vertex next = job->search.options[rng_below(&job->rng, moves)];
        Vertex from = goes_on ? vertex : next;
        Vertex to = goes_on ? next : vertex;
        Vertex clash = reservations_swap(table, from, to, step) ? from : to;
        if (reservations_is_taken(table, clash, step)) {
            return reservations_agent_at(table, clash, step);
        }
        vertex = next;
    }
    return NO_AGENT;
}

/* Places the last agent in the list, or takes one out of its way. */
static MazedStatus try_last(Rerouting *job, TimeLimit *limit, Solution *solution) {
    Agent agent = job->waiting[job->waiting_count - 1];
    Path *path = &solution->paths[agent];
    MazedStatus status = space_time_search(&job->search, agent, INT32_MAX, &job->rng, limit, path);
    if (status != MAZED_OK) {
        return status;
    }
    if (path->length >= 0) {
        job->waiting_count--;
        solution->cost += path->length;
        return reservations_add(&job->table, agent, path) ? MAZED_OK : MAZED_NO_MEMORY;
    }
    Agent blocker = draw_blocker(job, agent);
    if (blocker != NO_AGENT) {
        reservations_remove(&job->table, blocker);
        solution->cost -= solution->paths[blocker].length;
        job->waiting[job->waiting_count - 1] = blocker;
        job->waiting[job->waiting_count++] = agent;
    }
    return MAZED_OK;
}

MazedStatus plan_by_rerouting(const Instance *instance, LacamRun run, Solution *solution) {
    Rerouting job = {.instance = instance,
                     .rng = {run.seed},
                     .waiting = memory_alloc(instance->count, sizeof(Agent)),
                     .waiting_count = instance->count};
    int32_t horizon = instance->distances.longest * (int32_t)(4 + run.seed % 5) / 4 + SPARE_STEPS;
    bool ok = job.waiting && solution_start(solution, instance->count) &&
              reservations_init(&job.table, instance, horizon) &&
              space_time_init(&job.search, &job.table);
    job.search.roams_until = horizon;
    for (size_t agent = 0; ok && agent < instance->count; agent++) {
        job.waiting[agent] = (Agent)agent;
    }
    MazedStatus status = ok ? MAZED_OK : MAZED_NO_MEMORY;
    uint64_t most_work = run.most_steps * instance->count * WORK_PER_AGENT_STEP;
    while (status == MAZED_OK && job.waiting_count > 0 && job.search.work < most_work) {
        status = try_last(&job, &run.limit, solution);
    }
    if (status != MAZED_OK || job.waiting_count > 0) {
        solution_free(solution);
    }
    space_time_free(&job.search);
    reservations_free(&job.table);
    memory_free(job.waiting);
    return status;
}
