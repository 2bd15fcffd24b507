#include "base/cpu.h"
#include "format/builder.h"
#include "grid/grid.h"
#include "support/random.h"
#include "support/suite.h"

enum { ROWS = 3, MOST_COLS = 300 };

static Maze built(const Legend *legend, char text[ROWS][MOST_COLS], int32_t cols, bool by_rows) {
    ReadOptions options = {.legend = legend, .max_cells = 1000, .source_given = true};
    MazeBuilder builder;
    Maze maze = {0};
    Problem problem;
    bool ok = builder_start(&builder, &options, ROWS, (size_t)cols, &maze, &problem);
    for (MazedCell cell = {0}; ok && cell.row < ROWS; cell.row++) {
        for (cell.col = 0; ok && cell.col < (by_rows ? 1 : cols); cell.col++) {
            const char *at = &text[cell.row][cell.col];
            ok = by_rows ? builder_put_characters(&builder, cell, at, (size_t)cols)
                         : builder_put(&builder, cell, cell_value_of_text(at, 1));
        }
    }
    REQUIRE(ok, "%s", problem.detail);
    return maze;
}

START_TEST(a_row_of_characters_reads_as_its_cells_do) {
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        Legend legend = {0};
        legend_add_cost(&legend, cell_value_of_text("~", 1), seed % 2 ? 2.5 : 1);
        legend_finish(&legend, NULL);
        char text[ROWS][MOST_COLS];
        for (size_t i = 0; i < sizeof text; i++) {
            int32_t last = random_chance(&random, 3) ? 9 : 3;
            text[i / MOST_COLS][i % MOST_COLS] = "#.10~@|oSE"[random_between(&random, 0, last)];
        }
        int32_t cols = random_between(&random, 1, MOST_COLS);
        cpu_force_portable(seed % 3 == 0);
        Maze quick = built(&legend, text, cols, true);
        Maze plain = built(&legend, text, cols, false);
        for (int32_t i = 0; i < ROWS * cols; i++) {
            MazedCell cell = {i / cols, i % cols};
            REQUIRE(mazed_grid_cost(quick.grid, cell) == mazed_grid_cost(plain.grid, cell),
                    "seed %d, [%d,%d]", (int)seed, cell.row, cell.col);
        }
        ck_assert_uint_eq(grid_open_count(quick.grid), grid_open_count(plain.grid));
        ck_assert_uint_eq(quick.destinations.count, plain.destinations.count);
        maze_free(&quick);
        maze_free(&plain);
        legend_free(&legend);
    }
}
END_TEST

SUITE("builder", a_row_of_characters_reads_as_its_cells_do)
