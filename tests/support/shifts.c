#include "support/shifts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/suite.h"
#include "support/worlds.h"

#define CHECK(condition, format, ...)                                                              \
    REQUIRE(condition, "seed %lu: " format, shift->seed, __VA_ARGS__)

static bool same(MazedCell a, MazedCell b) {
    return a.row == b.row && a.col == b.col;
}

static size_t index_of(const Shift *shift, MazedCell cell) {
    return (size_t)cell.row * (size_t)mazed_grid_cols(shift->grid) + (size_t)cell.col;
}

/* An item for each cell, at 0. The caller calls free(). */
static size_t *new_cell_table(const Shift *shift) {
    return calloc(index_of(shift, (MazedCell){mazed_grid_rows(shift->grid), 0}), sizeof(size_t));
}

void shift_open(Shift *shift, uint64_t seed, MazedGrid *grid, bool has_world) {
    *shift = (Shift){.seed = seed, .random = {seed}, .grid = grid};
    shift->query =
        (MazedNextQuery){.agents = shift->agents, .horizon = 1, .cache = mazed_fleet_cache_new()};
    shift->reference =
        (Reference){.grid = grid, .rules = mazed_default_rules(), .world = &shift->world};
    if (has_world) {
        shift->world.wrap = (MazedWrap)random_between(&shift->random, 0, 3);
        ck_assert_int_eq(mazed_grid_set_wrap(grid, shift->world.wrap), MAZED_OK);
        world_extend(&shift->random, grid, &shift->reference.rules, &shift->world);
    }
    shift_set_closed(shift, shift->closed, 0);
}

void shift_close(Shift *shift) {
    mazed_next_result_free(&shift->result);
    mazed_fleet_cache_free(shift->query.cache);
    mazed_map_free(shift->map);
    mazed_grid_free(shift->grid);
}

bool shift_add_agent(Shift *shift, MazedCell source) {
    size_t count = shift->query.agent_count;
    ck_assert_uint_lt(count, SHIFT_MOST_AGENTS);
    for (size_t i = 0; i < count; i++) {
        if (same(shift->agents[i].source, source)) {
            return false;
        }
    }
    ShiftRobot *robot = &shift->robots[count];
    shift->agents[shift->query.agent_count++] =
        (MazedNextAgent){.source = source,
                         .goals = robot->goals,
                         .committed = robot->committed,
                         .links = robot->links,
                         .heading = "URDL"[random_between(&shift->random, 0, 3)]};
    return true;
}

void shift_add_goal(Shift *shift, size_t agent, MazedCell cell, uint32_t dwell) {
    ck_assert_uint_lt(shift->agents[agent].goal_count, SHIFT_MOST_GOALS);
    shift->robots[agent].goals[shift->agents[agent].goal_count++] = (MazedGoal){cell, dwell};
}

void shift_set_closed(Shift *shift, const MazedCell *cells, size_t count) {
    memmove(shift->closed, cells, count * sizeof *cells);
    shift->reference.blocked = (MazedCells){shift->closed, count};
    mazed_map_free(shift->map);
    shift->map = mazed_map_new(shift->grid, shift->reference.rules, shift->reference.blocked);
}

static char heading_after(char heading, char move) {
    static const char CLOCKWISE[] = "URDL";
    ptrdiff_t turns = move == '>' ? 1 : move == '<' ? 3 : 0;
    return CLOCKWISE[(strchr(CLOCKWISE, heading) - CLOCKWISE + turns) % 4];
}

/* An agent on a closed cell may leave it. */
static size_t moves_from(const Shift *shift, MazedCell cell, ReferenceMove *moves) {
    MazedCell others[SHIFT_MOST_CLOSED];
    Reference reference = shift->reference;
    reference.blocked = (MazedCells){others, 0};
    for (size_t i = 0; i < shift->reference.blocked.count; i++) {
        others[reference.blocked.count] = shift->closed[i];
        reference.blocked.count += !same(shift->closed[i], cell);
    }
    return reference_moves(&reference, cell, moves);
}

static void check_moves(const Shift *shift, size_t agent) {
    const MazedNextAgent *given = &shift->agents[agent];
    const MazedPlan *plan = &shift->result.plans[agent].route;
    size_t horizon = (size_t)shift->query.horizon;
    size_t committed = strlen(given->committed);
    CHECK(strlen(plan->moves) == horizon && plan->length == shift->query.horizon &&
              same(plan->cells[0], given->source) &&
              strncmp(plan->moves, given->committed, committed < horizon ? committed : horizon) ==
                  0,
          "agent %zu has the plan %s", agent, plan->moves);
    char heading = given->heading;
    size_t links = 0;
    for (size_t step = 0; step < horizon; step++) {
        char letter = plan->moves[step];
        int32_t link =
            letter == 'J' && links < plan->link_count ? (int32_t)plan->links[links++] : -1;
        bool is_legal = strchr(shift->query.rotate ? "W<>" : "W", letter) &&
                        same(plan->cells[step], plan->cells[step + 1]);
        ReferenceMove moves[REFERENCE_MOST_MOVES];
        for (size_t i = moves_from(shift, plan->cells[step], moves); i--;) {
            is_legal |= moves[i].letter == letter && moves[i].link == link &&
                        same(moves[i].to, plan->cells[step + 1]) &&
                        (!shift->query.rotate || letter == heading || letter == 'J');
        }
        CHECK(is_legal, "step %zu of agent %zu's %s is not allowed", step + 1, agent, plan->moves);
        heading = heading_after(heading, letter);
    }
    CHECK(links == plan->link_count, "agent %zu has too many links", agent);
}

static void check_collisions(const Shift *shift) {
    const MazedNextPlan *plans = shift->result.plans;
    size_t *entered_by = new_cell_table(shift);
    for (int32_t step = 1; step <= shift->query.horizon; step++) {
        for (size_t i = 0; i < shift->query.agent_count; i++) {
            const MazedCell *to = &plans[i].route.cells[step];
            size_t other = entered_by[index_of(shift, to[-1])];
            CHECK(!entered_by[index_of(shift, *to)] &&
                      !(other && same(plans[other - 1].route.cells[step - 1], *to)),
                  "agent %zu collides at step %d", i, step);
            entered_by[index_of(shift, *to)] = i + 1;
        }
        for (size_t i = 0; i < shift->query.agent_count; i++) {
            entered_by[index_of(shift, plans[i].route.cells[step])] = 0;
        }
    }
    free(entered_by);
}

/* Where an agent is with its goals after some steps of its plan. */
typedef struct {
    int32_t reached[SHIFT_MOST_GOALS];
    size_t count;
    int32_t arrival; /* at the next goal, if it is waiting there; or -1 */
} GoalWalk;

static GoalWalk walk_goals(const Shift *shift, size_t agent, int32_t steps) {
    const MazedNextAgent *given = &shift->agents[agent];
    const MazedPlan *plan = &shift->result.plans[agent].route;
    GoalWalk walk = {.arrival = -1};
    for (int32_t step = 0; step <= steps; step++) {
        CHECK(walk.arrival < 0 || plan->moves[step - 1] == 'W' ||
                  (size_t)step <= strlen(given->committed),
              "agent %zu breaks off its dwell in %s", agent, plan->moves);
        while (walk.count < given->goal_count) {
            const MazedGoal *goal = &given->goals[walk.count];
            walk.arrival = !same(plan->cells[step], goal->cell) ? -1
                           : walk.arrival < 0                   ? step
                                                                : walk.arrival;
            if (walk.arrival < 0 || step < walk.arrival + (int32_t)goal->dwell) {
                break;
            }
            walk.reached[walk.count++] = step;
            walk.arrival = -1;
        }
    }
    return walk;
}

static bool can_reach(const Shift *shift, MazedCell from, MazedCell to) {
    if (reference_can_stand(&shift->reference, from)) {
        return reference_cost(&shift->reference, from, to) < INFINITY;
    }
    bool can = false;
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    for (size_t i = moves_from(shift, from, moves); i--;) {
        can |= !same(moves[i].to, from) &&
               reference_cost(&shift->reference, moves[i].to, to) < INFINITY;
    }
    return can;
}

/* A search is slow, so an agent with no `reason` is only sometimes asked whether it needs one. */
static void check_goals(const Shift *shift, size_t agent) {
    const MazedNextAgent *given = &shift->agents[agent];
    const MazedNextPlan *plan = &shift->result.plans[agent];
    GoalWalk walk = walk_goals(shift, agent, shift->query.horizon);
    CHECK(walk.count == plan->reached_count &&
              (walk.count == 0 ||
               memcmp(walk.reached, plan->reached, walk.count * sizeof(int32_t)) == 0),
          "agent %zu reached %zu goals, and not %zu", agent, walk.count, plan->reached_count);
    MazedFleetOutcome outcome = MAZED_FLEET_SOLVED;
    bool is_sampled = (shift->random.state + agent) % 16 == 0 && !given->committed[0];
    if (walk.count < given->goal_count && walk.arrival < 0 && (plan->outcome || is_sampled)) {
        MazedCell goal = given->goals[walk.count].cell;
        outcome = !reference_can_stand(&shift->reference, goal) ? MAZED_FLEET_DESTINATION_BLOCKED
                  : can_reach(shift, plan->route.cells[shift->query.horizon], goal)
                      ? MAZED_FLEET_SOLVED
                      : MAZED_FLEET_NO_PATH;
    }
    CHECK(plan->outcome == outcome, "agent %zu has outcome %d, and not %d", agent, plan->outcome,
          outcome);
}

void shift_check(const Shift *shift) {
    for (size_t agent = 0; agent < shift->query.agent_count; agent++) {
        check_moves(shift, agent);
        check_goals(shift, agent);
    }
    check_collisions(shift);
}

void shift_plan(Shift *shift) {
    MazedStatus status =
        mazed_fleet_next(shift->map, &shift->query, &shift->context, &shift->result);
    MazedCommittedFault fault = shift->result.committed;
    CHECK(status == MAZED_OK, "status %d; error %d of agents %zu and %zu at step %d", status,
          fault.error, fault.agent_index, fault.other_index, fault.step);
    shift->query.state = shift->result.state;
    shift_check(shift);
}

void shift_advance(Shift *shift, size_t agent, int32_t steps, int32_t committed) {
    MazedNextAgent *given = &shift->agents[agent];
    ShiftRobot *robot = &shift->robots[agent];
    const MazedPlan *plan = &shift->result.plans[agent].route;
    GoalWalk walk = walk_goals(shift, agent, steps);
    robot->finished += walk.count;
    given->goal_count -= walk.count;
    memmove(robot->goals, robot->goals + walk.count, given->goal_count * sizeof(MazedGoal));
    if (walk.arrival >= 0) {
        robot->goals[0].dwell -= (uint32_t)(steps - walk.arrival);
    }
    size_t links = 0;
    for (int32_t step = 0; step < steps; step++) {
        given->heading = heading_after(given->heading, plan->moves[step]);
        links += plan->moves[step] == 'J';
    }
    given->source = plan->cells[steps];
    given->link_count = 0;
    for (int32_t i = 0; i < committed; i++) {
        robot->committed[i] = plan->moves[steps + i];
        if (robot->committed[i] == 'J') {
            robot->links[given->link_count++] = plan->links[links++];
        }
    }
    robot->committed[committed] = '\0';
}

static bool may_begin(const MazedNextPlan *plan, int32_t step, const int32_t *finished) {
    bool may = true;
    for (size_t i = 0; i < plan->after_count; i++) {
        may &= plan->after[i].step != step ||
               finished[plan->after[i].agent] >= plan->after[i].its_step;
    }
    return may;
}

/* An agent holds both cells from the beginning of a move to its end. */
void shift_run_late(Shift *shift, int32_t *steps) {
    const MazedNextPlan *plans = shift->result.plans;
    int32_t count = (int32_t)shift->query.agent_count;
    int32_t horizon = shift->query.horizon;
    int32_t finished[SHIFT_MOST_AGENTS] = {0};
    bool is_moving[SHIFT_MOST_AGENTS] = {0};
    size_t *holders = new_cell_table(shift);
    for (int32_t i = 0; i < count; i++) {
        holders[index_of(shift, plans[i].route.cells[0])] = (size_t)i + 1;
    }
    CHECK(count > 0 && horizon > 0, "%s", "nothing to run");
    int32_t moment = random_between(&shift->random, count * horizon, 2 * count * horizon - 1);
    for (int32_t event = 0; event < 2 * count * horizon; event++) {
        int32_t agent = random_between(&shift->random, 0, count - 1);
        for (int32_t asked = 0;
             !is_moving[agent] && (finished[agent] == horizon ||
                                   !may_begin(&plans[agent], finished[agent] + 1, finished));
             agent = (agent + 1) % count) {
            CHECK(++asked < count, "all wait after %d events", event);
        }
        const MazedCell *from = &plans[agent].route.cells[finished[agent]];
        size_t *holder = &holders[index_of(shift, from[1])];
        CHECK(*holder == 0 || *holder == (size_t)agent + 1, "agent %d runs into %zu", agent,
              *holder - 1);
        if (is_moving[agent]) {
            holders[index_of(shift, from[0])] = 0;
            finished[agent]++;
        }
        *holder = (size_t)agent + 1;
        is_moving[agent] = !is_moving[agent];
        for (int32_t i = 0; event == moment && i < count; i++) {
            steps[i] = finished[i] + is_moving[i];
        }
    }
    free(holders);
}
