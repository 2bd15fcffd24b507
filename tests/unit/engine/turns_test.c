#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/cpu.h"
#include "grid/route.h"
#include "support/grids.h"
#include "support/oracle.h"
#include "support/suite.h"
#include "support/trials.h"

static void check_turns(Trial *trial, const MazedQuery *query, const MazedResult *result) {
    MazedCell end = query->source;
    Score best = oracle_score(&trial->reference, query, &end);
    reference_check_route(&trial->reference, &result->route, query->source,
                          query->via.count ? result->end : end, query->via);
    REQUIRE(costs_equal(result->route.cost, best.cost), "not a cheapest route");
    REQUIRE(turns_of(&trial->reference, &result->route) == best.turns, "%d turns, not %d",
            turns_of(&trial->reference, &result->route), best.turns);
}

START_TEST(no_cheapest_route_has_fewer_turns) {
    static const MazedAlgorithm ALGORITHMS[] = {MAZED_AUTO, MAZED_DIJKSTRA, MAZED_ASTAR};
    MazedResult result = {0};
    int checked = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Trial trial;
        trial_open(&trial, seed, ORACLE_SIDE);
        MazedQuery query = trial_query(&trial, seed % 4 ? 3 : 4);
        query.algorithm = ALGORITHMS[seed % 3];
        query.fewest_turns = query.want_path = true;
        trial_solve(&trial, &query, &result);
        if (result.outcome == MAZED_REACHED) {
            check_turns(&trial, &query, &result);
            checked++;
        }
        trial_close(&trial);
    }
    ck_assert_int_gt(checked, 1000);
    mazed_result_free(&result);
}
END_TEST

/* The way along the left and the bottom turns once, and enters one cell of cost `cost`. */
static int turns_with_a_corner_costing(double cost) {
    MazedGrid *grid = grid_drawn("..#/.../#..");
    mazed_grid_open(grid, (MazedCell){2, 0}, cost);
    Trial trial;
    trial_open_on(&trial, grid, mazed_default_rules());
    MazedQuery query = {
        .destinations = {&(MazedCell){2, 2}, 1}, .fewest_turns = true, .want_path = true};
    MazedResult result = {0};
    trial_solve(&trial, &query, &result);
    int turns = turns_of(&trial.reference, &result.route);
    mazed_result_free(&result);
    trial_close(&trial);
    return turns;
}

START_TEST(costs_tie_within_a_billionth_of_the_whole_route) {
    ck_assert_int_eq(turns_with_a_corner_costing(1 + 3e-9), 1);
    ck_assert_int_eq(turns_with_a_corner_costing(1 + 5e-9), 2);
}
END_TEST

START_TEST(costs_at_the_edge_of_a_tie_still_give_a_whole_route) {
    static const double COSTS[][2] = {
        {1, 1 + 4e-9}, {0.1, 0.1 + 1e-9}, {MAZED_MIN_COST, MAZED_MAX_COST}};
    MazedResult result = {0};
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Random random = {seed};
        MazedGrid *grid = mazed_grid_new(8, 8);
        for (int32_t i = 0; i < 64; i++) {
            mazed_grid_open(grid, (MazedCell){i / 8, i % 8},
                            COSTS[seed % 3][random_chance(&random, 30)]);
        }
        Trial trial;
        trial_open_on(&trial, grid, random_rules(&random));
        trial.random = random;
        MazedQuery query = trial_query(&trial, 4);
        query.fewest_turns = false;
        trial_solve(&trial, &query, &result);
        double least = result.route.cost;
        query.fewest_turns = query.want_path = true;
        trial_solve(&trial, &query, &result);
        reference_check_route(&trial.reference, &result.route, query.source, result.end, query.via);
        REQUIRE(fabs(result.route.cost - least) <= 2e-9 * least, "seed %d", (int)seed);
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

/* The named algorithm takes every move, and `auto` jumps. */
static bool check_jumps(Trial *trial, MazedQuery query, MazedResult results[2]) {
    query.want_path = true;
    for (int named = 0; named < 2; named++) {
        query.algorithm = named ? MAZED_DIJKSTRA : MAZED_AUTO;
        trial_solve(trial, &query, &results[named]);
    }
    REQUIRE(results[0].outcome == results[1].outcome, "another outcome");
    if (results->outcome != MAZED_REACHED) {
        return false;
    }
    REQUIRE(costs_equal(results[0].route.cost, results[1].route.cost), "cost %.9f, not %.9f",
            results[0].route.cost, results[1].route.cost);
    Reference reference = trial->reference;
    reference.turn_cost = query.turn_cost;
    reference.heading = query.heading;
    reference_check_route(&reference, &results->route, query.source, results->end, query.via);
    REQUIRE(!query.fewest_turns ||
                turns_of(&reference, &results[0].route) == turns_of(&reference, &results[1].route),
            "more turns");
    REQUIRE(query.via.count || cell_equal(results[0].end, results[1].end), "another destination");
    return true;
}

START_TEST(jumps_find_what_every_move_does) {
    static const double TURN_COSTS[] = {0, 0, 0.01, 0.5, 1, 2, 7.3, 1000};
    MazedResult results[2] = {0};
    int reached = 0;
    int counted_by_jumps = 0;
    for (uint64_t seed = 0; seed < 6000; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 60 ? 20 : 140, false);
        double turn_cost = TURN_COSTS[random_next(&random) % COUNT_OF(TURN_COSTS)];
        MazedRules rules = random_rules(&random);
        rules.diagonal =
            turn_cost > 0 && seed % 4 ? MAZED_DIAGONAL_NO_CORNER_CUTTING : MAZED_DIAGONAL_NEVER;
        MazedCell cells[6];
        for (size_t i = 0; i < COUNT_OF(cells); i++) {
            cells[i] = random_open_cell(&random, grid);
        }
        Trial trial;
        trial_open_on(&trial, grid, rules);
        cpu_force_portable(seed % 7 == 0);
        bool is_reached = check_jumps(&trial,
                                      (MazedQuery){.source = cells[0],
                                                   .via = {cells + 1, seed % 5 < 3 ? seed % 5 : 0},
                                                   .destinations = {cells + 3, 1 + seed % 3},
                                                   .heading = "\0\0DRUL"[random_next(&random) % 6],
                                                   .has_max_cost = seed % 11 == 0,
                                                   .max_cost = 12,
                                                   .turn_cost = turn_cost,
                                                   .fewest_turns = turn_cost == 0},
                                      results);
        reached += is_reached;
        counted_by_jumps += is_reached && turn_cost == 0 && results->algorithm == MAZED_ASTAR;
        trial_close(&trial);
    }
    ck_assert_int_gt(reached, 3500);
    ck_assert_int_gt(counted_by_jumps, 300);
    mazed_result_free(&results[0]);
    mazed_result_free(&results[1]);
}
END_TEST

SUITE("engine/turns", jumps_find_what_every_move_does, no_cheapest_route_has_fewer_turns,
      costs_at_the_edge_of_a_tie_still_give_a_whole_route,
      costs_tie_within_a_billionth_of_the_whole_route)
