/* `bitboard` on boards with fences, against the general search. */
#include "solver/algorithms.h"
#include "solver/bitboard/tile_table.h"
#include "solver/expansion/expansion.h"
#include "support/grids.h"
#include "support/suite.h"

/* From a few fences to so many that it falls apart. */
static MazedGrid *fenced(Random *random, int32_t max_side) {
    MazedGrid *grid = grid_random(random, max_side, false);
    int32_t percent = random_between(random, 1, 50);
    for (int32_t i = 0; i < 2 * grid->rows * grid->cols; i++) {
        MazedCell cell = {i / 2 / grid->cols, i / 2 % grid->cols};
        if (i == 0 || random_chance(random, percent)) {
            mazed_grid_fence(grid, (MazedArea){cell, cell}, 1U << i % 2, MAZED_BLOCKS_BOTH);
        }
    }
    return grid;
}

static void check_leg(const Board *board, Leg leg, const MazedContext *context) {
    MazedRoute route = {0};
    REQUIRE(bfs_solve(board, &leg, context, &route) == MAZED_OK, "status");
    int64_t length = route.length;
    double cost = route_exists(&route) ? route.cost : INFINITY;
    double in_table = 0;
    REQUIRE(tile_table(board, leg.source, (MazedCells){&leg.destination, 1}, context, &in_table,
                       1) == MAZED_OK,
            "status");
    REQUIRE(in_table == cost, "%g in a table, not %g", in_table, cost);
    REQUIRE(bitboard_solve(board, &leg, context, &route) == MAZED_OK, "status");
    REQUIRE(route.length == length, "length %ld, not %ld", route.length, length);
    if (route_exists(&route)) {
        REQUIRE(route.cost == cost && board_allows_route(board, &route), "not a route");
        REQUIRE(cell_equal(route.corners.cells[0], leg.source) &&
                    cell_equal(route_end(&route), leg.destination),
                "other ends");
        route_measure(&route, board->grid, &board->rules);
        REQUIRE(route.length == length, "its corners make %ld moves", route.length);
    }
    route_free(&route);
}

START_TEST(routes_and_tables_match_the_general_search) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Random random = {seed};
        MazedGrid *grid = fenced(&random, seed % 8 ? 30 : 140);
        Board board;
        board_init(&board, grid, mazed_default_rules());
        REQUIRE(!algorithm_unsupported_rule(MAZED_BITBOARD, &board), "refused");
        for (int i = 0; i < 6; i++) {
            Leg leg = {random_open_cell(&random, grid), random_open_cell(&random, grid),
                       .want_path = true, .is_one_of_many = true};
            if (!cell_equal(leg.source, leg.destination) && grid_cell_is_open(grid, leg.source) &&
                grid_cell_is_open(grid, leg.destination)) {
                check_leg(&board, leg, &context);
            }
        }
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

START_TEST(a_fence_that_blocks_one_way_is_refused_in_a_table) {
    MazedGrid *grid = grid_drawn("../..");
    mazed_grid_fence(grid, (MazedArea){{0, 0}, {0, 0}}, 1, MAZED_BLOCKS_IN);
    Board board;
    board_init(&board, grid, mazed_default_rules());
    ck_assert_pstr_eq(algorithm_unsupported_in_table(MAZED_BITBOARD, &board), "table");
    mazed_grid_free(grid);
}
END_TEST

SUITE("solver/cell_grid", routes_and_tables_match_the_general_search,
      a_fence_that_blocks_one_way_is_refused_in_a_table)
