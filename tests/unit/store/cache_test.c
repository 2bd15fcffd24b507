/* The cache alone, where a test decides the order of events. */
#include "store/cache.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/stop.h"
#include "store/index_queue.h"
#include "support/suite.h"

enum { SIDE = 1000, MAP_BYTES = SIDE * SIDE / 8, MB = 1000 * 1000 };

static Cache *cache;
static size_t limit; /* of the latest preparation */

static MapId id_of(int number) {
    MapId id;
    snprintf(id.text, sizeof id.text, "%08x%056d", (unsigned)number, 0);
    return id;
}

static StoredMap *claim(int number) {
    MapId id = id_of(number);
    StoredMap *map;
    REQUIRE(cache_claim(cache, &id, NULL, &map) == MAZED_OK, "cannot claim %d", number);
    return map;
}

static StoredMap *publish(StoredMap *map, int32_t side, int64_t as_of) {
    map->maze.grid = mazed_grid_new(side, side);
    map->map = mazed_map_new(map->maze.grid, mazed_default_rules(), (MazedCells){0});
    cache_publish(cache, map, as_of);
    return map;
}

static void add(int number, int64_t as_of) {
    cache_release(cache, publish(claim(number), SIDE, as_of));
}

/* This counts as a use. */
static bool has(int number) {
    StoredMap *map = claim(number);
    bool is_loaded = map->map != NULL;
    cache_release(cache, map);
    return is_loaded;
}

static void forget(int number, int64_t deletion) {
    MapId id = id_of(number);
    cache_forget(cache, &id, deletion);
}

/* Whether that much can be allocated once the budget is full. */
static bool squeeze(size_t bytes) {
    memory_set_budget(memory_in_use());
    void *block = memory_alloc(bytes, 1);
    memory_free(block);
    memory_set_budget(SIZE_MAX);
    return block != NULL;
}

START_TEST(evicts_the_least_recently_used_and_none_in_use) {
    cache = cache_new();
    StoredMap *held = publish(claim(0), SIDE, 0);
    for (int number = 1; number <= 3; number++) {
        add(number, 0);
    }
    ck_assert(has(1));
    ck_assert(squeeze(MAP_BYTES));
    ck_assert(!has(2) && has(3) && has(1));
    ck_assert(!squeeze((size_t)3 * MAP_BYTES));
    ck_assert(has(1) && has(3)); /* it would not have helped */
    ck_assert(squeeze((size_t)2 * MAP_BYTES));
    ck_assert(has(0) && !has(1) && !has(3));
    cache_release(cache, held);
    CatalogStats stats = cache_stats(cache);
    ck_assert_uint_eq(stats.cached_maps, 1);
    ck_assert_uint_eq(stats.evictions, 3);
    ck_assert(stats.cached_bytes > MAP_BYTES && stats.cached_bytes < memory_in_use());
    cache_free(cache);
}

START_TEST(the_number_of_maps_is_bounded) {
    cache = cache_new();
    for (int number = 0; number < 20000; number++) {
        cache_release(cache, publish(claim(number), 1, 0));
    }
    ck_assert(cache_stats(cache).cached_maps < 20000 && has(19999) && !has(0));
    cache_free(cache);
}

START_TEST(a_forgotten_map_goes_with_its_last_user) {
    cache = cache_new();
    size_t empty = memory_in_use();
    StoredMap *held = publish(claim(1), SIDE, 0);
    forget(1, 1);
    ck_assert(!has(1) && memory_in_use() > empty + MAP_BYTES);
    cache_release(cache, held);
    ck_assert(memory_in_use() == empty && cache_stats(cache).cached_bytes == 0);
    cache_free(cache);
}

START_TEST(only_a_later_deletion_drops_a_map) {
    cache = cache_new();
    add(1, 5);
    add(2, 6);
    forget(1, 5);
    ck_assert(has(1));
    cache_forget(cache, NULL, 6);
    ck_assert(!has(1) && has(2));
    for (int64_t as_of = 6; as_of <= 7; as_of++) {
        StoredMap *loading = claim(3);
        forget(3, 7);
        cache_release(cache, publish(loading, SIDE, as_of));
        ck_assert(has(3) == (as_of == 7));
    }
    cache_free(cache);
}

static void *count_if_unloaded(void *unloaded) {
    atomic_fetch_add((atomic_int *)unloaded, !has(1));
    return NULL;
}

START_TEST(others_wait_for_the_one_that_loads) {
    cache = cache_new();
    StoredMap *loading = claim(1);
    atomic_int unloaded = 0;
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) {
        pthread_create(&threads[i], NULL, count_if_unloaded, &unloaded);
    }
    StoredMap *none;
    MazedStop soon = {.deadline_ns = clock_now_ns() + 30 * NS_PER_MS};
    ck_assert_int_eq(cache_claim(cache, &loading->id, &soon, &none), MAZED_TIMED_OUT);
    cache_release(cache, publish(loading, SIDE, 0));
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert_int_eq(unloaded, 0);
    cache_free(cache);
}

static StoredMap *expect_preparation(int number, const MazedStop **stop) {
    StoredMap *map = cache_begin_preparation(cache, &limit, stop);
    MapId id = id_of(number);
    ck_assert_str_eq(map->id.text, id.text);
    ck_assert_int_eq(stop_check(*stop), MAZED_OK);
    return map;
}

START_TEST(a_failed_build_is_retried_on_use_after_a_pause_and_a_finished_one_never) {
    IndexQueue queue = TAILQ_HEAD_INITIALIZER(queue);
    IndexTask tasks[] = {{.cells = 100}, {.cells = 100}};
    for (int built = 0; built <= 1; built++) {
        ck_assert(index_queue_note_use(&queue, &tasks[built], 0));
        ck_assert_ptr_eq(index_queue_take(&queue, 0, SIZE_MAX, 0), &tasks[built]);
        index_task_finish(&tasks[built], built, 0);
    }
    ck_assert_ptr_null(index_queue_take(&queue, 0, SIZE_MAX, NS_PER_SECOND));
    ck_assert(!index_queue_note_use(&queue, &tasks[0], NS_PER_MS));
    ck_assert(index_queue_note_use(&queue, &tasks[0], NS_PER_SECOND));
    ck_assert(!index_queue_note_use(&queue, &tasks[1], NS_PER_SECOND));
    ck_assert_ptr_eq(index_queue_take(&queue, 0, SIZE_MAX, NS_PER_SECOND), &tasks[0]);
}

/* Each upload of the chain uses the map before it. */
START_TEST(the_newest_of_a_chain_of_edits_is_prepared_first) {
    cache = cache_new();
    const MazedStop *stop;
    add(0, 0);
    for (int number = 1; number <= 10; number++) {
        ck_assert(has(number - 1));
        add(number, 0);
    }
    cache_finish_preparation(cache, expect_preparation(10, &stop), true);
    cache_free(cache);
}

static void *squeeze_elsewhere(void *unused) {
    ck_assert(!squeeze(100));
    return unused;
}

START_TEST(a_preparation_yields_to_a_delete_to_requests_and_to_the_end) {
    cache = cache_new();
    const MazedStop *stop;
    for (int number = 1; number <= 3; number++) {
        add(number, 0);
        StoredMap *map = expect_preparation(number, &stop);
        if (number == 1) {
            forget(1, 1);
        } else if (number == 2) {
            ck_assert(!squeeze(100) && stop_check(stop) == MAZED_OK); /* its own want */
            pthread_t request;
            pthread_create(&request, NULL, squeeze_elsewhere, NULL);
            pthread_join(request, NULL);
        } else {
            cache_end_preparations(cache);
        }
        ck_assert_int_eq(stop_check(stop), MAZED_ABANDONED);
        cache_finish_preparation(cache, map, false);
    }
    ck_assert_ptr_null(cache_begin_preparation(cache, &limit, &stop));
    cache_free(cache);
}

static void *squeeze_and_tell(void *fitted) {
    *(bool *)fitted = squeeze(100);
    return NULL;
}

/* A request waits only briefly, so on a busy machine it may take several tries. */
START_TEST(a_request_gets_the_memory_that_a_preparation_gives_up) {
    cache = cache_new();
    bool fitted = false;
    for (int number = 0; number < 50 && !fitted; number++) {
        add(number, 0);
        const MazedStop *stop;
        StoredMap *map = expect_preparation(number, &stop);
        pthread_t request;
        pthread_create(&request, NULL, squeeze_and_tell, &fitted);
        while (stop_check(stop) == MAZED_OK) {
            sched_yield();
        }
        cache_finish_preparation(cache, map, false);
        pthread_join(request, NULL);
        forget(number, 1);
    }
    ck_assert(fitted);
    cache_free(cache);
}

static size_t limit_of(size_t cells, size_t waiting_cells, size_t taken_mb, size_t budget_mb) {
    return index_limit_for((IndexDemand){cells, waiting_cells, taken_mb * MB}, budget_mb * MB)
        .bytes;
}

START_TEST(an_index_leaves_memory_for_requests_and_other_maps) {
    ck_assert_uint_eq(limit_of(MB, 0, 0, 100000), (size_t)256 * MB);
    ck_assert_uint_eq(limit_of(100, 0, 0, 64), (size_t)16 * MB);
    ck_assert_uint_eq(limit_of((size_t)16 * MB, 0, 0, 1024), (size_t)512 * MB);
    ck_assert_uint_eq(limit_of(100, 0, 45, 64), MB);
    ck_assert_uint_eq(limit_of(100, 1100, 0, 64), (size_t)4 * MB);
    ck_assert_uint_eq(limit_of(100, 0, 50, 64), 0);
}

START_TEST(a_reduced_index_is_built_again_when_memory_is_free) {
    enum { MAPS = 20 };
    const size_t budget = (size_t)64 * MB;
    IndexQueue queue = TAILQ_HEAD_INITIALIZER(queue);
    IndexTask tasks[MAPS];
    for (int number = MAPS - 1; number >= 0; number--) {
        tasks[number] = (IndexTask){.cells = (size_t)SIDE * SIDE};
        index_queue_note_use(&queue, &tasks[number], 0);
    }
    ck_assert_ptr_eq(index_queue_take(&queue, 0, budget, 0), &tasks[0]);
    ck_assert(tasks[0].limit.bytes < (size_t)48 * MB / MAPS);
    ck_assert(index_task_finish(&tasks[0], true, 0));
    for (int number = 1; number < MAPS; number++) {
        index_queue_remove(&queue, &tasks[number]);
    }
    ck_assert(index_queue_note_use(&queue, &tasks[0], NS_PER_SECOND));
    ck_assert_ptr_null(index_queue_take(&queue, (size_t)45 * MB, budget, NS_PER_SECOND));
    ck_assert(index_queue_note_use(&queue, &tasks[0], 2 * NS_PER_SECOND));
    ck_assert_ptr_eq(index_queue_take(&queue, 0, budget, 2 * NS_PER_SECOND), &tasks[0]);
    ck_assert_uint_gt(tasks[0].limit.bytes, (size_t)16 * MB);
    ck_assert(!index_task_finish(&tasks[0], true, 2 * NS_PER_SECOND));
    ck_assert(!index_queue_note_use(&queue, &tasks[0], 100 * NS_PER_SECOND));
}

SUITE("cache", evicts_the_least_recently_used_and_none_in_use, the_number_of_maps_is_bounded,
      a_forgotten_map_goes_with_its_last_user, only_a_later_deletion_drops_a_map,
      others_wait_for_the_one_that_loads, the_newest_of_a_chain_of_edits_is_prepared_first,
      a_failed_build_is_retried_on_use_after_a_pause_and_a_finished_one_never,
      a_preparation_yields_to_a_delete_to_requests_and_to_the_end,
      a_request_gets_the_memory_that_a_preparation_gives_up,
      an_index_leaves_memory_for_requests_and_other_maps,
      a_reduced_index_is_built_again_when_memory_is_free)
