/* POST /v1/fleet */
#include "request/operations/fleet.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/stop.h"
#include "fleet/plan.h"
#include "render/animation.h"
#include "request/map.h"
#include "request/operations/picture.h"
#include "request/operations/route_write.h"
#include "request/points.h"
#include "request/write.h"

static const char *const END_NAMES[] = {"source", "destination"};

typedef struct {
    MazedAgent *agents;
    MazedFleetQuery query;
    MazedFleetResult result;
} FleetQuestion;

bool fleet_read_point(Call *call, const Value *agent, const char *name, MazedCell *cell) {
    Value end = value_member(agent, name);
    if (!end.node) {
        return value_fail(&end, call->problem, PROBLEM_MISSING_FIELD, "Agent %zu needs a `%s`.",
                          agent->index, name);
    }
    return read_cell(&end, &call->map.coordinates, cell, call->problem);
}

static bool read_agent(Call *call, const Value *item, MazedAgent *agent) {
    if (!cJSON_IsObject(item->node)) {
        return value_refuse(item, "an object with `source` and `destination`", call->problem);
    }
    return check_members(item, END_NAMES, COUNT_OF(END_NAMES), call->problem) &&
           fleet_read_point(call, item, END_NAMES[0], &agent->source) &&
           fleet_read_point(call, item, END_NAMES[1], &agent->destination);
}

bool fleet_check_apart(Call *call, const char *name, const MazedCell *first, size_t stride,
                       size_t count) {
    SharedCell shared;
    if (!find_shared_cell(first, stride, count, &shared)) {
        return problem_no_memory(call->problem);
    }
    if (!shared.exists) {
        return true;
    }
    MazedCell cell = *(const MazedCell *)((const char *)first + shared.later * stride);
    Value item = {.parent = &call->fields[FIELD_AGENTS], .index = shared.later};
    Value end = {.parent = &item, .name = name};
    return value_fail(&end, call->problem, PROBLEM_INVALID_FIELD,
                      "Agents %zu and %zu both have the %s %s, and no two may share a cell.",
                      shared.earlier, shared.later, name,
                      cell_text(&call->map.coordinates, cell).text);
}

static bool check_ends_differ(Call *call, const MazedFleetQuery *query) {
    const MazedAgent *first = query->agents;
    return query->agent_count == 0 || (fleet_check_apart(call, END_NAMES[0], &first->source,
                                                         sizeof *first, query->agent_count) &&
                                       fleet_check_apart(call, END_NAMES[1], &first->destination,
                                                         sizeof *first, query->agent_count));
}

bool fleet_read_list(Call *call, const char *example, size_t *count) {
    const Value *agents = &call->fields[FIELD_AGENTS];
    if (!agents->node) {
        return value_fail(agents, call->problem, PROBLEM_MISSING_FIELD,
                          "A fleet needs `agents`: [%s].", example);
    }
    ListLimit limit = {call->front_end->limits.max_agents, "--max-agents"};
    return read_list_size(agents, "an array of agents", limit, count, call->problem) &&
           request_map_read(call, false);
}

static bool read_fleet(Call *call) {
    FleetQuestion *question = call->question;
    MazedFleetQuery *query = &question->query;
    const Value *agents = &call->fields[FIELD_AGENTS];
    if (!fleet_read_list(call, "{\"source\": [0,0], \"destination\": [1,1]}",
                         &query->agent_count)) {
        return false;
    }
    query->improve_ms = (uint64_t)call->options.improve_ms;
    query->agents = question->agents = memory_alloc(query->agent_count, sizeof(MazedAgent));
    bool ok = question->agents || problem_no_memory(call->problem);
    for (Value item = value_first(agents); ok && item.node; value_next(&item)) {
        ok = read_agent(call, &item, &question->agents[item.index]);
    }
    return ok && check_ends_differ(call, query);
}

static bool snap_agents(Call *call, const MazedMap *map, FleetQuestion *question) {
    for (size_t i = 0; i < question->query.agent_count; i++) {
        MazedAgent *agent = &question->agents[i];
        MazedCell ends[] = {agent->source, agent->destination};
        if (!snap_list(call, map, &(MazedCellList){ends, .count = COUNT_OF(ends)}) ||
            !problem_check(call->problem, stop_check(&call->stop))) {
            return false;
        }
        *agent = (MazedAgent){ends[0], ends[1]};
    }
    return check_ends_differ(call, &question->query);
}

bool fleet_fail(Call *call, MazedStatus status, const char *unsupported) {
    if (status != MAZED_UNSUPPORTED) {
        return problem_check(call->problem, status);
    }
    problem_set(call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                "A fleet cannot have `%s`: each agent fills one square cell, and each of its "
                "straight moves takes one step.",
                unsupported);
    problem_point_at(call->problem, "/%s", unsupported);
    return false;
}

const char *fleet_reason(MazedFleetOutcome outcome) {
    static const MazedOutcome OF_ONE_AGENT[] = {[MAZED_FLEET_SOURCE_BLOCKED] = MAZED_SOURCE_BLOCKED,
                                                [MAZED_FLEET_DESTINATION_BLOCKED] =
                                                    MAZED_DESTINATION_BLOCKED,
                                                [MAZED_FLEET_NO_PATH] = MAZED_NO_PATH};
    return outcome == MAZED_FLEET_NO_PLAN ? "no_plan" : outcome_name(OF_ONE_AGENT[outcome]);
}

static void summarise(const MazedFleetResult *result, Reply *reply) {
    reply->reachable = result->outcome == MAZED_FLEET_SOLVED;
    if (reply->reachable) {
        snprintf(reply->summary, sizeof reply->summary,
                 "sum of costs %" PRId64 "%s, lower bound %" PRId64 ", makespan %d",
                 result->sum_of_costs, result->optimal ? " (optimal)" : "", result->lower_bound,
                 result->makespan);
    } else if (result->outcome == MAZED_FLEET_NO_PLAN) {
        strcpy(reply->summary, "unsolved: no_plan");
    } else {
        snprintf(reply->summary, sizeof reply->summary, "unsolved: %s for agent %zu",
                 fleet_reason(result->outcome), result->agent_index);
    }
}

void fleet_write_route(Call *call, const MazedPlan *plan, bool has_moves, bool has_path) {
    Buffer *out = &call->reply.body;
    if (has_moves) {
        buffer_append_text(out, "\"moves\":\"");
        buffer_append(out, plan->moves, (size_t)plan->length);
        buffer_append_text(out, "\",");
    }
    if (has_path) {
        buffer_append_text(out, "\"path\":");
        write_cells(out, &call->map.coordinates,
                    (MazedCells){plan->cells, (size_t)plan->length + 1}, NULL);
        buffer_append_char(out, ',');
    }
    for (size_t i = 0; i < plan->link_count; i++) {
        buffer_printf(out, "%s%u%s", i == 0 ? "\"links\":[" : "", plan->links[i],
                      i + 1 < plan->link_count ? "," : "],");
    }
}

static void write_plan(Call *call, const MazedPlan *plan) {
    unsigned outputs = call->options.plan_outputs;
    Buffer *out = &call->reply.body;
    buffer_printf(out, "{\"length\":%d,", plan->length);
    for (size_t end = 0; end < COUNT_OF(END_NAMES) && call->map.snaps; end++) {
        buffer_printf(out, "\"%s\":", END_NAMES[end]);
        write_cell(out, &call->map.coordinates, plan->cells[end ? plan->length : 0]);
        buffer_append_char(out, ',');
    }
    fleet_write_route(call, plan, outputs >> PLAN_MOVES & 1, outputs >> PLAN_PATH & 1);
    write_list_end(out, '}');
    buffer_append_char(out, ',');
}

static void write_faults(Buffer *out, const MazedFleetResult *result) {
    buffer_printf(out, ",\"agent_index\":%zu,\"faults\":[", result->agent_index);
    for (size_t i = 0; i < result->fault_count; i++) {
        buffer_printf(out, "{\"agent_index\":%zu,\"reason\":\"%s\"},",
                      result->faults[i].agent_index, fleet_reason(result->faults[i].outcome));
    }
    write_list_end(out, ']');
}

static void write_json(Call *call, const FleetQuestion *question) {
    const MazedFleetResult *result = &question->result;
    Buffer *out = &call->reply.body;
    if (result->outcome != MAZED_FLEET_SOLVED) {
        buffer_printf(out, "{\"solved\":false,\"reason\":\"%s\"", fleet_reason(result->outcome));
        if (result->outcome != MAZED_FLEET_NO_PLAN) {
            write_faults(out, result);
        }
        return;
    }
    buffer_printf(out,
                  "{\"solved\":true,\"sum_of_costs\":%" PRId64 ",\"makespan\":%d,"
                  "\"lower_bound\":%" PRId64 ",\"optimal\":%s,\"plans\":[",
                  result->sum_of_costs, result->makespan, result->lower_bound,
                  result->optimal ? "true" : "false");
    for (size_t i = 0; i < question->query.agent_count; i++) {
        write_plan(call, &result->plans[i]);
    }
    write_list_end(out, ']');
}

static void write_text(Reply *reply, const FleetQuestion *question) {
    reply->content_type = "text/plain; charset=utf-8";
    for (size_t i = 0; question->result.plans && i < question->query.agent_count; i++) {
        buffer_printf(&reply->body, "%zu: %s\n", i, question->result.plans[i].moves);
    }
    buffer_printf(&reply->body, "%s\n", reply->summary);
    for (size_t i = 1; i < question->result.fault_count; i++) {
        buffer_printf(&reply->body, "unsolved: %s for agent %zu\n",
                      fleet_reason(question->result.faults[i].outcome),
                      question->result.faults[i].agent_index);
    }
}

/* The search may use all the time there is. So an animation's ground is drawn before it, and what
 * is written after it does not look at the deadline. */
static bool answer_fleet(Call *call, const MazedContext *context) {
    FleetQuestion *question = call->question;
    MazedFleetResult *result = &question->result;
    PictureFormat format = PICTURE_PNG;
    bool is_json = !accepts_picture(call->request.accept, &format) || format == PICTURE_PNG;
    const MazedMap *map = request_map_to_ask(call);
    if (!map || (call->map.snaps && !snap_agents(call, map, question)) ||
        (!is_json && format == PICTURE_SVG && !reply_with_picture(call, &(Scene){0}, format))) {
        return false;
    }
    MazedStatus status = mazed_fleet(map, &question->query, context, result);
    call_end_phase(call, &call->reply.solve_ns);
    if (status != MAZED_OK) {
        return fleet_fail(call, status, result->unsupported);
    }
    summarise(result, &call->reply);
    if (is_json) {
        write_json(call, question);
    } else if (format == PICTURE_SVG) {
        animate_fleet(call->map.maze->grid, &question->query, result, &call->reply.body);
    } else {
        write_text(&call->reply, question);
    }
    return true;
}

static void release_fleet(void *data) {
    FleetQuestion *question = data;
    memory_free(question->agents);
    mazed_fleet_result_free(&question->result);
}

const Operation FLEET_OPERATION = {sizeof(FleetQuestion), read_fleet, answer_fleet, release_fleet};
