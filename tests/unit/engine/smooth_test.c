#include <math.h>
#include <stdlib.h>

#include "grid/route.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

/* Whether the line through two centres meets a cell's closed square: its corners are not all on
 * one side. Coordinates are doubled to stay whole. */
static bool line_touches(MazedCell from, MazedCell to, MazedCell cell) {
    int left = 0;
    int right = 0;
    for (int corner = 0; corner < 4; corner++) {
        int row = 2 * (cell.row - from.row) + (corner & 1 ? 1 : -1);
        int col = 2 * (cell.col - from.col) + (corner & 2 ? 1 : -1);
        int side = row * (to.col - from.col) - col * (to.row - from.row);
        left += side > 0;
        right += side < 0;
    }
    return left < 4 && right < 4;
}

static bool segment_is_clear(const Reference *reference, MazedCell from, MazedCell to,
                             double dearest) {
    for (int32_t rows = 0; rows <= abs(to.row - from.row); rows++) {
        for (int32_t cols = rows ? 0 : 1; cols <= abs(to.col - from.col); cols++) {
            MazedCell cell = {from.row + (to.row > from.row ? rows : -rows),
                              from.col + (to.col > from.col ? cols : -cols)};
            if (line_touches(from, to, cell) &&
                (!reference_can_stand(reference, cell) ||
                 mazed_grid_cost(reference->grid, cell) > dearest)) {
                return false;
            }
        }
    }
    return true;
}

static void check_waypoints(const Reference *reference, const MazedResult *result) {
    const MazedCell *waypoints = result->smooth.cells;
    RouteWalk walk = route_walk(&result->route);
    REQUIRE(route_walk_next(&walk) && cell_equal(walk.cell, waypoints[0]), "it starts astray");
    for (size_t i = 1; i < result->smooth.count; i++) {
        MazedCell from = waypoints[i - 1];
        MazedCell to = waypoints[i];
        double cheapest = INFINITY;
        int32_t moves = 0;
        bool keeps_to_axis = true;
        do {
            REQUIRE(route_walk_next(&walk), "waypoint %zu is not on the route", i);
            cheapest = fmin(cheapest, mazed_grid_cost(reference->grid, walk.cell));
            keeps_to_axis &= from.row == to.row ? walk.cell.row == to.row
                                                : from.col == to.col && walk.cell.col == to.col;
            moves++;
        } while (!cell_equal(walk.cell, to));
        REQUIRE(moves == 1 || keeps_to_axis || segment_is_clear(reference, from, to, cheapest),
                "[%d,%d] to [%d,%d] is not clear", from.row, from.col, to.row, to.col);
    }
    REQUIRE(!route_walk_next(&walk), "the waypoints end early");
    MazedCell end = result->end;
    bool sees_the_end = segment_is_clear(reference, waypoints[0], end, reference->grid->min_cost);
    REQUIRE(!sees_the_end || result->smooth.count <= 2, "a needless waypoint");
}

START_TEST(segments_touch_no_wall_and_no_dearer_terrain) {
    MazedResult result = {0};
    size_t corners = 0;
    size_t waypoints = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Trial trial;
        trial_open(&trial, seed, 36);
        for (int i = 0; i < 6; i++) {
            MazedQuery query = trial_query(&trial, 0);
            query.want_smooth = query.want_path = true;
            trial_solve(&trial, &query, &result);
            if (route_exists(&result.route)) {
                check_waypoints(&trial.reference, &result);
                corners += result.route.corners.count;
                waypoints += result.smooth.count;
            }
        }
        trial_close(&trial);
    }
    ck_assert_uint_lt(waypoints, corners);
    mazed_result_free(&result);
}
END_TEST

static size_t waypoints_across(MazedGrid *grid, MazedDiagonal diagonal) {
    Trial trial;
    trial_open_on(&trial, grid, (MazedRules){diagonal, M_SQRT2, 1});
    MazedCell corner = {grid->rows - 1, grid->cols - 1};
    MazedQuery query = {.destinations = {&corner, 1}, .want_smooth = true};
    MazedResult result = {0};
    trial_solve(&trial, &query, &result);
    size_t count = result.smooth.count;
    mazed_result_free(&result);
    trial_close(&trial);
    return count;
}

START_TEST(only_a_single_move_may_graze_a_wall) {
    ck_assert_uint_eq(waypoints_across(grid_drawn("..../...."), MAZED_DIAGONAL_NEVER), 2);
    ck_assert_uint_eq(waypoints_across(grid_drawn(".#/.."), MAZED_DIAGONAL_NEVER), 3);
    ck_assert_uint_eq(waypoints_across(grid_drawn(".#/#."), MAZED_DIAGONAL_ALWAYS), 2);
    ck_assert_uint_eq(waypoints_across(grid_drawn(".##/#.#/##."), MAZED_DIAGONAL_ALWAYS), 3);
    ck_assert_uint_eq(waypoints_across(grid_drawn(".9/.."), MAZED_DIAGONAL_NEVER), 3);
    ck_assert_uint_eq(waypoints_across(grid_drawn(".19.3."), MAZED_DIAGONAL_NEVER), 2);
}
END_TEST

START_TEST(long_corridors_keep_only_their_corners) {
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_SERPENTINE, 5, 100000, false);
    ck_assert_uint_eq(waypoints_across(grid, MAZED_DIAGONAL_NEVER), 6);
}
END_TEST

SUITE("engine/smooth", segments_touch_no_wall_and_no_dearer_terrain,
      only_a_single_move_may_graze_a_wall, long_corridors_keep_only_their_corners)
