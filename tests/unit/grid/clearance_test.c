/* Distances to walls, and what follows from them, against measuring every pair of cells. */
#include "grid/clearance.h"

#include <math.h>

#include "grid/hex.h"
#include "grid/nearest.h"
#include "grid/standable.h"
#include "mazed/map.h"
#include "support/grids.h"
#include "support/suite.h"

static double apart(double difference, int32_t size, bool wraps) {
    return wraps ? fmin(fabs(difference), size - fabs(difference)) : difference;
}

static double square_between(const MazedGrid *grid, MazedCell a, MazedCell b) {
    double rows = apart(a.row - b.row, grid->rows, grid->wrap & MAZED_WRAP_VERTICAL);
    double cols = apart(a.col - b.col, grid->cols, grid->wrap & MAZED_WRAP_HORIZONTAL);
    if (!grid->hex) {
        return rows * rows + cols * cols;
    }
    double shift = (hex_shift(grid->hex, a) - hex_shift(grid->hex, b)) / 2.0;
    return hex_shifts_rows(grid->hex) ? 0.75 * rows * rows + (cols + shift) * (cols + shift)
                                      : 0.75 * cols * cols + (rows + shift) * (rows + shift);
}

/* The first in reading order of the nearest cells that are open, or that are walls. */
static double find_nearest(const MazedGrid *grid, MazedCell from, bool open, MazedCell *nearest) {
    double least = INFINITY;
    for (MazedCell cell = {0}; cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            if (grid_cell_is_open(grid, cell) == open && square_between(grid, from, cell) < least) {
                least = square_between(grid, from, cell);
                *nearest = cell;
            }
        }
    }
    return sqrt(least);
}

/* Some are wider than a word, and some have so few walls that distances grow long. */
static MazedGrid *some_grid(Random *random) {
    bool is_wide = random_chance(random, 25);
    bool is_sparse = random_chance(random, 50);
    MazedGrid *grid =
        grid_generated(random, is_sparse ? LAYOUT_OPEN : LAYOUT_BLOCKS,
                       random_between(random, 1, is_wide ? 4 : 20),
                       random_between(random, 1, is_wide ? 140 : 20), random_chance(random, 50));
    for (int walls = random_between(random, 0, 4); walls > 0; walls--) {
        plane_clear_bits(grid->open, grid_node(grid, random_cell(random, grid)), 1);
    }
    grid->wrap = random_chance(random, 30) ? (MazedWrap)random_between(random, 1, 3) : 0;
    return grid;
}

static double some_distance(Random *random) {
    int32_t most = random_chance(random, 80) ? 40 : 5000;
    return random_chance(random, 5) ? 1e100 : sqrt(random_between(random, 0, most));
}

START_TEST(a_clearance_is_as_its_definition_says) {
    Random random = {1};
    for (int trial = 0; trial < 600; trial++) {
        MazedGrid *grid = some_grid(&random);
        MazedClearance wanted = {random_chance(&random, 70) ? some_distance(&random) : 0,
                                 some_distance(&random), random_between(&random, 0, 2) * 1.5};
        ck_assert(mazed_grid_set_clearance(grid, wanted) == MAZED_OK);
        MazedGrid *standable = mazed_grid_overlay(grid);
        ck_assert(clearance_apply(grid, grid->clearance, standable, NULL) == MAZED_OK);
        for (MazedCell cell = {0}; cell.row < grid->rows; cell.row++) {
            for (cell.col = 0; cell.col < grid->cols; cell.col++) {
                double d = find_nearest(grid, cell, false, &(MazedCell){0});
                double more = d < wanted.distance ? wanted.cost * (1 - d / wanted.distance) : 0;
                double expected = d <= wanted.radius ? 0 : mazed_grid_cost(grid, cell) * (1 + more);
                double cost = mazed_grid_cost(standable, cell);
                REQUIRE(fabs(cost - expected) <= 1e-12 * expected,
                        "trial %d, cell %d,%d: %g, not %g", trial, cell.row, cell.col, cost,
                        expected);
                REQUIRE(cost == 0 || (cost >= standable->min_cost && cost <= standable->max_cost),
                        "trial %d: the bounds do not hold", trial);
            }
        }
        mazed_grid_free(standable);
        mazed_grid_free(grid);
    }
}
END_TEST

START_TEST(a_large_unit_pays_for_the_clearance_of_all_that_it_covers) {
    MazedGrid *grid = grid_drawn(".....#");
    MazedGrid *wide = grid_drawn(".....#/.....#");
    grid->clearance = wide->clearance = (MazedClearance){.distance = 4, .cost = 4};
    MazedGrid *point;
    MazedGrid *square;
    ck_assert(standable_make(grid, 1, NULL, &point) == MAZED_OK);
    ck_assert(standable_make(wide, 2, NULL, &square) == MAZED_OK);
    for (int32_t col = 0; col < 5; col++) {
        ck_assert(mazed_grid_cost(square, (MazedCell){0, col}) ==
                  mazed_grid_cost(point, (MazedCell){0, col + 1}));
    }
    mazed_grid_free(point);
    mazed_grid_free(square);
    mazed_grid_free(grid);
    mazed_grid_free(wide);
}
END_TEST

START_TEST(a_wall_snaps_to_the_nearest_open_cell) {
    Random random = {2};
    for (int trial = 0; trial < 3000; trial++) {
        MazedGrid *grid =
            mazed_grid_new(random_between(&random, 1, 12), random_between(&random, 1, 12));
        for (int open = random_between(&random, 0, 5); open > 0; open--) {
            mazed_grid_open(grid, random_cell(&random, grid), 1);
        }
        grid->hex = random_chance(&random, 30) ? (MazedHex)random_between(&random, 1, 4) : 0;
        grid->wrap = grid->hex ? 0 : (MazedWrap)random_between(&random, 0, 3);
        double distance = some_distance(&random);
        MazedCell from = random_cell(&random, grid);
        MazedCell nearest = from;
        MazedCell expected = find_nearest(grid, from, true, &nearest) <= distance ? nearest : from;
        MazedMap *map = mazed_map_new(grid, mazed_default_rules(), (MazedCells){0});
        REQUIRE(mazed_snap(map, distance, &from, 1, NULL) == MAZED_OK && cell_equal(from, expected),
                "trial %d", trial);
        mazed_map_free(map);
        mazed_grid_free(grid);
    }
}
END_TEST

START_TEST(each_heeds_a_stop) {
    MazedGrid *grid = mazed_grid_new(1000, 1000);
    MazedGrid *standable = mazed_grid_overlay(grid);
    MazedStop stop = {.abandoned = true};
    for (int distance = 0; distance <= 9; distance += 9) {
        grid->clearance = (MazedClearance){5, distance, 1};
        ck_assert(clearance_apply(grid, grid->clearance, standable, &stop) == MAZED_ABANDONED);
    }
    MazedCells corner = {&(MazedCell){0}, 1};
    ck_assert(nearest_in_plane(grid, grid->open, corner, 1e9, &(StopMeter){.stop = &stop},
                               &(MazedCellList){0}) == MAZED_ABANDONED);
    mazed_grid_free(standable);
    mazed_grid_free(grid);
}
END_TEST

SUITE("clearance", a_clearance_is_as_its_definition_says,
      a_large_unit_pays_for_the_clearance_of_all_that_it_covers,
      a_wall_snaps_to_the_nearest_open_cell, each_heeds_a_stop)
