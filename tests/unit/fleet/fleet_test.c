#include <string.h>

#include "base/array.h"
#include "support/faults.h"
#include "support/fleets.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/teams.h"

static const MazedContext ALONE = {0};

static MazedStatus ask(FleetTrial *trial, uint64_t improve_ms, const MazedContext *context,
                       MazedFleetResult *result) {
    trial->query.improve_ms = improve_ms;
    return mazed_fleet(trial->map, &trial->query, context, result);
}

static void open_drawn(FleetTrial *trial, const char *drawing, const MazedAgent *agents,
                       size_t count) {
    fleet_trial_open(trial, &(Random){0}, grid_drawn(drawing), false, 0);
    memcpy(trial->agents, agents, count * sizeof *agents);
    trial->query.agent_count = count;
}

static void open_crowd(FleetTrial *trial, uint64_t seed, int32_t side, size_t agents) {
    Random random = {seed};
    fleet_trial_open(trial, &random, grid_generated(&random, LAYOUT_OPEN, side, side, false),
                     seed % 2, agents);
}

START_TEST(tiny_fleets_agree_with_brute_force) {
    int unsolvable = 0;
    int improved = 0;
    MazedFleetResult result = {0};
    for (uint64_t seed = 0; seed < 1200; seed++) {
        Random random = {seed};
        size_t agents = 2 + seed % 3;
        int32_t rows = random_between(&random, 1, agents == 4 ? 2 : 3);
        int32_t cols = random_between(&random, 2, agents == 2 ? 11 : 4);
        FleetTrial trial;
        fleet_trial_open(&trial, &random, grid_generated(&random, LAYOUT_NOISE, rows, cols, false),
                         seed % 4 > 0, agents);
        int64_t least = fleet_brute_force(&trial);
        for (uint64_t improve_ms = 0; improve_ms <= 60000; improve_ms += 60000) {
            REQUIRE(ask(&trial, improve_ms, &ALONE, &result) == MAZED_OK, "seed %lu", seed);
            REQUIRE((result.outcome == MAZED_FLEET_NO_PLAN) == (least < 0), "seed %lu", seed);
            if (least >= 0) {
                fleet_check(&trial, &result);
                REQUIRE(result.optimal ? result.sum_of_costs == least : improve_ms == 0,
                        "seed %lu: %ld, and the least is %ld", seed, result.sum_of_costs, least);
                improved += result.sum_of_costs > least;
            }
        }
        unsolvable += least < 0;
        fleet_trial_close(&trial);
    }
    mazed_fleet_result_free(&result);
    ck_assert_int_gt(unsolvable, 100);
    ck_assert_int_gt(improved, 50);
}

/* Stands in for the clock. The first job that is shared out among a small fleet's team is the
 * neighbourhood search, and this team does something to it after some of its parts. */
typedef struct {
    MazedTeam team;
    MazedStop stop;
    size_t parts;
    bool abandons; /* or else the deadline passes */
} Interruption;

static MazedStatus run_until_interrupted(const MazedTeam *team, MazedTask *task, void *job,
                                         size_t count, const MazedContext *caller) {
    Interruption *interruption = (Interruption *)team;
    ck_assert_uint_gt(count, interruption->parts);
    ck_assert_int_eq(THREE_THREADS.run(&THREE_THREADS, task, job, interruption->parts, caller),
                     MAZED_OK);
    interruption->stop.abandoned = interruption->abandons;
    interruption->stop.deadline_ns = !interruption->abandons;
    return THREE_THREADS.run(&THREE_THREADS, task, job, count, caller);
}

static MazedStatus improve_until_interrupted(FleetTrial *trial, bool abandons,
                                             MazedFleetResult *result) {
    Interruption interruption = {{run_until_interrupted}, .parts = 60, .abandons = abandons};
    return ask(trial, UINT64_MAX,
               &(MazedContext){.stop = &interruption.stop, .team = &interruption.team}, result);
}

/* The destinations are where a random walk of all agents ends, so there is always a plan. */
START_TEST(plans_on_any_world_pass_the_checker) {
    MazedFleetResult first = {0};
    MazedFleetResult later = {0};
    for (uint64_t seed = 0; seed < 120; seed++) {
        Random random = {seed};
        Layout layout = (Layout)(seed % LAYOUT_SERPENTINE);
        int32_t rows = random_between(&random, 6, 28);
        int32_t cols = random_between(&random, 6, 28);
        FleetTrial trial;
        fleet_trial_open(&trial, &random, grid_generated(&random, layout, rows, cols, false),
                         seed % 4 > 0, (size_t)(rows * cols / (layout == LAYOUT_OPEN ? 9 : 20)));
        fleet_trial_scramble(&trial, &random, 100);
        REQUIRE(ask(&trial, 0, &ALONE, &first) == MAZED_OK, "seed %lu", seed);
        fleet_check(&trial, &first);
        MazedContext context = {.team = seed % 3 ? &THREE_THREADS : NULL};
        ck_assert_int_eq(ask(&trial, 0, &context, &later), MAZED_OK);
        for (size_t i = 0; i < trial.query.agent_count; i++) {
            REQUIRE(strcmp(first.plans[i].moves, later.plans[i].moves) == 0, "seed %lu", seed);
        }
        ck_assert_int_eq(ask(&trial, 5, &context, &later), MAZED_OK);
        fleet_check(&trial, &later);
        ck_assert_int_le(later.sum_of_costs, first.sum_of_costs);
        fleet_trial_close(&trial);
    }
    mazed_fleet_result_free(&first);
    mazed_fleet_result_free(&later);
}

/* Shelves of 2 by 10 cells. With `one_way_kinds` at 1 the aisles along them are one-way, and at 2
 * the crossings between them are too. */
static void open_warehouse(FleetTrial *trial, uint64_t seed, int one_way_kinds, size_t agents) {
    enum { ROWS = 19, COLS = 45 };
    MazedGrid *grid = mazed_grid_new(ROWS, COLS);
    for (int32_t i = 0; i < ROWS * COLS; i++) {
        if (i / COLS % 3 == 0 || i % COLS % 11 == 0) {
            mazed_grid_open(grid, (MazedCell){i / COLS, i % COLS}, 1);
        }
    }
    fleet_trial_open(trial, &(Random){seed}, grid, false, agents);
    mazed_map_free(trial->map);
    ReferenceWorld *world = &trial->world;
    for (int32_t i = 0; i < (one_way_kinds == 2 ? 10 : 7 * one_way_kinds); i++) {
        int32_t side = i < 7 ? 1 + 2 * (i % 2) : 2 * (i % 2);
        MazedArea area = i < 7 ? (MazedArea){{3 * i, 0}, {3 * i, COLS - 1}}
                               : (MazedArea){{0, 11 * (i - 6)}, {ROWS - 1, 11 * (i - 6)}};
        world->one_way[world->one_way_count].area = area;
        world->one_way[world->one_way_count++].direction = "DRUL"[side];
        mazed_grid_one_way(grid, area, (MazedSide)(1 << side));
    }
    trial->map = mazed_map_new(grid, mazed_default_rules(), (MazedCells){0});
}

/* A quarter of the cells are taken, or a fifth. Two-way aisles need swaps, and the rest rerouting.
 */
START_TEST(one_wide_aisles_are_solved) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        int kinds = (int)(seed % 3);
        FleetTrial trial;
        MazedFleetResult result = {0};
        open_warehouse(&trial, seed, kinds, kinds < 2 ? 96 : 75);
        REQUIRE(ask(&trial, 0, &ALONE, &result) == MAZED_OK, "seed %lu", seed);
        fleet_check(&trial, &result);
        mazed_fleet_result_free(&result);
        fleet_trial_close(&trial);
    }
}

START_TEST(two_who_cannot_pass_are_found_in_a_crowd) {
    MazedAgent agents[14] = {{{0, 0}, {0, 7}}, {{0, 7}, {0, 0}}};
    for (int32_t i = 0; i < 12; i++) {
        agents[2 + i] = (MazedAgent){{2 + i / 8, i % 8}, {5 - i / 8, 7 - i % 8}};
    }
    FleetTrial trial;
    open_drawn(&trial, "......../########/......../......../......../........", agents, 14);
    MazedFleetResult result = {0};
    ck_assert_int_eq(ask(&trial, 0, &ALONE, &result), MAZED_OK);
    ck_assert_int_eq(result.outcome, MAZED_FLEET_NO_PLAN);
    fleet_trial_close(&trial);
}

START_TEST(every_agent_at_fault_is_named) {
    static const MazedAgent AGENTS[] = {
        {{0, 0}, {0, 1}}, {{0, 2}, {0, 4}}, {{0, 3}, {0, 2}}, {{0, 1}, {0, 3}}, {{0, 4}, {0, 0}}};
    static const MazedFleetOutcome OUTCOMES[] = {MAZED_FLEET_NO_PATH, MAZED_FLEET_SOURCE_BLOCKED,
                                                 MAZED_FLEET_DESTINATION_BLOCKED,
                                                 MAZED_FLEET_NO_PATH};
    FleetTrial trial;
    open_drawn(&trial, "...#.", AGENTS, COUNT_OF(AGENTS));
    MazedFleetResult result = {0};
    ck_assert_int_eq(ask(&trial, 0, &ALONE, &result), MAZED_OK);
    ck_assert_int_eq(result.outcome, MAZED_FLEET_NO_PATH);
    ck_assert_uint_eq(result.agent_index, 1);
    ck_assert_uint_eq(result.fault_count, COUNT_OF(OUTCOMES));
    for (size_t i = 0; i < COUNT_OF(OUTCOMES); i++) {
        ck_assert_uint_eq(result.faults[i].agent_index, i + 1);
        ck_assert_int_eq(result.faults[i].outcome, OUTCOMES[i]);
    }
    mazed_fleet_result_free(&result);
    fleet_trial_close(&trial);
}

START_TEST(a_bad_argument_gets_a_status) {
    static const MazedAgent BAD[] = {
        {{0, 0}, {0, 2}}, {{0, 2}, {0, 1}}, {{0, 3}, {0, 2}}, {{0, 2}, {-1, 0}}};
    FleetTrial trial;
    MazedFleetResult result = {0};
    open_drawn(&trial, "...", (MazedAgent[]){{{0, 0}, {0, 1}}, {{0, 1}, {0, 2}}}, 2);
    const MazedFleetQuery *query = &trial.query;
    ck_assert_int_eq(mazed_fleet(NULL, query, &ALONE, &result), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet(trial.map, NULL, &ALONE, &result), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet(trial.map, query, NULL, &result), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet(trial.map, query, &ALONE, NULL), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_fleet(trial.map, &(MazedFleetQuery){.agent_count = 1}, &ALONE, &result),
                     MAZED_INVALID_ARGUMENT);
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        trial.agents[1] = BAD[i];
        ck_assert_int_eq(ask(&trial, 0, &ALONE, &result), MAZED_INVALID_ARGUMENT);
    }
    fleet_trial_close(&trial);
}

START_TEST(the_deadline_brings_the_best_plan_so_far) {
    FleetTrial trial;
    MazedFleetResult result = {0};
    open_crowd(&trial, 0, 14, 60);
    ck_assert_int_eq(ask(&trial, 0, &ALONE, &result), MAZED_OK);
    int64_t first_cost = result.sum_of_costs;
    ck_assert_int_eq(improve_until_interrupted(&trial, false, &result), MAZED_OK);
    fleet_check(&trial, &result);
    ck_assert_int_lt(result.sum_of_costs, first_cost);
    MazedStop passed = {.deadline_ns = 1};
    ck_assert_int_eq(ask(&trial, 0, &(MazedContext){.stop = &passed}, &result), MAZED_TIMED_OUT);
    fleet_trial_close(&trial);
}

START_TEST(abandoning_ends_an_improvement) {
    FleetTrial trial;
    MazedFleetResult result = {0};
    open_crowd(&trial, 0, 14, 60);
    ck_assert_int_eq(improve_until_interrupted(&trial, true, &result), MAZED_ABANDONED);
    fleet_trial_close(&trial);
}

START_TEST(each_allocation_may_fail) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        FleetTrial trial;
        open_crowd(&trial, seed, 6, seed < 2 ? 5 : 14);
        MazedFleetResult result = {0};
        bool has_failed = true;
        for (long n = 0; has_failed && n < 1500; n += 1 + n / 50) {
            faults_fail_allocation(n);
            MazedStatus status = ask(&trial, 2, &ALONE, &result);
            has_failed = faults_disarm();
            REQUIRE(status == MAZED_OK || (has_failed && status == MAZED_NO_MEMORY), "%ld", n);
            if (status == MAZED_OK && result.outcome != MAZED_FLEET_NO_PLAN) {
                fleet_check(&trial, &result);
            }
        }
        mazed_fleet_result_free(&result);
        fleet_trial_close(&trial);
    }
}

SUITE("fleet", tiny_fleets_agree_with_brute_force, plans_on_any_world_pass_the_checker,
      one_wide_aisles_are_solved, two_who_cannot_pass_are_found_in_a_crowd,
      every_agent_at_fault_is_named, a_bad_argument_gets_a_status,
      the_deadline_brings_the_best_plan_so_far, abandoning_ends_an_improvement,
      each_allocation_may_fail)
