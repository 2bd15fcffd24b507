/* What the random mixes cannot tell: which algorithm answers, and the words of a refusal. */
#include <math.h>

#include "grid/grid.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

static const MazedCell WALL = {1, 1};
static const MazedCell ENDS[] = {{0, 4}, {2, 4}};

static void require_refusal(const char *drawing, MazedDiagonal diagonal, MazedQuery query,
                            const char *option) {
    Trial trial;
    trial_open_on(&trial, grid_drawn(drawing), (MazedRules){diagonal, M_SQRT2, 1});
    MazedResult result = {0};
    query.source = WALL;
    ck_assert_int_eq(mazed_solve(trial.map, &query, &trial.context, &result), MAZED_UNSUPPORTED);
    ck_assert_str_eq(result.unsupported, option);
    mazed_result_free(&result);
    trial_close(&trial);
}

START_TEST(a_refusal_names_the_option_and_comes_before_blocked_ends) {
    const char *even = "...../.#.../.....";
    const char *uneven = "..2../.#.../.....";
    MazedDiagonal never = MAZED_DIAGONAL_NEVER;
    require_refusal(uneven, never, (MazedQuery){.algorithm = MAZED_BFS}, "costs");
    require_refusal(even, MAZED_DIAGONAL_ALWAYS, (MazedQuery){.algorithm = MAZED_BFS}, "diagonal");
    require_refusal(even, never, (MazedQuery){.algorithm = MAZED_JPS}, "diagonal");
    require_refusal(even, never, (MazedQuery){.algorithm = MAZED_INDEX}, "algorithm");
    require_refusal(even, never, (MazedQuery){.algorithm = MAZED_BITBOARD, .fewest_turns = true},
                    "fewest_turns");
    require_refusal(even, never, (MazedQuery){.algorithm = MAZED_RAT, .closest = true}, "closest");
    require_refusal(even, never, (MazedQuery){.algorithm = MAZED_RAT, .optimize_order = true},
                    "optimize_order");
    require_refusal(even, never, (MazedQuery){.algorithm = MAZED_RAT, .destinations = {ENDS, 2}},
                    "destinations");
}
END_TEST

START_TEST(tables_and_fields_refuse_solvers_that_cannot_fill_them) {
    Trial trial;
    trial_open_on(&trial, grid_drawn("...../.#.../....."), mazed_default_rules());
    MazedTableQuery table_query = {{ENDS, 2}, {ENDS, 2}, .algorithm = MAZED_RAT};
    MazedFieldQuery field_query = {.origins = {ENDS, 2}, .algorithm = MAZED_ASTAR};
    MazedTable table = {0};
    MazedField field = {0};
    ck_assert(mazed_table(trial.map, &table_query, &trial.context, &table) == MAZED_UNSUPPORTED);
    ck_assert(mazed_field(trial.map, &field_query, &trial.context, &field) == MAZED_UNSUPPORTED);
    ck_assert_str_eq(table.unsupported, "table");
    ck_assert_str_eq(field.unsupported, "field");
    trial_close(&trial);
}
END_TEST

static MazedAlgorithm answered_by(Trial *trial, MazedRules rules, MazedCells blocked,
                                  MazedQuery query, int64_t length) {
    MazedMap *variant = variant_of(trial->map, rules, blocked);
    MazedResult result = {0};
    ck_assert_int_eq(mazed_solve(variant, &query, &trial->context, &result), MAZED_OK);
    ck_assert_int_eq(result.route.length, length);
    MazedAlgorithm algorithm = result.algorithm;
    mazed_result_free(&result);
    mazed_map_free(variant);
    return algorithm;
}

START_TEST(the_index_answers_wherever_it_stays_exact) {
    MazedRules rules = mazed_default_rules();
    MazedRules squeezing = {MAZED_DIAGONAL_ALWAYS, M_SQRT2, 1};
    MazedCells none = {0};
    MazedCells aside = {&(MazedCell){2, 2}, 1};
    MazedCells across = {&(MazedCell){0, 2}, 1};
    MazedQuery one = {.destinations = {ENDS, 1}};
    MazedQuery several = {.destinations = {ENDS, 2}};
    MazedQuery stops = {.via = {ENDS, 2}, .optimize_order = true};
    MazedQuery named = {.destinations = {ENDS, 1}, .algorithm = MAZED_BFS};
    Trial trial;
    trial_open_on(&trial, grid_drawn("...../.###./....."), rules);
    ck_assert_int_ne(answered_by(&trial, rules, none, one, 4), MAZED_INDEX);
    size_t bytes = mazed_map_bytes(trial.map);
    ck_assert_int_eq(mazed_map_prepare(trial.map, SIZE_MAX, &trial.context), MAZED_OK);
    ck_assert(mazed_map_is_prepared(trial.map) && mazed_map_bytes(trial.map) > bytes);
    ck_assert_int_eq(answered_by(&trial, rules, none, one, 4), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, none, several, 4), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, none, stops, 6), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, aside, one, 4), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, aside, several, 4), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, across, one, 8), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, across, several, 6), MAZED_INDEX);
    ck_assert_int_ne(answered_by(&trial, squeezing, none, one, 4), MAZED_INDEX);
    ck_assert_int_eq(answered_by(&trial, rules, none, named, 4), MAZED_BFS);
    trial_close(&trial);
}
END_TEST

/* A search would leave scratch in the workspace. */
START_TEST(a_prepared_map_rules_routes_out_without_searching) {
    Trial trial;
    trial_open_on(&trial, grid_drawn("..#.../..#.../..#.../..#..."), mazed_default_rules());
    ck_assert_int_eq(mazed_map_prepare(trial.map, SIZE_MAX, &trial.context), MAZED_OK);
    mazed_workspace_trim(trial.context.workspace);
    for (unsigned mix = 0; mix < 64; mix++) {
        MazedRules rules = {(MazedDiagonal)(mix & 3), M_SQRT2, mix & 4 ? 2 : 1};
        MazedQuery query = {.destinations = {ENDS, mix & 8 ? 2 : 1},
                            .fewest_turns = mix & 16,
                            .via = {&(MazedCell){1, 0}, (mix & 36) == 32}};
        query.optimize_order = query.via.count > 0;
        answered_by(&trial, rules, (MazedCells){0}, query, -1);
    }
    ck_assert_uint_eq(mazed_workspace_bytes(trial.context.workspace), 0);
    trial_close(&trial);
}
END_TEST

SUITE("engine/solve", a_refusal_names_the_option_and_comes_before_blocked_ends,
      tables_and_fields_refuse_solvers_that_cannot_fill_them,
      the_index_answers_wherever_it_stays_exact, a_prepared_map_rules_routes_out_without_searching)
