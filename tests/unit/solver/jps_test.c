#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "solver/jps/view.h"
#include "solver/solver.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

static MazedRules eight_way(double diagonal_cost) {
    return (MazedRules){MAZED_DIAGONAL_NO_CORNER_CUTTING, diagonal_cost, 1};
}

/* The ends of the range, where paths tie, and values a hair inside them. */
static double any_diagonal_cost(Random *random) {
    static const double COSTS[] = {1, 1 + 1e-12, 1.001, 1.25, M_SQRT2, 1.5, 1.9, 2 - 1e-12, 2};
    return COSTS[random_next(random) % COUNT_OF(COSTS)];
}

static void check_from(const Board *board, const MazedContext *context, Random *random) {
    const MazedGrid *grid = board->grid;
    Reference reference = {.grid = grid, .rules = board->rules};
    MazedCell source = random_open_cell(random, grid);
    double *costs = reference_costs(&reference, source);
    MazedRoute route = {0};
    for (int i = 0; i < 24 && grid_cell_is_open(grid, source); i++) {
        Leg leg = {source, random_open_cell(random, grid), .want_path = true};
        if (cell_equal(source, leg.destination) || !grid_cell_is_open(grid, leg.destination)) {
            continue;
        }
        REQUIRE(jps_solve(board, &leg, context, &route) == MAZED_OK, "status");
        double expected = costs[leg.destination.row * grid->cols + leg.destination.col];
        double found = route_exists(&route) ? route.cost : INFINITY;
        REQUIRE(costs_equal(found, expected), "%dx%d, diagonal %.12f: cost %f, not %f", grid->rows,
                grid->cols, board->rules.diagonal_cost, found, expected);
        if (route_exists(&route)) {
            reference_check_route(&reference, &route, source, leg.destination, (MazedCells){0});
        }
    }
    cell_list_free(&route.corners);
    free(costs);
}

static void check_and_free(MazedGrid *grid, const MazedContext *context, Random *random) {
    Board board;
    board_init(&board, grid, eight_way(any_diagonal_cost(random)));
    check_from(&board, context, random);
    check_from(&board, context, random);
    board_destroy(&board);
    mazed_grid_free(grid);
}

START_TEST(routes_match_the_reference) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 1200; seed++) {
        Random random = {seed};
        check_and_free(grid_random(&random, seed % 12 ? 30 : 150, false), &context, &random);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

START_TEST(sides_around_a_block_and_long_strips_match_the_reference) {
    static const MazedCell SIZES[] = {{1, 700},  {700, 1}, {2, 3000}, {3000, 3},
                                      {61, 125}, {62, 62}, {63, 124}, {310, 311}};
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < COUNT_OF(SIZES) * LAYOUT_COUNT; seed++) {
        Random random = {seed};
        MazedCell size = SIZES[seed / LAYOUT_COUNT];
        check_and_free(grid_generated(&random, seed % LAYOUT_COUNT, size.row, size.col, false),
                       &context, &random);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

/* Pillars in diagonal lines, so that runs cross many corners, often at equal cost. */
START_TEST(lattices_of_pillars_match_the_reference) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        int32_t spacing = random_between(&random, 2, 4);
        int32_t period = spacing * random_between(&random, 1, 3);
        MazedGrid *grid = mazed_grid_new(40, 40);
        for (int32_t i = 0; i < 40 * 40; i++) {
            MazedCell cell = {i / 40, i % 40};
            bool pillar = cell.row % spacing == 0 && (cell.row + cell.col) % period == 0;
            if (pillar == random_chance(&random, (int32_t)(seed % 4))) {
                mazed_grid_open(grid, cell, 1);
            }
        }
        check_and_free(grid, &context, &random);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

static MazedRoute solved_afresh(const MazedGrid *grid, MazedRules rules, const Leg *leg) {
    Board board;
    board_init(&board, grid, rules);
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedRoute route = {0};
    REQUIRE(jps_solve(&board, leg, &context, &route) == MAZED_OK, "status");
    mazed_workspace_free(context.workspace);
    board_destroy(&board);
    return route;
}

START_TEST(the_path_depends_on_neither_the_cpu_nor_earlier_searches) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedRoute route = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 4 ? 140 : 400, false);
        Leg leg = {random_open_cell(&random, grid), random_open_cell(&random, grid),
                   .want_path = true};
        Board board;
        board_init(&board, grid, eight_way(any_diagonal_cost(&random)));
        if (!cell_equal(leg.source, leg.destination) && grid_cell_is_open(grid, leg.source) &&
            grid_cell_is_open(grid, leg.destination)) {
            cpu_force_portable(true);
            MazedRoute plain = solved_afresh(grid, board.rules, &leg);
            cpu_force_portable(false);
            check_from(&board, &context, &random);
            REQUIRE(jps_solve(&board, &leg, &context, &route) == MAZED_OK, "status");
            size_t bytes = plain.corners.count * sizeof(MazedCell);
            REQUIRE(
                route.corners.count == plain.corners.count &&
                    (bytes == 0 || memcmp(route.corners.cells, plain.corners.cells, bytes) == 0),
                "seed %d", (int)seed);
            cell_list_free(&plain.corners);
        }
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    cell_list_free(&route.corners);
    mazed_workspace_free(context.workspace);
}
END_TEST

/* Solves from corner to corner with a new board and workspace. */
static MazedStatus cross(const MazedGrid *grid, const MazedStop *stop, double *cost) {
    Board board;
    board_init(&board, grid, eight_way(1.5));
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = stop};
    Leg leg = {{0, 0}, {grid->rows - 1, grid->cols - 1}, .want_path = true};
    MazedRoute route = {0};
    MazedStatus status =
        context.workspace ? jps_solve(&board, &leg, &context, &route) : MAZED_NO_MEMORY;
    *cost = route.cost;
    cell_list_free(&route.corners);
    mazed_workspace_free(context.workspace);
    board_destroy(&board);
    return status;
}

/* Pillars, behind a wall that is open only at the far end of the top row. */
static MazedGrid *pillared_hall(int32_t side) {
    MazedGrid *grid = mazed_grid_new(side, side);
    for (int32_t i = 0; i < side * side; i++) {
        MazedCell cell = {i / side, i % side};
        bool wall = cell.col == side - 2 ? cell.row > 0 : cell.row % 3 == 1 && cell.col % 3 == 1;
        if (!wall || cell.col == side - 1) {
            mazed_grid_open(grid, cell, 1);
        }
    }
    return grid;
}

START_TEST(the_cost_of_the_terrain_scales_the_route) {
    MazedGrid *grid = grid_drawn("333/333/#33/333");
    double cost;
    ck_assert_int_eq(cross(grid, NULL, &cost), MAZED_OK);
    ck_assert(cost == 3 * (1 + 2 * 1.5));
    mazed_grid_free(grid);
}
END_TEST

START_TEST(it_stops_when_told) {
    MazedGrid *grid = pillared_hall(400);
    double cost;
    ck_assert_int_eq(cross(grid, &(MazedStop){.deadline_ns = 1}, &cost), MAZED_TIMED_OUT);
    ck_assert_int_eq(cross(grid, &(MazedStop){.abandoned = true}, &cost), MAZED_ABANDONED);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(a_short_route_builds_little_of_a_large_view) {
    MazedGrid *grid = pillared_hall(1000);
    Board board;
    board_init(&board, grid, eight_way(1.5));
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedRoute route = {0};
    ck_assert_int_eq(
        jps_solve(&board, &(Leg){{501, 501}, {510, 522}, .want_path = true}, &context, &route),
        MAZED_OK);
    const JumpView *view = jump_view(&board, NULL, context.workspace);
    int built = 0;
    for (int32_t i = 0; i < view->blocks_across * view->blocks_across; i++) {
        built += view->blocks[i] != NULL;
    }
    ck_assert(route_exists(&route) && built > 0 && built < 5);
    route_free(&route);
    mazed_workspace_free(context.workspace);
    board_destroy(&board);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(any_allocation_may_fail) {
    MazedGrid *grid = pillared_hall(120);
    double expected = reference_cost(&(Reference){.grid = grid, .rules = eight_way(1.5)},
                                     (MazedCell){0, 0}, (MazedCell){119, 119});
    for (long n = 0;; n++) {
        double cost;
        faults_fail_allocation(n);
        MazedStatus status = cross(grid, NULL, &cost);
        if (!faults_disarm()) {
            ck_assert(status == MAZED_OK && costs_equal(cost, expected) && n > 4);
            break;
        }
        ck_assert_int_eq(status, MAZED_NO_MEMORY);
    }
    mazed_grid_free(grid);
}
END_TEST

SUITE("jps", routes_match_the_reference, sides_around_a_block_and_long_strips_match_the_reference,
      lattices_of_pillars_match_the_reference,
      the_path_depends_on_neither_the_cpu_nor_earlier_searches,
      the_cost_of_the_terrain_scales_the_route, it_stops_when_told,
      a_short_route_builds_little_of_a_large_view, any_allocation_may_fail)
