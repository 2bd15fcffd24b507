#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static bool touches(MazedCell from, MazedCell to, MazedCell cell) {
    return (cell.row - from.row) * (cell.row - to.row) <= 0 &&
           (cell.col - from.col) * (cell.col - to.col) <= 0 && line_touches(from, to, cell);
}

static bool can_step(const Reference *reference, MazedCell from, char letter, double costliest) {
    ReferenceMove moves[REFERENCE_MOST_MOVES];
    bool can = false;
    for (size_t i = reference_moves(reference, from, moves); i-- > 0;) {
        can |= moves[i].letter == letter && moves[i].cost <= costliest;
    }
    return can;
}

/* Each edge that the segment crosses, or meets at a corner, is a move that the unit may make. */
static bool segment_is_clear(const Reference *reference, MazedCell from, MazedCell to,
                             double costliest) {
    MazedCell step = {to.row > from.row ? 1 : -1, to.col > from.col ? 1 : -1};
    bool is_clear = true;
    for (int32_t rows = 0; rows <= abs(to.row - from.row); rows++) {
        for (int32_t cols = 0; cols <= abs(to.col - from.col); cols++) {
            MazedCell cell = {from.row + step.row * rows, from.col + step.col * cols};
            if (touches(from, to, cell)) {
                is_clear &= !touches(from, to, (MazedCell){cell.row + step.row, cell.col}) ||
                            can_step(reference, cell, step.row > 0 ? 'D' : 'U', costliest);
                is_clear &= !touches(from, to, (MazedCell){cell.row, cell.col + step.col}) ||
                            can_step(reference, cell, step.col > 0 ? 'R' : 'L', costliest);
            }
        }
    }
    return is_clear;
}

/* This much holds wherever the waypoints lie. */
static void check_segments(const Reference *reference, const MazedResult *result) {
    const MazedCell *waypoints = result->smooth.cells;
    const MazedJumpList *jumps = &result->smooth_jumps;
    size_t jump = 0;
    double length = 0;
    for (size_t i = 1; i < result->smooth.count; i++) {
        MazedCell from = waypoints[i - 1];
        MazedCell to = waypoints[i];
        if (jump < jumps->count && jumps->jumps[jump].landing == i) {
            MazedJump taken = result->route.jumps.jumps[jump++];
            const MazedCell *landing = &result->route.corners.cells[taken.landing];
            REQUIRE(cell_equal(from, landing[-1]) && cell_equal(to, *landing),
                    "a jump lost an end");
            length += taken.move == 'J' ? 0 : strchr("UDLR", taken.move) ? 1 : M_SQRT2;
        } else {
            REQUIRE((moves_between(from, to) == 1 &&
                     !isinf(reference_move_cost(reference, from, to))) ||
                        segment_is_clear(reference, from, to, INFINITY),
                    "[%d,%d] to [%d,%d] is not clear", from.row, from.col, to.row, to.col);
            length += hypot(to.row - from.row, to.col - from.col);
        }
    }
    REQUIRE(jump == result->route.jumps.count && costs_equal(length, result->smooth_length),
            "length");
    REQUIRE(cell_equal(waypoints[result->smooth.count - 1], result->end), "it ends astray");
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
            cheapest = fmin(cheapest, reference_cell_cost(reference, walk.cell));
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
                check_segments(&trial.reference, &result);
                if (trial.reference.rules.diagonal || !grid_is_uniform(trial.grid) ||
                    query.fewest_turns) {
                    check_waypoints(&trial.reference, &result);
                }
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

START_TEST(segments_cross_no_fence_and_keep_the_ends_of_jumps) {
    MazedResult result = {0};
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Trial trial;
        trial_open_world(&trial, seed, 24);
        for (int i = 0; i < 4 && !trial.world.hex; i++) {
            MazedQuery query = trial_world_query(&trial, 2);
            query.want_smooth = query.want_path = true;
            trial_solve(&trial, &query, &result);
            if (route_exists(&result.route)) {
                check_segments(&trial.reference, &result);
                reference_check_route(&trial.reference, &result.route, query.source, result.end,
                                      query.via);
            }
        }
        trial_close(&trial);
    }
    mazed_result_free(&result);
}
END_TEST

START_TEST(a_four_way_line_is_as_short_as_one_with_diagonals) {
    MazedResult four_way = {0};
    MazedResult eight_way = {0};
    MazedRules diagonals = {MAZED_DIAGONAL_NO_CORNER_CUTTING, M_SQRT2, 1};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Trial trial;
        trial_open_on(&trial, grid_random(&(Random){seed}, 80, false), mazed_default_rules());
        MazedMap *other = variant_of(trial.map, diagonals, (MazedCells){0});
        for (int i = 0; i < 5; i++) {
            MazedCells ends = trial_cells(&trial, trial.ends, 2);
            MazedQuery query = {ends.cells[1], {ends.cells, 1}, .want_smooth = true};
            ck_assert_int_eq(mazed_solve(other, &query, &trial.context, &eight_way), MAZED_OK);
            query.algorithm = i % 2 ? MAZED_BFS : MAZED_AUTO;
            trial_solve(&trial, &query, &four_way);
            REQUIRE(four_way.smooth_length <= eight_way.smooth_length * 1.016, "seed %d",
                    (int)seed);
        }
        mazed_map_free(other);
        trial_close(&trial);
    }
    mazed_result_free(&four_way);
    mazed_result_free(&eight_way);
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
      segments_cross_no_fence_and_keep_the_ends_of_jumps,
      a_four_way_line_is_as_short_as_one_with_diagonals, only_a_single_move_may_graze_a_wall,
      long_corridors_keep_only_their_corners)
