/* Destinations and stops that are areas, mixed with every rule, against trying each of their cells.
 */
#include <math.h>
#include <stdlib.h>

#include "grid/box.h"
#include "grid/grid.h"
#include "support/grids.h"
#include "support/oracle.h"
#include "support/suite.h"
#include "support/trials.h"

enum { MOST_GOALS = 8, MOST_CELLS = 40 * 40 };

/* A question whose stops come first in the arrays, and then its destinations. */
typedef struct {
    Trial trial;
    MazedQuery query;
    MazedCell cells[MOST_GOALS];
    MazedExtent extents[MOST_GOALS];
} Case;

static int cell_count(const Case *test) {
    return test->trial.grid->rows * test->trial.grid->cols;
}

static MazedCell cell_numbered(const Case *test, int number) {
    return (MazedCell){number / test->trial.grid->cols, number % test->trial.grid->cols};
}

static bool goal_holds(const Case *test, size_t goal, MazedCell cell) {
    MazedCell first = test->cells[goal];
    MazedExtent extent = test->extents[goal];
    if (extent.within > 0) {
        return trial_squared_distance(&test->trial, first, cell) <=
               4 * extent.within * extent.within;
    }
    return cell.row >= first.row && cell.row <= first.row + extent.extra_rows &&
           cell.col >= first.col && cell.col <= first.col + extent.extra_cols;
}

/* Squared, in half cells; INFINITY from a cell on which the unit cannot stand. */
static double distance_to_goal(const Case *test, size_t goal, MazedCell cell) {
    double least = INFINITY;
    for (int i = 0; i < cell_count(test); i++) {
        if (goal_holds(test, goal, cell_numbered(test, i))) {
            least = fmin(least, trial_squared_distance(&test->trial, cell_numbered(test, i), cell));
        }
    }
    return reference_can_stand(&test->trial.reference, cell) ? least : INFINITY;
}

/* Marks the cells that will do for a goal: its own, or those to which it snaps. */
static void mark_choices(const Case *test, size_t goal, bool *marks) {
    double distances[MOST_CELLS];
    double least = 4 * test->query.snap * test->query.snap;
    for (int i = 0; i < cell_count(test); i++) {
        least = fmin(least, distances[i] = distance_to_goal(test, goal, cell_numbered(test, i)));
    }
    for (int i = 0; i < cell_count(test); i++) {
        marks[i] |= distances[i] == least;
    }
}

static void pick_goals(Case *test, int32_t side) {
    Random *random = &test->trial.random;
    for (size_t i = 0; i < MOST_GOALS; i++) {
        MazedCell a = random_cell(random, test->trial.grid);
        MazedCell b = random_cell(random, test->trial.grid);
        Box box = box_around((MazedCells){(MazedCell[]){a, b}, 2});
        int32_t kind = random_between(random, 0, 4);
        test->cells[i] = kind < 2 ? box.low : a;
        test->extents[i] =
            kind < 2
                ? (MazedExtent){box.high.row - box.low.row, box.high.col - box.low.col, 0}
                : (MazedExtent){.within = kind < 4 ? random_between(random, 1, side) / 2.0 : 0};
    }
}

static void open_case(Case *test, int seed, size_t stops, size_t ends) {
    trial_open_world(&test->trial, (uint64_t)seed, ORACLE_SIDE);
    test->query = trial_world_query(&test->trial, 0);
    pick_goals(test, seed % 2 ? 4 : ORACLE_SIDE);
    test->query.via = (MazedCells){test->cells, stops};
    test->query.via_extents = test->extents;
    test->query.destinations = (MazedCells){test->cells + stops, ends};
    test->query.destination_extents = test->extents + stops;
    test->query.want_path = true;
    test->query.closest = test->query.optimize_order = false;
}

static Score best_among(const Case *test, const Scores *scores, const bool *marks) {
    Score best = {INFINITY, 0};
    for (int i = 0; i < cell_count(test); i++) {
        if (marks[i]) {
            score_improve(&best, score_at(scores, cell_numbered(test, i)));
        }
    }
    return best;
}

static bool is_within(const Case *test, double cost) {
    return !isinf(cost) && (!test->query.has_max_cost || cost <= test->query.max_cost + 1e-9);
}

/* Goes on from every cell of the stop. Under `closest`, one that is out of reach is passed over. */
static void pass_stop(const Case *test, size_t stop, bool may_skip, Scores *scores) {
    bool marks[MOST_CELLS] = {0};
    mark_choices(test, stop, marks);
    if (!may_skip || is_within(test, best_among(test, scores, marks).cost)) {
        MazedCell cells[ORACLE_SIDE * ORACLE_SIDE];
        size_t count = 0;
        for (int i = 0; i < cell_count(test); i++) {
            cells[count] = cell_numbered(test, i);
            count += marks[i];
        }
        scores_through_any(&test->trial.reference, (MazedCells){cells, count}, scores);
    }
}

static Score best_in_order(const Case *test, const uint32_t *order) {
    const MazedQuery *query = &test->query;
    Scores scores;
    scores_from(&test->trial.reference, query->source, &scores);
    for (size_t i = 0; i < query->via.count; i++) {
        pass_stop(test, order[i], false, &scores);
    }
    bool marks[MOST_CELLS] = {0};
    for (size_t i = 0; i < query->destinations.count; i++) {
        mark_choices(test, query->via.count + i, marks);
    }
    if (query->destinations.count == 0) {
        mark_choices(test, order[query->via.count - 1], marks);
    }
    return best_among(test, &scores, marks);
}

/* Returns whether there is a route. */
static bool check_route(Case *test, int seed, MazedResult *result) {
    const MazedQuery *query = &test->query;
    uint32_t order[MOST_GOALS] = {0, 1, 2, 3, 4, 5, 6, 7};
    Score best = best_in_order(test, order);
    while (query->optimize_order && next_order(order, query->via.count)) {
        score_improve(&best, best_in_order(test, order));
    }
    trial_solve(&test->trial, query, result);
    bool is_reached = result->outcome == MAZED_REACHED;
    REQUIRE(is_reached == is_within(test, best.cost), "seed %d: outcome %d", seed, result->outcome);
    if (!is_reached) {
        return false;
    }
    REQUIRE(costs_equal(result->route.cost, best.cost) && result->optimal,
            "seed %d: cost %g, not %g", seed, result->route.cost, best.cost);
    REQUIRE(!query->fewest_turns || turns_of(&test->trial.reference, &result->route) == best.turns,
            "seed %d: more than %d turns", seed, best.turns);
    MazedQuery used = mazed_snapped_query(query, result);
    reference_check_route(&test->trial.reference, &result->route, query->source, result->end,
                          used.via);
    for (size_t stop = 0; stop < used.via.count; stop++) {
        bool marks[MOST_CELLS] = {0};
        mark_choices(test, stop, marks);
        MazedCell cell = used.via.cells[stop];
        REQUIRE(marks[cell.row * test->trial.grid->cols + cell.col], "seed %d", seed);
    }
    REQUIRE(
        costs_equal(oracle_score(&test->trial.reference, &used, &(MazedCell){0}).cost, best.cost),
        "seed %d: the cells that are named give another cost", seed);
    return true;
}

static void check_routes(int seeds, size_t most_stops, bool in_any_order) {
    MazedResult result = {0};
    int routes = 0;
    for (int seed = 0; seed < seeds; seed++) {
        Case test;
        size_t stops = (size_t)seed / 2 % (most_stops + 1);
        open_case(&test, seed, stops, stops ? (size_t)seed / 11 % 3 : 1 + (size_t)seed / 11 % 2);
        test.query.optimize_order = in_any_order && test.query.turn_cost == 0;
        bool can_start = reference_can_stand(&test.trial.reference, test.query.source);
        test.query.snap = can_start && seed % 5 == 0 ? 1.5 : 0;
        routes += check_route(&test, seed, &result);
        trial_close(&test.trial);
    }
    ck_assert_int_gt(routes, seeds / 4);
    mazed_result_free(&result);
}

START_TEST(the_cells_are_the_best_for_the_whole_route) {
    check_routes(2500, 3, false);
}
END_TEST

START_TEST(the_cells_and_the_order_are_the_best_together) {
    check_routes(500, 4, true);
}
END_TEST

static void check_closest(const Case *test, int seed, const MazedResult *result) {
    size_t stops = test->query.via.count;
    size_t goals = stops + test->query.destinations.count;
    Scores scores;
    scores_from(&test->trial.reference, test->query.source, &scores);
    for (size_t stop = 0; stop < stops; stop++) {
        pass_stop(test, stop, true, &scores);
    }
    double nearest = INFINITY;
    double cheapest = INFINITY;
    for (int i = 0; i < cell_count(test); i++) {
        double cost = score_at(&scores, cell_numbered(test, i)).cost;
        for (size_t goal = goals > stops ? stops : stops - 1; goal < goals; goal++) {
            double away = distance_to_goal(test, goal, cell_numbered(test, i));
            if (is_within(test, cost) && away <= nearest) {
                cheapest = away < nearest ? cost : fmin(cost, cheapest);
                nearest = away;
            }
        }
    }
    REQUIRE(result->has_closest && costs_equal(result->route.cost, cheapest),
            "seed %d: cost %g, not %g", seed, result->route.cost, cheapest);
}

START_TEST(closest_comes_nearest_to_an_area_by_the_cheapest_cells) {
    MazedResult result = {0};
    int short_trips = 0;
    for (int seed = 0; seed < 2000; seed++) {
        Case test;
        size_t stops = (size_t)seed / 2 % 3;
        open_case(&test, seed, stops, stops ? (size_t)seed / 6 % 3 : 1);
        test.query.closest = true;
        trial_solve(&test.trial, &test.query, &result);
        if (result.outcome != MAZED_REACHED && result.outcome != MAZED_SOURCE_BLOCKED) {
            check_closest(&test, seed, &result);
            short_trips++;
        }
        trial_close(&test.trial);
    }
    ck_assert_int_gt(short_trips, 200);
    mazed_result_free(&result);
}
END_TEST

static double cost_to_goal(const Case *test, const double *costs, size_t goal) {
    double least = INFINITY;
    for (int i = 0; i < cell_count(test); i++) {
        least = goal_holds(test, goal, cell_numbered(test, i)) ? fmin(least, costs[i]) : least;
    }
    return least;
}

/* On maps that are large enough for an area to have an inside. */
START_TEST(tables_fields_and_routes_reach_the_cheapest_cell_of_an_area) {
    MazedTable table = {0};
    MazedField field = {0};
    MazedResult result = {0};
    for (int seed = 0; seed < 400; seed++) {
        Case test;
        Trial *trial = &test.trial;
        trial_open_world(trial, (uint64_t)seed, 40);
        pick_goals(&test, 30);
        MazedCells ends = {test.cells, 1 + (size_t)seed % 3};
        MazedCells sources = trial_cells(trial, trial->stops, 1 + seed / 3 % 5);
        MazedTableQuery costs_query = {sources, ends, .destination_extents = test.extents};
        MazedFieldQuery field_query = {ends, true, .origin_extents = test.extents};
        ck_assert_int_eq(mazed_table(trial->map, &costs_query, &trial->context, &table), MAZED_OK);
        ck_assert_int_eq(mazed_field(trial->map, &field_query, &trial->context, &field), MAZED_OK);
        for (size_t row = 0; row < sources.count; row++) {
            MazedCell source = sources.cells[row];
            double *costs = reference_costs(&trial->reference, source);
            double least = INFINITY;
            for (size_t end = 0; end < ends.count; end++) {
                double cost = cost_to_goal(&test, costs, end);
                REQUIRE(costs_equal(table.costs[row * ends.count + end], cost), "seed %d", seed);
                least = fmin(least, cost);
            }
            free(costs);
            trial_solve(trial, &(MazedQuery){source, ends, .destination_extents = test.extents},
                        &result);
            REQUIRE(costs_equal(field.costs[source.row * trial->grid->cols + source.col], least) &&
                        costs_equal(result.outcome ? INFINITY : result.route.cost, least),
                    "seed %d", seed);
        }
        trial_close(trial);
    }
    mazed_table_free(&table);
    mazed_field_free(&field);
    mazed_result_free(&result);
}
END_TEST

/* Each stop is a column of the map, so the best route runs along one row. */
START_TEST(many_areas_in_any_order_are_not_called_optimal) {
    enum { STOPS = 20 };
    Trial trial;
    trial_open_on(&trial, grid_generated(&(Random){1}, LAYOUT_OPEN, 30, STOPS + 1, false),
                  mazed_default_rules());
    MazedCell stops[STOPS];
    MazedExtent extents[STOPS];
    for (int32_t i = 0; i < STOPS; i++) {
        stops[i] = (MazedCell){0, 1 + i * 7 % STOPS};
        extents[i] = (MazedExtent){.extra_rows = 29};
    }
    MazedResult result = {0};
    MazedQuery query = {
        {17, 0}, .via = {stops, STOPS}, .via_extents = extents, .optimize_order = true};
    trial_solve(&trial, &query, &result);
    ck_assert(result.route.cost == STOPS && !result.optimal);
    extents[0].extra_rows = 30;
    ck_assert_int_eq(mazed_solve(trial.map, &query, &trial.context, &result),
                     MAZED_INVALID_ARGUMENT);
    mazed_result_free(&result);
    trial_close(&trial);
}
END_TEST

SUITE("engine/areas", the_cells_are_the_best_for_the_whole_route,
      the_cells_and_the_order_are_the_best_together,
      closest_comes_nearest_to_an_area_by_the_cheapest_cells,
      tables_fields_and_routes_reach_the_cheapest_cell_of_an_area,
      many_areas_in_any_order_are_not_called_optimal)
