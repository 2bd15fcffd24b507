/* Legs to the cheapest of several ends, which the fast solvers try one by one while they are few.
 */
#include <math.h>
#include <stdlib.h>

#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

enum { MOST_ENDS = 48 };

/* The first end that ties for the least cost, or `count` if none is within the limit. */
static size_t first_cheapest(const Trial *trial, const MazedQuery *query, double *least) {
    double *costs = reference_costs(&trial->reference, query->source);
    size_t first = query->destinations.count;
    *least = INFINITY;
    for (size_t i = 0; i < query->destinations.count; i++) {
        MazedCell end = query->destinations.cells[i];
        double cost = costs[end.row * mazed_grid_cols(trial->grid) + end.col];
        if (cost < *least && !costs_equal(cost, *least) &&
            (!query->has_max_cost || cost <= query->max_cost ||
             costs_equal(cost, query->max_cost))) {
            *least = cost;
            first = i;
        }
    }
    free(costs);
    return first;
}

START_TEST(the_first_of_the_cheapest_ends_is_chosen) {
    MazedResult result = {0};
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Random random = {seed};
        Trial trial;
        trial_open_on(&trial, grid_random(&random, 70, false), random_rules(&random));
        MazedCell ends[MOST_ENDS];
        MazedQuery query = {
            .source = random_open_cell(&random, trial.grid),
            .destinations = {ends, (size_t)random_between(&random, 1, seed % 2 ? 4 : MOST_ENDS)},
            .want_path = true,
            .has_max_cost = random_chance(&random, 30),
            .max_cost = random_between(&random, 0, 60),
            .is_one_of_many = random_chance(&random, 50)};
        for (size_t i = 0; i < query.destinations.count; i++) {
            ends[i] = random_cell(&random, trial.grid);
        }
        trial_solve(&trial, &query, &result);
        double least;
        size_t first = first_cheapest(&trial, &query, &least);
        REQUIRE((result.outcome == MAZED_REACHED) == (least < INFINITY), "seed %d", (int)seed);
        if (least < INFINITY) {
            REQUIRE(costs_equal(result.route.cost, least), "seed %d", (int)seed);
            reference_check_route(&trial.reference, &result.route, query.source, ends[first],
                                  (MazedCells){0});
        }
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

SUITE("engine/leg", the_first_of_the_cheapest_ends_is_chosen)
