#include "store/catalog.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "budget/budget.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/stores.h"

static _Thread_local Problem problem;

static Catalog *open_catalog(const char *location) {
    Catalog *catalog = catalog_open(&(CatalogOptions){.location = location}, &problem);
    ck_assert_msg(catalog, "%s", problem.detail);
    return catalog;
}

static bool try_put(Catalog *catalog, Maze maze, const char *name, MapFacts *facts) {
    bool created;
    return catalog_put(catalog, &maze, mazed_default_rules(), name, NULL, facts, &created,
                       &problem);
}

static MapId put(Catalog *catalog, Maze maze, const char *name) {
    MapFacts facts;
    REQUIRE(try_put(catalog, maze, name, &facts), "%s", problem.detail);
    return facts.id;
}

static bool is_named(Catalog *catalog, const MapId *id, const char *name) {
    const StoredMap *map = catalog_acquire(catalog, id, NULL, &problem);
    bool matches = map && strcmp(map->name, name) == 0;
    catalog_release(catalog, map);
    return matches;
}

static bool is_prepared(Catalog *catalog, const MapId *id) {
    const StoredMap *map = catalog_acquire(catalog, id, NULL, &problem);
    bool prepared = map && mazed_map_is_prepared(map->map);
    catalog_release(catalog, map);
    return prepared;
}

/* The suite's timeout ends a wait that would not. */
#define WAIT_UNTIL(condition)                                                                      \
    while (!(condition)) {                                                                         \
        usleep(2000);                                                                              \
    }

STORE_TEST(a_map_is_prepared_once_and_again_after_a_restart) {
    Catalog *catalog = open_catalog(location);
    MapId id = put(catalog, maze_drawn("..#/#../..."), "yard");
    for (int life = 0; life < 2; life++) {
        MapFacts facts;
        size_t count;
        WAIT_UNTIL(is_prepared(catalog, &id) && catalog_stats(catalog).preparations > 0);
        ck_assert(try_put(catalog, maze_drawn("..#/#../..."), NULL, &facts) && facts.prepared);
        ck_assert(facts.rows == 3 && facts.cols == 3 && strcmp(facts.name, "yard") == 0);
        ck_assert(catalog_list(catalog, NULL, 1, NULL, &facts, &count, &problem) && facts.prepared);
        ck_assert_uint_eq(catalog_stats(catalog).preparations, 1);
        catalog_close(catalog);
        catalog = open_catalog(location);
        ck_assert(catalog_list(catalog, NULL, 1, NULL, &facts, &count, &problem));
        ck_assert(count == 1 && !facts.prepared);
    }
    catalog_close(catalog);
}

STORE_TEST(a_delete_reaches_another_replica) {
    Catalog *here = open_catalog(location);
    Catalog *there = open_catalog(location);
    MapId gone = put(here, maze_numbered(1), "gone");
    MapId back = put(here, maze_numbered(2), "old");
    ck_assert(is_named(there, &gone, "gone") && is_named(there, &back, "old"));
    ck_assert(catalog_delete(here, &gone, NULL, &problem) && !is_named(here, &gone, "gone"));
    ck_assert(catalog_delete(here, &back, NULL, &problem));
    put(here, maze_numbered(2), "new");
    WAIT_UNTIL(is_named(there, &back, "new"));
    ck_assert(!is_named(there, &gone, "gone") && problem.code == PROBLEM_MAP_NOT_FOUND);
    catalog_close(here);
    catalog_close(there);
}

enum { CHURNERS = 4, CHURN_MAPS = 5, CHURN_COLS = 300 };

/* Open ground, with as many rows as its number says. */
static Maze churn_maze(int number) {
    Random random = {0};
    return (Maze){.grid = grid_generated(&random, LAYOUT_OPEN, 40 + number, CHURN_COLS, false)};
}

typedef struct {
    pthread_t thread;
    Catalog *catalog;
    const MapId *ids;
    Random random;
    int answers;
} Churner;

static void solve_across(Churner *churner, int number, MazedWorkspace *workspace) {
    const StoredMap *map = catalog_acquire(churner->catalog, &churner->ids[number], NULL, &problem);
    MazedCell corner = {39 + number, CHURN_COLS - 1};
    MazedResult result = {0};
    if (map && mazed_solve(map->map, &(MazedQuery){.destinations = {&corner, 1}},
                           &(MazedContext){.workspace = workspace}, &result) == MAZED_OK) {
        REQUIRE(result.route.length == corner.row + corner.col, "a wrong length");
        churner->answers++;
    }
    mazed_result_free(&result);
    catalog_release(churner->catalog, map);
}

static void *churn(void *argument) {
    Churner *churner = argument;
    MazedWorkspace *workspace = mazed_workspace_new();
    for (int step = 0; step < 150; step++) {
        int number = random_between(&churner->random, 0, CHURN_MAPS - 1);
        int action = random_between(&churner->random, 0, 14);
        problem.code = PROBLEM_NONE;
        if (action == 0) {
            catalog_delete(churner->catalog, &churner->ids[number], NULL, &problem);
        } else if (action <= 2) {
            put(churner->catalog, churn_maze(number), NULL);
        } else if (action == 3) {
            while (memory_reclaim(RECLAIM_ALL, 0)) {
            }
        } else {
            solve_across(churner, number, workspace);
        }
        REQUIRE(problem.code == PROBLEM_NONE || problem.code == PROBLEM_MAP_NOT_FOUND, "%s",
                problem.detail);
    }
    mazed_workspace_free(workspace);
    return NULL;
}

STORE_TEST(queries_survive_deletes_and_evictions) {
    memory_set_budget((size_t)1 << 30);
    Catalog *catalog = open_catalog(location);
    MapId ids[CHURN_MAPS];
    for (int number = 0; number < CHURN_MAPS; number++) {
        ids[number] = put(catalog, churn_maze(number), NULL);
    }
    Churner churners[CHURNERS];
    for (int i = 0; i < CHURNERS; i++) {
        churners[i] = (Churner){.catalog = catalog, .ids = ids, .random = {(uint64_t)i}};
        pthread_create(&churners[i].thread, NULL, churn, &churners[i]);
    }
    int answers = 0;
    for (int i = 0; i < CHURNERS; i++) {
        pthread_join(churners[i].thread, NULL);
        answers += churners[i].answers;
    }
    ck_assert_int_gt(answers, 0);
    /* No race has left a deleted map in the cache. */
    MapFacts stored[CHURN_MAPS];
    size_t count;
    ck_assert(catalog_list(catalog, NULL, CHURN_MAPS, NULL, stored, &count, &problem));
    for (int number = 0; number < CHURN_MAPS; number++) {
        count -= is_named(catalog, &ids[number], "");
    }
    ck_assert_uint_eq(count, 0);
    catalog_close(catalog);
}

/* One life of a catalog, which uploads a map or else loads it. Returns whether that succeeded. */
static bool live_with_fault(const char *location, bool uploads, long successes, MapId *id) {
    Maze maze = maze_drawn("12#/#3./...");
    cell_list_push(&maze.destinations, (MazedCell){2, 2});
    MapFacts facts = {.id = *id};
    bool created;
    faults_fail_allocation(successes);
    Catalog *catalog = catalog_open(&(CatalogOptions){.location = location}, &problem);
    bool succeeded = catalog && (uploads ? catalog_put(catalog, &maze, mazed_default_rules(),
                                                       "kept", NULL, &facts, &created, &problem)
                                         : is_named(catalog, id, "kept"));
    catalog_close(catalog);
    bool reached = faults_disarm();
    maze_free(&maze);
    ck_assert_msg(succeeded || (reached && problem.code == PROBLEM_OVERLOADED), "%ld: %s",
                  successes, problem.detail);
    ck_assert_uint_eq(memory_in_use(), 0);
    *id = facts.id;
    return succeeded;
}

/* The later faults fall to the caching of an upload or to the preparer, and refuse nothing. */
STORE_TEST(any_allocation_may_fail) {
    enum { FAULTS = 20 };
    MapId id = {{0}};
    for (int uploads = 1; uploads >= 0; uploads--) {
        int refusals = 0;
        for (long successes = 0; successes < FAULTS; successes++) {
            refusals += !live_with_fault(location, uploads, successes, &id);
        }
        ck_assert(refusals >= 6 && refusals < FAULTS);
    }
}

STORE_SUITE("catalog", ON_BOTH(a_map_is_prepared_once_and_again_after_a_restart),
            ON_BOTH(a_delete_reaches_another_replica),
            ON_BOTH(queries_survive_deletes_and_evictions), ON_BOTH(any_allocation_may_fail))
