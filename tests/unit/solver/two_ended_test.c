#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "solver/search/two_ended.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

/* Any layout, with costs that tie often, that all differ, or that lie far apart. */
static MazedGrid *terrain(Random *random, int32_t max_side) {
    static const double STEPS[] = {1, 0.1, 1e-7, 0.37, 40};
    MazedGrid *walls = grid_random(random, max_side, false);
    MazedGrid *grid = mazed_grid_new(walls->rows, walls->cols);
    double step = STEPS[random_next(random) % COUNT_OF(STEPS)];
    int32_t kinds = random_chance(random, 50) ? 3 : 200;
    int32_t patch = random_between(random, 1, 12);
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        Random of_patch = {(uint64_t)(cell.row / patch) * 1000 + (uint64_t)(cell.col / patch)};
        if (grid_cell_is_open(walls, cell)) {
            mazed_grid_open(grid, cell, 1 + step * random_between(&of_patch, 0, kinds - 1));
        }
    }
    mazed_grid_free(walls);
    return grid;
}

/* Returns whether it answered. */
static bool check_leg(MazedAlgorithm method, const Board *board, Leg leg, double expected,
                      const MazedContext *context) {
    MazedRoute routes[2] = {{0}};
    bool declined = false;
    for (int portable = 1; portable >= 0; portable--) {
        cpu_force_portable(portable);
        REQUIRE(terrain_solve(method, board, &leg, context, &routes[portable], &declined) ==
                    MAZED_OK,
                "status");
    }
    if (!declined) {
        double found = route_exists(routes) ? routes->cost : INFINITY;
        size_t count = routes->corners.count;
        REQUIRE(costs_equal(found, expected), "cost %.12f, not %.12f", found, expected);
        REQUIRE(count == routes[1].corners.count, "another path without AVX2");
        if (route_exists(routes)) {
            REQUIRE(!memcmp(routes[0].corners.cells, routes[1].corners.cells,
                            count * sizeof(MazedCell)),
                    "another path without AVX2");
            reference_check_route(&(Reference){.grid = board->grid, .rules = board->rules}, routes,
                                  leg.source, leg.destination, (MazedCells){0});
        }
    }
    route_free(&routes[0]);
    route_free(&routes[1]);
    return !declined;
}

START_TEST(routes_match_the_reference) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    int answered = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Random random = {seed};
        MazedGrid *grid = terrain(&random, seed % 10 ? 24 : 150);
        Board board;
        board_init(&board, grid, random_rules(&random));
        MazedCell source = random_open_cell(&random, grid);
        double *costs = reference_costs(&(Reference){.grid = grid, .rules = board.rules}, source);
        for (int i = 0; i < 12 && grid_cell_is_open(grid, source); i++) {
            MazedCell to = random_open_cell(&random, grid);
            if (!cell_equal(source, to) && grid_cell_is_open(grid, to)) {
                answered += check_leg(i % 3 ? MAZED_ASTAR : MAZED_DIJKSTRA, &board,
                                      (Leg){source, to, .want_path = true},
                                      costs[to.row * grid->cols + to.col], &context);
            }
        }
        free(costs);
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    ck_assert_int_gt(answered, 8000);
    mazed_workspace_free(context.workspace);
}
END_TEST

/* From corner to corner of costs 1 to 5, with a new workspace. */
static MazedStatus cross(const MazedStop *stop, bool is_walled_in, long allocations,
                         MazedRoute *route) {
    enum { SIDE = 300 };
    MazedGrid *grid = mazed_grid_new(SIDE, SIDE);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        MazedCell cell = {i / SIDE, i % SIDE};
        if (!is_walled_in || cell.row + cell.col != 2 * SIDE - 5) {
            mazed_grid_open(grid, cell, 1 + i % 11 % 5);
        }
    }
    Board board;
    board_init(&board, grid, mazed_default_rules());
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = stop};
    bool declined = false;
    if (allocations >= 0) {
        faults_fail_allocation(allocations);
    }
    MazedStatus status =
        terrain_solve(MAZED_ASTAR, &board, &(Leg){{0, 0}, {SIDE - 1, SIDE - 1}, .want_path = true},
                      &context, route, &declined);
    bool failed = allocations >= 0 && faults_disarm();
    ck_assert(!declined && failed == (status == MAZED_NO_MEMORY));
    mazed_workspace_free(context.workspace);
    board_destroy(&board);
    mazed_grid_free(grid);
    cell_list_free(&route->corners);
    return status;
}

START_TEST(it_stops_when_told_unless_a_walled_in_end_runs_out_first) {
    MazedRoute route = {0};
    ck_assert_int_eq(cross(&(MazedStop){.deadline_ns = 1}, false, -1, &route), MAZED_TIMED_OUT);
    ck_assert_int_eq(cross(&(MazedStop){.deadline_ns = 1}, true, -1, &route), MAZED_OK);
    ck_assert(!route_exists(&route));
}
END_TEST

START_TEST(any_allocation_may_fail) {
    MazedRoute route = {0};
    long allocations = 0;
    while (cross(NULL, false, allocations, &route) == MAZED_NO_MEMORY) {
        allocations++;
    }
    ck_assert(allocations > 4 && route_exists(&route));
}
END_TEST

SUITE("solver/two_ended", routes_match_the_reference,
      it_stops_when_told_unless_a_walled_in_end_runs_out_first, any_allocation_may_fail)
