#include "base/array.h"
#include "grid/edit.h"
#include "grid/grid.h"
#include "support/grids.h"
#include "support/suite.h"

enum { FEW_EDITS = 4, MANY_EDITS = 150 };

static double expected_cost(const MazedGrid *grid, const MazedEdit *edits, size_t count,
                            MazedCell cell) {
    double cost = mazed_grid_cost(grid, cell);
    for (const MazedEdit *edit = edits; edit < edits + count; edit++) {
        if (cell.row >= edit->area.low.row && cell.row <= edit->area.high.row &&
            cell.col >= edit->area.low.col && cell.col <= edit->area.high.col) {
            cost = edit->cost;
        }
    }
    return cost;
}

START_TEST(the_last_edit_of_a_cell_wins) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        Maze maze = {.grid = grid_random(&random, 140, seed % 2)};
        const MazedGrid *grid = maze.grid;
        size_t count = seed % 3 ? FEW_EDITS : MANY_EDITS;
        MazedEdit edits[MANY_EDITS];
        for (MazedEdit *edit = edits; edit < edits + count; edit++) {
            edit->area.low = random_cell(&random, grid);
            edit->area.high.row = random_between(&random, edit->area.low.row, grid->rows - 1);
            edit->area.high.col = random_between(&random, edit->area.low.col, grid->cols - 1);
            edit->cost = random_between(&random, 0, 2);
        }
        Maze edited;
        ck_assert_int_eq(maze_edit(&maze, edits, count, NULL, &edited), MAZED_OK);
        for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
            MazedCell cell = {i / grid->cols, i % grid->cols};
            REQUIRE(mazed_grid_cost(edited.grid, cell) == expected_cost(grid, edits, count, cell),
                    "seed %d, [%d,%d]", (int)seed, cell.row, cell.col);
        }
        maze_free(&edited);
        maze_free(&maze);
    }
}
END_TEST

START_TEST(paving_over_the_mud_leaves_a_uniform_grid) {
    Maze maze = {.grid = grid_drawn("151/111")};
    Maze edited;
    ck_assert_int_eq(maze_edit(&maze, &(MazedEdit){{{0, 1}, {0, 1}}, 1}, 1, NULL, &edited),
                     MAZED_OK);
    ck_assert(grid_is_uniform(edited.grid) && edited.grid->max_cost == 1);
    maze_free(&edited);
    maze_free(&maze);
}
END_TEST

START_TEST(an_overlay_that_closes_all_cells_of_one_cost_is_uniform) {
    Maze maze = {.grid = grid_drawn("151/151")};
    const struct {
        MazedEdit walls[2];
        double least, most;
    } cases[] = {{{{{{0, 1}, {0, 1}}, 0}, {{{1, 1}, {1, 1}}, 0}}, 1, 1},
                 {{{{{0, 0}, {1, 0}}, 0}, {{{0, 2}, {1, 2}}, 0}}, 5, 5},
                 {{{{{0, 0}, {0, 2}}, 0}, {{{1, 0}, {1, 0}}, 0}}, 1, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Maze edited;
        ck_assert_int_eq(maze_overlay(&maze, cases[i].walls, 2, NULL, &edited), MAZED_OK);
        ck_assert(edited.grid->min_cost == cases[i].least);
        ck_assert(edited.grid->max_cost == cases[i].most);
        ck_assert(grid_is_uniform(edited.grid) == (cases[i].least == cases[i].most));
        maze_free(&edited);
    }
    maze_free(&maze);
}
END_TEST

SUITE("edits", an_overlay_that_closes_all_cells_of_one_cost_is_uniform,
      the_last_edit_of_a_cell_wins, paving_over_the_mud_leaves_a_uniform_grid)
