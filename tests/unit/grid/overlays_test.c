#include "base/array.h"
#include "grid/links.h"
#include "grid/overlays.h"
#include "grid/world.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"

static MazedOverlay edit_of(const MazedEdit *edit) {
    return (MazedOverlay){.edits = edit, .edit_count = 1};
}

START_TEST(overlays_lie_in_the_order_of_their_names_and_leave_no_trace) {
    static const char *const NAMES[] = {"-", "9", "B", "_", "a", "a-", "a.1", "b"};
    Random random = {1};
    MazedGrid *level = grid_generated(&random, LAYOUT_NOISE, 12, 70, true);
    MazedOverlays *overlays = mazed_overlays_new();
    MazedEdit edits[COUNT_OF(NAMES)];
    bool is_laid[COUNT_OF(NAMES)] = {false};
    for (int step = 0; step < 300; step++) {
        int chosen = random_between(&random, 0, COUNT_OF(NAMES) - 1);
        MazedCell low = random_cell(&random, level);
        MazedCell high = {random_between(&random, low.row, 11),
                          random_between(&random, low.col, 69)};
        edits[chosen] = (MazedEdit){{low, high}, random_between(&random, 0, 3)};
        is_laid[chosen] = random_chance(&random, 60);
        MazedOverlay overlay = edit_of(&edits[chosen]);
        mazed_overlays_set(overlays, NAMES[chosen], is_laid[chosen] ? &overlay : NULL);

        MazedGrid *laid = mazed_grid_overlay(level);
        MazedGrid *relaxed = mazed_grid_overlay(level);
        MazedGrid *expected = mazed_grid_overlay(level);
        REQUIRE(mazed_overlays_lay(overlays, laid) == MAZED_OK &&
                    overlays_relax(overlays, relaxed, NULL) == MAZED_OK,
                "step %d", step);
        for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
            mazed_grid_edit(expected, &edits[i], is_laid[i]);
        }
        for (int32_t i = 0; i < 12 * 70; i++) {
            MazedCell cell = {i / 70, i % 70};
            double cost = mazed_grid_cost(laid, cell);
            double bound = mazed_grid_cost(relaxed, cell);
            REQUIRE(cost == mazed_grid_cost(expected, cell), "step %d, cell %d", step, i);
            REQUIRE(cost == 0 || (bound > 0 && bound <= cost), "step %d, bound %d", step, i);
        }
        mazed_grid_free(expected);
        mazed_grid_free(relaxed);
        mazed_grid_free(laid);
    }
    mazed_overlays_free(overlays);
    mazed_grid_free(level);
}

static const MazedEdit MUD = {{{0, 1}, {0, 1}}, 5};
static const MazedFence FENCE = {{{0, 0}, {0, 0}}, MAZED_DOWN, MAZED_BLOCKS_OUT};
static const MazedOneWay LANE = {{{1, 1}, {1, 2}}, MAZED_LEFT};
static const MazedLink STAIRS = {.from = {0, 0}, .to = {1, 2}};
static const MazedOverlay EVERYTHING = {&MUD, 1, &FENCE, 1, &LANE, 1, &STAIRS, 1};

START_TEST(every_kind_of_change_is_laid_and_any_allocation_may_fail) {
    MazedGrid *level = grid_drawn(".../...");
    MazedStatus status = MAZED_NO_MEMORY;
    for (long successes = 0; status != MAZED_OK; successes++) {
        MazedOverlays *overlays = mazed_overlays_new();
        MazedGrid *grid = mazed_grid_overlay(level);
        faults_fail_allocation(successes);
        status = mazed_overlays_set(overlays, "all", &EVERYTHING);
        if (status == MAZED_OK) {
            status = mazed_overlays_lay(overlays, grid);
        }
        faults_disarm();
        ck_assert(status == MAZED_NO_MEMORY ||
                  (mazed_grid_cost(grid, MUD.area.low) == 5 && grid_link_count(grid) == 1 &&
                   grid_is_fenced(grid, grid_node(grid, FENCE.area.low), DOWN) &&
                   grid_is_one_way(grid, grid_node(grid, LANE.area.high), LEFT)));
        mazed_grid_free(grid);
        mazed_overlays_free(overlays);
    }
    ck_assert(grid_is_plain(level) && grid_is_uniform(level));
    mazed_grid_free(level);
}

START_TEST(bad_arguments_change_nothing) {
    MazedGrid *grid = grid_drawn("../..");
    MazedOverlays *overlays = mazed_overlays_new();
    ck_assert_int_eq(mazed_overlays_set(overlays, "a b", NULL), MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_overlays_set(overlays, "a", &(MazedOverlay){.link_count = 1}),
                     MAZED_INVALID_ARGUMENT);
    ck_assert_int_eq(mazed_overlays_set(overlays, "a", &EVERYTHING), MAZED_OK);
    ck_assert_int_eq(mazed_overlays_lay(overlays, grid), MAZED_INVALID_ARGUMENT);
    ck_assert(grid_is_plain(grid) && grid_is_uniform(grid));
    mazed_overlays_free(overlays);
    mazed_grid_free(grid);
}

SUITE("overlays", overlays_lie_in_the_order_of_their_names_and_leave_no_trace,
      every_kind_of_change_is_laid_and_any_allocation_may_fail, bad_arguments_change_nothing)
