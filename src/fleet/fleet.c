#include "mazed/fleet.h"

#include "base/memory.h"
#include "engine/map.h"
#include "fleet/ends.h"
#include "fleet/first_solution.h"
#include "fleet/improve.h"
#include "grid/conflicts.h"

typedef struct {
    const Board *board;
    const MazedFleetQuery *query;
    Instance instance;
    Solution solution;
    MazedFleetResult *result;
} FleetJob;

/* Costs, and those of a clearance, matter only where they differ among the open cells. */
static const char *unsupported_option(const MazedMap *map) {
    Features features =
        world_features(map->grid, &map->board->rules) & ~feature_if(FEATURE_CLEARANCE, true);
    Feature cause = grid_is_uniform(map->grid) ? FEATURE_CLEARANCE : FEATURE_COSTS;
    return conflicting_feature(features | feature_if(FEATURE_FLEET, true) |
                               feature_if(cause, !grid_is_uniform(map->board->grid)));
}

static MazedStatus check_query(const MazedMap *map, const MazedFleetQuery *query) {
    bool ok = query->agent_count <= MAZED_MAX_AGENTS && (query->agents || query->agent_count == 0);
    for (size_t i = 0; ok && i < query->agent_count; i++) {
        ok = grid_contains(map->grid, query->agents[i].source) &&
             grid_contains(map->grid, query->agents[i].destination);
    }
    SharedEnd shared = {0};
    if (ok && !find_shared_end(query, &shared)) {
        return MAZED_NO_MEMORY;
    }
    return ok && !shared.exists ? MAZED_OK : MAZED_INVALID_ARGUMENT;
}

static bool blame(MazedFleetResult *result, MazedFleetOutcome outcome, size_t agent) {
    result->outcome = outcome;
    result->agent_index = agent;
    return false;
}

static bool ends_are_open(const FleetJob *job) {
    for (size_t i = 0; i < job->query->agent_count; i++) {
        if (!grid_cell_is_open(job->board->grid, job->query->agents[i].source)) {
            return blame(job->result, MAZED_FLEET_SOURCE_BLOCKED, i);
        }
        if (!grid_cell_is_open(job->board->grid, job->query->agents[i].destination)) {
            return blame(job->result, MAZED_FLEET_DESTINATION_BLOCKED, i);
        }
    }
    return true;
}

static MazedStatus place_agents(FleetJob *job, const MazedContext *context) {
    Instance *instance = &job->instance;
    instance->count = job->query->agent_count;
    instance->sources = memory_alloc(instance->count, sizeof(Vertex));
    instance->goals = memory_alloc(instance->count, sizeof(Vertex));
    if (!instance->sources || !instance->goals) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = fleet_graph_build(&instance->graph, job->board, context->stop);
    for (size_t i = 0; status == MAZED_OK && i < instance->count; i++) {
        const MazedAgent *agent = &job->query->agents[i];
        instance->sources[i] = fleet_graph_vertex(&instance->graph, agent->source);
        instance->goals[i] = fleet_graph_vertex(&instance->graph, agent->destination);
    }
    return status;
}

static bool goals_are_reachable(FleetJob *job) {
    Instance *instance = &job->instance;
    for (size_t i = 0; i < instance->count; i++) {
        if (instance->distances.alone[i] < 0) {
            return blame(job->result, MAZED_FLEET_NO_PATH, i);
        }
        instance->lower_bound += instance->distances.alone[i];
    }
    job->result->lower_bound = instance->lower_bound;
    return true;
}

/* Where the next plan's arrays go. */
typedef struct {
    MazedCell *cells;
    uint32_t *links;
    char *moves;
} PlanRoom;

static MazedPlan write_plan(const FleetGraph *graph, const Path *path, PlanRoom *room) {
    MazedPlan plan = {path->length, room->cells, room->moves, room->links, 0};
    *room->cells++ = fleet_graph_cell(graph, path->vertices[0]);
    for (const Vertex *from = path->vertices; from < path->vertices + path->length; from++) {
        Way way = edges_way(&graph->forward, from[0], from[1]);
        *room->cells++ = fleet_graph_cell(graph, from[1]);
        *room->moves++ = (char)(way == NO_WAY ? 'W' : way_letter(way));
        if (way != NO_WAY && way >= WAY_LINK) {
            room->links[plan.link_count++] = way - WAY_LINK;
        }
    }
    *room->moves++ = '\0';
    room->links += plan.link_count;
    return plan;
}

/* The plans and their arrays are one block. */
static MazedStatus write_plans(const FleetJob *job) {
    const Solution *solution = &job->solution;
    const FleetGraph *graph = &job->instance.graph;
    MazedFleetResult *result = job->result;
    size_t cells = (size_t)solution->cost + solution->count;
    size_t links = graph->jump_count > 0 ? cells : 0;
    result->plans = memory_alloc(solution->count * sizeof(MazedPlan) + links * sizeof(uint32_t) +
                                     cells * (sizeof(MazedCell) + sizeof(char)),
                                 1);
    if (!result->plans) {
        return MAZED_NO_MEMORY;
    }
    PlanRoom room = {.cells = (MazedCell *)(result->plans + solution->count)};
    room.links = (uint32_t *)(room.cells + cells);
    room.moves = (char *)(room.links + links);
    for (size_t i = 0; i < solution->count; i++) {
        result->plans[i] = write_plan(graph, &solution->paths[i], &room);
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
    if (status != MAZED_OK || !goals_are_reachable(job)) {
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
    if (!map || !map->is_valid || !query || !context || !result) {
        return MAZED_INVALID_ARGUMENT;
    }
    mazed_fleet_result_free(result);
    result->unsupported = unsupported_option(map);
    result->optimal = query->agent_count == 0;
    FleetJob job = {.board = map->board, .query = query, .result = result};
    MazedStatus status = result->unsupported ? MAZED_UNSUPPORTED : check_query(map, query);
    if (status != MAZED_OK || query->agent_count == 0 || !ends_are_open(&job)) {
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
        *result = (MazedFleetResult){0};
    }
}
