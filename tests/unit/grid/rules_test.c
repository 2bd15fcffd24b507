#include <math.h>

#include "engine/map.h"
#include "grid/moves.h"
#include "grid/standable.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

static void check_cell(const Reference *reference, const MazedGrid *standable, MazedCell cell) {
    Node node = grid_node(standable, cell);
    REQUIRE(grid_is_open(standable, node) == reference_can_stand(reference, cell),
            "footprint at [%d,%d]", cell.row, cell.col);
    if (!grid_is_open(standable, node)) {
        return;
    }
    unsigned moves = moves_from(standable, reference->rules.diagonal, node);
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        Node next = node + direction_offset(standable, way);
        double cost =
            moves >> way & 1 ? move_cost(standable, &reference->rules, way, next) : INFINITY;
        REQUIRE(cost == reference_move_cost(reference, cell, cell_step(cell, way)),
                "move %c from [%d,%d]", direction_letter(way), cell.row, cell.col);
        REQUIRE(direction_between(cell_step(cell, way), cell) == direction_opposite(way), "way");
    }
}

START_TEST(moves_and_footprints_match_the_reference) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, seed % 4 ? 12 : 80, seed % 2);
        MazedCell blocked[] = {random_cell(&random, grid), random_cell(&random, grid)};
        Reference reference = {
            .grid = grid, .rules = random_rules(&random), .blocked = {blocked, seed % 3}};
        reference.rules.agent_size = random_between(&random, 1, 5);
        MazedMap *map = mazed_map_new(grid, reference.rules, reference.blocked);
        for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
            check_cell(&reference, map->board->grid, (MazedCell){i / grid->cols, i % grid->cols});
        }
        mazed_map_free(map);
        mazed_grid_free(grid);
    }
}
END_TEST

START_TEST(a_unit_larger_than_the_grid_stands_nowhere) {
    MazedGrid *grid = grid_drawn(".../...");
    MazedGrid *standable;
    ck_assert_int_eq(standable_make(grid, INT32_MAX, NULL, &standable), MAZED_OK);
    ck_assert_uint_eq(grid_open_count(standable), 0);
    mazed_grid_free(standable);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(one_cost_needs_no_array) {
    MazedGrid *even = grid_drawn("33#/333");
    MazedGrid *uneven = grid_drawn("33#/323");
    ck_assert(grid_is_uniform(even) && !grid_is_uniform(uneven));
    ck_assert(even->min_cost == 3 && uneven->min_cost == 2 && uneven->max_cost == 3);
    ck_assert(mazed_grid_cost(uneven, (MazedCell){0, 1}) == 3);
    mazed_grid_free(even);
    mazed_grid_free(uneven);
}
END_TEST

SUITE("rules", moves_and_footprints_match_the_reference, a_unit_larger_than_the_grid_stands_nowhere,
      one_cost_needs_no_array)
