#include "engine/choose.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

static MazedAlgorithm choice_for(const char *drawing, MazedDiagonal diagonal) {
    MazedGrid *grid = grid_drawn(drawing);
    Board board;
    board_init(&board, grid, (MazedRules){diagonal, 1.5, 1});
    MazedAlgorithm choice = choose_solver(&board);
    mazed_grid_free(grid);
    return choice;
}

START_TEST(the_solver_follows_the_rules_and_the_map) {
    ck_assert_int_eq(choice_for("../..", MAZED_DIAGONAL_NEVER), MAZED_BITBOARD);
    ck_assert_int_eq(choice_for("../..", MAZED_DIAGONAL_NO_CORNER_CUTTING), MAZED_JPS);
    ck_assert_int_eq(choice_for("../#.", MAZED_DIAGONAL_NO_CORNER_CUTTING), MAZED_BITBOARD);
    ck_assert_int_eq(choice_for("../#.", MAZED_DIAGONAL_CORNER_CUTTING), MAZED_JPS);
    ck_assert_int_eq(choice_for(".2/#.", MAZED_DIAGONAL_NO_CORNER_CUTTING), MAZED_ASTAR);
}
END_TEST

static void require_choices(Layout layout, int32_t cols, bool weighted, MazedAlgorithm route,
                            MazedAlgorithm table) {
    MazedGrid *grid = grid_generated(&(Random){1}, layout, 600, cols, weighted);
    Board board;
    board_init(&board, grid, mazed_default_rules());
    ck_assert_int_eq(choose_solver(&board), route);
    ck_assert_int_eq(choose_for_table(&board), table);
    mazed_grid_free(grid);
}

START_TEST(narrow_mazes_get_the_plainer_searches) {
    require_choices(LAYOUT_SERPENTINE, 9, false, MAZED_BITBOARD, MAZED_BFS);
    require_choices(LAYOUT_SERPENTINE, 9, true, MAZED_DIJKSTRA, MAZED_DIJKSTRA);
    require_choices(LAYOUT_OPEN, 90, false, MAZED_BITBOARD, MAZED_BITBOARD);
    require_choices(LAYOUT_OPEN, 90, true, MAZED_ASTAR, MAZED_DIJKSTRA);
}
END_TEST

static MazedAlgorithm choice_among(int32_t percent_of_walls, MazedDiagonal diagonal) {
    MazedGrid *grid = mazed_grid_new(200, 200);
    Random random = {1};
    for (int32_t i = 0; i < 200 * 200; i++) {
        if (!random_chance(&random, percent_of_walls)) {
            mazed_grid_open(grid, (MazedCell){i / 200, i % 200}, 1);
        }
    }
    Board board;
    board_init(&board, grid, (MazedRules){diagonal, 1.5, 1});
    MazedAlgorithm choice = choose_solver(&board);
    mazed_grid_free(grid);
    return choice;
}

START_TEST(diagonal_moves_follow_the_runs_except_in_noise) {
    ck_assert_int_eq(choice_among(0, MAZED_DIAGONAL_NO_CORNER_CUTTING), MAZED_BITBOARD);
    ck_assert_int_eq(choice_among(0, MAZED_DIAGONAL_ALWAYS), MAZED_BITBOARD);
    ck_assert_int_eq(choice_among(20, MAZED_DIAGONAL_NO_CORNER_CUTTING), MAZED_JPS);
    ck_assert_int_eq(choice_among(20, MAZED_DIAGONAL_CORNER_CUTTING), MAZED_ASTAR);
}
END_TEST

static bool has_diagonal_move(const Reference *reference) {
    const MazedGrid *grid = reference->grid;
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        for (Direction way = DOWN_RIGHT; way <= DOWN_LEFT; way++) {
            if (reference_can_stand(reference, cell) &&
                reference_move_cost(reference, cell, cell_step(cell, way)) < 100) {
                return true;
            }
        }
    }
    return false;
}

START_TEST(breadth_first_search_is_chosen_just_where_no_diagonal_move_exists) {
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 4 ? 5 : 70, false);
        Board board;
        board_init(&board, grid, random_rules(&random));
        bool four_way = !has_diagonal_move(&(Reference){.grid = grid, .rules = board.rules});
        REQUIRE(!four_way || choose_solver(&board) == MAZED_BITBOARD, "seed %d", (int)seed);
        REQUIRE((choose_search(&board, MAZED_AUTO, false) == MAZED_BFS) == four_way, "seed %d",
                (int)seed);
        mazed_grid_free(grid);
    }
}
END_TEST

SUITE("choose", diagonal_moves_follow_the_runs_except_in_noise,
      narrow_mazes_get_the_plainer_searches, the_solver_follows_the_rules_and_the_map,
      breadth_first_search_is_chosen_just_where_no_diagonal_move_exists)
