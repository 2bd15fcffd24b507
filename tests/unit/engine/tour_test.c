#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/tour.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

enum { MOST_STOPS = 120 };

/* Points in a plane, with a surcharge of up to `skew` on each leg in each direction. */
static Tour random_tour(Random *random, size_t stops, int32_t skew) {
    static double costs[(MOST_STOPS + 1) * (MOST_STOPS + 1)];
    MazedCell points[MOST_STOPS + 1];
    for (size_t i = 0; i <= stops; i++) {
        points[i].row = random_between(random, 0, 99);
        points[i].col = random_between(random, 0, 99);
    }
    for (size_t i = 0; i < (stops + 1) * (stops + 1); i++) {
        MazedCell from = points[i / (stops + 1)];
        MazedCell to = points[i % (stops + 1)];
        costs[i] =
            abs(from.row - to.row) + abs(from.col - to.col) + random_between(random, 0, skew);
    }
    return (Tour){stops, costs, skew > 0};
}

static double cost_of(const Tour *tour, const uint32_t *order) {
    bool is_visited[MOST_STOPS] = {0};
    double cost = 0;
    size_t from = tour->stops;
    for (size_t i = 0; i < tour->stops; from = order[i++]) {
        REQUIRE(order[i] < tour->stops && !is_visited[order[i]], "the order is no permutation");
        is_visited[order[i]] = true;
        cost += tour_cost(tour, from, order[i]);
    }
    return cost + tour_cost(tour, from, tour->stops);
}

START_TEST(the_exact_order_is_the_first_cheapest) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 140; seed++) {
        Tour tour = random_tour(&(Random){seed}, 1 + seed % 7, seed % 2 ? 40 : 0);
        uint32_t found[7];
        uint32_t order[7] = {0, 1, 2, 3, 4, 5, 6};
        ck_assert_int_eq(tour_solve_exactly(&tour, &context, found), MAZED_OK);
        double least = cost_of(&tour, found);
        while (cost_of(&tour, order) > least) {
            next_order(order, tour.stops);
        }
        ck_assert(memcmp(order, found, tour.stops * sizeof *order) == 0);
        while (next_order(order, tour.stops)) {
            REQUIRE(cost_of(&tour, order) >= least, "seed %d has a cheaper order", (int)seed);
        }
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

static MazedStatus search_from_the_given_order(const Tour *tour, const MazedContext *context,
                                               uint32_t *order) {
    for (uint32_t stop = 0; stop < tour->stops; stop++) {
        order[stop] = stop;
    }
    return tour_search(tour, context, order);
}

START_TEST(local_search_comes_close_to_the_exact_order) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    double exact = 0;
    double searched = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        Tour tour = random_tour(&(Random){seed}, 14, (int32_t)(seed % 3) * 50);
        uint32_t order[14];
        ck_assert_int_eq(tour_solve_exactly(&tour, &context, order), MAZED_OK);
        exact += cost_of(&tour, order);
        ck_assert_int_eq(search_from_the_given_order(&tour, &context, order), MAZED_OK);
        searched += cost_of(&tour, order);
    }
    ck_assert(exact <= searched && searched <= exact * 1.005);
    mazed_workspace_free(context.workspace);
}
END_TEST

/* The best round of a 10 by 12 lattice takes 120 unit steps. */
START_TEST(local_search_tours_a_lattice_well) {
    static double costs[120 * 120];
    for (int i = 0; i < 120 * 120; i++) {
        int from = i / 120 * 37 % 120;
        int to = i % 120 * 37 % 120;
        costs[i] = abs(from / 12 - to / 12) + abs(from % 12 - to % 12);
    }
    Tour tour = {119, costs, false};
    uint32_t order[119];
    MazedContext context = {.workspace = mazed_workspace_new()};
    ck_assert_int_eq(search_from_the_given_order(&tour, &context, order), MAZED_OK);
    ck_assert(cost_of(&tour, order) <= 122);
    mazed_workspace_free(context.workspace);
}
END_TEST

/* Stops along aisles that go right and left in turn, and are joined at both ends. */
static Tour aisle_tour(Random *random, size_t stops) {
    enum { LENGTH = 200 };
    static double costs[(MOST_STOPS + 1) * (MOST_STOPS + 1)];
    MazedCell points[MOST_STOPS + 1]; /* an aisle, and how far along it */
    for (size_t i = 0; i <= stops; i++) {
        points[i].row = random_between(random, 0, 11);
        points[i].col = random_between(random, 0, LENGTH);
    }
    for (size_t i = 0; i < (stops + 1) * (stops + 1); i++) {
        MazedCell from = points[i / (stops + 1)];
        MazedCell to = points[i % (stops + 1)];
        int32_t apart = abs(from.row - to.row);
        int32_t way_back = apart % 2 ? 0 : LENGTH + (apart ? 0 : 6);
        costs[i] = apart == 0 && from.col <= to.col
                       ? to.col - from.col
                       : LENGTH - from.col + 3 * apart + way_back + to.col;
    }
    return (Tour){stops, costs, true};
}

START_TEST(each_tour_of_one_way_aisles_is_within_half_a_percent) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 30; seed++) {
        Tour tour = aisle_tour(&(Random){seed}, TOUR_MOST_EXACT_STOPS);
        uint32_t order[TOUR_MOST_EXACT_STOPS];
        ck_assert_int_eq(tour_solve_exactly(&tour, &context, order), MAZED_OK);
        double exact = cost_of(&tour, order);
        ck_assert_int_eq(search_from_the_given_order(&tour, &context, order), MAZED_OK);
        REQUIRE(cost_of(&tour, order) <= exact * 1.005, "seed %d", (int)seed);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

START_TEST(more_than_15_stops_are_not_called_optimal) {
    Trial trial;
    MazedGrid *grid = grid_generated(&(Random){3}, LAYOUT_OPEN, 20, 20, true);
    trial_open_on(&trial, grid, (MazedRules){MAZED_DIAGONAL_ALWAYS, M_SQRT2, 1});
    MazedResult result = {0};
    for (int32_t stops = 15; stops <= 17; stops++) {
        MazedQuery query = {.via = trial_cells(&trial, trial.stops, stops), .want_path = true};
        trial_solve(&trial, &query, &result);
        double as_given = result.route.cost;
        query.optimize_order = true;
        trial_solve(&trial, &query, &result);
        ck_assert(result.optimal == (stops == 15) && result.route.cost < as_given);
        reference_check_route(&trial.reference, &result.route, query.source,
                              trial.stops[result.order[stops - 1]], query.via);
    }
    mazed_result_free(&result);
    trial_close(&trial);
}
END_TEST

SUITE("engine/tour", the_exact_order_is_the_first_cheapest,
      local_search_comes_close_to_the_exact_order, local_search_tours_a_lattice_well,
      each_tour_of_one_way_aisles_is_within_half_a_percent,
      more_than_15_stops_are_not_called_optimal)
