/* When a live map is indexed. The test is both the upkeep thread and the one that builds indexes,
 * on a clock of its own, by which every build takes six seconds. */
#include "store/live/upkeep.h"

#include "store/live/live.h"
#include "store/store.h"
#include "support/stores.h"

enum { BUILD_MS = 6000, TICKS_PER_SECOND = 1000 / UPKEEP_PERIOD_MS, WALLS = 400 };

static const LiveName NAME = {"hall"};
static Problem problem;
static Store *store;
static Cache *cache;
static LiveMaps *maps;
static uint64_t now_ns;

static void build_index(void) {
    size_t limit;
    const MazedStop *stop;
    StoredMap *base = cache_begin_preparation(cache, &limit, &stop);
    MazedContext context = {.workspace = mazed_workspace_new()};
    REQUIRE(mazed_map_prepare(base->map, limit, &context) == MAZED_OK, "cannot prepare");
    mazed_workspace_free(context.workspace);
    cache_finish_preparation(cache, base, true);
}

static void pass_seconds(int seconds) {
    LiveMap *map = replica_hold(maps, &NAME);
    for (int tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        now_ns += UPKEEP_PERIOD_MS * NS_PER_MS;
        if (map->plan.began_ns && now_ns >= map->plan.began_ns + BUILD_MS * NS_PER_MS) {
            build_index();
        }
        upkeep_tend(maps, map, now_ns, NULL);
    }
    replica_release(maps, map);
}

static uint64_t builds(void) {
    return cache_stats(cache).preparations;
}

static bool is_prepared(void) {
    LiveFacts facts;
    size_t count;
    REQUIRE(live_list(maps, &(LiveName){""}, 1, NULL, &facts, &count, &problem), "cannot list");
    return facts.prepared;
}

/* A prepared map of a row of floor over a row of walls. */
static void start(void) {
    store = store_open(&(CatalogOptions){.location = "memory"}, &problem);
    cache = cache_new();
    maps = live_maps_start(store, cache);
    ticker_stop(&maps->upkeep);
    Maze maze = {.grid = mazed_grid_new(2, WALLS)};
    mazed_grid_edit(maze.grid, &(MazedEdit){{{0, 0}, {0, WALLS - 1}}, 1}, 1);
    LiveWrite write = {{.name = NAME}, .problem = &problem};
    bool created;
    ck_assert(live_put(maps, &write, &maze, mazed_default_rules(), &created));
    now_ns = clock_now_ns();
    pass_seconds(10);
    ck_assert(is_prepared() && builds() == 1);
}

static void finish(void) {
    live_maps_stop(maps);
    cache_free(cache);
    store_close(store);
}

static void apply(Patch patch) {
    LiveWrite write = {{.name = NAME}, .problem = &problem};
    REQUIRE(live_patch(maps, &write, &patch), "%s", problem.detail);
    overlays_clear(&patch.overlays);
}

static void edit(int32_t row, int32_t col, double cost) {
    apply((Patch){.edits = &(MazedEdit){{{row, col}, {row, col}}, cost}, .edit_count = 1});
}

/* A negative cost removes the overlay. */
static void lay(int32_t row, int32_t col, double cost) {
    MazedOverlay overlay = {.edits = &(MazedEdit){{{row, col}, {row, col}}, cost}, .edit_count = 1};
    Patch patch = {0};
    overlays_append(&patch.overlays, "only", cost < 0 ? NULL : &overlay);
    apply(patch);
}

START_TEST(a_moving_door_gets_one_index_and_keeps_it) {
    start();
    for (int second = 0; second < 200; second++) {
        edit(1, 7, second % 2);
        REQUIRE(second < 20 || is_prepared(), "unprepared after %d s", second);
        pass_seconds(1);
    }
    ck_assert_uint_eq(builds(), 2);
    finish();
}

START_TEST(walls_that_have_settled_are_prepared_once) {
    start();
    for (int32_t col = 0; col < 20; col += 2) {
        edit(0, col, 0);
    }
    pass_seconds(300);
    ck_assert(builds() == 2 && cache_stats(cache).cached_maps == 1);
    finish();
}

START_TEST(openings_in_a_row_get_one_index_when_they_pause) {
    start();
    for (int32_t col = 0; col < 100; col++) {
        edit(1, col, 1);
        pass_seconds(2);
    }
    ck_assert(builds() == 1 && !is_prepared());
    pass_seconds(15);
    ck_assert(builds() == 2 && is_prepared());
    pass_seconds(300);
    ck_assert_uint_eq(builds(), 2);
    finish();
}

START_TEST(openings_that_never_end_take_a_fifth_of_the_time) {
    enum { OPENINGS = 100, SECONDS_APART = 7 };
    start();
    for (int32_t col = 0; col < OPENINGS; col++) {
        edit(1, col, 1);
        pass_seconds(SECONDS_APART);
    }
    ck_assert_uint_gt(builds(), 10);
    ck_assert_uint_le((builds() - 2) * BUILD_MS, OPENINGS * SECONDS_APART * 1000 / 5);
    finish();
}

START_TEST(an_overlay_of_walls_never_starts_an_index) {
    start();
    for (int step = 0; step < 6; step++) {
        lay(0, step, step % 3 == 2 ? -1 : 0);
        ck_assert(is_prepared());
        pass_seconds(100);
    }
    ck_assert_uint_eq(builds(), 1);
    finish();
}

START_TEST(a_bridge_that_comes_and_goes_gets_one_index) {
    start();
    for (int step = 0; step < 6; step++) {
        lay(1, 3, step % 2 ? -1 : 1);
        pass_seconds(100);
        ck_assert(is_prepared());
    }
    ck_assert_uint_eq(builds(), 2);
    finish();
}

SUITE("upkeep", a_moving_door_gets_one_index_and_keeps_it,
      walls_that_have_settled_are_prepared_once, openings_in_a_row_get_one_index_when_they_pause,
      openings_that_never_end_take_a_fifth_of_the_time, an_overlay_of_walls_never_starts_an_index,
      a_bridge_that_comes_and_goes_gets_one_index)
