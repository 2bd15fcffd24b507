/* Fences, one-way areas, links, wrap, hex, turn costs and changes, mixed with every rule and
 * question, against the reference. */
#include <math.h>
#include <stdlib.h>

#include "engine/map.h"
#include "support/grids.h"
#include "support/oracle.h"
#include "support/suite.h"
#include "support/trials.h"

enum { MOST_STOPS = 3 };

static bool is_within(const MazedQuery *query, double cost) {
    return !isinf(cost) && (!query->has_max_cost || cost <= query->max_cost + 1e-9);
}

static double distance_to_targets(const Trial *trial, const MazedQuery *query, MazedCell cell) {
    MazedCells targets = query->destinations.count
                             ? query->destinations
                             : (MazedCells){query->via.cells + query->via.count - 1, 1};
    double least = INFINITY;
    for (size_t i = 0; i < targets.count; i++) {
        least = fmin(least, trial_squared_distance(trial, cell, targets.cells[i]));
    }
    return least;
}

/* In a given order, each stop is kept if it can be reached from the last one kept. */
static void check_closest(const Trial *trial, const MazedQuery *query, const MazedResult *result) {
    Scores scores;
    scores_from(&trial->reference, query->source, &scores);
    for (size_t i = 0; i < query->via.count; i++) {
        if (is_within(query, score_at(&scores, query->via.cells[i]).cost)) {
            scores_through(&trial->reference, query->via.cells[i], &scores);
        }
    }
    double nearest = INFINITY;
    double cheapest = INFINITY;
    for (int32_t i = 0; i < trial->grid->rows * trial->grid->cols; i++) {
        MazedCell cell = {i / trial->grid->cols, i % trial->grid->cols};
        double cost = score_at(&scores, cell).cost;
        double distance = distance_to_targets(trial, query, cell);
        if (is_within(query, cost) && distance <= nearest) {
            cheapest = distance < nearest ? cost : fmin(cost, cheapest);
            nearest = distance;
        }
    }
    REQUIRE(distance_to_targets(trial, query, result->end) == nearest, "not the nearest cell");
    REQUIRE(costs_equal(result->route.cost, cheapest), "closest costs %g, not %g",
            result->route.cost, cheapest);
}

static void check_solve(Trial *trial, const MazedQuery *query, MazedResult *result, int seed) {
    const Reference *reference = &trial->reference;
    MazedCell end = query->source;
    Score best = oracle_score(reference, query, &end);
    trial_solve(trial, query, result);
    bool is_reached = result->outcome == MAZED_REACHED;
    REQUIRE(is_reached == is_within(query, best.cost), "seed %d: outcome %d for a cost of %g", seed,
            result->outcome, best.cost);
    REQUIRE(query->has_max_cost || result->outcome != MAZED_TOO_FAR, "seed %d: too far", seed);
    REQUIRE(!is_reached || costs_equal(result->route.cost, best.cost), "seed %d: cost %g, not %g",
            seed, result->route.cost, best.cost);
    REQUIRE(result->has_closest ==
                (query->closest && !is_reached && result->outcome != MAZED_SOURCE_BLOCKED),
            "seed %d: has_closest", seed);
    if (result->has_closest && (!query->optimize_order || query->via.count < 2)) {
        check_closest(trial, query, result);
    }
    if (!query->want_path || !(is_reached || result->has_closest)) {
        return;
    }
    reference_check_route(reference, &result->route, query->source, result->end, query->via);
    /* A free link can make a loop cost nothing and save a turn, which no search looks for. */
    if (is_reached && query->fewest_turns && trial->map->board->cheapest_move > 0) {
        REQUIRE(turns_of(reference, &result->route) == best.turns, "seed %d: %d turns, not %d",
                seed, turns_of(reference, &result->route), best.turns);
    }
}

START_TEST(every_route_matches_the_reference) {
    static const MazedAlgorithm ALGORITHMS[] = {MAZED_AUTO, MAZED_AUTO, MAZED_DIJKSTRA,
                                                MAZED_ASTAR};
    MazedResult result = {0};
    for (int seed = 0; seed < 4000; seed++) {
        Trial trial;
        trial_open_world(&trial, (uint64_t)seed, ORACLE_SIDE);
        for (int i = 0; i < 8; i++) {
            MazedQuery query = trial_world_query(&trial, MOST_STOPS);
            query.algorithm = ALGORITHMS[i % 4];
            check_solve(&trial, &query, &result, seed);
        }
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

START_TEST(routes_and_tables_match_on_larger_worlds) {
    MazedResult result = {0};
    MazedTable table = {0};
    for (int seed = 0; seed < 400; seed++) {
        Trial trial;
        trial_open_world(&trial, (uint64_t)seed, 44);
        MazedTableQuery query = {trial_cells(&trial, trial.stops, 2 + seed % 2 * 3),
                                 trial_cells(&trial, trial.ends, 4), .algorithm = MAZED_AUTO};
        REQUIRE(mazed_table(trial.map, &query, &trial.context, &table) == MAZED_OK, "status");
        for (size_t from = 0; from < query.sources.count; from++) {
            MazedCell source = query.sources.cells[from];
            double *costs = reference_costs(&trial.reference, source);
            for (size_t to = 0; to < 4; to++) {
                MazedCell end = trial.ends[to];
                double cost = costs[end.row * trial.grid->cols + end.col];
                REQUIRE(costs_equal(table.costs[from * 4 + to], cost), "seed %d: table", seed);
                trial_solve(&trial, &(MazedQuery){source, {&end, 1}, .want_path = true}, &result);
                REQUIRE(costs_equal(result.route.length < 0 ? INFINITY : result.route.cost, cost),
                        "seed %d: route", seed);
                if (!isinf(cost)) {
                    reference_check_route(&trial.reference, &result.route, source, end,
                                          (MazedCells){0});
                }
            }
            free(costs);
        }
        trial_close(&trial);
    }
    mazed_result_free(&result);
    mazed_table_free(&table);
}
END_TEST

static void check_flow(const Trial *trial, const MazedField *field, MazedCell cell) {
    int32_t cols = trial->grid->cols;
    double cost = field->costs[cell.row * cols + cell.col];
    char letter = field->flow[cell.row * cols + cell.col];
    bool holds = letter == (isinf(cost) ? '#' : '*') && (isinf(cost) || cost == 0);
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    for (size_t i = reference_moves(&trial->reference, cell, moves); i-- > 0;) {
        double onward = field->costs[moves[i].to.row * cols + moves[i].to.col];
        holds |= moves[i].letter == letter && costs_equal(moves[i].cost + onward, cost);
    }
    REQUIRE(holds, "the flow says %c at [%d,%d]", letter, cell.row, cell.col);
}

static void check_field(Trial *trial, MazedFieldQuery query) {
    MazedField field = {0};
    MazedField list = {0};
    REQUIRE(mazed_field(trial->map, &query, &trial->context, &field) == MAZED_OK, "status");
    query.as_list = true;
    REQUIRE(mazed_field(trial->map, &query, &trial->context, &list) == MAZED_OK, "status");
    size_t listed = 0;
    for (int32_t i = 0; i < trial->grid->rows * trial->grid->cols; i++) {
        MazedCell cell = {i / trial->grid->cols, i % trial->grid->cols};
        double cost = INFINITY;
        for (size_t o = 0; o < query.origins.count; o++) {
            MazedCell origin = query.origins.cells[o];
            cost =
                fmin(cost, query.toward_origins ? reference_cost(&trial->reference, cell, origin)
                                                : reference_cost(&trial->reference, origin, cell));
        }
        cost = query.has_max_cost && cost > query.max_cost + 1e-9 ? INFINITY : cost;
        REQUIRE(costs_equal(field.costs[i], cost), "the field has %g, not %g", field.costs[i],
                cost);
        REQUIRE(isinf(cost) ||
                    (listed < list.reached_count && cell_equal(list.reached[listed].cell, cell) &&
                     list.reached[listed++].cost == field.costs[i]),
                "the list lacks [%d,%d]", cell.row, cell.col);
        if (query.want_flow) {
            check_flow(trial, &field, cell);
        }
    }
    REQUIRE(listed == list.reached_count, "the list has too much");
    mazed_field_free(&field);
    mazed_field_free(&list);
}

START_TEST(fields_match_the_reference_in_both_directions) {
    for (int seed = 0; seed < 400; seed++) {
        Trial trial;
        trial_open_world(&trial, (uint64_t)seed, 8);
        check_field(&trial, (MazedFieldQuery){.origins = trial_cells(&trial, trial.ends, 2),
                                              .toward_origins = seed % 2,
                                              .want_flow = seed % 2,
                                              .has_max_cost = seed % 3 == 0,
                                              .max_cost = 3});
        trial_close(&trial);
    }
}
END_TEST

static bool is_covered(const Trial *trial, const MazedCell places[3], MazedCell cell) {
    int32_t size = trial->reference.rules.agent_size;
    bool covered = false;
    for (const MazedCell *place = places; place < places + 3; place++) {
        covered |= cell.row >= place->row && cell.row < place->row + size &&
                   cell.col >= place->col && cell.col < place->col + size;
    }
    return covered;
}

/* What is occupied is blocked, but for what the unit covers at the query's own places. */
START_TEST(a_query_passes_its_own_occupied_cells) {
    enum { OCCUPIED = 8 };
    MazedResult result = {0};
    for (int seed = 0; seed < 800; seed++) {
        Trial trial;
        trial_open_world(&trial, (uint64_t)seed, ORACLE_SIDE);
        MazedCell occupied[OCCUPIED];
        MazedMap *whole = trial.map;
        MazedMapDef def = {trial.grid, trial.base ? trial.base : whole, trial.reference.rules,
                           trial.reference.blocked,
                           .occupied = trial_cells(&trial, occupied, OCCUPIED)};
        ck_assert_int_eq(mazed_map_create(&def, &trial.map, NULL), MAZED_OK);
        for (const MazedCell *own = occupied; own + 3 <= occupied + OCCUPIED; own += 2) {
            MazedCell closed[OCCUPIED + 4];
            size_t count = def.blocked.count;
            memcpy(closed, trial.blocked, sizeof trial.blocked);
            for (size_t i = 0; i < OCCUPIED; i++) {
                closed[count] = occupied[i];
                count += !is_covered(&trial, own, occupied[i]);
            }
            closed[count] = random_cell(&trial.random, trial.grid);
            MazedQuery query = {own[0],
                                {&own[1], 1},
                                {&own[2], 1},
                                .want_path = true,
                                .blocked = {closed + count, (size_t)seed % 2}};
            trial.reference.blocked = (MazedCells){closed, count + query.blocked.count};
            check_solve(&trial, &query, &result, seed);
        }
        mazed_map_free(trial.map);
        trial.map = whole;
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

/* NAN if some move is not allowed. */
static double straight_cost(const Reference *reference, MazedCell at, char letter, int32_t length) {
    double cost = reference->turn_cost * reference_eighths_turned(reference->heading, letter) / 2;
    for (; length > 0; length--) {
        ReferenceMove moves[REFERENCE_MOST_MOVES];
        size_t left = reference_moves(reference, at, moves);
        while (left > 0 && moves[left - 1].letter != letter) {
            left--;
        }
        if (left == 0) {
            return NAN;
        }
        cost += moves[left - 1].cost;
        at = moves[left - 1].to;
    }
    return cost;
}

START_TEST(a_straight_line_that_is_cheapest_is_returned) {
    MazedResult result = {0};
    int straight = 0;
    for (int seed = 0; seed < 3000; seed++) {
        Trial trial;
        trial_open_world(&trial, (uint64_t)seed, ORACLE_SIDE);
        MazedQuery query = trial_world_query(&trial, 0);
        MazedCell end = random_cell(&trial.random, trial.grid);
        *(seed % 2 ? &end.row : &end.col) = seed % 2 ? query.source.row : query.source.col;
        query.destinations = (MazedCells){&end, 1};
        query.fewest_turns &= !query.heading;
        query.want_path = true;
        check_solve(&trial, &query, &result, seed);
        int32_t ahead = end.row - query.source.row + end.col - query.source.col;
        char letter = (seed % 2 ? "LR" : "UD")[ahead > 0];
        if (ahead != 0 && result.outcome == MAZED_REACHED &&
            costs_equal(straight_cost(&trial.reference, query.source, letter, abs(ahead)),
                        result.route.cost)) {
            REQUIRE(result.route.corners.count == 2 && result.route.jumps.count == 0, "seed %d",
                    seed);
            straight++;
        }
        trial_close(&trial);
    }
    ck_assert_int_gt(straight, 300);
    mazed_result_free(&result);
}
END_TEST

enum { MOST_POINTS = 5, MOST_TIES = 16 };

/* The cells to which `cell` may snap. */
static size_t list_ties(const Trial *trial, MazedCell cell, double snap, MazedCell *ties) {
    double least = 4 * snap * snap;
    size_t count = 0;
    ties[0] = cell;
    for (int32_t i = 0; i < trial->grid->rows * trial->grid->cols; i++) {
        MazedCell other = {i / trial->grid->cols, i % trial->grid->cols};
        double distance = trial_squared_distance(trial, cell, other);
        if (reference_can_stand(&trial->reference, other) && distance <= least) {
            count = distance < least ? 0 : count;
            least = distance;
            ties[count++] = other;
        }
    }
    return count ? count : 1;
}

/* Tries every choice among the ties of `points`: the source, the stops and the destinations. */
static double cheapest_snapped(const Trial *trial, MazedQuery query, const MazedCell *points) {
    size_t count = 1 + query.via.count + query.destinations.count;
    MazedCell ties[MOST_POINTS][MOST_TIES];
    size_t tie_counts[MOST_POINTS];
    size_t choices = 1;
    for (size_t i = 0; i < count; i++) {
        choices *= tie_counts[i] = list_ties(trial, points[i], query.snap, ties[i]);
    }
    double least = INFINITY;
    for (size_t choice = 0; choice < choices; choice++) {
        MazedCell cells[MOST_POINTS] = {0};
        for (size_t i = 0, rest = choice; i < count; rest /= tie_counts[i++]) {
            cells[i] = ties[i][rest % tie_counts[i]];
        }
        query.source = cells[0];
        query.via.cells = cells + 1;
        query.destinations.cells = cells + 1 + query.via.count;
        least = fmin(least, oracle_score(&trial->reference, &query, &(MazedCell){0}).cost);
    }
    return least;
}

START_TEST(snap_takes_the_nearest_cells_that_give_the_cheapest_route) {
    MazedResult result = {0};
    for (int seed = 0; seed < 1200; seed++) {
        Trial trial;
        trial_open_world(&trial, (uint64_t)seed, 7);
        MazedQuery query = trial_world_query(&trial, 0);
        MazedCell points[MOST_POINTS];
        for (size_t i = 0; i < MOST_POINTS; i++) {
            points[i] = random_cell(&trial.random, trial.grid);
        }
        query.source = points[0];
        query.via = (MazedCells){points + 1, (size_t)seed % 3};
        query.destinations = (MazedCells){points + 1 + seed % 3, (size_t)seed / 3 % 3};
        query.snap = random_between(&trial.random, 2, 6) / 2.0;
        query.closest = false;
        double cheapest = cheapest_snapped(&trial, query, points);
        trial_solve(&trial, &query, &result);
        bool is_reached = result.outcome == MAZED_REACHED;
        REQUIRE(is_reached == is_within(&query, cheapest) &&
                    (!is_reached || costs_equal(result.route.cost, cheapest)),
                "seed %d: cost %g, not %g", seed, result.route.cost, cheapest);
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

/* Each stop is on a shelf between two aisles, of which only the lower leads anywhere quickly. */
START_TEST(many_snapped_stops_are_picked_from_the_near_aisle) {
    enum { STOPS = 20 };
    Trial trial;
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_OPEN, 3, STOPS + 2, false);
    ck_assert_int_eq(mazed_grid_edit(grid, &(MazedEdit){{{1, 1}, {1, STOPS + 1}}, 0}, 1), MAZED_OK);
    trial_open_on(&trial, grid, mazed_default_rules());
    MazedCell stops[STOPS];
    for (int32_t i = 0; i < STOPS; i++) {
        stops[i] = (MazedCell){1, 2 + i * 7 % STOPS};
    }
    MazedResult result = {0};
    MazedQuery query = {{2, 0}, .via = {stops, STOPS}, .optimize_order = true, .snap = 1};
    trial_solve(&trial, &query, &result);
    ck_assert(result.route.cost == STOPS + 1 && !result.optimal);
    mazed_result_free(&result);
    trial_close(&trial);
}
END_TEST

/* The given order leads back against the traffic, which no route can. */
START_TEST(many_stops_on_a_one_way_street_are_taken_in_the_only_order) {
    enum { STOPS = 40 };
    Trial trial;
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_OPEN, 3, STOPS + 1, false);
    ck_assert_int_eq(mazed_grid_one_way(grid, (MazedArea){{0, 0}, {2, STOPS}}, MAZED_RIGHT),
                     MAZED_OK);
    trial_open_on(&trial, grid, mazed_default_rules());
    MazedCell stops[STOPS];
    for (int32_t i = 0; i < STOPS; i++) {
        stops[i] = (MazedCell){i % 3, 1 + i * 7 % STOPS};
    }
    MazedResult result = {0};
    trial_solve(&trial, &(MazedQuery){.via = {stops, STOPS}, .optimize_order = true}, &result);
    ck_assert_int_eq(result.outcome, MAZED_REACHED);
    for (int32_t i = 0; i < STOPS; i++) {
        ck_assert_int_eq(stops[result.order[i]].col, i + 1);
    }
    mazed_result_free(&result);
    trial_close(&trial);
}
END_TEST

SUITE("engine/worlds", every_route_matches_the_reference, routes_and_tables_match_on_larger_worlds,
      fields_match_the_reference_in_both_directions, a_query_passes_its_own_occupied_cells,
      a_straight_line_that_is_cheapest_is_returned,
      snap_takes_the_nearest_cells_that_give_the_cheapest_route,
      many_snapped_stops_are_picked_from_the_near_aisle,
      many_stops_on_a_one_way_street_are_taken_in_the_only_order)
