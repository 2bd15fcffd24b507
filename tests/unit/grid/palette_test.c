#include "grid/edit.h"
#include "grid/grid.h"
#include "mazed/map.h"
#include "support/grids.h"
#include "support/suite.h"

START_TEST(nine_terrains_on_4096_by_4096_take_under_20_mb) {
    enum { SIDE = 4096 };
    MazedGrid *grid = mazed_grid_new(SIDE, SIDE);
    for (int32_t row = 0; row < SIDE; row++) {
        for (int32_t col = 0; col < SIDE; col += 64) {
            grid_open_bits(grid, grid_node(grid, (MazedCell){row, col}), UINT64_MAX,
                           1 + (row + col) % 9, NULL);
        }
    }
    MazedMap *map = mazed_map_new(grid, mazed_default_rules(), (MazedCells){0});
    ck_assert_uint_lt(grid_bytes(grid) + mazed_map_bytes(map), 20000000);
    ck_assert(mazed_grid_cost(grid, (MazedCell){SIDE - 1, 64}) == 1 + (SIDE - 1 + 64) % 9);
    mazed_map_free(map);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(every_form_keeps_each_cost) {
    enum { ROWS = 40, COLS = 64 };
    static const int COST_COUNTS[] = {1, 2, PALETTE_SIZE, PALETTE_SIZE + 1, ROWS * COLS};
    for (int i = 0; i < 10; i++) {
        int distinct = COST_COUNTS[i / 2];
        MazedGrid *grid = mazed_grid_new(ROWS, COLS);
        double costs[ROWS * COLS];
        for (int cell = 0, opened = 0; cell < ROWS * COLS; cell++) {
            costs[cell] = cell % 71 == 3 ? 0 : 1 + opened++ % distinct / 8.0;
        }
        size_t run = i % 2 ? COLS : 1;
        for (int cell = 0; cell < ROWS * COLS; cell += (int)run) {
            Node node = grid_node(grid, (MazedCell){cell / COLS, cell % COLS});
            ck_assert_int_eq(grid_open_costs(grid, node, costs + cell, run, NULL), MAZED_OK);
        }
        ck_assert_int_eq(grid->classes != NULL, distinct > 1 && distinct <= PALETTE_SIZE);
        ck_assert_int_eq(grid->numbers != NULL, distinct > PALETTE_SIZE);
        for (int cell = 0; cell < ROWS * COLS; cell++) {
            REQUIRE(mazed_grid_cost(grid, (MazedCell){cell / COLS, cell % COLS}) == costs[cell],
                    "%d costs, cell %d", distinct, cell);
        }
        mazed_grid_free(grid);
    }
}
END_TEST

START_TEST(the_change_to_numbers_watches_the_deadline) {
    MazedGrid *grid = mazed_grid_new(200, 300);
    for (int32_t col = 0; col < PALETTE_SIZE; col++) {
        ck_assert_int_eq(mazed_grid_open(grid, (MazedCell){0, col}, 1 + col), MAZED_OK);
    }
    MazedCell late = {199, 199};
    MazedStop passed = {.deadline_ns = 1};
    ck_assert_int_eq(grid_open_bits(grid, grid_node(grid, late), 1, 999, &passed), MAZED_TIMED_OUT);
    ck_assert(grid->classes && grid->max_cost == PALETTE_SIZE && !grid_cell_is_open(grid, late));
    mazed_grid_free(grid);
}
END_TEST

START_TEST(costs_that_are_gone_give_their_classes_back) {
    MazedGrid *grid = grid_drawn("1#5/171");
    for (int cost = 10; cost < 1000; cost++) {
        ck_assert_int_eq(mazed_grid_edit(grid, &(MazedEdit){{{1, 0}, {1, 0}}, cost}, 1), MAZED_OK);
        ck_assert(grid->classes && mazed_grid_cost(grid, (MazedCell){1, 0}) == cost);
        ck_assert(mazed_grid_cost(grid, (MazedCell){0, 2}) == 5);
        ck_assert(mazed_grid_cost(grid, (MazedCell){1, 1}) == 7);
    }
    mazed_grid_free(grid);
}
END_TEST

SUITE("palette", nine_terrains_on_4096_by_4096_take_under_20_mb, every_form_keeps_each_cost,
      the_change_to_numbers_watches_the_deadline, costs_that_are_gone_give_their_classes_back)
