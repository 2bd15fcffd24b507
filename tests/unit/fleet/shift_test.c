/* Long shifts on random worlds, and the edges of mazed_fleet_next(). */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/shifts.h"
#include "support/suite.h"
#include "support/teams.h"

static Shift shift;

static void open_random(uint64_t seed, int32_t longest_side) {
    Random random = {seed};
    int32_t rows = random_between(&random, 5, longest_side);
    int32_t cols = random_between(&random, 5, longest_side);
    Layout layout = (Layout)(seed % LAYOUT_SERPENTINE);
    shift_open(&shift, seed, grid_generated(&random, layout, rows, cols, seed % 5 == 0),
               seed % 3 > 0);
    for (int32_t i = rows * cols / random_between(&random, 4, 12); i >= 0; i--) {
        shift_add_agent(&shift, random_open_cell(&random, shift.grid));
    }
    shift.query.rotate = random_chance(&random, 40);
}

/* A few agents stay idle, and one whose goal cannot be reached soon gets others. */
static void hand_out_goals(void) {
    Random *random = &shift.random;
    for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
        if (shift.result.plans && shift.result.plans[agent].outcome && random_chance(random, 50)) {
            shift.agents[agent].goal_count = 0;
        }
        /* A new dwell could begin in the way of moves that others are committed to. */
        bool may_dwell = shift.query.state == NULL || shift.query.horizon == 1 || shift.seed % 2;
        while (agent % 9 != 8 && shift.agents[agent].goal_count < 1 + agent % SHIFT_MOST_GOALS) {
            shift_add_goal(&shift, agent, random_open_cell(random, shift.grid),
                           may_dwell && random_chance(random, 40)
                               ? (uint32_t)random_between(random, 1, 6)
                               : 0);
        }
    }
}

static size_t goals_finished(void) {
    size_t count = 0;
    for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
        count += shift.robots[agent].finished;
    }
    return count;
}

/* Closes a run of cells, whoever stands there, or opens all again. */
static void change_the_map(void) {
    MazedCell cells[SHIFT_MOST_CLOSED];
    MazedCell cell = random_open_cell(&shift.random, shift.grid);
    size_t count = 0;
    for (int32_t left = random_between(&shift.random, -2, 6); left > 0 && cell.col >= 0;
         left--, cell.col--) {
        cells[count++] = cell;
    }
    shift_set_closed(&shift, cells, count);
}

static void spoil_the_state(void) {
    char *state = shift.result.state;
    int32_t at = random_between(&shift.random, 0, (int32_t)strlen(state) - 1);
    state[at] =
        (char)(random_chance(&shift.random, 50) ? 0 : random_between(&shift.random, 1, 255));
    shift.query.state = random_chance(&shift.random, 30) ? NULL : state;
}

/* The answer from nothing must be the one from tables that were kept and repaired. */
static void plan_with_and_without_the_cache(void) {
    MazedNextQuery cold = shift.query;
    MazedNextResult expected = {0};
    cold.cache = NULL;
    ck_assert_int_eq(mazed_fleet_next(shift.map, &cold, &(MazedContext){0}, &expected), MAZED_OK);
    shift_plan(&shift);
    REQUIRE(strcmp(expected.state, shift.result.state) == 0, "seed %lu", shift.seed);
    mazed_next_result_free(&expected);
}

START_TEST(two_replicas_run_a_shift_through_closures_and_spoilt_states) {
    size_t finished = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        open_random(seed, 16);
        MazedFleetCache *caches[] = {shift.query.cache, mazed_fleet_cache_new()};
        for (int round = 0; round < 80; round++) {
            shift.query.cache = caches[round % 2];
            shift.query.horizon = seed % 2 ? random_between(&shift.random, 1, 6) : 1;
            hand_out_goals();
            if (round % 7 == 6) {
                change_the_map();
            }
            if (round % 10 == 9) {
                plan_with_and_without_the_cache();
            } else {
                shift_plan(&shift);
            }
            int32_t steps = random_between(&shift.random, 1, shift.query.horizon);
            for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
                shift_advance(&shift, agent, steps, 0);
            }
            if (round % 23 == 18) {
                spoil_the_state();
            }
        }
        finished += goals_finished();
        mazed_fleet_cache_free(caches[0]);
        shift_close(&shift);
    }
    ck_assert_uint_gt(finished, 2000);
}

/* The last plans show that the others can keep out of the way, with a state or without. */
START_TEST(committed_moves_of_any_lengths_are_kept) {
    size_t finished = 0;
    for (uint64_t seed = 0; seed < 48; seed += 2) {
        open_random(seed + (seed % 4 ? 100 : 0), 14);
        shift.query.horizon = 8;
        shift.query.wants_after = seed % 3 == 0;
        for (int round = 0; round < 30; round++) {
            hand_out_goals();
            shift.query.state = round % 5 == 4 ? "" : shift.query.state;
            shift_plan(&shift);
            int32_t steps = random_between(&shift.random, 0, 3);
            for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
                shift_advance(&shift, agent, steps, random_between(&shift.random, 0, 5));
            }
        }
        finished += goals_finished();
        shift_close(&shift);
    }
    ck_assert_uint_gt(finished, 500);
}

START_TEST(late_robots_that_obey_after_neither_collide_nor_deadlock) {
    size_t finished = 0;
    for (uint64_t seed = 1; seed < 48; seed += 2) {
        open_random(seed, 16);
        shift.query.wants_after = true;
        for (int round = 0; round < 20; round++) {
            shift.query.horizon = random_between(&shift.random, 1, 12);
            hand_out_goals();
            shift_plan(&shift);
            int32_t steps[SHIFT_MOST_AGENTS];
            shift_run_late(&shift, steps);
            for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
                shift_advance(&shift, agent, steps[agent], 0);
            }
        }
        finished += goals_finished();
        shift_close(&shift);
    }
    ck_assert_uint_gt(finished, 1000);
}

START_TEST(plans_that_threads_improve_pass_the_checker) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        shift_open(&shift, seed, grid_generated(&(Random){seed}, LAYOUT_OPEN, 20, 20, false),
                   seed == 3);
        while (shift.query.agent_count < SHIFT_MOST_AGENTS) {
            shift_add_agent(&shift, random_open_cell(&shift.random, shift.grid));
        }
        shift.context.team = &THREE_THREADS;
        shift.query.improve_ms = 6;
        shift.query.horizon = 2;
        shift.query.rotate = seed == 2;
        shift.query.wants_after = seed > 0;
        for (int round = 0; round < 10; round++) {
            int32_t steps[SHIFT_MOST_AGENTS];
            hand_out_goals();
            shift_plan(&shift);
            if (shift.query.wants_after) {
                shift_run_late(&shift, steps);
            }
            for (size_t agent = 0; agent < shift.query.agent_count; agent++) {
                shift_advance(&shift, agent, 2, 0);
            }
        }
        shift_close(&shift);
    }
}

START_TEST(a_lone_agent_takes_a_cheapest_route) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = {seed};
        shift_open(&shift, seed, grid_generated(&random, LAYOUT_NOISE, 9, 9, false), false);
        MazedCell source = random_open_cell(&random, shift.grid);
        MazedCell goal = random_open_cell(&random, shift.grid);
        shift_add_agent(&shift, source);
        shift_add_goal(&shift, 0, goal, 0);
        shift.query.horizon = SHIFT_LONGEST_HORIZON;
        shift_plan(&shift);
        const MazedNextPlan *plan = shift.result.plans;
        double steps = plan->reached_count ? plan->reached[0] : __builtin_inf();
        REQUIRE(costs_equal(steps, reference_cost(&shift.reference, source, goal) /
                                       mazed_grid_cost(shift.grid, goal)),
                "seed %lu", seed);
        REQUIRE(strspn(plan->route.moves + (plan->reached_count ? plan->reached[0] : 0), "W") ==
                    (size_t)(SHIFT_LONGEST_HORIZON - (plan->reached_count ? plan->reached[0] : 0)),
                "seed %lu: it does not stay", seed);
        shift_close(&shift);
    }
}

START_TEST(an_agent_that_is_held_up_stands_still) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        shift_open(&shift, seed, grid_drawn("...../...../....."), false);
        shift.query.rotate = seed % 2;
        shift.query.horizon = SHIFT_LONGEST_HORIZON;
        for (size_t agent = 0; agent < 2; agent++) {
            shift_add_agent(&shift, (MazedCell){1, 3 - 3 * (int32_t)agent});
            shift_add_goal(&shift, agent, (MazedCell){1, 3}, SHIFT_LONGEST_HORIZON);
            shift.agents[agent].heading = 'R';
        }
        shift_plan(&shift);
        const char *moves = shift.result.plans[1].route.moves;
        REQUIRE(strncmp(moves, "RR", 2) == 0 && strspn(moves + 2, "W") == SHIFT_LONGEST_HORIZON - 2,
                "seed %lu: %s", seed, moves);
        shift_close(&shift);
    }
}

START_TEST(committed_moves_that_cannot_be_made_are_named) {
    static const struct {
        const char *moves[4];
        bool wants_after;
        MazedCommittedFault fault;
    } CASES[] = {
        {{"", "RRR", "", ""}, false, {MAZED_COMMITTED_IMPOSSIBLE, 1, 1, 3}},
        {{"x", "", "", ""}, false, {MAZED_COMMITTED_IMPOSSIBLE, 0, 0, 1}},
        {{"R", "L", "", ""}, false, {MAZED_COMMITTED_COLLIDES, 1, 0, 1}},
        {{"WWR", "WWW", "", ""}, false, {MAZED_COMMITTED_COLLIDES, 1, 0, 3}},
        {{"R", "D", "L", "U"}, true, {MAZED_COMMITTED_RING, 3, 2, 1}},
        {{"R", "D", "L", "U"}, false, {MAZED_COMMITTED_OK, 0, 0, 0}},
        {{"RRR", "", "WWW", "WWW"}, false, {MAZED_COMMITTED_RUNS_OVER, 0, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        shift_open(&shift, i, grid_drawn("..../..##"), false);
        for (size_t agent = 0; agent < 4; agent++) {
            shift_add_agent(&shift, (MazedCell){agent > 1, agent == 1 || agent == 2});
            shift.agents[agent].committed = CASES[i].moves[agent];
        }
        shift.query.wants_after = CASES[i].wants_after;
        MazedStatus status =
            mazed_fleet_next(shift.map, &shift.query, &shift.context, &shift.result);
        MazedCommittedFault found = shift.result.committed;
        MazedCommittedFault fault = CASES[i].fault;
        REQUIRE(status == (fault.error ? MAZED_INVALID_ARGUMENT : MAZED_OK) &&
                    found.error == fault.error && found.agent_index == fault.agent_index &&
                    found.other_index == fault.other_index && found.step == fault.step,
                "case %zu: error %d of %zu and %zu at %d", i, found.error, found.agent_index,
                found.other_index, found.step);
        shift_close(&shift);
    }
}

START_TEST(a_bad_argument_gets_a_status) {
    const MazedNextAgent BAD[] = {{.source = {0, 0}, .heading = 'R'},
                                  {.source = {0, 3}, .heading = 'R'},
                                  {.source = {0, 1}},
                                  {.source = {0, 1}, .heading = 'R', .goal_count = 1},
                                  {{0, 1}, &(MazedGoal){{1, 0}, 0}, 1, .heading = 'R'}};
    shift_open(&shift, 0, grid_drawn("..."), false);
    shift_add_agent(&shift, (MazedCell){0, 0});
    const MazedContext *context = &shift.context;
    MazedNextQuery *query = &shift.query;
    ck_assert_int_eq(mazed_fleet_next(NULL, query, context, &shift.result), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet_next(shift.map, NULL, context, &shift.result),
                     MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet_next(shift.map, query, NULL, &shift.result),
                     MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet_next(shift.map, query, context, NULL), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet_next(shift.map, query,
                                      &(MazedContext){.stop = &(MazedStop){.deadline_ns = 1}},
                                      &shift.result),
                     MAZED_TIMED_OUT);
    query->horizon = MAZED_MAX_HORIZON + 1;
    ck_assert_int_eq(mazed_fleet_next(shift.map, query, context, &shift.result),
                     MAZED_INVALID_ARGUMENT);
    *query = (MazedNextQuery){shift.agents, 2, .rotate = true, .cache = query->cache};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        shift.agents[1] = BAD[i];
        REQUIRE(mazed_fleet_next(shift.map, query, context, &shift.result) ==
                    MAZED_INVALID_ARGUMENT,
                "case %zu", i);
    }
    shift_close(&shift);
}

/* The cache lives through the failures, and must stay right. */
START_TEST(each_allocation_may_fail) {
    for (uint64_t seed = 0; seed < 2; seed++) {
        shift_open(&shift, seed, grid_generated(&(Random){seed}, LAYOUT_OPEN, 6, 6, false), seed);
        while (shift.query.agent_count < 16) {
            shift_add_agent(&shift, random_open_cell(&shift.random, shift.grid));
        }
        shift.query.horizon = 2;
        shift.query.wants_after = true;
        hand_out_goals();
        MazedNextResult first = {0};
        for (int round = 0; round < 2; round++) {
            bool has_failed = true;
            for (long n = 0; has_failed; n++) {
                while (mazed_fleet_cache_trim(shift.query.cache)) {
                }
                shift_set_closed(&shift, shift.closed, 0);
                if (round == 1) {
                    shift.query.state = NULL;
                    ck_assert_int_eq(
                        mazed_fleet_next(shift.map, &shift.query, &shift.context, &first),
                        MAZED_OK);
                    shift.query.state = first.state;
                    shift_set_closed(&shift, &shift.agents[0].source, 1);
                }
                faults_fail_allocation(n);
                MazedStatus status =
                    mazed_fleet_next(shift.map, &shift.query, &shift.context, &shift.result);
                has_failed = faults_disarm();
                REQUIRE(status == MAZED_OK || (has_failed && status == MAZED_NO_MEMORY), "%ld", n);
                if (status == MAZED_OK) {
                    shift_check(&shift);
                }
                plan_with_and_without_the_cache();
                shift.query.state = NULL;
            }
        }
        mazed_next_result_free(&first);
        shift_close(&shift);
    }
}

SUITE("shift", two_replicas_run_a_shift_through_closures_and_spoilt_states,
      committed_moves_of_any_lengths_are_kept,
      late_robots_that_obey_after_neither_collide_nor_deadlock,
      plans_that_threads_improve_pass_the_checker, a_lone_agent_takes_a_cheapest_route,
      an_agent_that_is_held_up_stands_still, committed_moves_that_cannot_be_made_are_named,
      a_bad_argument_gets_a_status, each_allocation_may_fail)
