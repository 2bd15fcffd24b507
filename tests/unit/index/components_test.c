#include <math.h>
#include <stdlib.h>

#include "index/index.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

static void check_rule(const Index *index, const Reference *reference, MazedCell source) {
    const MazedGrid *grid = reference->grid;
    double *costs = reference_costs(reference, source);
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        if (grid_cell_is_open(grid, source) && grid_cell_is_open(grid, cell)) {
            bool connects = index_connects(index, reference->rules.diagonal, source, cell);
            REQUIRE(connects == !isinf(costs[i]), "to [%d,%d]", cell.row, cell.col);
        }
    }
    free(costs);
}

START_TEST(components_match_the_reference_under_every_rule) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 8 ? 20 : 90, false);
        Board board;
        board_init(&board, grid, random_rules(&random));
        Index *index;
        REQUIRE(index_build(&board, 0, &(MazedContext){0}, &index) == MAZED_OK, "build");
        REQUIRE(!index_has_routes(index), "routes within no memory");
        Reference reference = {.grid = grid, .rules = board.rules};
        for (int rule = 0; rule <= MAZED_DIAGONAL_ALWAYS; rule++) {
            reference.rules.diagonal = (MazedDiagonal)rule;
            check_rule(index, &reference, random_open_cell(&random, grid));
        }
        index_free(index);
        board_destroy(&board);
        mazed_grid_free(grid);
    }
}
END_TEST

SUITE("components", components_match_the_reference_under_every_rule)
