#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "index/kinds.h"
#include "index/repair/reorder.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/worlds.h"

enum { ENDS = 6 };

typedef enum { CLOSING, CLOSING_AND_OPENING, ANY_COSTS, CLOSING_AND_WORLD } Edits;

/* An indexed board, and the latest of its changed ones. It points into itself. */
typedef struct {
    Random random;
    ReferenceWorld old_world;
    ReferenceWorld world;
    MazedGrid *old_grid;
    Board old;
    Index *index;
    MazedGrid *grid;
    Board board;
    Difference difference;
    Repair repair;
    Reference reference;
    MazedContext context;
    MazedCell ends[ENDS];
    size_t asked;
    size_t answered;
} Case;

static void open_case(Case *it, MazedGrid *grid, MazedRules rules, IndexKind kind) {
    it->old_grid = grid;
    board_init(&it->old, grid, rules);
    IndexLimits limits = {kind, SIZE_MAX, INT64_MAX};
    REQUIRE(index_build_within(&it->old, limits, NULL, &it->index) == MAZED_OK, "build");
    REQUIRE(index_has_routes(it->index), "no index");
    it->context.workspace = mazed_workspace_new();
}

static void drop_changes(Case *it) {
    if (it->grid) {
        difference_free(&it->difference);
        board_destroy(&it->board);
        mazed_grid_free(it->grid);
    }
}

static void close_case(Case *it) {
    drop_changes(it);
    index_free(it->index);
    board_destroy(&it->old);
    mazed_grid_free(it->old_grid);
    mazed_workspace_free(it->context.workspace);
}

static void apply(Case *it, const MazedEdit *edits, size_t count, bool extends_world) {
    drop_changes(it);
    it->grid = mazed_grid_overlay(it->old_grid);
    REQUIRE(mazed_grid_edit(it->grid, edits, count) == MAZED_OK, "edit");
    it->world = it->old_world;
    if (extends_world) {
        world_extend(&it->random, it->grid, &it->old.rules, &it->world);
    }
    board_init(&it->board, it->grid, it->old.rules);
    REQUIRE(difference_find(it->old_grid, it->grid, &it->difference) == MAZED_OK, "difference");
    it->repair = (Repair){it->index, &it->board, &it->difference};
    it->reference = (Reference){.grid = it->grid, .rules = it->old.rules, .world = &it->world};
}

/* On the old route between two of the ends, or beside it, if there is such a route. */
static MazedCell cell_in_the_way(Case *it) {
    MazedCell cell = random_cell(&it->random, it->old_grid);
    int32_t first = random_between(&it->random, 0, ENDS - 2);
    Leg leg = {it->ends[first], it->ends[first + 1], .want_path = true};
    MazedRoute route = {0};
    if (grid_cell_is_open(it->old_grid, leg.source) &&
        grid_cell_is_open(it->old_grid, leg.destination) &&
        !cell_equal(leg.source, leg.destination)) {
        REQUIRE(index_solve(it->index, &leg, &it->context, &route) == MAZED_OK, "solve");
    }
    int32_t steps = route.length > 0 ? random_between(&it->random, 1, (int32_t)route.length) : 0;
    for (RouteWalk walk = route_walk(&route); steps-- > 0 && route_walk_next(&walk);) {
        cell = walk.cell;
    }
    route_free(&route);
    MazedCell beside = cell_step(cell, (Direction)random_between(&it->random, DOWN, DOWN_LEFT));
    return random_chance(&it->random, 40) && grid_contains(it->old_grid, beside) ? beside : cell;
}

static void change_randomly(Case *it, Edits kind) {
    for (size_t i = 0; i < ENDS; i++) {
        it->ends[i] = random_open_cell(&it->random, it->old_grid);
    }
    MazedEdit edits[4];
    size_t count = (size_t)random_between(&it->random, 1, 4);
    for (size_t i = 0; i < count; i++) {
        MazedCell cell = cell_in_the_way(it);
        edits[i].area = random_chance(&it->random, 75) ? (MazedArea){cell, cell}
                                                       : random_area(&it->random, it->old_grid);
        double cost = kind == ANY_COSTS ? random_between(&it->random, 1, 6) / 2.0 : 1;
        edits[i].cost =
            kind == CLOSING || kind == CLOSING_AND_WORLD || random_chance(&it->random, 40) ? 0
                                                                                           : cost;
    }
    it->ends[0] = random_chance(&it->random, 30) ? edits[0].area.low : it->ends[0];
    apply(it, edits, count, kind == CLOSING_AND_WORLD);
}

static void check_leg(Case *it, Leg leg, double expected) {
    MazedRoute route = {0};
    bool answered;
    double limit =
        random_chance(&it->random, 80) ? INFINITY : random_between(&it->random, 1, 30) + 0.013;
    REQUIRE(!repair_solve(&it->repair, &leg, limit, &it->context, &route, &answered), "repair");
    it->asked++;
    it->answered += answered;
    expected = expected > limit ? INFINITY : expected;
    REQUIRE(!answered || costs_equal(route_exists(&route) ? route.cost : INFINITY, expected),
            "[%d,%d] to [%d,%d] costs %.12g, not %.12g", leg.source.row, leg.source.col,
            leg.destination.row, leg.destination.col, expected, route.cost);
    if (route_exists(&route)) {
        reference_check_route(&it->reference, &route, leg.source, leg.destination, (MazedCells){0});
    }
    route_free(&route);
}

static void check_ends(Case *it) {
    double table[ENDS][ENDS];
    MazedCells ends = {it->ends, ENDS};
    REQUIRE(repair_table(&it->repair, ends, ends, &it->context, *table) == MAZED_OK, "table");
    for (size_t from = 0; from < ENDS; from++) {
        double *costs = reference_costs(&it->reference, it->ends[from]);
        for (size_t to = 0; to < ENDS; to++) {
            Leg leg = {it->ends[from], it->ends[to], .want_path = true};
            double cost = costs[leg.destination.row * it->grid->cols + leg.destination.col];
            REQUIRE(isnan(table[from][to]) || costs_equal(table[from][to], cost),
                    "the table has %.12g for %.12g", table[from][to], cost);
            it->asked++;
            it->answered += !isnan(table[from][to]);
            if (grid_cell_is_open(it->grid, leg.source) &&
                grid_cell_is_open(it->grid, leg.destination) &&
                !cell_equal(leg.source, leg.destination)) {
                check_leg(it, leg, cost);
            }
        }
        free(costs);
    }
}

typedef struct {
    IndexKind kind;
    bool on_subgoals;
    bool with_worlds;
    size_t least_percent; /* of the questions that must be answered */
} Family;

static void check_family(Family family, uint64_t seeds) {
    size_t asked = 0;
    size_t answered = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        Case it = {.random = {seed}};
        int32_t side = random_between(&it.random, 4, seed % 10 ? 20 : 48);
        bool weighted = !family.on_subgoals && (seed % 3 > 0 || family.kind == INDEX_LANDMARKS);
        MazedGrid *grid =
            grid_generated(&it.random, (Layout)(seed / 2 % LAYOUT_COUNT), side, side + 3, weighted);
        if (weighted) {
            mazed_grid_open(grid, (MazedCell){0, 0}, 1);
            mazed_grid_open(grid, (MazedCell){0, 1}, 2);
        }
        MazedRules rules = random_rules(&it.random);
        if (family.on_subgoals) {
            rules.diagonal = seed % 5 ? MAZED_DIAGONAL_NO_CORNER_CUTTING : MAZED_DIAGONAL_NEVER;
        }
        if (family.with_worlds) {
            world_random(&it.random, grid, &rules, &it.old_world);
        }
        open_case(&it, grid, rules, family.kind);
        static const Edits ROUNDS[] = {
            CLOSING,   CLOSING,          CLOSING_AND_OPENING, CLOSING_AND_OPENING,
            ANY_COSTS, CLOSING_AND_WORLD};
        for (size_t round = 0; round < COUNT_OF(ROUNDS); round++) {
            change_randomly(&it, ROUNDS[round]);
            if (!it.difference.adds_moves) { /* the engine repairs no map with new links */
                check_ends(&it);
            }
        }
        asked += it.asked;
        answered += it.answered;
        close_case(&it);
    }
    ck_assert_uint_gt(answered * 100, asked * family.least_percent);
}

START_TEST(repairs_on_subgoals_match_the_reference) {
    check_family((Family){.kind = INDEX_HUB_LABELS, .on_subgoals = true, .least_percent = 80}, 600);
}
END_TEST

START_TEST(repairs_on_cells_match_the_reference) {
    check_family((Family){.kind = INDEX_HUB_LABELS, .least_percent = 80}, 120);
    check_family((Family){.kind = INDEX_HUB_LABELS, .with_worlds = true, .least_percent = 80}, 200);
}
END_TEST

START_TEST(repairs_with_landmarks_match_the_reference) {
    check_family((Family){.kind = INDEX_LANDMARKS, .least_percent = 50}, 100);
    check_family((Family){.kind = INDEX_LANDMARKS, .with_worlds = true, .least_percent = 50}, 100);
}
END_TEST

/* Stretches here span several words of bits, in every direction and under every rule. */
START_TEST(moves_are_reordered_around_scattered_walls) {
    size_t broken = 0;
    size_t mended = 0;
    for (uint64_t seed = 0; seed < 16; seed++) {
        Case it = {.random = {seed}};
        MazedGrid *grid = grid_generated(&it.random, LAYOUT_OPEN, 12, 150, false);
        open_case(&it, grid, (MazedRules){(MazedDiagonal)(seed % 4), M_SQRT2, 1}, INDEX_HUB_LABELS);
        MazedEdit walls[80];
        for (size_t i = 0; i < COUNT_OF(walls); i++) {
            MazedCell cell = random_cell(&it.random, grid);
            walls[i] = (MazedEdit){{cell, cell}, 0};
        }
        apply(&it, walls, COUNT_OF(walls), false);
        const Changes *changes = changes_of(&it.repair, it.context.workspace);
        MazedRoute route = {0};
        for (int i = 0; i < 40; i++) {
            Leg leg = {random_open_cell(&it.random, it.grid), random_open_cell(&it.random, it.grid),
                       .want_path = true};
            REQUIRE(index_solve(it.index, &leg, &it.context, &route) == MAZED_OK, "solve");
            bool stands = changes_spare_route(changes, &route, &(bool){false});
            broken += !stands;
            REQUIRE(reorder_route(changes, it.context.workspace, &route, &stands) == MAZED_OK,
                    "reorder");
            if (stands) {
                reference_check_route(&it.reference, &route, leg.source, leg.destination,
                                      (MazedCells){0});
            }
            mended += stands;
        }
        route_free(&route);
        close_case(&it);
    }
    ck_assert_uint_gt(broken, 400);
    ck_assert_uint_gt(mended, 400);
}
END_TEST

/* One door of the wall closes and another opens. After each failure, the workspace must still give
 * the right answers. */
START_TEST(any_allocation_may_fail) {
    Case it = {.ends = {{0, 0}, {4, 0}, {0, 6}, {4, 6}, {1, 3}, {3, 2}}};
    open_case(&it, grid_drawn("......./......./#.#####/......./......."),
              (MazedRules){MAZED_DIAGONAL_NO_CORNER_CUTTING, M_SQRT2, 1}, INDEX_HUB_LABELS);
    apply(&it, (MazedEdit[]){{{{2, 1}, {2, 1}}, 0}, {{{2, 5}, {2, 5}}, 1}}, 2, false);
    long failures = 0;
    for (bool failed = true; failed; failures++) {
        double table[ENDS * ENDS];
        MazedCells ends = {it.ends, ENDS};
        mazed_workspace_trim(it.context.workspace);
        faults_fail_allocation(failures);
        MazedStatus status = repair_table(&it.repair, ends, ends, &it.context, table);
        failed = faults_disarm();
        REQUIRE(status == (failed ? MAZED_NO_MEMORY : MAZED_OK), "allocation %ld", failures);
        check_ends(&it);
    }
    ck_assert_int_gt(failures, 20);
    ck_assert_uint_eq(it.answered, it.asked);
    close_case(&it);
}
END_TEST

SUITE("index/repair", repairs_on_subgoals_match_the_reference, repairs_on_cells_match_the_reference,
      repairs_with_landmarks_match_the_reference, moves_are_reordered_around_scattered_walls,
      any_allocation_may_fail)
