/* POST /v1/fleet/next */
#include <stdio.h>

#include "base/array.h"
#include "base/memory.h"
#include "base/stop.h"
#include "request/map.h"
#include "request/operations/fleet.h"
#include "request/points.h"
#include "request/write.h"

static const char MOVE_LETTERS[] = "UDLRJW<>";

typedef struct {
    MazedNextAgent *agents;
    /* What the agents point to, agent after agent: */
    Buffer goals;
    Buffer committed;
    Buffer links;
    Buffer state;
    MazedNextQuery query;
    MazedNextResult result;
} NextQuestion;

/* A goal is a point, or an object with `cell`. A point may be an object too. */
static bool read_goal(Call *call, const Value *item, MazedGoal *goal) {
    static const char *const NAMES[] = {"cell", "dwell"};
    if (!has_member(item->node, "cell") && !has_member(item->node, "dwell")) {
        return read_cell(item, &call->map.coordinates, &goal->cell, call->problem);
    }
    Value cell = value_member(item, "cell");
    Value dwell = value_member(item, "dwell");
    int64_t steps = 0;
    bool ok = check_members(item, NAMES, COUNT_OF(NAMES), call->problem) &&
              require_member_of(&cell, "{\"cell\": [0,2], \"dwell\": 5}", call->problem) &&
              read_cell(&cell, &call->map.coordinates, &goal->cell, call->problem) &&
              read_integer(&dwell, 0, INT32_MAX, &steps, call->problem);
    goal->dwell = (uint32_t)steps;
    return ok;
}

static bool read_goals(Call *call, const Value *goals, MazedNextAgent *agent, Buffer *list) {
    static const char EXPECTED[] = "an array of points, such as [[0,2]]";
    if (!goals->node) {
        return true;
    }
    if (!read_list_size(goals, EXPECTED, call_list_limit(call), &agent->goal_count,
                        call->problem)) {
        return false;
    }
    if (cJSON_IsNumber(goals->node->child)) {
        return value_refuse(goals, EXPECTED, call->problem);
    }
    for (Value item = value_first(goals); item.node; value_next(&item)) {
        MazedGoal goal = {0};
        if (!read_goal(call, &item, &goal)) {
            return false;
        }
        buffer_append(list, &goal, sizeof goal);
    }
    return true;
}

static bool read_committed(Call *call, const Value *committed, Buffer *list) {
    const char *moves = committed->node ? cJSON_GetStringValue(committed->node) : "";
    size_t count = moves ? strspn(moves, MOVE_LETTERS) : 0;
    if (!moves || moves[count] != '\0' || count > MAZED_MAX_HORIZON) {
        return value_refuse(committed, "a string of up to 1000 of U, D, L, R, J, W, < and >",
                            call->problem);
    }
    if (!call->options.rotate && strpbrk(moves, "<>")) {
        return value_fail(committed, call->problem, PROBLEM_INVALID_FIELD,
                          "Agent %zu has a committed turn, which needs `rotate=true`.",
                          committed->parent->index);
    }
    buffer_append(list, moves, count + 1);
    return true;
}

static bool read_links(Call *call, const Value *links, MazedNextAgent *agent, Buffer *list) {
    if (!links->node) {
        return true;
    }
    if (!read_list_size(links, "an array of indices of links", call_list_limit(call),
                        &agent->link_count, call->problem)) {
        return false;
    }
    for (Value item = value_first(links); item.node; value_next(&item)) {
        int64_t link = 0;
        if (!read_integer(&item, 0, INT32_MAX, &link, call->problem)) {
            return false;
        }
        buffer_append(list, &(uint32_t){(uint32_t)link}, sizeof(uint32_t));
    }
    return true;
}

/* A heading without `rotate` would be ignored, and the plans then of no use to the robot. */
static bool read_heading(Call *call, const Value *heading, MazedNextAgent *agent) {
    static const char *const NAMES[] = {"U", "D", "L", "R"};
    size_t number = heading->parent->index;
    if (!heading->node) {
        return !call->options.rotate ||
               value_fail(heading, call->problem, PROBLEM_MISSING_FIELD,
                          "With `rotate`, agent %zu needs a `heading`: U, D, L or R.", number);
    }
    if (!call->options.rotate) {
        return value_fail(heading, call->problem, PROBLEM_INVALID_FIELD,
                          "Agent %zu has a `heading`, which needs `rotate=true`.", number);
    }
    size_t choice = 0;
    bool ok = read_choice(heading, NAMES, COUNT_OF(NAMES), &choice, call->problem);
    agent->heading = NAMES[choice][0];
    return ok;
}

static bool read_agent(Call *call, const Value *item, NextQuestion *question) {
    static const char *const NAMES[] = {"source", "goals", "committed", "links", "heading"};
    if (!cJSON_IsObject(item->node)) {
        return value_refuse(item, "an object with `source` and `goals`", call->problem);
    }
    MazedNextAgent *agent = &question->agents[item->index];
    Value goals = value_member(item, "goals");
    Value committed = value_member(item, "committed");
    Value links = value_member(item, "links");
    Value heading = value_member(item, "heading");
    return check_members(item, NAMES, COUNT_OF(NAMES), call->problem) &&
           fleet_read_point(call, item, "source", &agent->source) &&
           read_goals(call, &goals, agent, &question->goals) &&
           read_committed(call, &committed, &question->committed) &&
           read_links(call, &links, agent, &question->links) && read_heading(call, &heading, agent);
}

/* The lists have stopped growing, so the agents can now point into them. */
static void point_into_lists(NextQuestion *question) {
    size_t goals = 0;
    size_t links = 0;
    const char *committed = question->committed.data;
    for (size_t i = 0; i < question->query.agent_count; i++) {
        MazedNextAgent *agent = &question->agents[i];
        agent->goals = agent->goal_count ? (MazedGoal *)question->goals.data + goals : NULL;
        agent->links = agent->link_count ? (uint32_t *)question->links.data + links : NULL;
        agent->committed = committed;
        goals += agent->goal_count;
        links += agent->link_count;
        committed += strlen(committed) + 1;
    }
}

static bool read_next(Call *call) {
    NextQuestion *question = call->question;
    MazedNextQuery *query = &question->query;
    const Options *options = &call->options;
    if (!fleet_read_list(call, "{\"source\": [0,0], \"goals\": [[1,1]]}", &query->agent_count)) {
        return false;
    }
    buffer_append_text(&question->state, options->state ? options->state : "");
    query->agents = question->agents = memory_zeroed(query->agent_count, sizeof(MazedNextAgent));
    query->horizon = (int32_t)options->horizon;
    query->rotate = options->rotate;
    query->wants_after = options->next_outputs >> PLAN_AFTER & 1;
    query->improve_ms = (uint64_t)options->improve_ms;
    query->state = buffer_text(&question->state);
    query->cache = call->front_end->fleet_cache;
    if (!query->agents || !query->state) {
        return problem_no_memory(call->problem);
    }
    for (Value item = value_first(&call->fields[FIELD_AGENTS]); item.node; value_next(&item)) {
        if (!read_agent(call, &item, question)) {
            return false;
        }
    }
    if (question->goals.failed || question->committed.failed || question->links.failed) {
        return problem_no_memory(call->problem);
    }
    point_into_lists(question);
    return true;
}

static bool snap_point(Call *call, const MazedMap *map, MazedCell *cell) {
    return snap_list(call, map, &(MazedCellList){cell, .count = 1}) &&
           problem_check(call->problem, stop_check(&call->stop));
}

static bool snap_agents(Call *call, const MazedMap *map, NextQuestion *question) {
    bool ok = true;
    for (size_t i = 0; ok && i < question->query.agent_count; i++) {
        ok = snap_point(call, map, &question->agents[i].source);
    }
    for (size_t i = 0; ok && i < question->goals.size / sizeof(MazedGoal); i++) {
        ok = snap_point(call, map, &((MazedGoal *)question->goals.data)[i].cell);
    }
    return ok;
}

static bool refuse_committed(Call *call, const NextQuestion *question) {
    MazedCommittedFault fault = question->result.committed;
    Value item = {.parent = &call->fields[FIELD_AGENTS], .index = fault.agent_index};
    Value moves = {.parent = &item, .name = "committed"};
    switch (fault.error) {
    case MAZED_COMMITTED_IMPOSSIBLE:
        return value_fail(
            &moves, call->problem, PROBLEM_INVALID_FIELD,
            "Agent %zu cannot make committed move %d, `%c`: the map%s does not allow it.",
            fault.agent_index, fault.step,
            question->agents[fault.agent_index].committed[fault.step - 1],
            question->query.rotate ? " or its heading" : "");
    case MAZED_COMMITTED_WHICH_LINK:
        return value_fail(&moves, call->problem, PROBLEM_INVALID_FIELD,
                          "Committed move %d of agent %zu could take several links. Give the agent "
                          "`links`, as its plan had them.",
                          fault.step, fault.agent_index);
    case MAZED_COMMITTED_COLLIDES:
        return value_fail(&moves, call->problem, PROBLEM_INVALID_FIELD,
                          "The committed moves of agents %zu and %zu collide at step %d.",
                          fault.other_index, fault.agent_index, fault.step);
    case MAZED_COMMITTED_RING:
        return value_fail(&moves, call->problem, PROBLEM_INVALID_FIELD,
                          "At step %d, agents %zu and %zu are committed to a ring in which each "
                          "follows the next, so `after` has nobody to send first.",
                          fault.step, fault.other_index, fault.agent_index);
    default:
        return value_fail(&moves, call->problem, PROBLEM_INVALID_FIELD,
                          "Committed move %d of agent %zu runs into agent %zu, and no way was "
                          "found to move that one aside.",
                          fault.step, fault.agent_index, fault.other_index);
    }
}

static bool refuse(Call *call, const NextQuestion *question, MazedStatus status) {
    if (status == MAZED_INVALID_ARGUMENT && question->result.committed.error) {
        return refuse_committed(call, question);
    }
    if (status == MAZED_INVALID_ARGUMENT &&
        !fleet_check_apart(call, "source", &question->agents->source, sizeof(MazedNextAgent),
                           question->query.agent_count)) {
        return false;
    }
    return fleet_fail(call, status, question->result.unsupported);
}

static void write_item(Buffer *out, int64_t number) {
    buffer_append_int(out, number);
    buffer_append_char(out, ',');
}

static void write_after(Buffer *out, const MazedNextPlan *plan) {
    buffer_append_text(out, ",\"after\":[");
    for (const MazedAfter *each = plan->after; each < plan->after + plan->after_count; each++) {
        buffer_append_char(out, '[');
        write_item(out, each->step);
        write_item(out, each->agent);
        buffer_append_int(out, each->its_step);
        buffer_append_text(out, "],");
    }
    write_list_end(out, ']');
}

static void write_snapped_points(Call *call, const MazedNextAgent *agent) {
    Buffer *out = &call->reply.body;
    buffer_append_text(out, ",\"source\":");
    write_cell(out, &call->map.coordinates, agent->source);
    buffer_append_text(out, ",\"goals\":[");
    for (size_t i = 0; i < agent->goal_count; i++) {
        write_cell(out, &call->map.coordinates, agent->goals[i].cell);
        buffer_append_char(out, ',');
    }
    write_list_end(out, ']');
}

/* `after` adds to a plan, so it keeps its moves unless only the path is asked for. */
static void write_plan(Call *call, const MazedNextAgent *agent, const MazedNextPlan *plan) {
    Buffer *out = &call->reply.body;
    unsigned outputs = call->options.next_outputs;
    bool has_path = outputs >> PLAN_PATH & 1;
    buffer_append_char(out, '{');
    fleet_write_route(call, &plan->route, outputs >> PLAN_MOVES & 1 || !has_path, has_path);
    buffer_append_text(out, "\"reached\":[");
    for (size_t i = 0; i < plan->reached_count; i++) {
        write_item(out, plan->reached[i]);
    }
    write_list_end(out, ']');
    if (plan->outcome != MAZED_FLEET_SOLVED) {
        buffer_printf(out, ",\"reason\":\"%s\"", fleet_reason(plan->outcome));
    }
    if (plan->after) {
        write_after(out, plan);
    }
    if (call->map.snaps) {
        write_snapped_points(call, agent);
    }
    buffer_append_text(out, "},");
}

static void write_answer(Call *call, const NextQuestion *question) {
    Buffer *out = &call->reply.body;
    size_t reached = 0;
    call->reply.reachable = true;
    buffer_append_text(out, "{\"plans\":[");
    for (size_t i = 0; i < question->query.agent_count; i++) {
        const MazedNextPlan *plan = &question->result.plans[i];
        write_plan(call, &question->agents[i], plan);
        reached += plan->reached_count;
        call->reply.reachable &= plan->outcome == MAZED_FLEET_SOLVED;
    }
    write_list_end(out, ']');
    buffer_append_text(out, ",\"state\":\"");
    buffer_append_text(out, question->result.state ? question->result.state : "");
    buffer_append_char(out, '"');
    snprintf(call->reply.summary, sizeof call->reply.summary, "goals reached: %zu", reached);
}

static bool answer_next(Call *call, const MazedContext *context) {
    NextQuestion *question = call->question;
    const MazedMap *map = request_map_to_ask(call);
    if (!map || (call->map.snaps && !snap_agents(call, map, question))) {
        return false;
    }
    MazedStatus status = mazed_fleet_next(map, &question->query, context, &question->result);
    call_end_phase(call, &call->reply.solve_ns);
    if (status != MAZED_OK) {
        return refuse(call, question, status);
    }
    write_answer(call, question);
    return true;
}

static void release_next(void *data) {
    NextQuestion *question = data;
    memory_free(question->agents);
    buffer_free(&question->goals);
    buffer_free(&question->committed);
    buffer_free(&question->links);
    buffer_free(&question->state);
    mazed_next_result_free(&question->result);
}

const Operation FLEET_NEXT_OPERATION = {sizeof(NextQuestion), read_next, answer_next, release_next};
