#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "grid/moves.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

static MazedAlgorithm random_method(Trial *trial, MazedAlgorithm last) {
    bool is_plain =
        grid_is_uniform(trial->grid) && trial->reference.rules.diagonal == MAZED_DIAGONAL_NEVER;
    MazedAlgorithm method = (MazedAlgorithm)random_between(&trial->random, MAZED_BFS, last);
    bool fills_it = method != MAZED_BITBOARD || last == MAZED_ASTAR;
    return !fills_it || (method <= MAZED_BITBOARD && !is_plain) ? MAZED_AUTO : method;
}

START_TEST(tables_match_the_reference) {
    MazedTable table = {0};
    for (uint64_t seed = 0; seed < 1200; seed++) {
        Trial trial;
        trial_open(&trial, seed, seed % 20 ? 16 : 120);
        MazedTableQuery query = {.algorithm = random_method(&trial, MAZED_ASTAR)};
        query.sources = trial_cells(&trial, trial.stops, random_between(&trial.random, 0, 7));
        query.destinations =
            seed % 3 ? trial_cells(&trial, trial.ends, random_between(&trial.random, 0, 7))
                     : query.sources;
        REQUIRE(mazed_table(trial.map, &query, &trial.context, &table) == MAZED_OK, "status");
        REQUIRE(table.algorithm != MAZED_AUTO, "the table names no algorithm");
        const double *cost = table.costs;
        for (size_t row = 0; row < query.sources.count; row++) {
            double *wanted = reference_costs(&trial.reference, query.sources.cells[row]);
            for (size_t col = 0; col < query.destinations.count; col++) {
                MazedCell to = query.destinations.cells[col];
                REQUIRE(costs_equal(*cost++, wanted[to.row * trial.grid->cols + to.col]),
                        "seed %d, entry %zu, %zu", (int)seed, row, col);
            }
            free(wanted);
        }
        trial_close(&trial);
    }
    mazed_table_free(&table);
}
END_TEST

static double field_cost(const Trial *trial, const MazedFieldQuery *query, MazedCell cell) {
    double least = INFINITY;
    for (size_t i = 0; i < query->origins.count; i++) {
        MazedCell origin = query->origins.cells[i];
        least =
            fmin(least, query->toward_origins ? reference_cost(&trial->reference, cell, origin)
                                              : reference_cost(&trial->reference, origin, cell));
    }
    bool is_within =
        !query->has_max_cost || least < query->max_cost || costs_equal(least, query->max_cost);
    return is_within ? least : INFINITY;
}

static char flow_letter(const Trial *trial, const double *costs, MazedCell cell) {
    int32_t cols = trial->grid->cols;
    double here = costs[cell.row * cols + cell.col];
    for (Direction way = DOWN; way <= DOWN_LEFT && here > 0 && !isinf(here); way++) {
        MazedCell next = cell_step(cell, way);
        double move = reference_move_cost(&trial->reference, cell, next);
        if (!isinf(move) && costs_equal(move + costs[next.row * cols + next.col], here)) {
            return direction_letter(way);
        }
    }
    return here == 0 ? '*' : '#';
}

START_TEST(fields_match_the_reference) {
    MazedField field = {0};
    for (uint64_t seed = 0; seed < 600; seed++) {
        Trial trial;
        trial_open(&trial, seed, 10);
        MazedFieldQuery query = {.algorithm = random_method(&trial, MAZED_DIJKSTRA)};
        query.origins = trial_cells(&trial, trial.ends, random_between(&trial.random, 0, 3));
        query.want_flow = query.toward_origins = seed % 2;
        query.has_max_cost = seed % 3 == 0;
        query.max_cost = random_between(&trial.random, 0, 16) / 2.0;
        REQUIRE(mazed_field(trial.map, &query, &trial.context, &field) == MAZED_OK, "status");
        for (int32_t i = 0; i < trial.grid->rows * trial.grid->cols; i++) {
            MazedCell cell = {i / trial.grid->cols, i % trial.grid->cols};
            REQUIRE(costs_equal(field.costs[i], field_cost(&trial, &query, cell)),
                    "seed %d, cost %d", (int)seed, i);
            REQUIRE(!query.want_flow || field.flow[i] == flow_letter(&trial, field.costs, cell),
                    "seed %d, flow %d", (int)seed, i);
        }
        trial_close(&trial);
    }
    mazed_field_free(&field);
}
END_TEST

START_TEST(flow_leads_home_where_cheap_cells_vanish_in_the_sum) {
    MazedGrid *grid = grid_drawn("#....");
    mazed_grid_open(grid, (MazedCell){0, 0}, MAZED_MAX_COST);
    Trial trial;
    trial_open_on(&trial, grid, mazed_default_rules());
    MazedFieldQuery query = {
        .origins = {&(MazedCell){0, 0}, 1}, .toward_origins = true, .want_flow = true};
    MazedField field = {0};
    ck_assert_int_eq(mazed_field(trial.map, &query, &trial.context, &field), MAZED_OK);
    ck_assert_mem_eq(field.flow, "*LLLL", 5);
    mazed_field_free(&field);
    trial_close(&trial);
}
END_TEST

START_TEST(an_origin_beside_a_diagonal_move_is_no_wall) {
    Trial trial;
    trial_open_on(&trial, grid_drawn("11/95"),
                  (MazedRules){MAZED_DIAGONAL_NO_CORNER_CUTTING, 1.5, 1});
    MazedFieldQuery query = {.origins = {(MazedCell[]){{0, 1}, {1, 1}}, 2}, .toward_origins = true};
    MazedField field = {0};
    ck_assert_int_eq(mazed_field(trial.map, &query, &trial.context, &field), MAZED_OK);
    ck_assert_double_eq(field.costs[2], 1.5);
    mazed_field_free(&field);
    trial_close(&trial);
}
END_TEST

SUITE("engine/table", an_origin_beside_a_diagonal_move_is_no_wall, tables_match_the_reference,
      fields_match_the_reference, flow_leads_home_where_cheap_cells_vanish_in_the_sum)
