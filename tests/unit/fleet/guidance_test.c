/* Cost tables against the reference search, as they are built, kept and repaired. */
#include "fleet/shift/guidance.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "engine/map.h"
#include "support/grids.h"
#include "support/shifts.h"
#include "support/suite.h"

enum { GOALS = 6 };

static Shift shift;
static const MazedContext ALONE = {0};

static Guidance *take_and_load(const GuidanceKey *key, const MazedCell *cells, size_t count) {
    Guidance *guidance = NULL;
    GuidanceRequest request = {shift.map->board, .agent_count = 1, .key = key};
    ck_assert_int_eq(guidance_take(shift.query.cache, &request, &ALONE, &guidance), MAZED_OK);
    Place goals[GOALS];
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        goals[open] = roadmap_place(&guidance->roadmap, cells[i]);
        open += goals[open] != NO_PLACE;
    }
    ck_assert_int_eq(guidance_load(guidance, goals, open, &ALONE), MAZED_OK);
    return guidance;
}

static const CostTable *table_of(const Guidance *guidance, MazedCell goal) {
    return guidance->slots[roadmap_place(&guidance->roadmap, goal)].table;
}

/* Costs of 1 and 100 make blocks both narrow and wide. */
static MazedGrid *random_terrain(Random *random) {
    MazedGrid *grid = mazed_grid_new(random_between(random, 3, 12), random_between(random, 3, 20));
    for (int32_t i = 2 * mazed_grid_rows(grid) * mazed_grid_cols(grid); i > 0; i--) {
        mazed_grid_open(grid, random_cell(random, grid), random_chance(random, 5) ? 100 : 1);
    }
    mazed_grid_one_way(grid, (MazedArea){{1, 0}, {1, 2}}, (MazedSide)(1 << RIGHT));
    return grid;
}

START_TEST(tables_stay_exact_as_cells_close_and_open) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        shift_open(&shift, seed, random_terrain(&(Random){seed}), false);
        shift.world.one_way[0].area = (MazedArea){{1, 0}, {1, 2}};
        shift.world.one_way[shift.world.one_way_count++].direction = 'R';
        MazedCell goals[GOALS];
        for (size_t i = 0; i < GOALS; i++) {
            goals[i] = random_open_cell(&shift.random, shift.grid);
        }
        GuidanceKey key = {.origin = 1};
        for (int round = 0; round < 8; round++) {
            MazedCell closed[] = {random_cell(&shift.random, shift.grid),
                                  random_cell(&shift.random, shift.grid)};
            shift_set_closed(&shift, closed, (size_t)(round + 2) % 3);
            Guidance *guidance = take_and_load(&key, goals, GOALS);
            for (int tries = 0; tries < 8; tries++) {
                MazedCell from = random_open_cell(&shift.random, shift.grid);
                Place place = roadmap_place(&guidance->roadmap, from);
                double *costs = reference_costs(&shift.reference, from);
                for (const MazedCell *goal = goals; place != NO_PLACE && goal < goals + GOALS;
                     goal++) {
                    double cost = costs[goal->row * mazed_grid_cols(shift.grid) + goal->col];
                    bool is_open = reference_can_stand(&shift.reference, *goal);
                    REQUIRE(!is_open || cost_table_at(table_of(guidance, *goal), place) ==
                                            (isinf(cost) ? UNREACHABLE : cost * STEP_WEIGHT),
                            "seed %lu, round %d", seed, round);
                }
                free(costs);
            }
            guidance_give_back(shift.query.cache, guidance);
        }
        shift_close(&shift);
    }
}

START_TEST(a_change_rebuilds_no_table_and_leaves_alone_those_that_it_misses) {
    static const MazedCell GOAL_CELLS[] = {{0, 0}, {0, 12}};
    shift_open(&shift, 0, grid_drawn("........#...../........#...../........#...../........#....."),
               false);
    Guidance *guidance = take_and_load(NULL, GOAL_CELLS, 2);
    GuidanceKey key = guidance->key;
    const CostTable *missed = table_of(guidance, GOAL_CELLS[1]);
    guidance_give_back(shift.query.cache, guidance);
    shift_set_closed(&shift, &(MazedCell){0, 1}, 1);
    guidance = take_and_load(&key, GOAL_CELLS, 2);
    ck_assert_uint_eq(guidance->tables_built, 2);
    ck_assert_ptr_eq(table_of(guidance, GOAL_CELLS[1]), missed);
    Place beyond = roadmap_place(&guidance->roadmap, (MazedCell){0, 2});
    ck_assert_uint_eq(cost_table_at(table_of(guidance, GOAL_CELLS[0]), beyond),
                      (size_t)4 * STEP_WEIGHT);
    guidance_give_back(shift.query.cache, guidance);
    shift_close(&shift);
}

START_TEST(spare_tables_keep_to_their_share_of_the_budget) {
    enum { SIDE = 64, BUDGET = 2 << 20 };
    shift_open(&shift, 0, grid_generated(&(Random){0}, LAYOUT_OPEN, SIDE, SIDE, false), false);
    memory_set_budget(BUDGET);
    for (int32_t i = 0; i < 600; i++) {
        Guidance *guidance =
            take_and_load(&(GuidanceKey){.origin = 1}, &(MazedCell){i / SIDE, i % SIDE}, 1);
        REQUIRE(guidance->table_bytes < BUDGET / 4 && guidance->tables_built == (size_t)i + 1,
                "goal %d", i);
        guidance_give_back(shift.query.cache, guidance);
    }
    memory_set_budget(SIZE_MAX);
    ck_assert_uint_gt(mazed_fleet_cache_bytes(shift.query.cache), BUDGET / 16);
    ck_assert(mazed_fleet_cache_trim(shift.query.cache));
    ck_assert_uint_eq(mazed_fleet_cache_bytes(shift.query.cache), 0);
    shift_close(&shift);
}

SUITE("guidance", tables_stay_exact_as_cells_close_and_open,
      a_change_rebuilds_no_table_and_leaves_alone_those_that_it_misses,
      spare_tables_keep_to_their_share_of_the_budget)
