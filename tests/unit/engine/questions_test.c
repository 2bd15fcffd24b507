/* Counts, routes and chokepoints against brute force, and `visited` against plain searches. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "grid/grid.h"
#include "grid/route.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

enum { MOST_CELLS = 32 * 32, MOST_PATHS = 3000 };

static size_t index_of(const Reference *reference, MazedCell cell) {
    return (size_t)cell.row * (size_t)reference->grid->cols + (size_t)cell.col;
}

static bool is_among(MazedCells cells, MazedCell cell) {
    for (size_t i = 0; i < cells.count; i++) {
        if (cell_equal(cells.cells[i], cell)) {
            return true;
        }
    }
    return false;
}

static bool is_within_limit(const MazedQuery *query, double cost) {
    return cost < INFINITY && (!query->has_max_cost || cost <= query->max_cost + 1e-9);
}

static MazedQuery open_trial(Trial *trial, uint64_t seed, int32_t max_side) {
    (seed % 3 ? trial_open_world : trial_open)(trial, seed, max_side);
    Random *random = &trial->random;
    MazedQuery query = {.source = random_open_cell(random, trial->grid)};
    query.destinations = trial_cells(trial, trial->ends, random_chance(random, 70) ? 1 : 3);
    query.has_max_cost = random_chance(random, 30);
    query.max_cost = random_between(random, 0, 8 * max_side) / 2.0;
    return query;
}

static bool has_free_link(const Trial *trial) {
    bool found = false;
    for (size_t i = 0; i < trial->world.link_count; i++) {
        found |= trial->world.links[i].has_cost && trial->world.links[i].cost == 0;
    }
    return found;
}

/* The costs of all routes up to `limit`, of which `left` is a lower bound from each cell. */
typedef struct {
    const Reference *reference;
    const MazedQuery *query;
    double limit;
    double left[MOST_CELLS];
    bool entered[MOST_CELLS];
    double costs[MOST_PATHS];
    size_t count;
    long steps_left;
} Paths;

static void list_paths(Paths *paths, MazedCell cell, double cost) { /* NOLINT(misc-no-recursion) */
    size_t index = index_of(paths->reference, cell);
    double least = cost + paths->left[index];
    if (paths->entered[index] || least > paths->limit || !is_within_limit(paths->query, least) ||
        paths->count == MOST_PATHS || paths->steps_left-- <= 0) {
        return;
    }
    if (is_among(paths->query->destinations, cell)) {
        paths->costs[paths->count++] = cost;
        return;
    }
    paths->entered[index] = true;
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    MazedCell tried[REFERENCE_MOST_MOVES];
    size_t count = reference_moves(paths->reference, cell, moves);
    for (size_t i = 0; i < count; i++) {
        tried[i] = moves[i].to;
        if (!is_among((MazedCells){tried, i}, tried[i])) {
            list_paths(paths, tried[i],
                       cost + reference_move_cost(paths->reference, cell, tried[i]));
        }
    }
    paths->entered[index] = false;
}

static double cost_to_destinations(const Reference *reference, MazedCell from, MazedCells ends) {
    double *costs = reference_costs(reference, from);
    double least = INFINITY;
    for (size_t i = 0; i < ends.count; i++) {
        least = fmin(least, costs[index_of(reference, ends.cells[i])]);
    }
    free(costs);
    return least;
}

static int compare_costs(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns whether it could list them all. */
static bool list_all_paths(Paths *paths, const Trial *trial, const MazedQuery *query,
                           double limit) {
    const Reference *reference = &trial->reference;
    *paths = (Paths){reference, query, limit, .steps_left = 20000};
    for (int32_t i = 0; i < trial->grid->rows * trial->grid->cols; i++) {
        MazedCell cell = {i / trial->grid->cols, i % trial->grid->cols};
        paths->left[i] = cost_to_destinations(reference, cell, query->destinations);
    }
    list_paths(paths, query->source, 0);
    qsort(paths->costs, paths->count, sizeof *paths->costs, compare_costs);
    return paths->count < MOST_PATHS && paths->steps_left > 0;
}

static void check_routes_differ(const Trial *trial, const MazedQuery *query,
                                const MazedResult *result) {
    uint64_t hashes[MAZED_MAX_ROUTES] = {0};
    for (size_t i = 0; i < result->route_count; i++) {
        const MazedResult *each = &result->routes[i];
        reference_check_route(&trial->reference, &each->route, query->source, each->end,
                              (MazedCells){0});
        bool entered[MOST_CELLS] = {0};
        for (RouteWalk walk = route_walk(&each->route); route_walk_next(&walk);) {
            size_t index = index_of(&trial->reference, walk.cell);
            REQUIRE(!entered[index], "a cell is entered twice");
            REQUIRE(is_among(query->destinations, walk.cell) == cell_equal(walk.cell, each->end),
                    "it does not end at its first destination");
            entered[index] = true;
            hashes[i] = random_next(&(Random){hashes[i] + index});
        }
        for (size_t other = 0; other < i; other++) {
            REQUIRE(hashes[other] != hashes[i], "routes %zu and %zu are the same", other, i);
        }
    }
}

START_TEST(counts_and_routes_are_those_of_brute_force) {
    enum { SEEDS = 2500 };
    static Paths paths;
    MazedResult result = {0};
    int checked = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        Trial trial;
        MazedQuery query = open_trial(&trial, (uint64_t)seed, seed % 8 ? 5 : 11);
        query.want_count = !has_free_link(&trial);
        query.routes = (size_t)random_between(&trial.random, 1, seed % 2 ? 12 : 150);
        trial_solve(&trial, &query, &result);
        check_routes_differ(&trial, &query, &result);
        bool is_full = result.route_count == query.routes;
        double limit = is_full ? result.routes[query.routes - 1].route.cost + 1e-6 : INFINITY;
        if (list_all_paths(&paths, &trial, &query, limit)) {
            checked++;
            REQUIRE(is_full ? paths.count >= query.routes : paths.count == result.route_count,
                    "seed %d: %zu routes of %zu", seed, result.route_count, paths.count);
            uint64_t cheapest = 0;
            for (size_t i = 0; i < paths.count; i++) {
                cheapest += costs_equal(paths.costs[i], paths.costs[0]);
                REQUIRE(i >= query.routes ||
                            costs_equal(paths.costs[i], result.routes[i].route.cost),
                        "seed %d: the cost of route %zu", seed, i);
            }
            REQUIRE(!query.want_count || result.count == cheapest, "seed %d: the count", seed);
        }
        trial_close(&trial);
    }
    mazed_result_free(&result);
    ck_assert_msg(checked > SEEDS * 97 / 100, "brute force finished only %d", checked);
}
END_TEST

static bool closing_leaves_no_route(const Trial *trial, const MazedQuery *query, MazedCell cell) {
    Reference closed = trial->reference;
    MazedCell blocked[COUNT_OF(trial->blocked) + 1] = {cell};
    memcpy(blocked + 1, trial->blocked, sizeof trial->blocked);
    closed.blocked = (MazedCells){blocked, 1 + closed.blocked.count};
    return !is_within_limit(query,
                            cost_to_destinations(&closed, query->source, query->destinations));
}

static void check_order(const MazedResult *result) {
    MazedCells chokepoints = cell_list_view(&result->chokepoints);
    size_t next = 0;
    for (RouteWalk walk = route_walk(&result->route); route_walk_next(&walk);) {
        size_t place = 0;
        while (place < chokepoints.count && !cell_equal(chokepoints.cells[place], walk.cell)) {
            place++;
        }
        REQUIRE(place >= next, "the chokepoints are out of order");
        next = place < chokepoints.count ? place : next;
    }
}

START_TEST(chokepoints_are_the_cells_whose_closing_leaves_no_route) {
    MazedResult result = {0};
    size_t found = 0;
    for (int seed = 0; seed < 6000; seed++) {
        Trial trial;
        MazedQuery query = open_trial(&trial, (uint64_t)seed, 9);
        if (seed % 2) { /* a limit that leaves little slack */
            double cost = cost_to_destinations(&trial.reference, query.source, query.destinations);
            query.has_max_cost = cost < INFINITY;
            query.max_cost = cost + seed % 5;
        }
        query.want_chokepoints = true;
        MazedStatus status = mazed_solve(trial.map, &query, &trial.context, &result);
        REQUIRE(status == (trial.reference.rules.agent_size > 1 ? MAZED_UNSUPPORTED : MAZED_OK),
                "seed %d: status %d", seed, status);
        size_t count = 0;
        for (int32_t i = 0;
             result.outcome == MAZED_REACHED && i < trial.grid->rows * trial.grid->cols; i++) {
            MazedCell cell = {i / trial.grid->cols, i % trial.grid->cols};
            bool is_one = !cell_equal(cell, query.source) && !is_among(query.destinations, cell) &&
                          closing_leaves_no_route(&trial, &query, cell);
            REQUIRE(is_one == is_among(cell_list_view(&result.chokepoints), cell),
                    "seed %d: cell %d,%d", seed, cell.row, cell.col);
            count += is_one;
        }
        REQUIRE(count == result.chokepoints.count, "seed %d: too many", seed);
        check_order(&result);
        found += count;
        trial_close(&trial);
    }
    mazed_result_free(&result);
    ck_assert_uint_gt(found, 1000);
}
END_TEST

/* Tries every simple path, or stops at the first. Returns whether the search is over. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool backtrack(Paths *paths, MazedCell cell, bool stops, MazedCellList *seen) {
    size_t index = index_of(paths->reference, cell);
    if (!reference_can_stand(paths->reference, cell) || paths->entered[index]) {
        return false;
    }
    if (!is_among(cell_list_view(seen), cell)) {
        cell_list_push(seen, cell);
    }
    if (is_among(paths->query->destinations, cell)) {
        return stops;
    }
    paths->entered[index] = true;
    bool is_over = false;
    for (Direction way = DOWN; way <= LEFT && !is_over; way++) {
        is_over = backtrack(paths, cell_step(cell, way), stops, seen);
    }
    paths->entered[index] = false;
    return is_over;
}

static void search_breadth_first(const Trial *trial, const MazedQuery *query,
                                 MazedCellList *queue) {
    cell_list_push(queue, query->source);
    for (size_t head = 0; head < queue->count; head++) {
        if (is_among(query->destinations, queue->cells[head])) {
            queue->count = head + 1;
            return;
        }
        for (Direction way = DOWN; way <= LEFT; way++) {
            MazedCell next = cell_step(queue->cells[head], way);
            if (reference_can_stand(&trial->reference, next) &&
                !is_among(cell_list_view(queue), next)) {
                cell_list_push(queue, next);
            }
        }
    }
}

START_TEST(the_unweighted_searches_visit_in_textbook_order) {
    static const MazedAlgorithm ALGORITHMS[] = {MAZED_RAT, MAZED_BACKTRACKING, MAZED_BFS};
    static Paths paths;
    MazedResult result = {0};
    for (int seed = 0; seed < 900; seed++) {
        Random random = {(uint64_t)seed};
        MazedGrid *grid = grid_random(&random, 5, false);
        MazedCell ends[] = {random_cell(&random, grid), random_cell(&random, grid)};
        mazed_grid_open(grid, ends[0], grid->min_cost ? grid->min_cost : 1);
        Trial trial;
        trial_open_on(&trial, grid, mazed_default_rules());
        MazedQuery query = {
            ends[0], {ends + 1, 1}, .algorithm = ALGORITHMS[seed % 3], .want_visited = true};
        trial_solve(&trial, &query, &result);
        MazedCellList seen = {0};
        paths = (Paths){.reference = &trial.reference, .query = &query};
        if (query.algorithm == MAZED_BFS) {
            search_breadth_first(&trial, &query, &seen);
        } else {
            backtrack(&paths, query.source, query.algorithm == MAZED_RAT, &seen);
        }
        REQUIRE(seen.cells && seen.count == result.visited.count &&
                    memcmp(seen.cells, result.visited.cells, seen.count * sizeof *seen.cells) == 0,
                "seed %d", seed);
        cell_list_free(&seen);
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

START_TEST(the_weighted_searches_visit_their_route_and_dijkstra_goes_by_cost) {
    MazedResult result = {0};
    for (int seed = 0; seed < 1000; seed++) {
        Trial trial;
        MazedQuery query = open_trial(&trial, (uint64_t)seed, 10);
        query.algorithm = seed % 2 ? MAZED_ASTAR : MAZED_DIJKSTRA;
        query.want_visited = true;
        trial_solve(&trial, &query, &result);
        MazedCells visited = cell_list_view(&result.visited);
        double *costs = reference_costs(&trial.reference, query.source);
        double last = 0;
        for (size_t i = 0; i < visited.count; i++) {
            double cost = costs[index_of(&trial.reference, visited.cells[i])];
            REQUIRE(is_within_limit(&query, cost) && (seed % 2 || cost >= last - 1e-9) &&
                        !is_among((MazedCells){visited.cells, i}, visited.cells[i]),
                    "seed %d: visit %zu", seed, i);
            last = cost;
        }
        if (result.outcome == MAZED_REACHED) {
            reference_check_route(&trial.reference, &result.route, query.source,
                                  visited.cells[visited.count - 1], (MazedCells){0});
            REQUIRE(
                costs_equal(result.route.cost, cost_to_destinations(&trial.reference, query.source,
                                                                    query.destinations)),
                "seed %d: not the cheapest", seed);
        }
        for (RouteWalk walk = route_walk(&result.route); route_walk_next(&walk);) {
            REQUIRE(is_among(visited, walk.cell), "seed %d: the route was not visited", seed);
        }
        free(costs);
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

/* Sums of the square root of 2 round differently in each order, which must not lose a route. */
START_TEST(long_diagonal_routes_are_all_counted) {
    enum { DIAGONALS = 3, STRAIGHTS = 20000 };
    MazedRules rules = mazed_default_rules();
    rules.diagonal = MAZED_DIAGONAL_ALWAYS;
    Trial trial;
    trial_open_on(
        &trial,
        grid_generated(&(Random){0}, LAYOUT_OPEN, DIAGONALS + 1, DIAGONALS + STRAIGHTS + 1, false),
        rules);
    MazedQuery query = {.destinations = {&(MazedCell){DIAGONALS, DIAGONALS + STRAIGHTS}, 1},
                        .want_count = true};
    MazedResult result = {0};
    trial_solve(&trial, &query, &result);
    ck_assert_uint_eq(result.count,
                      (STRAIGHTS + UINT64_C(3)) * (STRAIGHTS + 2) * (STRAIGHTS + 1) / 6);
    mazed_result_free(&result);
    trial_close(&trial);
}
END_TEST

/* A cost in a walled-in corner changes no route, but keeps the count from using a field. */
START_TEST(a_winding_maze_has_the_same_count_from_a_field_and_from_a_search) {
    MazedResult result = {0};
    int winding = 0;
    for (int seed = 0; seed < 200; seed++) {
        uint64_t counts[2];
        for (int has_terrain = 0; has_terrain <= 1; has_terrain++) {
            Random random = {(uint64_t)seed};
            MazedGrid *grid = grid_generated(&random, LAYOUT_MAZE, 60, 60, false);
            MazedCell ends[] = {random_open_cell(&random, grid), random_open_cell(&random, grid)};
            MazedEdit corner[] = {{{{58, 58}, {59, 59}}, 0},
                                  {{{59, 59}, {59, 59}}, 7 * has_terrain}};
            mazed_grid_edit(grid, corner, COUNT_OF(corner));
            Trial trial;
            trial_open_on(&trial, grid, random_rules(&random));
            trial_solve(&trial, &(MazedQuery){ends[0], {ends + 1, 1}, .want_count = true}, &result);
            counts[has_terrain] = result.count;
            trial_close(&trial);
        }
        REQUIRE(counts[0] == counts[1], "seed %d", seed);
        winding += result.route.length > 120;
    }
    mazed_result_free(&result);
    ck_assert_int_gt(winding, 20);
}
END_TEST

START_TEST(each_allocation_may_fail) {
    for (int seed = 0; seed < 60; seed++) {
        Trial trial;
        MazedQuery query = open_trial(&trial, (uint64_t)seed, 9);
        query.algorithm = MAZED_ASTAR;
        query.want_count = !has_free_link(&trial);
        query.want_chokepoints = trial.reference.rules.agent_size == 1;
        query.want_visited = query.want_legs = true;
        query.routes = 4;
        MazedResult wanted = {0};
        trial_solve(&trial, &query, &wanted);
        for (long successes = 0, failed = true; failed; successes++) {
            MazedResult result = {0};
            mazed_workspace_trim(trial.context.workspace);
            faults_fail_allocation(successes);
            MazedStatus status = mazed_solve(trial.map, &query, &trial.context, &result);
            failed = faults_disarm();
            REQUIRE(status == MAZED_NO_MEMORY
                        ? failed
                        : status == MAZED_OK && result.count == wanted.count &&
                              result.route_count == wanted.route_count &&
                              result.chokepoints.count == wanted.chokepoints.count &&
                              result.visited.count == wanted.visited.count,
                    "seed %d, allocation %ld", seed, successes);
            mazed_result_free(&result);
        }
        mazed_result_free(&wanted);
        trial_close(&trial);
    }
}
END_TEST

/* The route itself is too short for its search to look at the stop. */
START_TEST(ranking_stops_when_it_is_abandoned) {
    Trial trial;
    trial_open_on(&trial, grid_generated(&(Random){0}, LAYOUT_OPEN, 12, 12, false),
                  mazed_default_rules());
    MazedStop stop = {.abandoned = true};
    trial.context.stop = &stop;
    MazedQuery query = {.destinations = {&(MazedCell){11, 11}, 1}};
    MazedResult result = {0};
    trial_solve(&trial, &query, &result);
    query.routes = MAZED_MAX_ROUTES;
    ck_assert_int_eq(mazed_solve(trial.map, &query, &trial.context, &result), MAZED_ABANDONED);
    mazed_result_free(&result);
    trial_close(&trial);
}
END_TEST

SUITE("questions", counts_and_routes_are_those_of_brute_force,
      chokepoints_are_the_cells_whose_closing_leaves_no_route,
      the_unweighted_searches_visit_in_textbook_order,
      the_weighted_searches_visit_their_route_and_dijkstra_goes_by_cost,
      long_diagonal_routes_are_all_counted,
      a_winding_maze_has_the_same_count_from_a_field_and_from_a_search, each_allocation_may_fail,
      ranking_stops_when_it_is_abandoned)
