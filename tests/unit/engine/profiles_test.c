/* Each profile of a map, and of its variants, against a grid that was made for it alone. */
#include "base/array.h"
#include "engine/map.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

enum { PROFILES = 3, MOST_VALUES = 600, MOST_SIDE = 40 };

/* What a cell holds: a value, or else what an edit gave it. */
typedef struct {
    int value;
    double cost;
} Held;

typedef struct {
    Random random;
    int32_t rows;
    int32_t cols;
    int value_count;
    Held cells[MOST_SIDE * MOST_SIDE];
    double costs[PROFILES][MOST_VALUES];
    MazedProfile profiles[PROFILES];
    MazedGrid *grid;
} Level;

static void edit_level(Level *level, MazedGrid *grid, int count) {
    Random *random = &level->random;
    for (; count > 0; count--) {
        MazedCell cell = random_cell(random, grid);
        Held held = {random_between(random, 0, level->value_count - 1), 0};
        if (random_chance(random, 30)) {
            held = (Held){-1, random_between(random, 0, 2)};
        }
        level->cells[cell.row * level->cols + cell.col] = held;
        MazedEdit edit = {{cell, cell}, held.value < 0 ? held.cost : mazed_value(held.value)};
        ck_assert_int_eq(mazed_grid_edit(grid, &edit, 1), MAZED_OK);
    }
}

/* Some have one value, and some more than a palette holds. */
static void make_level(Level *level, int seed) {
    static const int VALUE_COUNTS[] = {1, 2, 4, 7, 40, MOST_VALUES};
    *level = (Level){.random = {(uint64_t)seed}, .value_count = VALUE_COUNTS[seed % 6]};
    Random *random = &level->random;
    bool has_many = level->value_count > 256;
    level->rows = random_between(random, has_many ? 30 : 1, has_many ? MOST_SIDE : 24);
    level->cols = random_between(random, has_many ? 30 : 1, has_many ? MOST_SIDE : 24);
    uint8_t values[MOST_SIDE * MOST_SIDE];
    for (int32_t i = 0; i < level->rows * level->cols; i++) {
        values[i] = (uint8_t)random_between(random, 0, level->value_count - 1);
        level->cells[i] = (Held){values[i], 0};
    }
    level->grid = mazed_grid_new(level->rows, level->cols);
    ck_assert_int_eq(mazed_grid_fill_values(level->grid, values), MAZED_OK);
    edit_level(level, level->grid, has_many ? 400 : 0);
    for (int i = 0; i < PROFILES; i++) {
        int highest = random_chance(random, 40) ? 1 : 6;
        for (int value = 0; value < level->value_count; value++) {
            level->costs[i][value] =
                random_chance(random, 20) ? 0 : random_between(random, 1, highest);
        }
        level->profiles[i] = (MazedProfile){level->costs[i], (size_t)level->value_count - (i == 2),
                                            .rules = random_rules(random)};
        level->profiles[i].rules.agent_size = 1 + random_chance(random, 25);
    }
}

static MazedGrid *grid_alone(const Level *level, const MazedProfile *profile) {
    double costs[MOST_SIDE * MOST_SIDE];
    for (int32_t i = 0; i < level->rows * level->cols; i++) {
        Held held = level->cells[i];
        costs[i] = held.value < 0                             ? held.cost
                   : (size_t)held.value < profile->cost_count ? profile->costs[held.value]
                                                              : 0;
    }
    MazedGrid *grid = mazed_grid_new(level->rows, level->cols);
    ck_assert_int_eq(mazed_grid_fill(grid, costs), MAZED_OK);
    return grid;
}

static void check_profiles(Level *level, const MazedMap *map, const MazedContext *context,
                           int seed) {
    MazedResult result = {0};
    for (size_t i = 0; i < PROFILES; i++) {
        const MazedMap *seen = mazed_map_profile(map, i);
        MazedGrid *alone = grid_alone(level, &level->profiles[i]);
        REQUIRE(grid_is_uniform(seen->grid) == grid_is_uniform(alone), "seed %d: one cost", seed);
        for (int32_t at = 0; at < level->rows * level->cols; at++) {
            MazedCell cell = {at / level->cols, at % level->cols};
            REQUIRE(mazed_grid_cost(seen->grid, cell) == mazed_grid_cost(alone, cell),
                    "seed %d, profile %zu, cell %d", seed, i, at);
        }
        Reference reference = {.grid = alone, .rules = level->profiles[i].rules};
        MazedCell end = random_cell(&level->random, alone);
        MazedQuery query = {random_cell(&level->random, alone), .destinations = {&end, 1}};
        ck_assert_int_eq(mazed_solve(seen, &query, context, &result), MAZED_OK);
        REQUIRE(costs_equal(result.outcome == MAZED_REACHED ? result.route.cost : INFINITY,
                            reference_cost(&reference, query.source, end)),
                "seed %d, profile %zu", seed, i);
        mazed_grid_free(alone);
    }
    mazed_result_free(&result);
}

static MazedMapDef def_of(const Level *level) {
    return (MazedMapDef){level->grid, .profiles = level->profiles, .profile_count = PROFILES};
}

START_TEST(each_profile_sees_the_map_that_would_be_made_for_it) {
    static Level level;
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (int seed = 0; seed < 150; seed++) {
        make_level(&level, seed);
        MazedMap *map;
        MazedMapDef def = def_of(&level);
        ck_assert_int_eq(mazed_map_create(&def, &map, NULL), MAZED_OK);
        if (seed % 5 < 2) {
            ck_assert_int_eq(mazed_map_prepare(map, SIZE_MAX, &context), MAZED_OK);
            ck_assert(mazed_map_is_prepared(mazed_map_profile(map, PROFILES - 1)));
        }
        check_profiles(&level, map, &context, seed);
        MazedGrid *edited = mazed_grid_overlay(level.grid);
        for (int round = 0; round < 3; round++) {
            edit_level(&level, edited, 3);
            MazedMap *variant;
            ck_assert_int_eq(mazed_map_create(&(MazedMapDef){edited, .base = map}, &variant, NULL),
                             MAZED_OK);
            check_profiles(&level, variant, &context, seed);
            mazed_map_free(variant);
        }
        mazed_grid_free(edited);
        mazed_map_free(map);
        mazed_grid_free(level.grid);
    }
    mazed_workspace_free(context.workspace);
}
END_TEST

START_TEST(profiles_share_the_cells_and_the_limit) {
    enum { SIDE = 200 };
    static uint8_t values[SIDE * SIDE];
    static const double COSTS[PROFILES][3] = {{1, 2, 0}, {3, 0, 1}, {1, 1, 4}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = (uint8_t)((i / SIDE / 20 + i % SIDE / 30) % 3);
    }
    MazedGrid *grid = mazed_grid_new(SIDE, SIDE);
    ck_assert_int_eq(mazed_grid_fill_values(grid, values), MAZED_OK);
    MazedProfile profiles[] = {
        {COSTS[0], .cost_count = 3}, {COSTS[1], .cost_count = 3}, {COSTS[2], .cost_count = 3}};
    MazedMap *map;
    MazedMapDef def = {grid, .profiles = profiles, .profile_count = PROFILES};
    ck_assert_int_eq(mazed_map_create(&def, &map, NULL), MAZED_OK);
    size_t before = mazed_map_bytes(map);
    ck_assert_uint_lt(before, sizeof values);
    MazedContext context = {.workspace = mazed_workspace_new()};
    ck_assert_int_eq(mazed_map_prepare(map, 1000, &context), MAZED_NO_MEMORY);
    ck_assert_int_eq(mazed_map_prepare(map, 200000, &context), MAZED_OK);
    ck_assert_uint_le(mazed_map_bytes(map) - before, 200000);
    ck_assert_int_eq(mazed_solve(map, &(MazedQuery){0}, &context, &(MazedResult){0}),
                     MAZED_INVALID_ARGUMENT);
    ck_assert_ptr_null(mazed_map_profile(map, PROFILES));
    ck_assert_ptr_null(mazed_map_new(grid, mazed_default_rules(), (MazedCells){0}));
    mazed_workspace_free(context.workspace);
    mazed_map_free(map);
    mazed_grid_free(grid);
}
END_TEST

SUITE("engine/profiles", each_profile_sees_the_map_that_would_be_made_for_it,
      profiles_share_the_cells_and_the_limit)
