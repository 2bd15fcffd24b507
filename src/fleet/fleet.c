/* mazed_fleet(): checks the query, finds a first solution, improves it, and writes the plan. */
#include "mazed/fleet.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "engine/map.h"
#include "fleet/first_solution.h"
#include "fleet/improve.h"
#include "fleet/plan.h"

typedef struct {
    const Board *board;
    const MazedFleetQuery *query;
    Instance instance;
    Solution solution;
    MazedFleetResult *result;
} FleetJob;

static MazedStatus check_query(const MazedMap *map, const MazedFleetQuery *query) {
    bool ok = query->agent_count <= MAZED_MAX_AGENTS && (query->agents || query->agent_count == 0);
    for (size_t i = 0; ok && i < query->agent_count; i++) {
        ok = grid_contains(map->grid, query->agents[i].source) &&
             grid_contains(map->grid, query->agents[i].destination);
    }
    if (!ok || query->agent_count == 0) {
        return ok ? MAZED_OK : MAZED_INVALID_ARGUMENT;
    }
    SharedCell source;
    SharedCell destination;
    if (!find_shared_cell(&query->agents->source, sizeof(MazedAgent), query->agent_count,
                          &source) ||
        !find_shared_cell(&query->agents->destination, sizeof(MazedAgent), query->agent_count,
                          &destination)) {
        return MAZED_NO_MEMORY;
    }
    return source.exists || destination.exists ? MAZED_INVALID_ARGUMENT : MAZED_OK;
}

static MazedFleetOutcome outcome_of_ends(const FleetJob *job, size_t agent) {
    const MazedAgent *ends = &job->query->agents[agent];
    if (!grid_cell_is_open(job->board->grid, ends->source)) {
        return MAZED_FLEET_SOURCE_BLOCKED;
    }
    return grid_cell_is_open(job->board->grid, ends->destination) ? MAZED_FLEET_SOLVED
                                                                  : MAZED_FLEET_DESTINATION_BLOCKED;
}

/* The instance gets the agents whose ends are open, so that those among them with no path are found
 * in the same answer as the others. */
static MazedStatus place_agents(FleetJob *job, const MazedContext *context) {
    Instance *instance = &job->instance;
    instance->sources = memory_alloc(job->query->agent_count, sizeof(Vertex));
    instance->goals = memory_alloc(job->query->agent_count, sizeof(Vertex));
    if (!instance->sources || !instance->goals) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status =
        fleet_graph_build(&instance->graph, job->board, (MazedCells){0}, context->stop);
    for (size_t i = 0; status == MAZED_OK && i < job->query->agent_count; i++) {
        const MazedAgent *agent = &job->query->agents[i];
        if (outcome_of_ends(job, i) == MAZED_FLEET_SOLVED) {
            instance->sources[instance->count] =
                fleet_graph_vertex(&instance->graph, agent->source);
            instance->goals[instance->count++] =
                fleet_graph_vertex(&instance->graph, agent->destination);
        }
    }
    return status;
}

/* Lists the agents at fault, or finds the lower bound if there are none. */
static MazedStatus find_faults(FleetJob *job) {
    MazedFleetResult *result = job->result;
    const int32_t *alone = job->instance.distances.alone;
    Buffer faults = {0};
    for (size_t i = 0; i < job->query->agent_count; i++) {
        MazedFleetFault fault = {i, outcome_of_ends(job, i)};
        if (fault.outcome == MAZED_FLEET_SOLVED) {
            fault.outcome = *alone < 0 ? MAZED_FLEET_NO_PATH : MAZED_FLEET_SOLVED;
            job->instance.lower_bound += *alone++;
        }
        if (fault.outcome != MAZED_FLEET_SOLVED) {
            buffer_append(&faults, &fault, sizeof fault);
        }
    }
    result->faults = (MazedFleetFault *)faults.data;
    result->fault_count = faults.size / sizeof(MazedFleetFault);
    if (result->fault_count > 0) {
        result->outcome = result->faults[0].outcome;
        result->agent_index = result->faults[0].agent_index;
    } else {
        result->lower_bound = job->instance.lower_bound;
    }
    return faults.failed ? MAZED_NO_MEMORY : MAZED_OK;
}

static MazedPlan write_plan(const FleetGraph *graph, const Path *path, PlanArrays *arrays) {
    MazedPlan plan = plan_begin(arrays, graph, path->vertices[0]);
    for (const Vertex *from = path->vertices; from < path->vertices + path->length; from++) {
        plan_add_step(&plan, arrays, graph, from[0], from[1], 'W');
    }
    plan_end(&plan, arrays);
    return plan;
}

/* The plans and their arrays are one block. */
static MazedStatus write_plans(const FleetJob *job) {
    const Solution *solution = &job->solution;
    const FleetGraph *graph = &job->instance.graph;
    MazedFleetResult *result = job->result;
    size_t cells = (size_t)solution->cost + solution->count;
    result->plans =
        memory_alloc(solution->count * sizeof(MazedPlan) + plan_arrays_size(graph, cells), 1);
    if (!result->plans) {
        return MAZED_NO_MEMORY;
    }
    PlanArrays arrays = plan_arrays_at(result->plans + solution->count, graph, cells);
    for (size_t i = 0; i < solution->count; i++) {
        result->plans[i] = write_plan(graph, &solution->paths[i], &arrays);
    }
    result->sum_of_costs = solution->cost;
    result->makespan = solution_makespan(solution);
    result->optimal |= solution->cost == result->lower_bound;
    return MAZED_OK;
}

static MazedStatus solve(FleetJob *job, const MazedContext *context) {
    Instance *instance = &job->instance;
    MazedStatus status = place_agents(job, context);
    if (status == MAZED_OK) {
        status = distances_build(&instance->distances, &instance->graph, instance->sources,
                                 instance->goals, instance->count, context);
    }
    if (status == MAZED_OK) {
        status = find_faults(job);
    }
    if (status != MAZED_OK || job->result->fault_count > 0) {
        return status;
    }
    status = find_first_solution(instance, context, &job->solution);
    if (!job->solution.paths) {
        job->result->outcome = MAZED_FLEET_NO_PLAN;
        return status;
    }
    return improve_solution(instance, job->query->improve_ms, context, &job->solution,
                            &job->result->optimal);
}

MazedStatus mazed_fleet(const MazedMap *map, const MazedFleetQuery *query,
                        const MazedContext *context, MazedFleetResult *result) {
    if (!map || !map->board || !query || !context || !result) {
        return MAZED_INVALID_ARGUMENT;
    }
    mazed_fleet_result_free(result);
    result->unsupported = fleet_unsupported_option(map, false);
    result->optimal = query->agent_count == 0;
    FleetJob job = {.board = map->board, .query = query, .result = result};
    MazedStatus status = result->unsupported ? MAZED_UNSUPPORTED : check_query(map, query);
    if (status != MAZED_OK || query->agent_count == 0) {
        return status;
    }
    status = solve(&job, context);
    distances_free(&job.instance.distances);
    if (status == MAZED_OK && result->outcome == MAZED_FLEET_SOLVED) {
        status = write_plans(&job);
    }
    solution_free(&job.solution);
    fleet_graph_free(&job.instance.graph);
    memory_free(job.instance.sources);
    memory_free(job.instance.goals);
    return status;
}

void mazed_fleet_result_free(MazedFleetResult *result) {
    if (result) {
        memory_free(result->plans);
        memory_free(result->faults);
        *result = (MazedFleetResult){0};
    }
}
