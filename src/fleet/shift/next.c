/* mazed_fleet_next(): checks the query, borrows the guidance, and writes the plans. */
#include "base/memory.h"
#include "engine/map.h"
#include "fleet/plan.h"
#include "fleet/shift/committed.h"
#include "fleet/shift/planner.h"

static bool agent_is_valid(const MazedGrid *grid, const MazedNextAgent *agent, bool rotates) {
    bool ok = grid_contains(grid, agent->source) && (agent->goals || agent->goal_count == 0) &&
              (agent->links || agent->link_count == 0) &&
              committed_length(agent) <= MAZED_MAX_HORIZON &&
              (!rotates || way_of_letter(agent->heading) < STRAIGHT_DIRECTIONS);
    for (size_t i = 0; ok && i < agent->goal_count; i++) {
        ok = grid_contains(grid, agent->goals[i].cell);
    }
    return ok;
}

static bool query_is_valid(const MazedGrid *grid, const MazedNextQuery *query) {
    bool ok = query->agent_count <= MAZED_MAX_AGENTS &&
              (query->agents || query->agent_count == 0) && query->horizon >= 0 &&
              query->horizon <= MAZED_MAX_HORIZON;
    for (size_t i = 0; ok && i < query->agent_count; i++) {
        ok = agent_is_valid(grid, &query->agents[i], query->rotate);
    }
    return ok;
}

static MazedStatus take_guidance(const Board *board, const GuidanceKey *key, ShiftJob *job,
                                 const MazedContext *context) {
    const MazedNextQuery *query = job->query;
    MazedCell *stranded = memory_alloc(query->agent_count, sizeof *stranded);
    if (!stranded) {
        return MAZED_NO_MEMORY;
    }
    GuidanceRequest request = {board, {stranded, 0}, query->agent_count, query->rotate, key};
    for (size_t i = 0; i < query->agent_count; i++) {
        if (!grid_cell_is_open(board->grid, query->agents[i].source)) {
            stranded[request.stranded.count++] = query->agents[i].source;
        }
    }
    MazedStatus status = guidance_take(query->cache, &request, context, &job->guidance);
    memory_free(stranded);
    return status;
}

/* The last agent to leave a place, and the step by which it did. */
typedef struct {
    Agent agent;
    uint16_t step;
} Departure;

/* An agent may enter a place once the last one there has left it (Hönig and others, "Persistent and
 * Robust Execution of MAPF Schedules in Warehouses", 2019). No ring of agents follows itself round,
 * so nobody waits for itself. `items` has space for each agent's every step. */
static void list_dependencies(const ShiftJob *job, Departure *departures, MazedNextPlan *plans,
                              MazedAfter *items) {
    const Roadmap *roadmap = &job->guidance->roadmap;
    size_t count = job->query->agent_count;
    size_t stride = job->horizon + 1;
    memset(departures, 0, roadmap->place_count * sizeof *departures);
    for (uint32_t step = 1; step <= job->horizon; step++) {
        for (size_t agent = 0; agent < count; agent++) {
            const Pose *to = job->history + agent * stride + step;
            if (pose_place(roadmap, to[-1]) != pose_place(roadmap, *to)) {
                departures[pose_place(roadmap, to[-1])] = (Departure){(Agent)agent, (uint16_t)step};
            }
        }
        for (size_t agent = 0; agent < count; agent++) {
            const Pose *to = job->history + agent * stride + step;
            Departure last = departures[pose_place(roadmap, *to)];
            if (pose_place(roadmap, to[-1]) == pose_place(roadmap, *to) || last.step == 0 ||
                last.agent == agent) {
                continue;
            }
            items[agent * job->horizon + plans[agent].after_count++] =
                (MazedAfter){(int32_t)step, last.agent, last.step};
        }
    }
}

static bool write_dependencies(const ShiftJob *job, MazedNextPlan *plans, MazedAfter *items) {
    Departure *departures = memory_alloc(job->guidance->roadmap.place_count, sizeof *departures);
    if (departures) {
        list_dependencies(job, departures, plans, items);
    }
    memory_free(departures);
    return departures;
}

static MazedPlan write_route(const ShiftJob *job, size_t agent, PlanArrays *arrays) {
    const Roadmap *roadmap = &job->guidance->roadmap;
    const Pose *poses = job->history + agent * (job->horizon + 1);
    MazedPlan plan = plan_begin(arrays, &roadmap->graph, pose_vertex(roadmap, poses[0]));
    for (const Pose *from = poses; from < poses + job->horizon; from++) {
        Action action = roadmap_action(roadmap, from[0], from[1]);
        plan_add_step(&plan, arrays, &roadmap->graph, pose_vertex(roadmap, from[0]),
                      pose_vertex(roadmap, from[1]), ACTION_LETTERS[action]);
    }
    plan_end(&plan, arrays);
    return plan;
}

static size_t goal_count(const MazedNextQuery *query) {
    size_t count = 0;
    for (size_t agent = 0; agent < query->agent_count; agent++) {
        count += query->agents[agent].goal_count;
    }
    return count;
}

/* The plans and their arrays are one block, which is taken before any work is done. */
static MazedStatus plan(ShiftJob *job, const MazedContext *context, MazedNextPlan **made) {
    const MazedNextQuery *query = job->query;
    const FleetGraph *graph = &job->guidance->roadmap.graph;
    size_t count = query->agent_count;
    size_t cells = count * (job->horizon + 1);
    size_t dependencies = query->wants_after ? count * job->horizon : 0;
    size_t goals = goal_count(query);
    MazedNextPlan *plans = *made =
        memory_alloc(count * sizeof *plans + dependencies * sizeof(MazedAfter) +
                         goals * sizeof(int32_t) + plan_arrays_size(graph, cells),
                     1);
    job->history = memory_alloc(cells, sizeof(Pose));
    job->errands = memory_zeroed(count, sizeof(Errand));
    if (!plans || !job->history || !job->errands) {
        return MAZED_NO_MEMORY;
    }
    MazedAfter *after = (MazedAfter *)(plans + count);
    int32_t *reached = (int32_t *)(after + dependencies);
    for (size_t agent = 0; agent < count; agent++) {
        job->errands[agent].reached = reached;
        reached += query->agents[agent].goal_count;
    }
    MazedStatus status = planner_run(job, context);
    if (status != MAZED_OK) {
        return status;
    }
    PlanArrays arrays = plan_arrays_at(reached, graph, cells);
    for (size_t agent = 0; agent < count; agent++) {
        const Errand *errand = &job->errands[agent];
        plans[agent] =
            (MazedNextPlan){.route = write_route(job, agent, &arrays),
                            .reached = errand->reached,
                            .reached_count = errand->reached_count,
                            .outcome = errand->outcome,
                            .after = query->wants_after ? after + agent * job->horizon : NULL};
    }
    return !query->wants_after || write_dependencies(job, plans, after) ? MAZED_OK
                                                                        : MAZED_NO_MEMORY;
}

static MazedStatus answer(const MazedMap *map, const MazedNextQuery *query,
                          const MazedContext *context, MazedNextResult *result) {
    result->unsupported = fleet_unsupported_option(map, true);
    if (result->unsupported) {
        return MAZED_UNSUPPORTED;
    }
    if (!query_is_valid(map->grid, query)) {
        return MAZED_INVALID_ARGUMENT;
    }
    if (query->agent_count == 0) {
        return MAZED_OK;
    }
    StateReader reader;
    bool has_state = state_open(&reader, query->state, map->grid);
    ShiftJob job = {.query = query,
                    .grid = map->board->grid,
                    .state = has_state ? &reader : NULL,
                    .horizon = query->horizon > 0 ? (uint32_t)query->horizon : 1,
                    .next_state = &result->state,
                    .fault = &result->committed};
    MazedStatus status = take_guidance(map->board, has_state ? &reader.key : NULL, &job, context);
    if (status == MAZED_OK) {
        status = plan(&job, context, &result->plans);
        guidance_give_back(query->cache, job.guidance);
    }
    state_close(&reader);
    memory_free(job.history);
    memory_free(job.errands);
    return status;
}

MazedStatus mazed_fleet_next(const MazedMap *map, const MazedNextQuery *query,
                             const MazedContext *context, MazedNextResult *result) {
    if (!map || !map->board || !query || !context || !result) {
        return MAZED_INVALID_ARGUMENT;
    }
    MazedNextResult made = {0};
    MazedStatus status = answer(map, query, context, &made);
    mazed_next_result_free(result); /* only now, as the query may hold its state */
    *result = made;
    if (status != MAZED_OK) {
        mazed_next_result_free(result);
        *result = (MazedNextResult){.unsupported = made.unsupported, .committed = made.committed};
    }
    return status;
}

void mazed_next_result_free(MazedNextResult *result) {
    if (result) {
        memory_free(result->plans);
        memory_free(result->state);
        *result = (MazedNextResult){0};
    }
}
