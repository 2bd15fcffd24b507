/* A variant works only around what it changes, in a draft that others have used before. Its board
 * must be the one that a fresh start gives. */
#include <math.h>

#include "base/memory.h"
#include "engine/map.h"
#include "grid/edit.h"
#include "support/grids.h"
#include "support/suite.h"

static void require_same_cells(const MazedGrid *grid, const MazedGrid *fresh, int seed) {
    for (MazedCell cell = {0}; cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            double cost = mazed_grid_cost(grid, cell);
            REQUIRE(cost == mazed_grid_cost(fresh, cell) &&
                        (cost == 0 || (cost >= grid->min_cost && cost <= grid->max_cost)),
                    "seed %d, cell %d,%d", seed, cell.row, cell.col);
        }
    }
}

static void require_as_fresh(const MazedMap *map, int seed) {
    MazedMap *fresh = mazed_map_new(map->ground, map->board->rules, (MazedCells){0});
    require_same_cells(map->own_board.grid, fresh->board->grid, seed);
    const Difference *listed = &map->difference;
    Difference found;
    ck_assert(difference_find(map->base->board->grid, fresh->board->grid, &found) == MAZED_OK);
    REQUIRE(listed->count == found.count && listed->opens >= found.opens &&
                listed->closes >= found.closes && listed->raises_costs >= found.raises_costs &&
                listed->lowers_costs >= found.lowers_costs &&
                (!found.count || !memcmp(listed->nodes, found.nodes, found.count * sizeof(Node))),
            "seed %d: the difference", seed);
    difference_free(&found);
    mazed_map_free(fresh);
}

static MazedGrid *some_grid(Random *random, MazedRules *rules) {
    MazedGrid *grid = grid_generated(random, LAYOUT_BLOCKS, random_between(random, 30, 130),
                                     random_between(random, 30, 130), random_chance(random, 50));
    for (int i = random_chance(random, 20) ? 400 : 0; i > 0; i--) {
        ck_assert(mazed_grid_open(grid, random_cell(random, grid), 1 + i / 64.0) == MAZED_OK);
    }
    *rules = (MazedRules){.agent_size = random_between(random, 1, 3)};
    if (random_chance(random, 70)) {
        grid->clearance = (MazedClearance){sqrt(random_between(random, 0, 3)),
                                           sqrt(random_between(random, 0, 20)), 2};
    }
    if (random_chance(random, 25)) {
        grid->wrap = (MazedWrap)random_between(random, 1, 3);
        grid->clearance.radius = 0;
        rules->agent_size = 1;
    }
    return grid;
}

/* The same edits, in a draft and in a plain overlay. */
static void edit_both(Random *random, MazedGrid *draft, MazedGrid *plain) {
    for (int left = random_between(random, 0, 2); left > 0; left--) {
        MazedCell cell = random_cell(random, draft);
        MazedEdit edit = {{cell, cell}, random_between(random, 0, 3) / 2.0};
        ck_assert(mazed_grid_edit(draft, &edit, 1) == MAZED_OK);
        ck_assert(mazed_grid_edit(plain, &edit, 1) == MAZED_OK);
    }
}

static void ask_variant(Random *random, const MazedMap *base, int seed) {
    MazedGrid *edited = map_draft_grid(base);
    MazedGrid *plain = mazed_grid_overlay(base->grid);
    edit_both(random, edited, plain);
    require_same_cells(edited, plain, seed);
    MazedCell cells[5];
    for (size_t i = 0; i < 5; i++) {
        cells[i] = random_open_cell(random, edited);
    }
    MazedMapDef def = {random_chance(random, 50) ? edited : NULL, base, base->board->rules,
                       .blocked = {cells, (size_t)random_between(random, 0, 1)},
                       .occupied = {cells + 1, (size_t)random_between(random, 0, 3)}};
    MazedMap *variant;
    ck_assert(mazed_map_create(&def, &variant, NULL) == MAZED_OK);
    require_as_fresh(variant, seed);
    for (size_t i = 1; i < 3; i++) {
        MazedMap *own = NULL;
        Unit unit = {&(Goals){.cells = {cells + i, 1}}, 1, {cells + 4, i - 1}};
        ck_assert(map_for_unit(variant, unit, NULL, &own) == MAZED_OK);
        if (own) {
            require_as_fresh(own, seed);
        }
        mazed_map_free(own);
    }
    mazed_map_free(variant);
    mazed_grid_free(edited);
    mazed_grid_free(plain);
}

START_TEST(a_variant_has_the_board_of_a_fresh_start) {
    for (int seed = 0; seed < 150; seed++) {
        Random random = {(uint64_t)seed};
        MazedRules rules;
        MazedGrid *grid = some_grid(&random, &rules);
        MazedMap *base = mazed_map_new(grid, rules, (MazedCells){0});
        for (int i = 0; i < 5; i++) {
            ask_variant(&random, base, seed);
        }
        mazed_map_free(base);
        mazed_grid_free(grid);
    }
}
END_TEST

/* Copying the costs would take a million bytes. */
START_TEST(a_changed_cell_under_clearance_copies_nothing_the_second_time) {
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_BLOCKS, 1000, 1000, false);
    grid->clearance = (MazedClearance){.distance = 4, .cost = 2};
    MazedMap *base = mazed_map_new(grid, mazed_default_rules(), (MazedCells){0});
    Random random = {2};
    for (int i = 0; i < 20; i++) {
        MazedCell cell = random_open_cell(&random, grid);
        MazedMapDef def = {.base = base, .rules = mazed_default_rules(), .occupied = {&cell, 1}};
        MazedMap *variant;
        MazedMap *own = NULL;
        size_t before = memory_in_use();
        ck_assert(mazed_map_create(&def, &variant, NULL) == MAZED_OK);
        Unit unit = {&(Goals){.cells = def.occupied}, .place_count = 1};
        ck_assert(map_for_unit(variant, unit, NULL, &own) == MAZED_OK);
        ck_assert(own->board == base->board);
        ck_assert(i == 0 || memory_in_use() < before + 20000);
        mazed_map_free(own);
        mazed_map_free(variant);
    }
    mazed_map_free(base);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(a_variant_that_keeps_its_drafts_may_be_freed_last) {
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_OPEN, 200, 200, false);
    MazedRules rules = {.agent_size = 2};
    MazedMap *base = mazed_map_new(grid, rules, (MazedCells){0});
    MazedMapDef def = {.base = base, .rules = rules, .blocked = {&(MazedCell){9, 9}, 1}};
    MazedMap *variant;
    ck_assert(mazed_map_create(&def, &variant, NULL) == MAZED_OK);
    ck_assert(is_draft_of(variant->board->grid, base->board->grid));
    map_keep_drafts(variant);
    ck_assert(!variant->board->grid->pool && !variant->ground->pool);
    mazed_map_free(base);
    mazed_grid_free(grid);
    mazed_map_free(variant);
}
END_TEST

START_TEST(preparing_keeps_to_its_limit) {
    MazedGrid *grid = grid_generated(&(Random){1}, LAYOUT_BLOCKS, 100, 100, false);
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (size_t limit = 1; limit < 10000000; limit *= 3) {
        MazedMap *map = mazed_map_new(grid, mazed_default_rules(), (MazedCells){0});
        size_t before = memory_in_use();
        MazedStatus status = mazed_map_prepare(map, limit, &context);
        ck_assert_uint_le(memory_in_use() - before, limit);
        ck_assert_int_eq(status, mazed_map_is_prepared(map) ? MAZED_OK : MAZED_NO_MEMORY);
        ck_assert_int_eq(status == MAZED_OK, limit >= index_least_bytes(map->board));
        mazed_map_free(map);
    }
    mazed_workspace_free(context.workspace);
    mazed_grid_free(grid);
}
END_TEST

SUITE("engine/variants", a_variant_that_keeps_its_drafts_may_be_freed_last,
      a_variant_has_the_board_of_a_fresh_start,
      a_changed_cell_under_clearance_copies_nothing_the_second_time, preparing_keeps_to_its_limit)
