/* The solvers that know only four-way moves on a uniform grid: rat, backtracking and bitboard. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "solver/solver.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

static Solve *const SOLVERS[] = {rat_solve, backtracking_solve, bitboard_solve};

typedef struct {
    MazedGrid *grid;
    Board board;
    MazedContext context;
    MazedRoute route;
} Fixture;

static void set_up(Fixture *fixture, MazedGrid *grid) {
    *fixture = (Fixture){.grid = grid, .context.workspace = mazed_workspace_new()};
    board_init(&fixture->board, grid, mazed_default_rules());
}

static void tear_down(Fixture *fixture) {
    cell_list_free(&fixture->route.corners);
    mazed_workspace_free(fixture->context.workspace);
    board_destroy(&fixture->board);
    mazed_grid_free(fixture->grid);
}

static MazedStatus run(Fixture *fixture, Solve *solve, Leg leg) {
    return solve(&fixture->board, &leg, &fixture->context, &fixture->route);
}

static bool random_leg(Random *random, const MazedGrid *grid, Leg *leg) {
    *leg = (Leg){random_open_cell(random, grid), random_open_cell(random, grid), true};
    return !cell_equal(leg->source, leg->destination) && grid_cell_is_open(grid, leg->source) &&
           grid_cell_is_open(grid, leg->destination);
}

static void check_leg(Fixture *fixture, Solve *solve, Leg leg) {
    Reference reference = {.grid = fixture->grid, .rules = mazed_default_rules()};
    double cost = reference_cost(&reference, leg.source, leg.destination);
    const MazedRoute *route = &fixture->route;
    REQUIRE(run(fixture, solve, leg) == MAZED_OK, "the search failed");
    REQUIRE(route_exists(route) == (cost < INFINITY), "length %ld, not %g", route->length, cost);
    if (route_exists(route)) {
        REQUIRE(solve == rat_solve || route->cost == cost, "cost %g, not %g", route->cost, cost);
        reference_check_route(&reference, route, leg.source, leg.destination, (MazedCells){0});
    }
    int64_t length = route->length;
    leg.want_path = false;
    REQUIRE(run(fixture, solve, leg) == MAZED_OK && route->length == length, "length alone");
}

static void check_random_legs(Solve *solve, uint64_t grids, int32_t max_side) {
    for (uint64_t seed = 0; seed < grids; seed++) {
        Random random = {seed};
        Fixture fixture;
        set_up(&fixture, grid_random(&random, seed % 8 ? max_side / 4 : max_side, false));
        for (int i = 0; i < 5; i++) {
            Leg leg;
            if (random_leg(&random, fixture.grid, &leg)) {
                check_leg(&fixture, solve, leg);
            }
        }
        tear_down(&fixture);
    }
}

START_TEST(routes_match_the_reference) {
    check_random_legs(rat_solve, 300, 80);
    check_random_legs(backtracking_solve, 300, 48);
    check_random_legs(bitboard_solve, 800, 160);
}
END_TEST

enum { TINY_SIDE = 5, TINY_CELLS = TINY_SIDE * TINY_SIDE };

/* Every simple path, in the order down, right, up, left, with no pruning. */
typedef struct {
    char first[TINY_CELLS];
    char first_shortest[TINY_CELLS];
} Enumeration;

static Enumeration enumerate_paths(const MazedGrid *grid, Leg leg) {
    Enumeration found = {"", ""};
    MazedCell cells[TINY_CELLS] = {leg.source};
    Direction ways[TINY_CELLS] = {DOWN};
    char moves[TINY_CELLS] = "";
    for (int depth = 0; depth >= 0;) {
        if (ways[depth] > LEFT) {
            depth--;
            continue;
        }
        moves[depth] = "DRUL"[ways[depth]];
        moves[depth + 1] = '\0';
        MazedCell next = cell_step(cells[depth], ways[depth]++);
        bool can_enter = mazed_grid_cost(grid, next) > 0;
        for (int i = 0; i < depth; i++) {
            can_enter = can_enter && !cell_equal(cells[i], next);
        }
        if (cell_equal(next, leg.destination)) {
            if (!found.first[0] || strlen(moves) < strlen(found.first_shortest)) {
                memcpy(found.first_shortest, moves, sizeof moves);
            }
            if (!found.first[0]) {
                memcpy(found.first, moves, sizeof moves);
            }
        } else if (can_enter) {
            cells[++depth] = next;
            ways[depth] = DOWN;
        }
    }
    return found;
}

static void check_moves(Fixture *fixture, Solve *solve, Leg leg, const char *expected) {
    char moves[TINY_CELLS] = "";
    REQUIRE(run(fixture, solve, leg) == MAZED_OK, "the search failed");
    RouteWalk walk = route_walk(&fixture->route);
    route_walk_next(&walk);
    for (int i = 0; i + 1 < TINY_CELLS && route_walk_next(&walk); i++) {
        moves[i] = direction_letter(walk.direction);
    }
    REQUIRE(strcmp(moves, expected) == 0, "moves %s, not %s", moves, expected);
}

START_TEST(rat_finds_the_first_path_and_backtracking_the_first_shortest) {
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Random random = {seed};
        Fixture fixture;
        set_up(&fixture, grid_generated(&random, seed % 4 ? LAYOUT_NOISE : LAYOUT_OPEN,
                                        random_between(&random, 2, TINY_SIDE),
                                        random_between(&random, 2, TINY_SIDE), false));
        Leg leg;
        if (random_leg(&random, fixture.grid, &leg)) {
            Enumeration paths = enumerate_paths(fixture.grid, leg);
            check_moves(&fixture, rat_solve, leg, paths.first);
            check_moves(&fixture, backtracking_solve, leg, paths.first_shortest);
        }
        tear_down(&fixture);
    }
}
END_TEST

START_TEST(a_loop_does_not_trap_a_search) {
    Fixture fixture;
    set_up(&fixture, grid_drawn("...#./.#.#./...#."));
    for (size_t i = 0; i < COUNT_OF(SOLVERS); i++) {
        ck_assert_int_eq(run(&fixture, SOLVERS[i], (Leg){{0, 0}, {2, 4}, true}), MAZED_OK);
        ck_assert_int_eq(fixture.route.length, -1);
    }
    tear_down(&fixture);
}
END_TEST

static MazedGrid *serpentine(int32_t rows, int32_t cols) {
    return grid_generated(&(Random){0}, LAYOUT_SERPENTINE, rows, cols, false);
}

START_TEST(a_search_stops_when_told) {
    Fixture fixture;
    set_up(&fixture, serpentine(601, 600));
    Leg leg = {{0, 0}, {600, 599}, false};
    for (size_t i = 0; i < COUNT_OF(SOLVERS); i++) {
        fixture.context.stop = &(MazedStop){.deadline_ns = 1};
        ck_assert_int_eq(run(&fixture, SOLVERS[i], leg), MAZED_TIMED_OUT);
        fixture.context.stop = &(MazedStop){.abandoned = true};
        ck_assert_int_eq(run(&fixture, SOLVERS[i], leg), MAZED_ABANDONED);
        fixture.context.stop = NULL;
        ck_assert_int_eq(run(&fixture, SOLVERS[i], leg), MAZED_OK);
        ck_assert_int_eq(fixture.route.length, 301 * 599 + 600);
    }
    tear_down(&fixture);
}
END_TEST

START_TEST(any_allocation_may_fail) {
    for (size_t i = 0; i < COUNT_OF(SOLVERS); i++) {
        bool failed = true;
        for (long successes = 0; failed; successes++) {
            Fixture fixture;
            set_up(&fixture, serpentine(81, 30));
            Leg leg = {{0, 0}, {80, 29}, true};
            faults_fail_allocation(successes);
            MazedStatus status = run(&fixture, SOLVERS[i], leg);
            failed = faults_disarm();
            ck_assert_int_eq(status, failed ? MAZED_NO_MEMORY : MAZED_OK);
            check_leg(&fixture, SOLVERS[i], leg);
            tear_down(&fixture);
        }
    }
}
END_TEST

SUITE("four-way solvers", routes_match_the_reference,
      rat_finds_the_first_path_and_backtracking_the_first_shortest, a_loop_does_not_trap_a_search,
      a_search_stops_when_told, any_allocation_may_fail)
