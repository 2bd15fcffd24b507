/* A map is claimed in the cache before the store is asked about it. So a deletion that races with
 * a load or an upload either reaches the claim, or is already in what the store answers. */
#include "store/catalog.h"

#include <sodium.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "engine/map.h"
#include "format/profiles.h"
#include "store/live/live.h"
#include "store/monitor.h"
#include "store/record.h"
#include "store/store.h"

enum { WATCH_PERIOD_MS = 1000 };

/* The preparer gets about a tenth of a busy core. At the lowest priority, a server kept busy by
 * slow searches would never get the index that makes them fast. */
enum { PREPARER_NICENESS = 10 };

struct Catalog {
    Store *store;
    Cache *cache;
    Background preparer;
    Ticker watcher;
    DeletionFeed deletions;
    LiveMaps *live_maps;
    uint64_t max_age_ms;
};

static void forget(void *cache, const MapId *id, int64_t number) {
    cache_forget(cache, id, number);
}

/* Drops the maps that other replicas delete. It also notices an outage, and its end. */
static void watch(void *owner, const MazedStop *stop) {
    Catalog *catalog = owner;
    Problem problem; /* the store has warned of it */
    store_follow_deletions(catalog->store, &catalog->deletions, stop, &problem);
    store_probe(catalog->store, stop);
}

static bool prepare(StoredMap *map, size_t limit, const MazedStop *stop) {
    MazedContext context = {.workspace = mazed_workspace_new(), .stop = stop};
    if (!context.workspace) {
        return false;
    }
    MazedStatus status = map_build_index(map->map, limit, &context);
    mazed_workspace_free(context.workspace);
    return status == MAZED_OK;
}

/* The thread that builds the indexes of cached maps, until cache_end_preparations(). */
static void *run_preparer(void *cache) {
    /* On Linux this lowers the calling thread alone. If it is refused, the work is the same. */
    (void)!nice(PREPARER_NICENESS);
    const MazedStop *stop;
    size_t limit;
    for (StoredMap *map; (map = cache_begin_preparation(cache, &limit, &stop));) {
        cache_finish_preparation(cache, map, prepare(map, limit, stop));
    }
    return NULL;
}

static bool start(Catalog *catalog, const CatalogOptions *options, Problem *problem) {
    catalog->store = store_open(options, problem);
    if (!catalog->store) {
        return false;
    }
    catalog->max_age_ms = options->max_age_ms;
    catalog->cache = cache_new();
    catalog->deletions = (DeletionFeed){.forget = forget, .owner = catalog->cache};
    return (catalog->cache && sodium_init() >= 0 &&
            background_start(&catalog->preparer, "mazed-prepare", run_preparer, catalog->cache) &&
            ticker_start(&catalog->watcher, "mazed-watch", WATCH_PERIOD_MS, watch, catalog) &&
            (catalog->live_maps = live_maps_start(catalog->store, catalog->cache))) ||
           problem_no_memory(problem);
}

Catalog *catalog_open(const CatalogOptions *options, Problem *problem) {
    Catalog *catalog = memory_zeroed(1, sizeof *catalog);
    if (!catalog) {
        problem_no_memory(problem);
        return NULL;
    }
    if (!start(catalog, options, problem)) {
        catalog_close(catalog);
        return NULL;
    }
    return catalog;
}

void catalog_close(Catalog *catalog) {
    if (!catalog) {
        return;
    }
    if (catalog->live_maps) {
        live_maps_stop(catalog->live_maps);
    }
    ticker_stop(&catalog->watcher);
    if (catalog->cache) {
        cache_end_preparations(catalog->cache);
        background_join(&catalog->preparer);
        cache_free(catalog->cache);
    }
    if (catalog->store) {
        store_close(catalog->store);
    }
    memory_free(catalog);
}

/* An upload goes through its record too, so that every replica searches the very same grid. */
static bool fill(Catalog *catalog, StoredMap *map, const StoreItem *item, const MazedStop *stop,
                 Problem *problem) {
    if (!record_read(&item->record, stop, map, problem)) {
        return false;
    }
    if (!problem_check(problem,
                       maze_make_map(&map->maze, map->rules, NULL, NULL, &map->map, NULL))) {
        return false;
    }
    memcpy(map->name, item->facts.name, sizeof map->name);
    cache_publish(catalog->cache, map, item->as_of);
    return true;
}

static bool put_item(Catalog *catalog, StoreItem *item, const MazedStop *stop, bool *created,
                     Problem *problem) {
    const MapId *id = &item->facts.id;
    StoredMap *map;
    if (!problem_check(problem, cache_claim(catalog->cache, id, stop, &map))) {
        return false;
    }
    bool stored = store_put(catalog->store, item, created, stop, problem);
    if (stored && !map->map) {
        Problem ignored; /* the map is durable, and its first use will load it */
        fill(catalog, map, item, stop, &ignored);
    } else if (stored && strcmp(map->name, item->facts.name) != 0) {
        cache_forget(catalog->cache, id, INT64_MAX); /* another replica has just deleted it */
    }
    cache_release(catalog->cache, map);
    return stored;
}

bool catalog_put(Catalog *catalog, Maze *maze, MazedRules rules, const char *name,
                 const MazedStop *stop, MapFacts *facts, bool *created, Problem *problem) {
    StoreItem item = {
        .facts = {.rows = mazed_grid_rows(maze->grid), .cols = mazed_grid_cols(maze->grid)}};
    snprintf(item.facts.name, sizeof item.facts.name, "%s", name ? name : "");
    MazedStatus status = record_write(maze, rules, stop, &item.record);
    maze_free(maze);
    bool stored = problem_check(problem, status) &&
                  problem_check(problem, record_id(&item.record, stop, &item.facts.id)) &&
                  put_item(catalog, &item, stop, created, problem);
    buffer_free(&item.record);
    *facts = item.facts;
    facts->prepared = stored && cache_peek(catalog->cache, &facts->id) == CACHED_PREPARED;
    return stored;
}

static bool load(Catalog *catalog, StoredMap *map, const MazedStop *stop, Problem *problem) {
    StoreItem item = {.facts.id = map->id};
    bool loaded =
        store_get(catalog->store, &item, stop, problem) && fill(catalog, map, &item, stop, problem);
    buffer_free(&item.record);
    return loaded;
}

const StoredMap *catalog_acquire(Catalog *catalog, const MapId *id, const MazedStop *stop,
                                 Problem *problem) {
    StoredMap *map;
    if (!problem_check(problem, cache_claim(catalog->cache, id, stop, &map))) {
        return NULL;
    }
    if (!map->map && !load(catalog, map, stop, problem)) {
        cache_release(catalog->cache, map);
        return NULL;
    }
    return map;
}

void catalog_release(Catalog *catalog, const StoredMap *map) {
    while (map) {
        const StoredMap *base = map->base;
        cache_release(catalog->cache, map);
        map = base;
    }
}

LiveMaps *catalog_live_maps(Catalog *catalog) {
    return catalog->live_maps;
}

uint64_t catalog_max_age_ms(const Catalog *catalog) {
    return catalog->max_age_ms;
}

bool catalog_list(Catalog *catalog, const MapId *after, size_t limit, const MazedStop *stop,
                  MapFacts *page, size_t *count, Problem *problem) {
    if (!store_list(catalog->store, after, limit, stop, page, count, problem)) {
        return false;
    }
    for (size_t i = 0; i < *count; i++) {
        page[i].prepared = cache_peek(catalog->cache, &page[i].id) == CACHED_PREPARED;
    }
    return true;
}

bool catalog_delete(Catalog *catalog, const MapId *id, const MazedStop *stop, Problem *problem) {
    bool deleted = store_delete(catalog->store, id, stop, problem);
    if (deleted || problem->code == PROBLEM_MAP_NOT_FOUND) {
        cache_forget(catalog->cache, id, INT64_MAX);
    }
    return deleted;
}

CatalogStats catalog_stats(Catalog *catalog) {
    CatalogStats stats = cache_stats(catalog->cache);
    stats.store_up = store_is_up(catalog->store);
    return stats;
}
