#include <math.h>
#include <stdlib.h>

#include "index/components.h"
#include "index/index.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"
#include "support/worlds.h"

static void check_rule(const Index *index, const Reference *reference, bool is_reversible,
                       MazedCell source) {
    const MazedGrid *grid = reference->grid;
    double *costs = reference_costs(reference, source);
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        if (grid_cell_is_open(grid, source) && grid_cell_is_open(grid, cell)) {
            bool connects = index_connects(index, reference->rules.diagonal, source, cell);
            bool may_differ = connects && !is_reversible;
            REQUIRE(may_differ || connects == !isinf(costs[i]), "to [%d,%d]", cell.row, cell.col);
        }
    }
    free(costs);
}

START_TEST(components_match_the_reference_under_every_rule) {
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 8 ? 20 : 90, false);
        MazedRules rules = random_rules(&random);
        ReferenceWorld world = {0};
        if (seed % 2) {
            world_random(&random, grid, &rules, &world);
        }
        Board board;
        board_init(&board, grid, rules);
        Index *index;
        REQUIRE(index_build(&board, 0, &(MazedContext){0}, &index) == MAZED_OK, "build");
        REQUIRE(!index_has_routes(index), "routes within no memory");
        Reference reference = {.grid = grid, .rules = rules, .world = &world};
        for (int rule = 0; rule <= (world.hex ? MAZED_DIAGONAL_NEVER : MAZED_DIAGONAL_ALWAYS);
             rule++) {
            reference.rules.diagonal = (MazedDiagonal)rule;
            check_rule(index, &reference, board_is(&board, BOARD_REVERSIBLE),
                       random_open_cell(&random, grid));
        }
        index_free(index);
        board_destroy(&board);
        mazed_grid_free(grid);
    }
}
END_TEST

static bool is_forest(const char *drawing) {
    MazedGrid *grid = grid_drawn(drawing);
    Components components;
    REQUIRE(components_build(&components, grid, NULL) == MAZED_OK, "build");
    components_free(&components);
    mazed_grid_free(grid);
    return components.is_forest;
}

START_TEST(only_a_grid_without_loops_is_a_forest) {
    ck_assert(is_forest("...#./.#.#./.##.#"));
    ck_assert(!is_forest("...#./.#.#./...##"));
    ck_assert(!is_forest("..#./..#."));
}
END_TEST

SUITE("components", components_match_the_reference_under_every_rule,
      only_a_grid_without_loops_is_a_forest)
