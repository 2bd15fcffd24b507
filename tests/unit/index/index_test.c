#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "index/hub_labels/hub_index.h"
#include "index/kinds.h"
#include "index/landmarks/landmarks.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"
#include "support/worlds.h"

static const IndexLimits UNLIMITED = {INDEX_HUB_LABELS, SIZE_MAX, INT64_MAX};

typedef struct {
    Random random;
    MazedGrid *grid;
    Board board;
    Reference reference;
    MazedContext context;
    Index *index;
} Case;

static void open_case(Case *it, Random random, MazedGrid *grid, MazedRules rules) {
    *it = (Case){.random = random, .grid = grid, .reference = {.grid = grid, .rules = rules}};
    board_init(&it->board, grid, rules);
    it->context.workspace = mazed_workspace_new();
}

static void open_random_case(Case *it, uint64_t seed, int32_t max_side) {
    Random random = {seed};
    MazedGrid *grid = grid_random(&random, max_side, seed % 3 == 0);
    MazedRules rules = random_rules(&random);
    open_case(it, random, grid, rules);
}

static void open_laid_out_case(Case *it, Layout layout, int32_t side, bool weighted,
                               MazedDiagonal rule) {
    Random random = {7};
    MazedGrid *grid = grid_generated(&random, layout, side, side, weighted);
    open_case(it, random, grid, (MazedRules){rule, M_SQRT2, 1});
}

static void build(Case *it, IndexLimits limits) {
    index_free(it->index);
    REQUIRE(index_build_within(&it->board, limits, NULL, &it->index) == MAZED_OK, "build");
}

static void close_case(Case *it) {
    index_free(it->index);
    mazed_workspace_free(it->context.workspace);
    board_destroy(&it->board);
    mazed_grid_free(it->grid);
}

static void require_no_loop(const MazedGrid *grid, const MazedRoute *route) {
    bool *seen = calloc((size_t)grid->node_count, sizeof *seen);
    for (RouteWalk walk = route_walk(route); route_walk_next(&walk);) {
        Node node = grid_node(grid, walk.cell);
        REQUIRE(!seen[node], "it passes [%d,%d] twice", walk.cell.row, walk.cell.col);
        seen[node] = true;
    }
    free(seen);
}

static void check_leg(Case *it, Leg leg, double expected) {
    MazedRoute route = {0};
    MazedRoute bare = {0};
    REQUIRE(index_solve(it->index, &leg, &it->context, &route) == MAZED_OK, "solve");
    leg.want_path = false;
    REQUIRE(index_solve(it->index, &leg, &it->context, &bare) == MAZED_OK, "solve");
    REQUIRE(costs_equal(route_exists(&route) ? route.cost : INFINITY, expected),
            "[%d,%d] to [%d,%d] costs %.12g, not %.12g", leg.source.row, leg.source.col,
            leg.destination.row, leg.destination.col, expected, route.cost);
    REQUIRE(bare.length == route.length && bare.cost == route.cost, "the path changed the answer");
    if (route_exists(&route)) {
        reference_check_route(&it->reference, &route, leg.source, leg.destination, (MazedCells){0});
        require_no_loop(it->grid, &route);
    }
    route_free(&route);
    route_free(&bare);
}

/* From one cell, a table to every cell, walls included, and routes to some. */
static void check_source(Case *it, int routes) {
    const MazedGrid *grid = it->grid;
    size_t count = (size_t)grid->rows * (size_t)grid->cols;
    MazedCell source = random_open_cell(&it->random, grid);
    double *expected = reference_costs(&it->reference, source);
    for (int i = 0; i < routes && grid_cell_is_open(grid, source); i++) {
        MazedCell end = random_open_cell(&it->random, grid);
        if (grid_cell_is_open(grid, end) && !cell_equal(source, end)) {
            check_leg(it, (Leg){source, end, .want_path = true},
                      expected[end.row * grid->cols + end.col]);
        }
    }
    MazedCell *cells = calloc(count, sizeof *cells);
    double *costs = calloc(count, sizeof *costs);
    for (int32_t i = 0; i < (int32_t)count; i++) {
        cells[i] = (MazedCell){i / grid->cols, i % grid->cols};
    }
    if (index_has_tables(it->index)) {
        MazedCells all = {cells, count};
        REQUIRE(!index_table(it->index, (MazedCells){&source, 1}, all, &it->context, costs), "ok");
        for (size_t i = 0; i < count; i++) {
            REQUIRE(costs_equal(costs[i], expected[i]), "[%d,%d] to [%d,%d]: %.12g, not %.12g",
                    source.row, source.col, cells[i].row, cells[i].col, costs[i], expected[i]);
        }
    }
    free(cells);
    free(costs);
    free(expected);
}

START_TEST(a_hub_index_matches_the_reference) {
    for (uint64_t seed = 0; seed < 400; seed++) {
        Case it;
        open_random_case(&it, seed, seed % 20 ? 20 : 60);
        build(&it, UNLIMITED);
        REQUIRE(index_has_tables(it.index), "no hub labels for seed %d", (int)seed);
        check_source(&it, 10);
        check_source(&it, 10);
        close_case(&it);
    }
}
END_TEST

/* Wide enough for scans of several words, and with every shape of corner. */
START_TEST(subgoals_miss_no_route) {
    for (uint64_t seed = 0; seed < 600; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 60 ? 24 : 150, false);
        MazedRules rules = random_rules(&random);
        rules.diagonal = seed % 7 < 3 ? MAZED_DIAGONAL_NEVER : MAZED_DIAGONAL_NO_CORNER_CUTTING;
        Case it;
        open_case(&it, random, grid, rules);
        build(&it, UNLIMITED);
        check_source(&it, 20);
        close_case(&it);
    }
}
END_TEST

START_TEST(skips_find_what_sweeps_do) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        Case it;
        open_case(&it, random, grid_random(&random, seed % 20 ? 24 : 150, false),
                  (MazedRules){(MazedDiagonal)(seed / 3 % 2), M_SQRT2, 1});
        BuildBudget budget = {.bytes = SIZE_MAX, .work = INT64_MAX};
        Visibility plain;
        REQUIRE(visibility_build(&plain, &it.board, 0, &budget) && !plain.skips.all, "sweeps");
        Visibility fast = plain;
        skips_build(&fast.skips, &fast.maps, it.grid, it.board.rules.diagonal, &budget);
        REQUIRE(fast.skips.all, "skips");
        MazedCell *swept = calloc(2 * visibility_capacity(it.grid), sizeof *swept);
        MazedCell *skipped = swept + visibility_capacity(it.grid);
        for (int32_t i = 0; i < it.grid->rows * it.grid->cols; i++) {
            MazedCell cell = {i / it.grid->cols, i % it.grid->cols};
            if (grid_cell_is_open(it.grid, cell)) {
                size_t count = visibility_from_cell(&plain, cell, swept);
                REQUIRE(visibility_from_cell(&fast, cell, skipped) == count &&
                            memcmp(swept, skipped, count * sizeof *swept) == 0,
                        "seed %d, from [%d,%d]", (int)seed, cell.row, cell.col);
            }
        }
        free(swept);
        visibility_free(&fast);
        close_case(&it);
    }
}
END_TEST

START_TEST(long_thin_grids_and_long_shortcuts_are_exact) {
    static const int32_t SIDES[][2] = {{1, 70000}, {70000, 1}, {3, 2500}, {2500, 3}};
    for (size_t i = 0; i < COUNT_OF(SIDES) * 2; i++) {
        Random random = {i};
        Layout layout = i / 2 < 2 ? LAYOUT_OPEN : LAYOUT_SERPENTINE;
        MazedGrid *grid = grid_generated(&random, layout, SIDES[i / 2][0], SIDES[i / 2][1], false);
        Case it;
        open_case(&it, random, grid, (MazedRules){(MazedDiagonal)(i % 2), M_SQRT2, 1});
        build(&it, UNLIMITED);
        check_source(&it, 4);
        close_case(&it);
    }
}
END_TEST

START_TEST(costs_far_apart_stay_exact) {
    static const double COSTS[] = {MAZED_MIN_COST, 1e-7, 0.3, 1, 1 + 1e-8, 1e9, MAZED_MAX_COST};
    int with_labels = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        int32_t cheapest = random_between(&random, 0, COUNT_OF(COSTS) - 2);
        int32_t max_cost = random_between(&random, cheapest + 1, COUNT_OF(COSTS) - 1);
        MazedGrid *grid = mazed_grid_new(12, 12);
        for (int32_t i = 0; i < 144; i++) {
            double cost = COSTS[random_between(&random, cheapest, max_cost)];
            if (random_chance(&random, 85)) {
                mazed_grid_open(grid, (MazedCell){i / 12, i % 12}, cost);
            }
        }
        Case it;
        open_case(&it, random, grid, random_rules(&random));
        for (IndexKind kind = INDEX_LANDMARKS; kind <= INDEX_HUB_LABELS; kind++) {
            build(&it, (IndexLimits){kind, SIZE_MAX, INT64_MAX});
            REQUIRE(index_has_routes(it.index), "no index for seed %d", (int)seed);
            check_source(&it, 10);
        }
        with_labels += index_has_tables(it.index);
        close_case(&it);
    }
    ck_assert_int_gt(with_labels, 50);
}
END_TEST

START_TEST(landmarks_match_the_reference) {
    int guided = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Case it;
        open_random_case(&it, seed, 30);
        build(&it, (IndexLimits){INDEX_LANDMARKS, SIZE_MAX, INT64_MAX});
        if (index_has_routes(it.index)) {
            check_source(&it, 20);
            guided++;
        }
        close_case(&it);
    }
    ck_assert_int_gt(guided, 150);
}
END_TEST

START_TEST(both_kinds_are_exact_on_any_world) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 25 ? 14 : 50, seed % 3 == 0);
        MazedRules rules = random_rules(&random);
        ReferenceWorld world;
        world_random(&random, grid, &rules, &world);
        Case it;
        open_case(&it, random, grid, rules);
        it.reference.world = &world;
        build(&it, UNLIMITED);
        REQUIRE(index_has_tables(it.index), "no hub labels for seed %d", (int)seed);
        check_source(&it, 10);
        if (!subgoals_serve(&it.board) && grid_open_count(grid) > 0) {
            build(&it, (IndexLimits){INDEX_LANDMARKS, SIZE_MAX, INT64_MAX});
            REQUIRE(index_has_routes(it.index), "no landmarks for seed %d", (int)seed);
            check_source(&it, 20);
        }
        close_case(&it);
    }
}
END_TEST

/* Labels a chosen share of the hierarchy, none included, by cutting off the work. */
START_TEST(any_share_of_labels_gives_the_same_costs) {
    int partial = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        Case it;
        open_random_case(&it, seed, 30);
        HubIndex hub_index;
        BuildBudget budget = {.bytes = SIZE_MAX, .work = INT64_MAX};
        REQUIRE(hub_index_build(&hub_index, &it.board, &budget), "build");
        labels_free(&hub_index.labels);
        budget.work = (int64_t)(seed % 5 * 40 * hub_index.hierarchy.graph.vertex_count);
        REQUIRE(
            labels_build(&hub_index.labels, &hub_index.hierarchy, &hub_index.unpacking, &budget),
            "labels");
        partial += hub_index.labels.lowest > 0;
        MazedCell source = random_open_cell(&it.random, it.grid);
        double *expected = reference_costs(&it.reference, source);
        MazedRoute route = {0};
        for (int i = 0; i < 20; i++) {
            Leg leg = {source, random_open_cell(&it.random, it.grid), .want_path = true};
            double cost = expected[leg.destination.row * it.grid->cols + leg.destination.col];
            double in_table;
            hub_index_table(&hub_index, (MazedCells){&source, 1}, (MazedCells){&leg.destination, 1},
                            &it.context, &in_table);
            REQUIRE(costs_equal(in_table, cost), "table of seed %d", (int)seed);
            if (cost > 0 && !isinf(cost)) {
                route_clear(&route);
                REQUIRE(hub_index_solve(&hub_index, &leg, &it.context, &route) == MAZED_OK,
                        "solve");
                REQUIRE(costs_equal(route.cost, cost), "route of seed %d", (int)seed);
                reference_check_route(&it.reference, &route, source, leg.destination,
                                      (MazedCells){0});
            }
        }
        cell_list_free(&route.corners);
        free(expected);
        hub_index_free(&hub_index);
        close_case(&it);
    }
    ck_assert_int_gt(partial, 75);
}
END_TEST

static IndexKind kind_of(const Index *index) {
    return (IndexKind)(index_has_routes(index) + index_has_tables(index));
}

/* Each limit falls until only components are left, and passes through every kind on the way. */
START_TEST(tighter_limits_give_lighter_kinds) {
    Case it;
    open_laid_out_case(&it, LAYOUT_ROOMS, 40, true, MAZED_DIAGONAL_NO_CORNER_CUTTING);
    for (int by_work = 0; by_work < 2; by_work++) {
        unsigned seen = 0;
        for (size_t limit = by_work ? 1 << 26 : 1 << 22; limit > 8000; limit = limit * 2 / 3) {
            IndexLimits limits = {INDEX_HUB_LABELS, by_work ? SIZE_MAX : limit,
                                  by_work ? (int64_t)limit : INT64_MAX};
            index_free(it.index);
            it.index = NULL;
            size_t before = memory_in_use();
            size_t headers = 1024;
            memory_set_budget(by_work ? SIZE_MAX : before + limit + headers);
            build(&it, limits);
            memory_set_budget(SIZE_MAX);
            size_t held = memory_in_use() - before;
            REQUIRE(index_bytes(it.index) <= held && held < index_bytes(it.index) + headers,
                    "it holds %zu bytes, not %zu", held, index_bytes(it.index));
            seen |= 1U << kind_of(it.index);
            if (index_has_routes(it.index)) {
                check_source(&it, 10);
            }
        }
        ck_assert_uint_eq(seen, 7);
    }
    close_case(&it);
}
END_TEST

START_TEST(a_table_of_many_rows_matches_the_reference) {
    enum { ROWS = 70, COLUMNS = 19 };
    for (uint64_t seed = 0; seed < 24; seed++) {
        Case it;
        open_random_case(&it, seed, 16);
        build(&it, UNLIMITED);
        MazedCell cells[ROWS];
        double costs[ROWS][COLUMNS];
        for (size_t i = 0; i < ROWS; i++) {
            cells[i] = random_cell(&it.random, it.grid);
        }
        MazedCells columns = {cells, COLUMNS};
        REQUIRE(!index_table(it.index, (MazedCells){cells, ROWS}, columns, &it.context, *costs),
                "table");
        for (size_t row = 0; row < ROWS; row++) {
            double *expected = reference_costs(&it.reference, cells[row]);
            for (size_t i = 0; i < COLUMNS; i++) {
                double cost = expected[cells[i].row * it.grid->cols + cells[i].col];
                REQUIRE(costs_equal(costs[row][i], cost), "seed %d", (int)seed);
            }
            free(expected);
        }
        close_case(&it);
    }
}
END_TEST

enum { SAMPLE = 12 };

typedef struct {
    double table[SAMPLE * SAMPLE];
    MazedRoute route;
} Answers;

/* Builds an index, and asks it for a route and a table. */
static MazedStatus answer(Case *it, IndexKind kind, const MazedCell *cells, Answers *answers) {
    Index *index = NULL;
    IndexLimits limits = {kind, SIZE_MAX, INT64_MAX};
    MazedStatus status = index_build_within(&it->board, limits, NULL, &index);
    if (status == MAZED_OK && index_has_routes(index) && !cell_equal(cells[0], cells[1])) {
        status = index_solve(index, &(Leg){cells[0], cells[1], .want_path = true}, &it->context,
                             &answers->route);
    }
    if (status == MAZED_OK && index_has_tables(index)) {
        MazedCells all = {cells, SAMPLE};
        status = index_table(index, all, all, &it->context, answers->table);
    }
    index_free(index);
    return status;
}

static void require_same(Answers *one, Answers *other) {
    const MazedCellList *corners = &one->route.corners;
    for (size_t i = 0; i < COUNT_OF(one->table); i++) {
        REQUIRE(one->table[i] == other->table[i], "the tables differ");
    }
    REQUIRE(one->route.cost == other->route.cost && corners->count == other->route.corners.count,
            "the routes differ");
    for (size_t i = 0; i < corners->count; i++) {
        REQUIRE(cell_equal(corners->cells[i], other->route.corners.cells[i]), "corner %zu", i);
    }
}

static void pick_sample(Case *it, MazedCell *cells) {
    for (size_t i = 0; i < SAMPLE; i++) {
        cells[i] = random_open_cell(&it->random, it->grid);
    }
}

START_TEST(the_portable_path_gives_the_same_bytes) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        Case it;
        open_laid_out_case(&it, (Layout)(seed % LAYOUT_COUNT), 8 + (int32_t)seed / 6, seed % 5 < 2,
                           (MazedDiagonal)(seed / 2 % 4));
        MazedCell cells[SAMPLE];
        pick_sample(&it, cells);
        Answers answers[2] = {0};
        for (int portable = 1; portable >= 0; portable--) {
            cpu_force_portable(portable);
            IndexKind kind = seed % 7 < 2 ? INDEX_LANDMARKS : INDEX_HUB_LABELS;
            REQUIRE(answer(&it, kind, cells, &answers[portable]) == MAZED_OK, "answer");
        }
        require_same(&answers[0], &answers[1]);
        cell_list_free(&answers[0].route.corners);
        cell_list_free(&answers[1].route.corners);
        close_case(&it);
    }
}
END_TEST

/* After each failure, the workspace must still give the right answers. */
static void fail_each_allocation(Case *it, IndexKind kind) {
    MazedCell cells[SAMPLE];
    pick_sample(it, cells);
    Answers expected = {0};
    REQUIRE(answer(it, kind, cells, &expected) == MAZED_OK, "answer");
    long failures = 0;
    for (bool failed = true; failed; failures++) {
        Answers answers = {0};
        mazed_workspace_trim(it->context.workspace);
        faults_fail_allocation(failures);
        MazedStatus status = answer(it, kind, cells, &answers);
        failed = faults_disarm();
        REQUIRE(status == (failed ? MAZED_NO_MEMORY : MAZED_OK), "allocation %ld", failures);
        REQUIRE(answer(it, kind, cells, &answers) == MAZED_OK, "answer");
        require_same(&expected, &answers);
        cell_list_free(&answers.route.corners);
    }
    ck_assert_int_gt(failures, 10);
    cell_list_free(&expected.route.corners);
}

START_TEST(any_allocation_may_fail) {
    for (int weighted = 0; weighted < 2; weighted++) {
        Case it;
        open_laid_out_case(&it, LAYOUT_ROOMS, weighted ? 10 : 30, weighted,
                           MAZED_DIAGONAL_NO_CORNER_CUTTING);
        fail_each_allocation(&it, INDEX_HUB_LABELS);
        if (weighted) {
            fail_each_allocation(&it, INDEX_LANDMARKS);
        }
        close_case(&it);
    }
}
END_TEST

/* The builders are called directly, so that it is their own loops that must notice. */
START_TEST(builds_and_tables_stop_when_told) {
    Case it;
    open_laid_out_case(&it, LAYOUT_OPEN, 40, true, MAZED_DIAGONAL_NEVER);
    MazedStop stop = {.deadline_ns = 1};
    BuildBudget budget = {.bytes = SIZE_MAX, .work = INT64_MAX, .meter = {.stop = &stop}};
    HubIndex hub_index;
    ck_assert(!hub_index_build(&hub_index, &it.board, &budget) && budget.status == MAZED_TIMED_OUT);
    Landmarks landmarks;
    budget.status = MAZED_OK;
    ck_assert(!landmarks_build(&landmarks, &it.board, it.grid->pitch + 1, &budget));
    ck_assert_int_eq(budget.status, MAZED_TIMED_OUT);

    build(&it, UNLIMITED);
    stop.abandoned = true;
    it.context.stop = &stop;
    Index *none;
    ck_assert_int_eq(index_build(&it.board, SIZE_MAX, &it.context, &none), MAZED_ABANDONED);
    ck_assert_ptr_null(none);
    MazedCells origin = {&(MazedCell){0, 0}, 1};
    double cost;
    ck_assert_int_eq(index_table(it.index, origin, origin, &it.context, &cost), MAZED_ABANDONED);
    close_case(&it);
}
END_TEST

SUITE("index", a_hub_index_matches_the_reference, subgoals_miss_no_route, skips_find_what_sweeps_do,
      long_thin_grids_and_long_shortcuts_are_exact, costs_far_apart_stay_exact,
      landmarks_match_the_reference, both_kinds_are_exact_on_any_world,
      any_share_of_labels_gives_the_same_costs, tighter_limits_give_lighter_kinds,
      a_table_of_many_rows_matches_the_reference, the_portable_path_gives_the_same_bytes,
      any_allocation_may_fail, builds_and_tables_stop_when_told)
