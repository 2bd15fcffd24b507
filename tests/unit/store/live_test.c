#include "store/live/live.h"

#include "base/array.h"
#include "base/clock.h"
#include "grid/edit.h"
#include "store/catalog.h"
#include "store/live/upkeep.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/stores.h"

enum { SIDE = 80 };

static const LiveName NAME = {"hall"};
static Problem problem;

static Catalog *open_catalog(const char *location) {
    Catalog *catalog = catalog_open(&(CatalogOptions){.location = location}, &problem);
    ck_assert_msg(catalog, "%s", problem.detail);
    return catalog;
}

/* These return the version written, or 0. */
static int64_t put_copy(Catalog *catalog, const Maze *maze, long successes) {
    LiveWrite write = {{.name = NAME}, .problem = &problem};
    Maze copy;
    bool created;
    maze_edit(maze, NULL, 0, NULL, &copy);
    if (successes >= 0) {
        faults_fail_allocation(successes);
    }
    live_put(catalog_live_maps(catalog), &write, &copy, mazed_default_rules(), &created);
    return write.facts.version;
}

static int64_t patch(Catalog *catalog, const MazedEdit *edits, size_t count) {
    LiveWrite write = {{.name = NAME}, .problem = &problem};
    live_patch(catalog_live_maps(catalog), &write, &(Patch){.edits = edits, .edit_count = count});
    return write.facts.version;
}

/* Sets the one overlay, or with no edits removes it. */
static int64_t lay(Catalog *catalog, const MazedEdit *edits, size_t count) {
    LiveWrite write = {{.name = NAME}, .problem = &problem};
    MazedOverlay overlay = {.edits = edits, .edit_count = count};
    Patch patch = {0};
    if (problem_check(&problem, overlays_append(&patch.overlays, "top", count ? &overlay : NULL))) {
        live_patch(catalog_live_maps(catalog), &write, &patch);
    }
    overlays_clear(&patch.overlays);
    return write.facts.version;
}

static const StoredMap *acquire(Catalog *catalog) {
    LiveRead read = {{.name = NAME}, .since_ns = clock_now_ns(), .problem = &problem};
    return live_acquire(catalog_live_maps(catalog), &read);
}

static bool try_cells(Catalog *catalog, const Maze *expected) {
    const StoredMap *map = acquire(catalog);
    if (map) {
        require_same_maze(expected, &map->maze);
    }
    catalog_release(catalog, map);
    return map != NULL;
}

static MazedEdit random_edit(Random *random, int reach) {
    static const double COSTS[] = {0, 0, 1, 1, 0.5, 4};
    MazedCell low = {random_between(random, 0, SIDE - 1 - reach),
                     random_between(random, 0, SIDE - 1 - reach)};
    return (MazedEdit){{low, {low.row + reach, low.col + reach}},
                       COSTS[random_between(random, 0, COUNT_OF(COSTS) - 1)]};
}

static void tend(Catalog *catalog, uint64_t now_ns) {
    LiveMaps *maps = catalog_live_maps(catalog);
    LiveMap *map = replica_hold(maps, &NAME);
    upkeep_tend(maps, map, now_ns, NULL);
    replica_release(maps, map);
}

/* The test does the upkeep, on a clock by which each step takes seconds. So edits settle, bases are
 * replaced, and the record is folded. One patch is too large to wait for an index. */
STORE_TEST(the_cells_stay_right_through_all_upkeep) {
    static MazedEdit edits[8000];
    Random random = {1};
    Catalog *replicas[] = {open_catalog(location), open_catalog(location)};
    ticker_stop(&catalog_live_maps(replicas[0])->upkeep);
    ticker_stop(&catalog_live_maps(replicas[1])->upkeep);
    Maze model = {.grid = grid_generated(&random, LAYOUT_NOISE, SIDE, SIDE, false)};
    Maze seen = {0};
    MazedEdit doors[] = {random_edit(&random, 0), random_edit(&random, 60),
                         random_edit(&random, 50)};
    MazedEdit top = random_edit(&random, 9);
    ck_assert(put_copy(replicas[0], &model, -1) && lay(replicas[0], &top, 1));
    uint64_t now_ns = clock_now_ns();
    for (int step = 0; step < 100; step++) {
        size_t count = step == 80 ? COUNT_OF(edits) : (size_t)random_between(&random, 1, 4);
        for (size_t i = 0; i < count; i++) {
            edits[i] = random_edit(&random, count < 3 ? 5 : 0);
        }
        edits[0].area = doors[random_between(&random, 0, 2)].area;
        int writer = random_between(&random, 0, 1);
        int64_t version;
        if (step % 7 == 6) {
            top = random_edit(&random, 9);
            version = lay(replicas[writer], &top, 1);
        } else {
            grid_edit(model.grid, edits, count, NULL);
            version = patch(replicas[writer], edits, count);
        }
        for (int tick = 0; tick < 8; tick++) {
            tend(replicas[tick % 2], now_ns += NS_PER_SECOND);
        }
        maze_free(&seen);
        maze_edit(&model, &top, 1, NULL, &seen);
        REQUIRE(version == step + 3 && try_cells(replicas[writer], &seen) &&
                    (step % 3 || try_cells(replicas[!writer], &seen)),
                "%s", problem.detail);
    }
    catalog_close(replicas[0]);
    catalog_close(replicas[1]);
    Catalog *restarted = open_catalog(location);
    ck_assert(try_cells(restarted, &seen) && lay(restarted, NULL, 0) &&
              try_cells(restarted, &model));
    catalog_close(restarted);
    maze_free(&seen);
    maze_free(&model);
}

START_TEST(a_door_that_closes_again_finds_its_map_ready) {
    Catalog *catalog = open_catalog("memory");
    Maze maze = maze_drawn(".../...");
    ck_assert(put_copy(catalog, &maze, -1));
    MapId ids[4];
    for (int step = 0; step < 4; step++) {
        MazedEdit door = {.cost = step % 2};
        grid_edit(maze.grid, &door, 1, NULL);
        ck_assert(patch(catalog, &door, 1) && try_cells(catalog, &maze));
        const StoredMap *map = acquire(catalog);
        ids[step] = map->id;
        catalog_release(catalog, map);
    }
    ck_assert_str_eq(ids[0].text, ids[2].text);
    ck_assert_str_eq(ids[1].text, ids[3].text);
    catalog_close(catalog);
    maze_free(&maze);
}

/* A write that is refused changes nothing, and one that is acknowledged is seen at once. */
STORE_TEST(any_allocation_may_fail) {
    enum { FAULTS = 30 };
    MazedEdit edits[60];
    Random random = {2};
    Catalog *catalog = open_catalog(location);
    Maze model = {.grid = grid_generated(&random, LAYOUT_NOISE, SIDE, SIDE, false)};
    ck_assert(put_copy(catalog, &model, -1));
    int refusals = 0;
    for (long trial = 0; trial < 3L * FAULTS; trial++) {
        size_t count = trial / FAULTS == 0 ? 1 : COUNT_OF(edits);
        for (size_t i = 0; i < count; i++) {
            edits[i] = random_edit(&random, 0);
        }
        Maze changed;
        maze_edit(&model, edits, count, NULL, &changed);
        bool puts = trial / FAULTS == 2;
        if (!puts) {
            faults_fail_allocation(trial % FAULTS);
        }
        bool written = puts ? put_copy(catalog, &changed, trial % FAULTS) > 0
                            : patch(catalog, edits, count) > 0;
        maze_free(written ? &model : &changed);
        model = written ? changed : model;
        bool refused = !try_cells(catalog, &model) || !written;
        faults_disarm();
        REQUIRE(!refused || problem.code == PROBLEM_OVERLOADED || problem.code == PROBLEM_NONE,
                "%s", problem.detail);
        REQUIRE(try_cells(catalog, &model), "%s", problem.detail);
        refusals += refused;
    }
    ck_assert(refusals > 10 && refusals < 3 * FAULTS);
    catalog_close(catalog);
    maze_free(&model);
}

/* Some of these patches merge the rows of overlays, and the other replica follows each. */
STORE_TEST(any_allocation_for_an_overlay_may_fail) {
    Random random = {3};
    Catalog *replicas[] = {open_catalog(location), open_catalog(location)};
    Maze level = {.grid = grid_generated(&random, LAYOUT_NOISE, SIDE, SIDE, false)};
    Maze model;
    maze_edit(&level, NULL, 0, NULL, &model);
    ck_assert(put_copy(replicas[0], &level, -1));
    int writes = 0;
    for (long trial = 0; trial < 240; trial++) {
        MazedEdit edit = random_edit(&random, 3);
        Maze changed;
        maze_edit(&level, &edit, 1, NULL, &changed);
        faults_fail_allocation(trial % 60);
        bool written = lay(replicas[0], &edit, 1) > 0;
        try_cells(replicas[1], written ? &changed : &model);
        faults_disarm();
        maze_free(written ? &model : &changed);
        model = written ? changed : model;
        writes += written;
        REQUIRE(try_cells(replicas[0], &model) && try_cells(replicas[1], &model), "%s",
                problem.detail);
    }
    ck_assert(writes > 40 && writes < 220);
    catalog_close(replicas[0]);
    catalog_close(replicas[1]);
    maze_free(&model);
    maze_free(&level);
}

STORE_SUITE("live", ON_BOTH(any_allocation_for_an_overlay_may_fail),
            ON_BOTH(the_cells_stay_right_through_all_upkeep),
            a_door_that_closes_again_finds_its_map_ready, ON_BOTH(any_allocation_may_fail))
