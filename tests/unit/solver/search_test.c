#include <stdlib.h>

#include "base/array.h"
#include "solver/search/search.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

/* The spread of the costs decides whether the queue sorts its buckets, and how full its heap gets.
 */
static const double COST_SETS[][3] = {
    {1, 1, 1},     {0.1, 0.2, 0.3}, {1, 255, 700},     {1, 1019, 1021},
    {1, 1.5, 1e6}, {1e-3, 1, 1e3},  {1, 1.0000001, 1}, {MAZED_MIN_COST, 1, MAZED_MAX_COST},
};

static MazedGrid *grid_costing(Random *random, const double *costs, int32_t max_side) {
    MazedGrid *layout = grid_random(random, max_side, false);
    MazedGrid *grid = mazed_grid_new(layout->rows, layout->cols);
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        if (grid_cell_is_open(layout, cell)) {
            mazed_grid_open(grid, cell, costs[random_between(random, 0, 2)]);
        }
    }
    mazed_grid_free(layout);
    return grid;
}

static void check_leg(Solve *solve, const Board *board, const Leg *leg, double cost,
                      const MazedContext *context) {
    MazedRoute route = {0};
    REQUIRE(solve(board, leg, context, &route) == MAZED_OK, "status");
    REQUIRE(costs_equal(route_exists(&route) ? route.cost : INFINITY, cost), "not the cheapest");
    if (route_exists(&route)) {
        reference_check_route(&(Reference){.grid = board->grid, .rules = board->rules}, &route,
                              leg->source, leg->destination, (MazedCells){0});
    }
    cell_list_free(&route.corners);
}

/* One workspace serves several thousand searches, so its stamps wrap too. */
START_TEST(each_method_is_exact_however_the_costs_spread) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 640; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_costing(&random, COST_SETS[seed % COUNT_OF(COST_SETS)], 40);
        Board board;
        board_init(&board, grid, random_rules(&random));
        Leg leg = {.source = random_open_cell(&random, grid), .want_path = true};
        double *costs =
            reference_costs(&(Reference){.grid = grid, .rules = board.rules}, leg.source);
        for (int i = 0; i < 8; i++) {
            leg.destination = random_open_cell(&random, grid);
            double cost = costs[leg.destination.row * grid->cols + leg.destination.col];
            check_leg(dijkstra_solve, &board, &leg, cost, &context);
            check_leg(astar_solve, &board, &leg, cost, &context);
            if (grid_is_uniform(grid) && board.rules.diagonal == MAZED_DIAGONAL_NEVER) {
                check_leg(bfs_solve, &board, &leg, cost, &context);
            }
        }
        free(costs);
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

/* Costs that nearly tie share a bucket, so A* opens nodes again until it turns to the exact order.
 */
START_TEST(astar_is_exact_on_large_grids_of_near_ties) {
    static const double NEAR_TIES[][3] = {{1, 1.0001, 1.0003}, {1, 1.01, 1.1}, {1, 1, 1.2}};
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 90; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_costing(&random, NEAR_TIES[seed % COUNT_OF(NEAR_TIES)], 200);
        Board board;
        board_init(&board, grid, random_rules(&random));
        Leg leg = {.source = random_open_cell(&random, grid), .want_path = true};
        double *costs =
            reference_costs(&(Reference){.grid = grid, .rules = board.rules}, leg.source);
        for (int i = 0; i < 8; i++) {
            leg.destination = random_open_cell(&random, grid);
            check_leg(astar_solve, &board, &leg,
                      costs[leg.destination.row * grid->cols + leg.destination.col], &context);
        }
        free(costs);
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

static size_t cells_settled(const MazedGrid *grid, MazedDiagonal rule, const SearchPlan *plan) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    Board board;
    board_init(&board, grid, (MazedRules){rule, M_SQRT2, 1});
    SearchTree search;
    ck_assert_int_eq(search_run(&board, plan, &context, &search), MAZED_OK);
    size_t count = 0;
    for (Node node = 0; node < grid->node_count; node++) {
        count += search_has_settled(&search, node);
    }
    board_destroy(&board);
    mazed_workspace_free(context.workspace);
    return count;
}

START_TEST(a_flood_goes_no_further_than_its_goals_need) {
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_OPEN, 200, 200, false);
    MazedCell goals[] = {{2, 1}, {0, 2}, {2, 1}, {199, 120}};
    SearchPlan plan = {.origins = {&(MazedCell){0, 0}, 1}};
    for (int i = 0; i < 2; i++) {
        plan.method = i ? MAZED_BFS : MAZED_DIJKSTRA;
        plan.goals = (MazedCells){goals, 3};
        plan.nearest_goal = false;
        ck_assert_uint_le(cells_settled(grid, MAZED_DIAGONAL_NEVER, &plan), 10);
        plan.goals.count = 4;
        plan.nearest_goal = true;
        ck_assert_uint_eq(cells_settled(grid, MAZED_DIAGONAL_NEVER, &plan), 6);
    }
    plan = (SearchPlan){.method = MAZED_ASTAR, .origins = plan.origins, .goals = {goals + 3, 1}};
    ck_assert_uint_eq(cells_settled(grid, MAZED_DIAGONAL_NEVER, &plan), 320);
    ck_assert_uint_eq(cells_settled(grid, MAZED_DIAGONAL_ALWAYS, &plan), 200);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(one_dear_cell_does_not_make_astar_wander) {
    for (int power = 1; power < 40; power++) {
        MazedGrid *grid = mazed_grid_new(100, 100);
        for (int32_t i = 0; i < 100 * 100; i++) {
            mazed_grid_open(grid, (MazedCell){i / 100, i % 100}, i ? 1 : ldexp(1, power));
        }
        SearchPlan plan = {.method = MAZED_ASTAR,
                           .origins = {&(MazedCell){50, 50}, 1},
                           .goals = {&(MazedCell){55, 55}, 1}};
        ck_assert_uint_le(cells_settled(grid, MAZED_DIAGONAL_NEVER, &plan), 36);
        mazed_grid_free(grid);
    }
}
END_TEST

SUITE("solver/search", one_dear_cell_does_not_make_astar_wander,
      each_method_is_exact_however_the_costs_spread, astar_is_exact_on_large_grids_of_near_ties,
      a_flood_goes_no_further_than_its_goals_need)
