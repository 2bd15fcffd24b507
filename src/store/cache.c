/* The lock is held only to move entries between lists. Nothing is allocated under it, since the
 * reclaimer takes it, and nothing is freed under it, since freeing an index takes a while. */
#include "store/cache.h"

#include "base/blocking.h"
#include "budget/budget.h"
#include "engine/map.h"
#include "store/map_table.h"
#include "store/monitor.h"

enum {
    MAX_ENTRIES = 4 * MAP_TABLE_BUCKETS, /* keeps the chains short, however small the maps */
    YIELD_MS = 100, /* how long requests wait for a preparation to give up its memory */
};

struct Cache {
    MemoryReclaimer reclaimer;
    Monitor monitor;
    MapTable table;
    IndexQueue queue;
    MapEntry *preparing;
    pthread_t preparer;
    MazedStop preparation_stop;
    uint64_t yield_by_ns; /* 0 until a request wants the preparation's memory */
    bool preparations_ended;
    CatalogStats stats;
};

static void unlock(Cache *cache) {
    MapEntry *dead = map_table_take_dead(&cache->table);
    monitor_unlock(&cache->monitor);
    map_entries_free(dead);
}

static void remove_entry(Cache *cache, MapEntry *entry) {
    index_queue_remove(&cache->queue, &entry->index);
    map_table_remove(&cache->table, entry);
    if (entry == cache->preparing) {
        atomic_store(&cache->preparation_stop.abandoned, true);
    } else if (!entry->is_loaded) {
        monitor_notify(&cache->monitor);
    }
}

static bool evict_oldest(Cache *cache) {
    MapEntry *oldest = TAILQ_FIRST(&cache->table.idle);
    if (oldest) {
        cache->stats.evictions += map_entry_is_recent(oldest, clock_now_ns());
        remove_entry(cache, oldest);
    }
    return oldest != NULL;
}

/* Requests come first. Returns whether a preparation has ended for this one's sake. */
static bool interrupt_preparation(Cache *cache) {
    const MapEntry *entry = cache->preparing;
    if (!entry || pthread_equal(cache->preparer, pthread_self())) {
        return false;
    }
    atomic_store(&cache->preparation_stop.abandoned, true);
    if (!cache->yield_by_ns) {
        cache->yield_by_ns = clock_now_ns() + YIELD_MS * NS_PER_MS;
    }
    while (cache->preparing == entry && clock_now_ns() < cache->yield_by_ns) {
        monitor_wait_until(&cache->monitor, cache->yield_by_ns);
    }
    return cache->preparing != entry;
}

static bool may_evict(const MapTable *table, ReclaimStep step, size_t bytes_needed) {
    const MapEntry *oldest = TAILQ_FIRST(&table->idle);
    return oldest && table->idle_bytes >= bytes_needed &&
           (step == RECLAIM_ALL || table->bytes > memory_budget() / 4 ||
            !map_entry_is_recent(oldest, clock_now_ns()));
}

/* It is called again until there is enough. */
static bool reclaim(void *owner, ReclaimStep step, size_t bytes_needed) {
    Cache *cache = owner;
    if (step == RECLAIM_SCRATCH) {
        return false;
    }
    monitor_lock(&cache->monitor);
    bool freed = may_evict(&cache->table, step, bytes_needed) ? evict_oldest(cache)
                                                              : interrupt_preparation(cache);
    unlock(cache);
    return freed;
}

Cache *cache_new(void) {
    Cache *cache = memory_zeroed(1, sizeof *cache);
    if (cache) {
        monitor_init(&cache->monitor);
        map_table_init(&cache->table);
        TAILQ_INIT(&cache->queue);
        cache->reclaimer = (MemoryReclaimer){.reclaim = reclaim, .owner = cache};
        memory_add_reclaimer(&cache->reclaimer);
    }
    return cache;
}

void cache_free(Cache *cache) {
    memory_remove_reclaimer(&cache->reclaimer);
    cache_forget(cache, NULL, INT64_MAX);
    monitor_destroy(&cache->monitor);
    memory_free(cache);
}

static void ask_for_index(Cache *cache, MapEntry *entry) {
    if (!entry->map.base && index_queue_note_use(&cache->queue, &entry->index, clock_now_ns())) {
        monitor_notify(&cache->monitor);
    }
}

static StoredMap *use(Cache *cache, MapEntry *entry) {
    map_table_hold(&cache->table, entry);
    ask_for_index(cache, entry);
    return &entry->map;
}

/* Another thread is loading this map. The lock is released meanwhile. */
static MazedStatus wait_for_load(Cache *cache, const MapId *id, const MazedStop *stop) {
    MazedStatus status = MAZED_OK;
    monitor_unlock(&cache->monitor);
    blocking_begin();
    monitor_lock(&cache->monitor);
    for (const MapEntry *entry;
         status == MAZED_OK && (entry = map_table_find(&cache->table, id)) && !entry->is_loaded;) {
        status = monitor_wait(&cache->monitor, stop);
    }
    monitor_unlock(&cache->monitor);
    blocking_end();
    monitor_lock(&cache->monitor);
    return status;
}

MazedStatus cache_claim(Cache *cache, const MapId *id, const MazedStop *stop, StoredMap **map) {
    MazedStatus status = MAZED_OK;
    MapEntry *fresh = NULL;
    *map = NULL;
    monitor_lock(&cache->monitor);
    while (!*map && status == MAZED_OK) {
        MapEntry *entry = map_table_find(&cache->table, id);
        if (entry && !entry->is_loaded) {
            status = wait_for_load(cache, id, stop);
        } else if (entry) {
            *map = use(cache, entry);
            memory_borrow(entry->bytes);
        } else if (fresh) {
            map_table_add(&cache->table, fresh, id);
            *map = &fresh->map;
            fresh = NULL;
        } else {
            monitor_unlock(&cache->monitor);
            fresh = memory_zeroed(1, sizeof *fresh);
            status = fresh ? MAZED_OK : MAZED_NO_MEMORY;
            monitor_lock(&cache->monitor);
        }
    }
    monitor_unlock(&cache->monitor);
    memory_free(fresh);
    return status;
}

const StoredMap *cache_hold(Cache *cache, const MapId *id) {
    monitor_lock(&cache->monitor);
    MapEntry *entry = map_table_find(&cache->table, id);
    const StoredMap *map = entry && entry->is_loaded ? use(cache, entry) : NULL;
    monitor_unlock(&cache->monitor);
    return map;
}

void cache_borrow(Cache *cache, const StoredMap *map) {
    monitor_lock(&cache->monitor);
    memory_borrow(((const MapEntry *)map)->bytes);
    monitor_unlock(&cache->monitor);
}

void cache_publish(Cache *cache, StoredMap *map, int64_t as_of) {
    MapEntry *entry = (MapEntry *)map;
    const MazedGrid *grid = map->maze.grid;
    monitor_lock(&cache->monitor);
    entry->as_of = as_of;
    entry->is_loaded = true;
    entry->index.cells =
        (size_t)mazed_grid_rows(grid) * (size_t)mazed_grid_cols(grid) * map_part_count(map->map);
    if (as_of < entry->deleted_at) {
        remove_entry(cache, entry);
    } else {
        ask_for_index(cache, entry);
    }
    if (cache->table.count > MAX_ENTRIES) {
        evict_oldest(cache);
    }
    monitor_notify(&cache->monitor);
    unlock(cache);
}

void cache_defer_index(Cache *cache, StoredMap *map, uint64_t until_ns) {
    monitor_lock(&cache->monitor);
    ((MapEntry *)map)->index.retry_ns = until_ns;
    monitor_unlock(&cache->monitor);
}

void cache_release(Cache *cache, const StoredMap *map) {
    MapEntry *entry = (MapEntry *)map;
    size_t bytes = map_entry_measure(entry);
    monitor_lock(&cache->monitor);
    if (!entry->is_loaded) {
        remove_entry(cache, entry);
    }
    map_table_release(&cache->table, entry, bytes, clock_now_ns());
    unlock(cache);
}

static void forget_entry(Cache *cache, MapEntry *entry, int64_t number) {
    if (!entry->is_loaded) {
        entry->deleted_at = number > entry->deleted_at ? number : entry->deleted_at;
    } else if (entry->as_of < number) {
        remove_entry(cache, entry);
    }
}

void cache_forget(Cache *cache, const MapId *id, int64_t number) {
    monitor_lock(&cache->monitor);
    MapEntry *entry = id ? map_table_find(&cache->table, id) : NULL;
    if (entry) {
        forget_entry(cache, entry, number);
    }
    for (size_t bucket = 0; !id && bucket < MAP_TABLE_BUCKETS; bucket++) {
        for (MapEntry *next = LIST_FIRST(&cache->table.buckets[bucket]); next;) {
            entry = next;
            next = LIST_NEXT(entry, chain);
            forget_entry(cache, entry, number);
        }
    }
    unlock(cache);
}

Cached cache_peek(Cache *cache, const MapId *id) {
    monitor_lock(&cache->monitor);
    const MapEntry *entry = map_table_find(&cache->table, id);
    Cached cached = !entry || !entry->is_loaded             ? CACHED_NOT
                    : mazed_map_is_prepared(entry->map.map) ? CACHED_PREPARED
                                                            : CACHED_UNPREPARED;
    monitor_unlock(&cache->monitor);
    return cached;
}

CatalogStats cache_stats(Cache *cache) {
    monitor_lock(&cache->monitor);
    CatalogStats stats = cache->stats;
    stats.cached_maps = cache->table.count;
    stats.cached_bytes = cache->table.bytes;
    monitor_unlock(&cache->monitor);
    return stats;
}

static MapEntry *wait_for_task(Cache *cache) {
    while (!cache->preparations_ended) {
        uint64_t now_ns = clock_now_ns();
        IndexTask *task = index_queue_take(
            &cache->queue, map_table_recent_bytes(&cache->table, now_ns), memory_budget(), now_ns);
        if (task) {
            return (MapEntry *)((char *)task - offsetof(MapEntry, index));
        }
        while (TAILQ_EMPTY(&cache->queue) && !cache->preparations_ended) {
            monitor_wait(&cache->monitor, NULL);
        }
    }
    return NULL;
}

StoredMap *cache_begin_preparation(Cache *cache, size_t *memory_limit, const MazedStop **stop) {
    monitor_lock(&cache->monitor);
    MapEntry *entry = wait_for_task(cache);
    if (entry) {
        *memory_limit = entry->index.limit.bytes;
        map_table_hold(&cache->table, entry);
        cache->preparing = entry;
        cache->preparer = pthread_self();
        cache->yield_by_ns = 0;
        atomic_store(&cache->preparation_stop.abandoned, false);
    }
    monitor_unlock(&cache->monitor);
    *stop = &cache->preparation_stop;
    return entry ? &entry->map : NULL;
}

void cache_finish_preparation(Cache *cache, StoredMap *map, bool prepared) {
    MapEntry *entry = (MapEntry *)map;
    size_t bytes = map_entry_measure(entry);
    uint64_t now_ns = clock_now_ns();
    monitor_lock(&cache->monitor);
    cache->preparing = NULL;
    cache->stats.preparations += prepared;
    cache->stats.reduced_indexes += index_task_finish(&entry->index, prepared, now_ns);
    map_table_release(&cache->table, entry, bytes, now_ns);
    monitor_notify(&cache->monitor);
    unlock(cache);
}

void cache_end_preparations(Cache *cache) {
    monitor_lock(&cache->monitor);
    cache->preparations_ended = true;
    atomic_store(&cache->preparation_stop.abandoned, true);
    monitor_notify(&cache->monitor);
    monitor_unlock(&cache->monitor);
}
