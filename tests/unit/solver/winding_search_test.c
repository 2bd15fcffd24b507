/* The search for a board's first leg, against the searches that answer every later one. */
#include "solver/bitboard/winding_search.h"

#include <string.h>

#include "base/cpu.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"

/* Each room opens up or to the left, which makes a tree. Then `flaws` in a thousand open both
 * ways, or neither. */
static MazedGrid *maze_of_rooms(Random *random, int32_t side, int32_t flaws, bool has_fences) {
    int32_t scale = has_fences ? 1 : 2;
    int32_t rows = random_between(random, side, side + 30) / scale;
    int32_t cols = random_between(random, side, 2 * side) / scale;
    MazedGrid *grid = mazed_grid_new(rows * scale, cols * scale);
    for (int32_t i = 0; i < rows * cols; i++) {
        MazedCell room = {i / cols * scale, i % cols * scale};
        bool goes_up = room.col == 0 || (room.row > 0 && random_chance(random, 50));
        bool is_flawed = random_between(random, 1, 1000) <= flaws;
        bool is_loop = random_chance(random, 90);
        mazed_grid_open(grid, room, 1);
        for (Direction way = UP; way <= LEFT; way++) {
            MazedCell next = cell_step(room, way);
            bool is_passage = is_flawed ? is_loop : goes_up == (way == UP);
            if (grid_contains(grid, next) && has_fences && !is_passage) {
                mazed_grid_fence(grid, (MazedArea){room, room}, 1U << way, MAZED_BLOCKS_BOTH);
            } else if (grid_contains(grid, next) && is_passage) {
                mazed_grid_open(grid, next, 1);
            }
        }
    }
    return grid;
}

/* Returns whether it was declined. */
static bool check_leg(const Board *board, Leg leg, const MazedContext *context) {
    MazedRoute route = {0}, other = {0};
    bool declined;
    REQUIRE(winding_search(board, &leg, context, &route, &declined) == MAZED_OK, "status");
    REQUIRE(bfs_solve(board, &leg, context, &other) == MAZED_OK, "status");
    REQUIRE(declined || (route.length == other.length && route.cost == other.cost),
            "length %ld, not %ld", route.length, other.length);
    REQUIRE(bitboard_solve(board, &leg, context, &other) == MAZED_OK, "status");
    size_t count = other.corners.count;
    REQUIRE(declined || !leg.want_path || !route_exists(&route) ||
                (route.corners.count == count &&
                 !memcmp(route.corners.cells, other.corners.cells, count * sizeof(MazedCell))),
            "another path");
    route_free(&route);
    route_free(&other);
    return declined;
}

START_TEST(a_first_leg_has_the_path_of_any_later_one) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    int counts[2] = {0};
    for (uint64_t seed = 0; seed < 240; seed++) {
        Random random = {seed};
        int32_t flaws = seed % 3 ? random_between(&random, 1, 30) : 0;
        MazedGrid *grid = maze_of_rooms(&random, 66, flaws, seed % 2);
        Board board;
        board_init(&board, grid, mazed_default_rules());
        board_expect_more_legs(&board);
        for (int i = 0; i < 20; i++) {
            MazedCell source = random_open_cell(&random, grid);
            MazedCell near = {source.row + i % 3, source.col - i % 4};
            Leg leg = {source, i % 5 < 2 ? near : random_open_cell(&random, grid), i % 7 > 0};
            cpu_force_portable(i % 2);
            if (grid_contains(grid, leg.destination) && !cell_equal(source, leg.destination) &&
                grid_cell_is_open(grid, leg.destination)) {
                counts[check_leg(&board, leg, &context)]++;
            }
        }
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    cpu_force_portable(false);
    ck_assert_int_gt(counts[false], 2000);
    ck_assert_int_gt(counts[true], 100);
    mazed_workspace_free(context.workspace);
}
END_TEST

START_TEST(it_stops_when_told_and_any_allocation_may_fail) {
    MazedGrid *grid = maze_of_rooms(&(Random){1}, 200, 0, true);
    Leg leg = {{grid->rows - 1, 0}, {grid->rows - 1, grid->cols - 1}, true};
    Board board;
    board_init(&board, grid, mazed_default_rules());
    for (long successes = 0, failed = true; failed; successes++) {
        MazedContext context = {.workspace = mazed_workspace_new()};
        MazedRoute route = {0};
        bool declined;
        faults_fail_allocation(successes);
        MazedStatus status = winding_search(&board, &leg, &context, &route, &declined);
        failed = faults_disarm();
        ck_assert(!declined && status == (failed ? MAZED_NO_MEMORY : MAZED_OK));
        context.stop = &(MazedStop){.abandoned = true};
        ck_assert_int_eq(winding_search(&board, &leg, &context, &route, &declined),
                         MAZED_ABANDONED);
        route_free(&route);
        mazed_workspace_free(context.workspace);
    }
    mazed_grid_free(grid);
}
END_TEST

SUITE("solver/winding_search", a_first_leg_has_the_path_of_any_later_one,
      it_stops_when_told_and_any_allocation_may_fail)
