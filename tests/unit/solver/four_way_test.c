/* The solvers that know only four-way moves on a uniform grid: rat, backtracking, and
 * the searches of bitboard. */
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "solver/bitboard/rect_graph.h"
#include "solver/bitboard/searches.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/reference.h"
#include "support/suite.h"

static Solve *const SOLVERS[] = {rat_solve, backtracking_solve, bitboard_solve, tile_search,
                                 wave_search};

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
    *leg = (Leg){random_open_cell(random, grid), random_open_cell(random, grid), .want_path = true};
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
    check_random_legs(bitboard_solve, 400, 160);
    check_random_legs(tile_search, 400, 160);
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
        ck_assert_int_eq(run(&fixture, SOLVERS[i], (Leg){{0, 0}, {2, 4}, .want_path = true}),
                         MAZED_OK);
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
    set_up(&fixture, serpentine(20001, 4));
    Leg leg = {{0, 0}, {20000, 3}, .want_path = false};
    for (size_t i = 0; i < COUNT_OF(SOLVERS); i++) {
        fixture.context.stop = &(MazedStop){.deadline_ns = 1};
        ck_assert_int_eq(run(&fixture, SOLVERS[i], leg), MAZED_TIMED_OUT);
        fixture.context.stop = &(MazedStop){.abandoned = true};
        ck_assert_int_eq(run(&fixture, SOLVERS[i], leg), MAZED_ABANDONED);
        fixture.context.stop = NULL;
        ck_assert_int_eq(run(&fixture, SOLVERS[i], leg), MAZED_OK);
        ck_assert_int_eq(fixture.route.length, 10001 * 3 + 20000);
    }
    tear_down(&fixture);
}
END_TEST

/* It has dead ends, junctions, and more corners than a new route has room for. */
static MazedGrid *serpentine_with_loops(void) {
    MazedGrid *grid = serpentine(81, 30);
    for (int32_t row = 1; row < 6; row += 2) {
        mazed_grid_open(grid, (MazedCell){row, 15}, 1);
    }
    return grid;
}

START_TEST(any_allocation_may_fail) {
    for (size_t i = 0; i < COUNT_OF(SOLVERS); i++) {
        bool failed = true;
        for (long successes = 0; failed; successes++) {
            Fixture fixture;
            set_up(&fixture, serpentine_with_loops());
            Leg leg = {{0, 0}, {80, 29}, .want_path = true};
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

static const RectGraph *graph_of(const Board *board) {
    MazedContext context = {.workspace = mazed_workspace_new()};
    const RectGraph *graph;
    REQUIRE(rect_graph(board, &context, &graph) == MAZED_OK, "the build failed");
    mazed_workspace_free(context.workspace);
    return graph;
}

START_TEST(building_the_graph_stops_when_told) {
    Fixture fixture;
    set_up(&fixture, serpentine(20001, 4));
    fixture.context.stop = &(MazedStop){.deadline_ns = 1};
    const RectGraph *graph;
    ck_assert_int_eq(rect_graph(&fixture.board, &fixture.context, &graph), MAZED_TIMED_OUT);
    ck_assert_uint_eq(board_bytes(&fixture.board), 0);
    ck_assert_int_eq(graph_of(&fixture.board)->rect_count, 20001);
    tear_down(&fixture);
}
END_TEST

/* Some layout with few loops, such as a maze with a few holes, or scattered walls. */
static MazedGrid *grid_with_few_loops(Random *random, int32_t rows, int32_t cols) {
    for (;;) {
        Layout layout = (Layout)random_between(random, LAYOUT_NOISE, LAYOUT_SERPENTINE);
        MazedGrid *grid = grid_generated(random, layout, rows, cols, false);
        for (int holes = random_between(random, 0, 30); holes > 0; holes--) {
            mazed_grid_open(grid, random_cell(random, grid), 1);
        }
        Board board;
        board_init(&board, grid, mazed_default_rules());
        bool suits = graph_of(&board)->rect_count > 0;
        board_destroy(&board);
        if (suits) {
            return grid;
        }
        mazed_grid_free(grid);
    }
}

static MazedStatus solve_by_rects(const Board *board, const Leg *leg, const MazedContext *context,
                                  MazedRoute *route) {
    bool declined = false;
    MazedStatus status = rect_search(board, leg, context, route, &declined);
    REQUIRE(!declined, "the graph was not used");
    return status;
}

START_TEST(the_rect_graph_is_exact) {
    int with_junctions = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Random random = {seed};
        Fixture fixture;
        int32_t rows = random_between(&random, 24, seed % 4 ? 70 : 200);
        set_up(&fixture, grid_with_few_loops(&random, rows, random_between(&random, 24, 70)));
        with_junctions += graph_of(&fixture.board)->corridor_count > 0;
        for (int i = 0; i < 12; i++) {
            Leg leg;
            if (random_leg(&random, fixture.grid, &leg)) {
                check_leg(&fixture, solve_by_rects, leg);
            }
        }
        tear_down(&fixture);
    }
    ck_assert_int_gt(with_junctions, 100);
}
END_TEST

static void open_block(MazedGrid *grid, int32_t top, int32_t left, int32_t rows, int32_t cols) {
    for (int32_t i = 0; i < rows * cols; i++) {
        mazed_grid_open(grid, (MazedCell){top + i / cols, left + i % cols}, 1);
    }
}

static void open_ring(MazedGrid *grid, int32_t top, int32_t left, int32_t rows, int32_t cols) {
    open_block(grid, top, left, 1, cols);
    open_block(grid, top + rows - 1, left, 1, cols);
    open_block(grid, top, left, rows, 1);
    open_block(grid, top, left + cols - 1, rows, 1);
}

START_TEST(rings_have_no_junction) {
    Fixture fixture;
    set_up(&fixture, mazed_grid_new(30, 30));
    open_ring(fixture.grid, 0, 0, 30, 30);
    open_ring(fixture.grid, 2, 2, 20, 25);
    Random random = {0};
    for (int i = 0; i < 200; i++) {
        Leg leg;
        if (random_leg(&random, fixture.grid, &leg)) {
            check_leg(&fixture, solve_by_rects, leg);
        }
    }
    tear_down(&fixture);
}
END_TEST

/* Two long runs are joined through many small junctions. Seen from the far corner they all look
 * equally good, and each in turn improves on the lower run, which is then expanded again. */
START_TEST(a_tangle_is_left_to_the_tiles) {
    enum { COLS = 1199 };
    Fixture fixture;
    set_up(&fixture, mazed_grid_new(46, COLS));
    for (int32_t col = 0; col < COLS; col += 4) {
        open_ring(fixture.grid, 0, col, 21, 3);
        open_ring(fixture.grid, 20, col, 21, 3);
    }
    open_block(fixture.grid, 0, 0, 1, COLS);
    open_block(fixture.grid, 40, 0, 1, COLS);
    open_ring(fixture.grid, 40, COLS - 3, 3, 3);
    open_block(fixture.grid, 42, 0, 1, COLS);
    open_ring(fixture.grid, 42, 0, 4, 3);
    Leg leg = {{0, COLS - 1}, {45, 0}, .want_path = true};
    bool declined = false;
    ck_assert_int_gt(graph_of(&fixture.board)->rect_count, 0);
    ck_assert_int_eq(rect_search(&fixture.board, &leg, &fixture.context, &fixture.route, &declined),
                     MAZED_OK);
    ck_assert(declined);
    check_leg(&fixture, bitboard_solve, leg);
    fixture.context.stop = &(MazedStop){.abandoned = true};
    ck_assert_int_eq(run(&fixture, solve_by_rects, leg), MAZED_ABANDONED);
    tear_down(&fixture);
}
END_TEST

static bool routes_equal(const MazedRoute *a, const MazedRoute *b) {
    size_t count = a->corners.count;
    return a->length == b->length && count == b->corners.count &&
           (!count || !memcmp(a->corners.cells, b->corners.cells, count * sizeof(MazedCell)));
}

START_TEST(a_path_depends_on_neither_the_cpu_nor_earlier_searches) {
    MazedContext used = {.workspace = mazed_workspace_new()};
    MazedRoute route = {0};
    for (uint64_t seed = 0; seed < 150; seed++) {
        Random random = {seed};
        MazedGrid *grid = grid_random(&random, 130, false);
        Board board;
        board_init(&board, grid, mazed_default_rules());
        Leg leg;
        for (int i = 0; i < 6 && random_leg(&random, grid, &leg); i++) {
            cpu_force_portable(false);
            REQUIRE(bitboard_solve(&board, &leg, &used, &route) == MAZED_OK, "the search failed");
            cpu_force_portable(true);
            Fixture fresh;
            set_up(&fresh, mazed_grid_overlay(grid));
            REQUIRE(run(&fresh, bitboard_solve, leg) == MAZED_OK, "the search failed");
            REQUIRE(routes_equal(&route, &fresh.route), "another path for seed %d", (int)seed);
            tear_down(&fresh);
        }
        board_destroy(&board);
        mazed_grid_free(grid);
    }
    cpu_force_portable(false);
    cell_list_free(&route.corners);
    mazed_workspace_free(used.workspace);
}
END_TEST

START_TEST(lines_and_a_large_serpentine_take_little_memory) {
    static const struct {
        int32_t rows, cols, length;
        size_t megabytes;
    } CASES[] = {{1, 100000, 99999, 1}, {100000, 1, 99999, 3}, {4095, 4096, 2047 * 4097, 1}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int32_t rows = CASES[i].rows;
        int32_t cols = CASES[i].cols;
        Fixture fixture;
        set_up(&fixture, mazed_grid_new(rows, cols));
        for (int32_t row = 0; row < rows; row++) {
            open_block(fixture.grid, row, row % 4 == 1 ? cols - 1 : 0, 1, row % 2 ? 1 : cols);
        }
        size_t before = memory_in_use();
        Leg leg = {{0, 0}, {rows - 1, cols - 1}, .want_path = true, .is_one_of_many = true};
        ck_assert_int_eq(run(&fixture, bitboard_solve, leg), MAZED_OK);
        ck_assert_int_eq(fixture.route.length, CASES[i].length);
        ck_assert_uint_lt(memory_in_use() - before, CASES[i].megabytes << 20);
        tear_down(&fixture);
    }
}
END_TEST

SUITE("four-way solvers", routes_match_the_reference,
      rat_finds_the_first_path_and_backtracking_the_first_shortest, a_loop_does_not_trap_a_search,
      a_search_stops_when_told, building_the_graph_stops_when_told, any_allocation_may_fail,
      the_rect_graph_is_exact, rings_have_no_junction, a_tangle_is_left_to_the_tiles,
      a_path_depends_on_neither_the_cpu_nor_earlier_searches,
      lines_and_a_large_serpentine_take_little_memory)
