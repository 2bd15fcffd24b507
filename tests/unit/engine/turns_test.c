#include <math.h>
#include <stdlib.h>

#include "grid/route.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

/* The oracle relaxes states of (cell, heading) until nothing changes. A heading is a place in the
 * 3x3 square around a cell, whose middle stands for "has not moved yet". */
enum { HEADINGS = 9, NO_HEADING = 4, MAX_SIDE = 9, STATES = MAX_SIDE * MAX_SIDE * HEADINGS };

typedef struct {
    double cost;
    int turns;
} Score;

static bool improve(Score *score, Score other) {
    bool is_better = costs_equal(other.cost, score->cost)
                         ? !isinf(other.cost) && other.turns < score->turns
                         : other.cost < score->cost;
    *score = is_better ? other : *score;
    return is_better;
}

static int state_of(MazedCell cell, int heading) {
    return (cell.row * MAX_SIDE + cell.col) * HEADINGS + heading;
}

static void spread(const Reference *reference, Score *scores) {
    bool is_done[STATES] = {0};
    for (bool changed = true; changed;) {
        changed = false;
        for (int state = 0; state < STATES; state++) {
            MazedCell from = {state / HEADINGS / MAX_SIDE, state / HEADINGS % MAX_SIDE};
            int heading = state % HEADINGS;
            for (int way = 0; way < HEADINGS && !is_done[state] && !isinf(scores[state].cost);
                 way++) {
                MazedCell to = {from.row + way / 3 - 1, from.col + way % 3 - 1};
                Score next = {scores[state].cost + reference_move_cost(reference, from, to),
                              scores[state].turns + (heading != NO_HEADING && heading != way)};
                if (way != NO_HEADING && !isinf(next.cost) &&
                    improve(&scores[state_of(to, way)], next)) {
                    is_done[state_of(to, way)] = false;
                    changed = true;
                }
            }
            is_done[state] = true;
        }
    }
}

static void keep_only(Score *scores, MazedCell cell) {
    for (int state = 0; state < STATES; state++) {
        if (state - state % HEADINGS != state_of(cell, 0)) {
            scores[state] = (Score){INFINITY, 0};
        }
    }
}

static Score best_in_order(const Reference *reference, const MazedQuery *query,
                           const uint32_t *order, MazedCell *end) {
    Score scores[STATES];
    for (int state = 0; state < STATES; state++) {
        scores[state] = (Score){state == state_of(query->source, NO_HEADING) ? 0 : INFINITY, 0};
    }
    MazedCell at = query->source;
    for (size_t i = 0; i < query->via.count; i++) {
        spread(reference, scores);
        at = query->via.cells[order[i]];
        keep_only(scores, at);
    }
    spread(reference, scores);
    MazedCells ends = query->destinations.count ? query->destinations : (MazedCells){&at, 1};
    Score best = {INFINITY, 0};
    for (size_t i = 0; i < ends.count * HEADINGS; i++) {
        if (improve(&best, scores[state_of(ends.cells[i / HEADINGS], (int)(i % HEADINGS))])) {
            *end = ends.cells[i / HEADINGS];
        }
    }
    return best;
}

static int turns_of(const MazedRoute *route) {
    const MazedCell *corners = route->corners.cells;
    int turns = 0;
    for (size_t i = 2; i < route->corners.count; i++) {
        turns += direction_between(corners[i - 2], corners[i - 1]) !=
                 direction_between(corners[i - 1], corners[i]);
    }
    return turns;
}

static void check_turns(Trial *trial, const MazedQuery *query, const MazedResult *result) {
    uint32_t order[] = {0, 1, 2, 3};
    Score best = {INFINITY, 0};
    MazedCell end = query->source;
    do {
        improve(&best, best_in_order(&trial->reference, query, order, &end));
    } while (query->optimize_order && next_order(order, query->via.count));
    reference_check_route(&trial->reference, &result->route, query->source,
                          query->via.count ? result->end : end, query->via);
    REQUIRE(costs_equal(result->route.cost, best.cost), "not a cheapest route");
    REQUIRE(turns_of(&result->route) == best.turns, "%d turns, not %d", turns_of(&result->route),
            best.turns);
}

START_TEST(no_cheapest_route_has_fewer_turns) {
    static const MazedAlgorithm ALGORITHMS[] = {MAZED_AUTO, MAZED_DIJKSTRA, MAZED_ASTAR};
    MazedResult result = {0};
    int checked = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Trial trial;
        trial_open(&trial, seed, MAX_SIDE);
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

/* The way along the left and the bottom turns once, and enters one cell of cost `dearer`. */
static int turns_with_a_corner_costing(double dearer) {
    MazedGrid *grid = grid_drawn("..#/.../#..");
    mazed_grid_open(grid, (MazedCell){2, 0}, dearer);
    Trial trial;
    trial_open_on(&trial, grid, mazed_default_rules());
    MazedQuery query = {
        .destinations = {&(MazedCell){2, 2}, 1}, .fewest_turns = true, .want_path = true};
    MazedResult result = {0};
    trial_solve(&trial, &query, &result);
    int turns = turns_of(&result.route);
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

SUITE("engine/turns", no_cheapest_route_has_fewer_turns,
      costs_at_the_edge_of_a_tie_still_give_a_whole_route,
      costs_tie_within_a_billionth_of_the_whole_route)
