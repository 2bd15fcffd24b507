#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "engine/flow.h"
#include "index/subgoals/subgoal_graph.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

enum { MOST_CELLS = 6 };

static const SubgoalWork ENDLESS = {.cells = INFINITY};

typedef struct {
    MazedGrid *grid;
    Board board;
    MazedContext context;
    MazedCell cells[MOST_CELLS];
    size_t cell_count; /* of the grid */
} Case;

static void open_case(Case *it, Random *random, MazedGrid *grid) {
    MazedRules rules = random_rules(random);
    rules.diagonal =
        random_chance(random, 25) ? MAZED_DIAGONAL_NEVER : MAZED_DIAGONAL_NO_CORNER_CUTTING;
    *it = (Case){.grid = grid,
                 .context.workspace = mazed_workspace_new(),
                 .cell_count = (size_t)grid->rows * (size_t)grid->cols};
    board_init(&it->board, grid, rules);
    for (size_t i = 0; i < MOST_CELLS; i++) {
        it->cells[i] = i % 4 == 3 ? random_cell(random, grid) : random_open_cell(random, grid);
    }
}

static void close_case(Case *it) {
    mazed_workspace_free(it->context.workspace);
    board_destroy(&it->board);
    mazed_grid_free(it->grid);
}

static double *costs_from(const Case *it, MazedCell cell) {
    return reference_costs(&(Reference){.grid = it->grid, .rules = it->board.rules}, cell);
}

static void check_table(const Case *it, const SubgoalGraph *graph, size_t rows) {
    MazedCells sources = {it->cells, rows};
    MazedCells destinations = {it->cells + 2, MOST_CELLS - 2};
    SubgoalGoals goals;
    REQUIRE(!subgoal_goals_join(&goals, graph, destinations, &it->context), "join");
    for (size_t row = 0; row < rows; row++) {
        double costs[MOST_CELLS];
        REQUIRE(!subgoal_table_line(&goals, sources.cells[row], &it->context, costs, 1), "line");
        double *wanted = costs_from(it, sources.cells[row]);
        for (size_t col = 0; col < destinations.count; col++) {
            MazedCell to = destinations.cells[col];
            REQUIRE(costs_equal(costs[col], wanted[to.row * it->grid->cols + to.col]),
                    "entry %zu, %zu", row, col);
        }
        free(wanted);
    }
}

static void check_field(const Case *it, const SubgoalGraph *graph, size_t count, double limit) {
    MazedCells origins = {it->cells, count};
    double *costs[2];
    char *flows[3];
    for (int portable = 1; portable >= 0; portable--) {
        cpu_force_portable(portable);
        costs[portable] = calloc(it->cell_count, sizeof(double));
        flows[portable] = malloc(it->cell_count);
        REQUIRE(!subgoal_field(graph, origins, limit, &it->context, costs[portable]) &&
                    !flow_from_costs(&it->board, costs[portable], &it->context, flows[portable]),
                "field");
    }
    SearchPlan plan = {.method = MAZED_DIJKSTRA,
                       .origins = origins,
                       .toward_origins = true,
                       .has_max_cost = true,
                       .max_cost = limit};
    SearchTree search;
    flows[2] = malloc(it->cell_count);
    REQUIRE(!search_run(&it->board, &plan, &it->context, &search) &&
                !flow_from_search(&search, NULL, flows[2]),
            "search");
    for (int32_t i = 0; i < (int32_t)it->cell_count; i++) {
        MazedCell cell = {i / it->grid->cols, i % it->grid->cols};
        REQUIRE(costs_equal(costs[0][i], search_cell_cost(&search, cell)), "cost %d", i);
        REQUIRE(costs[0][i] == costs[1][i], "cost %d differs without AVX2", i);
        REQUIRE(flows[0][i] == flows[2][i] && flows[1][i] == flows[2][i], "flow %d", i);
    }
    void *blocks[] = {costs[0], costs[1], flows[0], flows[1], flows[2]};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
}

START_TEST(tables_and_fields_match_a_search_of_every_cell) {
    int served = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Random random = {seed};
        Case it;
        open_case(&it, &random, grid_random(&random, seed % 25 ? 24 : 150, false));
        const SubgoalGraph *graph;
        ck_assert_int_eq(subgoal_graph_for(&it.board, ENDLESS, &it.context, &graph), MAZED_OK);
        if (graph) {
            served++;
            check_table(&it, graph, 1 + seed % MOST_CELLS);
            check_field(&it, graph, seed % 5, seed % 3 ? INFINITY : 9.377);
        }
        close_case(&it);
    }
    ck_assert_int_gt(served, 980);
}
END_TEST

START_TEST(a_small_question_builds_no_graph) {
    Random random = {1};
    Case it;
    open_case(&it, &random, grid_generated(&random, LAYOUT_ROOMS, 200, 200, false));
    const SubgoalGraph *graph;
    ck_assert(!subgoal_graph_for(&it.board, (SubgoalWork){400, 1, 1}, &it.context, &graph));
    ck_assert(!graph && board_bytes(&it.board) == 0);
    close_case(&it);
}
END_TEST

static MazedStatus ask_for_both(Case *it) {
    static double costs[300 * 300];
    MazedCells cells = {it->cells, MOST_CELLS};
    const SubgoalGraph *graph;
    MazedStatus status = subgoal_graph_for(&it->board, ENDLESS, &it->context, &graph);
    if (status == MAZED_OK) {
        status = subgoal_goals_join(&(SubgoalGoals){0}, graph, cells, &it->context);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return subgoal_field(graph, cells, INFINITY, &it->context, costs);
}

START_TEST(it_stops_when_told_and_any_allocation_may_fail) {
    bool failed = true;
    for (long allocations = 0; failed; allocations++) {
        Random random = {1};
        Case it;
        open_case(&it, &random, grid_generated(&random, LAYOUT_BLOCKS, 300, 300, false));
        faults_fail_allocation(allocations);
        MazedStatus status = ask_for_both(&it);
        failed = faults_disarm();
        ck_assert_int_eq(status, failed ? MAZED_NO_MEMORY : MAZED_OK);
        it.context.stop = &(MazedStop){.deadline_ns = 1};
        ck_assert_int_eq(ask_for_both(&it), MAZED_TIMED_OUT);
        close_case(&it);
    }
}
END_TEST

SUITE("index/subgoal_graph", tables_and_fields_match_a_search_of_every_cell,
      a_small_question_builds_no_graph, it_stops_when_told_and_any_allocation_may_fail)
