/* The tuned solvers in random worlds, against the reference. */
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "solver/algorithms.h"
#include "solver/bitboard/wave_search.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/worlds.h"

typedef struct {
    MazedAlgorithm algorithm;
    Solve *solve;
} Solver;

static const Solver WAVES = {MAZED_BITBOARD, wave_search};
static const Solver JUMPS = {MAZED_JPS, jps_solve};

typedef struct {
    Random random;
    MazedGrid *grid;
    ReferenceWorld world;
    Board board;
} World;

/* Draws worlds until the solver can follow one. */
static void world_open(World *it, Solver solver, uint64_t seed, int32_t max_side) {
    it->random = (Random){seed};
    for (;;) {
        it->grid = grid_random(&it->random, max_side, false);
        MazedRules rules =
            solver.algorithm == MAZED_JPS ? random_rules(&it->random) : mazed_default_rules();
        world_random(&it->random, it->grid, &rules, &it->world);
        board_init(&it->board, it->grid, rules);
        if (it->grid->min_cost > 0 && !algorithm_unsupported_rule(solver.algorithm, &it->board)) {
            return;
        }
        mazed_grid_free(it->grid);
    }
}

static void world_close(World *it) {
    board_destroy(&it->board);
    mazed_grid_free(it->grid);
}

static MazedCell open_cell(World *it) {
    for (;;) {
        MazedCell cell = random_cell(&it->random, it->grid);
        if (grid_cell_is_open(it->grid, cell)) {
            return cell;
        }
    }
}

static bool routes_equal(const MazedRoute *a, const MazedRoute *b) {
    size_t count = a->corners.count;
    return a->cost == b->cost && count == b->corners.count &&
           (!count || !memcmp(a->corners.cells, b->corners.cells, count * sizeof(MazedCell)));
}

/* Also with a limit that the route just meets, and without vector code. */
static void check_world(Solver solver, World *it, const MazedContext *context, uint64_t seed) {
    Reference reference = {.grid = it->grid, .rules = it->board.rules, .world = &it->world};
    MazedCell source = open_cell(it);
    double *costs = reference_costs(&reference, source);
    MazedRoute route = {0};
    MazedRoute again = {0};
    for (int i = 0; i < 12; i++) {
        Leg leg = {source, open_cell(it), .want_path = true};
        if (cell_equal(source, leg.destination)) {
            continue;
        }
        double expected = costs[leg.destination.row * it->grid->cols + leg.destination.col];
        leg.limit = i % 2 ? expected : 0;
        REQUIRE(solver.solve(&it->board, &leg, context, &route) == MAZED_OK, "status");
        double found = route_exists(&route) ? route.cost : INFINITY;
        REQUIRE(costs_equal(found, expected), "seed %d: %f, not %f", (int)seed, found, expected);
        if (route_exists(&route)) {
            reference_check_route(&reference, &route, source, leg.destination, (MazedCells){0});
        }
        cpu_force_portable(true);
        REQUIRE(solver.solve(&it->board, &leg, context, &again) == MAZED_OK, "status");
        cpu_force_portable(false);
        REQUIRE(routes_equal(&route, &again), "seed %d: another path", (int)seed);
    }
    route_free(&route);
    route_free(&again);
    free(costs);
}

static void check_worlds(Solver solver, uint64_t count) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (uint64_t seed = 0; seed < count; seed++) {
        World it;
        world_open(&it, solver, seed, seed % 32 == 0 ? 280 : seed % 2 ? 40 : 6);
        check_world(solver, &it, &context, seed);
        world_close(&it);
    }
    mazed_workspace_free(context.workspace);
}

/* A failure must also leave the workspace fit for the next search. */
static void check_failures(Solver solver) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        bool failed = true;
        for (long successes = 0; failed; successes++) {
            World it;
            world_open(&it, solver, seed, 40);
            MazedContext context = {.workspace = mazed_workspace_new()};
            Leg leg = {open_cell(&it), open_cell(&it), .want_path = true};
            MazedRoute route = {0};
            faults_fail_allocation(successes);
            MazedStatus status = cell_equal(leg.source, leg.destination)
                                     ? MAZED_OK
                                     : solver.solve(&it.board, &leg, &context, &route);
            failed = faults_disarm();
            ck_assert_int_eq(status, failed ? MAZED_NO_MEMORY : MAZED_OK);
            check_world(solver, &it, &context, seed);
            route_free(&route);
            mazed_workspace_free(context.workspace);
            world_close(&it);
        }
    }
}

START_TEST(waves_match_the_reference) {
    check_worlds(WAVES, 1500);
}
END_TEST

START_TEST(jumps_match_the_reference) {
    check_worlds(JUMPS, 2500);
}
END_TEST

START_TEST(any_allocation_may_fail) {
    check_failures(WAVES);
    check_failures(JUMPS);
}
END_TEST

SUITE("solver/worlds", waves_match_the_reference, jumps_match_the_reference,
      any_allocation_may_fail)
