/* A bad argument to a public function gets a status. */
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "mazed/library.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

static const MazedCell FAR = {1000, 0};

static void require_invalid(MazedStatus status) {
    ck_assert_int_eq(status, MAZED_INVALID_ARGUMENT);
}

START_TEST(a_grid_refuses_what_it_cannot_hold) {
    ck_assert(!mazed_grid_new(0, 1) && !mazed_grid_new(1, -1) && !mazed_grid_new(1 << 20, 1 << 20));
    MazedGrid *grid = mazed_grid_new(2, 2);
    MazedArea all = {{0, 0}, {1, 1}};
    static const double COSTS[] = {0, -1, NAN, INFINITY, 1e-200};
    for (size_t i = 0; i < COUNT_OF(COSTS); i++) {
        require_invalid(mazed_grid_open(grid, all.low, COSTS[i]));
    }
    require_invalid(mazed_grid_open(grid, FAR, 1));
    require_invalid(mazed_grid_open(NULL, all.low, 1));
    require_invalid(mazed_grid_edit(grid, &(MazedEdit){{all.high, all.low}, 1}, 1));
    require_invalid(mazed_grid_edit(grid, NULL, 1));
    require_invalid(mazed_grid_fence(grid, (MazedArea){all.low, FAR}, MAZED_UP, MAZED_BLOCKS_IN));
    require_invalid(mazed_grid_fence(grid, all, 16, MAZED_BLOCKS_IN));
    require_invalid(mazed_grid_one_way(grid, all, MAZED_UP | MAZED_LEFT));
    require_invalid(mazed_grid_link(grid, &(MazedLink){.to = FAR}, 1));
    require_invalid(mazed_grid_link(grid, &(MazedLink){.has_cost = true, .cost = -1}, 1));
    require_invalid(mazed_grid_set_wrap(grid, (MazedWrap)9));
    require_invalid(mazed_grid_set_hex(grid, (MazedHex)9));
    require_invalid(mazed_grid_set_clearance(grid, (MazedClearance){.radius = NAN}));
    ck_assert(mazed_grid_cost(grid, all.low) == 0 && mazed_grid_cost(NULL, all.low) == 0);
    mazed_grid_free(grid);
}
END_TEST

static void require_no_answers(const MazedMap *map, const MazedContext *context, MazedCell cell) {
    MazedResult result = {0};
    MazedCells cells = {&cell, 1};
    require_invalid(mazed_solve(map, &(MazedQuery){.source = cell}, context, &result));
    require_invalid(mazed_solve(map, &(MazedQuery){.destinations = cells}, context, &result));
    require_invalid(mazed_solve(map, &(MazedQuery){.via = cells}, context, &result));
    ck_assert(result.outcome != MAZED_REACHED && result.route.length == -1);
    require_invalid(
        mazed_table(map, &(MazedTableQuery){.sources = cells}, context, &(MazedTable){0}));
    require_invalid(
        mazed_field(map, &(MazedFieldQuery){.origins = cells}, context, &(MazedField){0}));
}

START_TEST(a_question_is_checked_before_it_is_asked) {
    Trial trial;
    trial_open_on(&trial, grid_drawn("../.."), mazed_default_rules());
    require_no_answers(trial.map, &trial.context, FAR);
    require_no_answers(NULL, &trial.context, (MazedCell){0});
    require_no_answers(trial.map, NULL, (MazedCell){0});
    require_no_answers(trial.map, &(MazedContext){0}, (MazedCell){0});
    MazedQuery queries[] = {{.algorithm = (MazedAlgorithm)99},
                            {.via = {NULL, 1}},
                            {.turn_cost = -1},
                            {.heading = 'J'},
                            {.has_max_cost = true, .max_cost = NAN}};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        require_invalid(mazed_solve(trial.map, &queries[i], &trial.context, &(MazedResult){0}));
    }
    require_invalid(mazed_solve(trial.map, NULL, &trial.context, &(MazedResult){0}));
    require_invalid(mazed_solve(trial.map, &(MazedQuery){0}, &trial.context, NULL));
    ck_assert(mazed_snapped_query(NULL, NULL).snap == 0 &&
              mazed_snapped_query(&(MazedQuery){.snap = 2}, NULL).snap == 2);
    trial_close(&trial);
}
END_TEST

START_TEST(a_map_of_bad_parts_is_refused_with_the_reason) {
    Trial trial;
    trial_open_on(&trial, grid_drawn("../.."), mazed_default_rules());
    MazedGrid *hexagons = grid_drawn(".../...");
    mazed_grid_set_hex(hexagons, MAZED_HEX_ODD_R);
    const struct {
        MazedMapDef def;
        const char *named;
    } cases[] = {
        {{0}, "neither a grid nor a base"},
        {{trial.grid, .rules = {.diagonal = MAZED_DIAGONAL_ALWAYS}}, "rules.diagonal_cost"},
        {{trial.grid, .rules = {(MazedDiagonal)7, 1, 1}}, "rules.diagonal is"},
        {{trial.grid, .rules = {.agent_size = -1}}, "rules.agent_size"},
        {{.base = trial.map, .blocked = {&FAR, 1}}, "blocked"},
        {{.base = trial.map, .occupied = {NULL, 1}}, "occupied"},
        {{hexagons, .base = trial.map}, "size of base"},
        {{hexagons, .rules = {.agent_size = 2}}, "`agent_size` does not work together with `hex`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        MazedMap *map = trial.map;
        MazedReason reason;
        ck_assert_int_eq(mazed_map_create(&cases[i].def, &map, &reason),
                         i + 1 < COUNT_OF(cases) ? MAZED_INVALID_ARGUMENT : MAZED_UNSUPPORTED);
        REQUIRE(!map && strstr(reason.text, cases[i].named), "case %zu: %s", i, reason.text);
    }
    require_invalid(mazed_map_create(NULL, NULL, NULL));
    require_invalid(mazed_map_prepare(NULL, SIZE_MAX, &trial.context));
    ck_assert_ptr_null(mazed_map_new(NULL, mazed_default_rules(), (MazedCells){0}));
    mazed_grid_free(hexagons);
    trial_close(&trial);
}
END_TEST

START_TEST(a_grid_is_filled_from_an_array_or_left_alone) {
    MazedGrid *grid = grid_drawn("7#7/777");
    require_invalid(mazed_grid_fill(grid, (double[]){1, 1, 1, 1, 1, NAN}));
    require_invalid(mazed_grid_fill(grid, NULL));
    ck_assert(mazed_grid_cost(grid, (MazedCell){0, 0}) == 7);
    const double costs[] = {0, 2, -0.0, 3, 2, 0.5};
    ck_assert_int_eq(mazed_grid_fill(grid, costs), MAZED_OK);
    for (int32_t i = 0; i < 6; i++) {
        ck_assert(mazed_grid_cost(grid, (MazedCell){i / 3, i % 3}) == costs[i]);
    }
    mazed_grid_free(grid);
}
END_TEST

static void *allocate_counted(size_t size, void *held) {
    *(size_t *)held += size;
    return malloc(size);
}

static void release_counted(void *block, size_t size, void *held) {
    *(size_t *)held -= size;
    free(block);
}

START_TEST(an_allocator_gets_every_block_back) {
    size_t held = 0;
    require_invalid(mazed_set_allocator(&(MazedAllocator){.allocate = allocate_counted}));
    MazedAllocator counted = {allocate_counted, release_counted, &held};
    ck_assert_int_eq(mazed_set_allocator(&counted), MAZED_OK);
    Trial trial;
    trial_open(&trial, 1, 30);
    MazedQuery query = trial_query(&trial, 3);
    MazedResult result = {0};
    trial_solve(&trial, &query, &result);
    ck_assert_uint_gt(held, 0);
    require_invalid(mazed_set_allocator(NULL));
    mazed_result_free(&result);
    trial_close(&trial);
    ck_assert_uint_eq(held, 0);
    ck_assert_int_eq(mazed_set_allocator(NULL), MAZED_OK);
}
END_TEST

START_TEST(each_status_has_its_own_text) {
    for (MazedStatus status = MAZED_OK; status <= MAZED_INVALID_ARGUMENT; status++) {
        for (MazedStatus other = status + 1; other <= MAZED_INVALID_ARGUMENT + 1; other++) {
            ck_assert_str_ne(mazed_status_text(status), mazed_status_text(other));
        }
    }
    ck_assert_str_eq(mazed_version(), MAZED_VERSION);
}
END_TEST

SUITE("engine/arguments", a_grid_is_filled_from_an_array_or_left_alone,
      an_allocator_gets_every_block_back, each_status_has_its_own_text,
      a_grid_refuses_what_it_cannot_hold, a_question_is_checked_before_it_is_asked,
      a_map_of_bad_parts_is_refused_with_the_reason)
