#include <stdlib.h>

#include "grid/box.h"
#include "solver/bitboard/tile_table.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

enum { MOST_GOALS = 40 };

/* The goals lie within `reach` of one cell, so their box is of any size and anywhere. */
static MazedCells random_goals(Random *random, const MazedGrid *grid, MazedCell *goals) {
    Box whole = {{0, 0}, {grid->rows - 1, grid->cols - 1}};
    MazedCell centre = random_cell(random, grid);
    int32_t reach = 1 << random_between(random, 0, 6);
    int32_t count = random_between(random, 1, MOST_GOALS);
    for (int32_t i = 0; i < count; i++) {
        int32_t row = centre.row + random_between(random, -reach, reach);
        int32_t col = centre.col + random_between(random, -reach, reach);
        goals[i] = box_nearest(&whole, (MazedCell){row, col});
    }
    return (MazedCells){goals, (size_t)count};
}

START_TEST(costs_match_the_reference) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < 600; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 4 ? 30 : 120, false);
        Board board;
        board_init(&board, grid, mazed_default_rules());
        MazedCell origin = seed % 10 ? random_open_cell(&random, grid) : random_cell(&random, grid);
        double *wanted = reference_costs(&(Reference){.grid = grid, .rules = board.rules}, origin);
        for (int round = 0; round < 6; round++) {
            MazedCell cells[MOST_GOALS];
            double costs[MOST_GOALS];
            MazedCells goals = random_goals(&random, grid, cells);
            REQUIRE(tile_table(&board, origin, goals, &context, costs, 1) == MAZED_OK, "status");
            for (size_t i = 0; i < goals.count; i++) {
                REQUIRE(costs[i] == wanted[cells[i].row * grid->cols + cells[i].col],
                        "seed %d, goal %zu", (int)seed, i);
            }
        }
        free(wanted);
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

/* A search first looks at its deadline after thousands of tiles. */
START_TEST(only_a_wide_flood_meets_its_deadline) {
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_OPEN, 1000, 1000, false);
    MazedContext context = {.workspace = mazed_workspace_new(),
                            .stop = &(MazedStop){.deadline_ns = 1}};
    Board board;
    board_init(&board, grid, mazed_default_rules());
    MazedCell origin = {500, 500};
    double costs[2];
    MazedCells wide = {(MazedCell[]){{0, 0}, {999, 999}}, 2};
    ck_assert_int_eq(tile_table(&board, origin, wide, &context, costs, 1), MAZED_TIMED_OUT);
    MazedCells near = {(MazedCell[]){{480, 490}, {510, 530}}, 2};
    ck_assert_int_eq(tile_table(&board, origin, near, &context, costs, 1), MAZED_OK);
    ck_assert(costs[0] == 30 && costs[1] == 40);
    board_destroy(&board);
    mazed_workspace_free(context.workspace);
    mazed_grid_free(grid);
}
END_TEST

SUITE("solver/bitboard/tile_table", costs_match_the_reference, only_a_wide_flood_meets_its_deadline)
