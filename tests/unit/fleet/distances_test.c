#include "fleet/distances.h"

#include <stdlib.h>

#include "engine/map.h"
#include "support/fleets.h"
#include "support/grids.h"
#include "support/suite.h"

/* By cell, row by row; -1 where the goal cannot be reached. The caller calls free(). */
static int32_t *steps_to(const Reference *reference, MazedCell goal) {
    int32_t cols = reference->grid->cols;
    int32_t count = reference->grid->rows * cols;
    int32_t *steps = calloc((size_t)count, sizeof *steps);
    for (int32_t i = 0; i < count; i++) {
        steps[i] = i == goal.row * cols + goal.col ? 0 : -1;
    }
    for (int32_t pass = 0, changes = 1; changes > 0; pass++) {
        changes = 0;
        for (int32_t nth = 0; nth < count; nth++) {
            int32_t i = pass % 2 ? nth : count - 1 - nth;
            MazedCell cell = {i / cols, i % cols};
            ReferenceMove moves[REFERENCE_MOST_MOVES];
            size_t left =
                reference_can_stand(reference, cell) ? reference_moves(reference, cell, moves) : 0;
            while (left-- > 0) {
                int32_t onward = steps[moves[left].to.row * cols + moves[left].to.col];
                if (onward >= 0 && (steps[i] < 0 || onward + 1 < steps[i])) {
                    steps[i] = onward + 1;
                    changes++;
                }
            }
        }
    }
    return steps;
}

static void check_table(const FleetTrial *trial, const FleetGraph *graph, const Distances *table) {
    int32_t cols = trial->grid->cols;
    int32_t *steps = steps_to(&trial->reference, trial->agents[0].destination);
    MazedCell source = trial->agents[0].source;
    ck_assert_int_eq(table->alone[0], steps[source.row * cols + source.col]);
    for (int32_t i = 0; i < trial->grid->rows * cols; i++) {
        MazedCell cell = {i / cols, i % cols};
        Vertex from = fleet_graph_vertex(graph, cell);
        ReferenceMove moves[REFERENCE_MOST_MOVES];
        for (size_t left = steps[i] < 0 ? 0 : reference_moves(&trial->reference, cell, moves);
             left--;) {
            int32_t onward = steps[moves[left].to.row * cols + moves[left].to.col];
            int32_t rise =
                distances_rise(table, 0, from, fleet_graph_vertex(graph, moves[left].to));
            REQUIRE(rise == (onward < 0 ? CUT_OFF : onward - steps[i]), "wrong rise at %d", i);
            REQUIRE(table->nearest[vertex_tile(from)] <= steps[i], "no bound at %d", i);
        }
    }
    free(steps);
}

START_TEST(every_kind_of_table_agrees_with_the_reference) {
    int by_planes[3] = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        FleetTrial trial;
        fleet_trial_open(&trial, &random, grid_random(&random, 36, false), seed % 4 > 0, 1);
        FleetGraph graph;
        Distances table;
        ck_assert_int_eq(fleet_graph_build(&graph, trial.map->board, (MazedCells){0}, NULL),
                         MAZED_OK);
        if (trial.query.agent_count > 0) {
            Vertex source = fleet_graph_vertex(&graph, trial.agents[0].source);
            Vertex goal = fleet_graph_vertex(&graph, trial.agents[0].destination);
            ck_assert_int_eq(distances_build(&table, &graph, &source, &goal, 1, &(MazedContext){0}),
                             MAZED_OK);
            check_table(&trial, &graph, &table);
            by_planes[table.plane_count] += graph.jump_count > 0;
            distances_free(&table);
        }
        fleet_graph_free(&graph);
        fleet_trial_close(&trial);
    }
    ck_assert(by_planes[0] > 10 && by_planes[1] > 10 && by_planes[2] > 10);
}

SUITE("fleet distances", every_kind_of_table_agrees_with_the_reference)
