/* Each of the tuned searches on random boards of the kind that it follows, against the reference.
 */
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "engine/choose.h"
#include "solver/algorithms.h"
#include "solver/bitboard/direct_route.h"
#include "solver/bitboard/searches.h"
#include "solver/expansion/expansion.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/worlds.h"

typedef struct {
    MazedAlgorithm algorithm; /* whose worlds it follows; `auto` for plain grids under any rule */
    Solve *solve;
} Solver;

static int declined_count;
static int answered_count;

static MazedStatus count_declined(MazedStatus status, bool declined, const Board *board,
                                  const Leg *leg, const MazedContext *context, MazedRoute *route) {
    declined_count += declined;
    answered_count += !declined;
    return declined ? astar_solve(board, leg, context, route) : status;
}

static MazedStatus solve_by_runs(const Board *board, const Leg *leg, const MazedContext *context,
                                 MazedRoute *route) {
    bool declined;
    MazedStatus status = run_search(board, leg, context, route, &declined);
    return count_declined(status, declined, board, leg, context, route);
}

static MazedStatus solve_by_rects(const Board *board, const Leg *leg, const MazedContext *context,
                                  MazedRoute *route) {
    bool declined;
    MazedStatus status = rect_search(board, leg, context, route, &declined);
    return count_declined(status, declined, board, leg, context, route);
}

static MazedStatus solve_directly(const Board *board, const Leg *leg, const MazedContext *context,
                                  MazedRoute *route) {
    double least = board_lower_bound(board, (Box){leg->source, leg->source},
                                     (Box){leg->destination, leg->destination});
    MazedStatus status =
        direct_route(board, leg, least / board->grid->min_cost, context->stop, route);
    return count_declined(status, status == MAZED_OK && !route_exists(route), board, leg, context,
                          route);
}

static const Solver DIRECT = {MAZED_BITBOARD, solve_directly};
static const Solver WAVES = {MAZED_BITBOARD, wave_search};
static const Solver JUMPS = {MAZED_JPS, jps_solve};
static const Solver RUNS = {MAZED_AUTO, solve_by_runs};
static const Solver RECTS = {MAZED_AUTO, solve_by_rects};

/* Ragged discs of floor or of wall, which give wide runs, slanted walls and a few loops. */
static MazedGrid *grid_of_discs(Random *random, int32_t max_side) {
    MazedGrid *grid =
        mazed_grid_new(random_between(random, 1, max_side), random_between(random, 1, max_side));
    MazedCell centres[24];
    int32_t radii[COUNT_OF(centres)];
    for (size_t i = 0; i < COUNT_OF(centres); i++) {
        centres[i] = random_cell(random, grid);
        radii[i] = random_between(random, 0, max_side / 7 + 1);
    }
    bool are_floor = random_chance(random, 50);
    for (int32_t i = 0; i < grid->rows * grid->cols; i++) {
        MazedCell cell = {i / grid->cols, i % grid->cols};
        int32_t fringe = random_between(random, 0, 6);
        bool is_inside = false;
        for (size_t disc = 0; disc < COUNT_OF(centres); disc++) {
            int32_t rows = cell.row - centres[disc].row;
            int32_t cols = cell.col - centres[disc].col;
            is_inside |= rows * rows + cols * cols + fringe < radii[disc] * radii[disc];
        }
        if (is_inside == are_floor) {
            mazed_grid_open(grid, cell, 1);
        }
    }
    return grid;
}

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
        it->grid = random_chance(&it->random, 30) ? grid_of_discs(&it->random, max_side)
                                                  : grid_random(&it->random, max_side, false);
        MazedRules rules =
            solver.algorithm == MAZED_BITBOARD ? mazed_default_rules() : random_rules(&it->random);
        it->world = (ReferenceWorld){0};
        if (solver.algorithm != MAZED_AUTO) {
            world_random(&it->random, it->grid, &rules, &it->world);
        }
        board_init(&it->board, it->grid, rules);
        if (it->grid->min_cost > 0 && (!algorithm_unsupported_rule(solver.algorithm, &it->board) ||
                                       choose_solver(&it->board) == solver.algorithm)) {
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
        world_open(&it, solver, seed, seed % 32 == 0 ? 280 : seed % 4 ? 50 : 6);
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
    check_worlds(WAVES, 800);
}
END_TEST

START_TEST(direct_routes_match_the_reference) {
    answered_count = 0;
    check_worlds(DIRECT, 800);
    ck_assert_int_gt(answered_count, 1000);
}
END_TEST

START_TEST(jumps_match_the_reference) {
    check_worlds(JUMPS, 1200);
}
END_TEST

START_TEST(runs_match_the_reference) {
    declined_count = answered_count = 0;
    check_worlds(RUNS, 1000);
    ck_assert_int_gt(answered_count, (intmax_t)10 * declined_count);
}
END_TEST

START_TEST(rectangles_match_the_reference) {
    answered_count = 0;
    check_worlds(RECTS, 1500);
    ck_assert_int_gt(answered_count, 4000);
}
END_TEST

/* Open but for a wall across the middle, with a gap at one end of it. */
static MazedGrid *divided_hall(int32_t rows, int32_t cols, int32_t gap) {
    MazedGrid *grid = mazed_grid_new(rows, cols);
    for (int32_t i = 0; i < rows * cols; i++) {
        if (i % cols != cols / 2 || i / cols == gap) {
            mazed_grid_open(grid, (MazedCell){i / cols, i % cols}, 1);
        }
    }
    return grid;
}

/* The route is direct if the gap is on its way, A* is in time if that is near, and else waves. */
START_TEST(a_long_leg_in_a_world_is_exact_whoever_finds_it) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedRoute route = {0};
    for (int32_t gap = 0; gap <= 60; gap += gap == 0 ? 1 : 59) {
        MazedGrid *grid = divided_hall(61, 1001, gap);
        mazed_grid_one_way(grid, (MazedArea){{30, 0}, {30, 1000}}, MAZED_LEFT);
        Board board;
        board_init(&board, grid, mazed_default_rules());
        Leg leg = {{0, 0}, {0, 1000}, .want_path = true};
        ck_assert_int_eq(bitboard_solve(&board, &leg, &context, &route), MAZED_OK);
        ck_assert_int_eq(route.length, 1000 + 2 * gap);
        ck_assert(board_allows_route(&board, &route));
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    route_free(&route);
    mazed_workspace_free(context.workspace);
}
END_TEST

/* Pillars on every second cell of every second row, and a source that is walled in. */
START_TEST(among_many_loops_the_runs_decline_or_stop_when_told) {
    MazedGrid *grid = mazed_grid_new(301, 301);
    for (int32_t i = 0; i < 301 * 301; i++) {
        MazedCell cell = {i / 301, i % 301};
        if (!(cell.row & cell.col & 1) && cell.row + cell.col != 1) {
            mazed_grid_open(grid, cell, 1);
        }
    }
    Board board;
    board_init(&board, grid, mazed_default_rules());
    MazedContext context = {.workspace = mazed_workspace_new()};
    MazedRoute route = {0};
    Leg leg = {{0, 0}, {300, 300}, .want_path = true};
    bool declined = false;
    ck_assert_int_eq(run_search(&board, &leg, &context, &route, &declined), MAZED_OK);
    ck_assert(declined);
    context.stop = &(MazedStop){.deadline_ns = 1};
    ck_assert_int_eq(run_search(&board, &leg, &context, &route, &declined), MAZED_TIMED_OUT);
    ck_assert(!declined);
    mazed_workspace_free(context.workspace);
    board_destroy(&board);
    mazed_grid_free(grid);
}
END_TEST

START_TEST(any_allocation_may_fail) {
    check_failures(DIRECT);
    check_failures(WAVES);
    check_failures(JUMPS);
    check_failures(RUNS);
    check_failures(RECTS);
}
END_TEST

SUITE("solver/tuned", waves_match_the_reference, direct_routes_match_the_reference,
      jumps_match_the_reference, runs_match_the_reference, rectangles_match_the_reference,
      a_long_leg_in_a_world_is_exact_whoever_finds_it,
      among_many_loops_the_runs_decline_or_stop_when_told, any_allocation_may_fail)
