/* The lock is held only to move entries between lists. Nothing is allocated under it, since the
 * reclaimer takes it, and nothing is freed under it, since freeing an index takes a while. */
#include "store/cache.h"

#include <string.h>
#include <sys/queue.h>

#include "base/memory.h"
#include "grid/grid.h"
#include "store/monitor.h"

enum {
    BUCKET_BITS = 12,
    MAX_ENTRIES = 4 << BUCKET_BITS, /* keeps the chains short, however small the maps */
    FIRST_PAUSE_MS = 250,           /* after a failed preparation; it doubles with each */
    MAX_PAUSE_DOUBLINGS = 8,
    YIELD_MS = 100, /* how long requests wait for a preparation to give up its memory */
};

typedef enum { LOADING, UNPREPARED, QUEUED, PREPARING, PREPARED } Stage;

typedef struct Entry {
    StoredMap map; /* first, so that a pointer to it leads back here */
    Stage stage;
    size_t users;
    bool in_table;
    size_t bytes;
    int64_t as_of;
    int64_t deleted_at; /* the last deletion heard of while loading */
    unsigned failures;
    uint64_t retry_ns;
    LIST_ENTRY(Entry) chain; /* in its bucket, or among the dead */
    TAILQ_ENTRY(Entry) idle; /* while in the table with no users */
    TAILQ_ENTRY(Entry) queue;
} Entry;

typedef LIST_HEAD(EntryList, Entry) EntryList;

struct Cache {
    MemoryReclaimer reclaimer;
    Monitor monitor;
    EntryList buckets[1 << BUCKET_BITS];
    EntryList dead;            /* to be freed by whoever unlocks */
    TAILQ_HEAD(, Entry) idle;  /* least recently used first */
    TAILQ_HEAD(, Entry) queue; /* for preparation */
    Entry *preparing;
    pthread_t preparer;
    MazedStop preparation_stop;
    uint64_t yield_by_ns; /* 0 until a request wants the preparation's memory */
    bool preparations_ended;
    CatalogStats stats;
};

static void entry_free(Entry *entry) {
    if (entry->map.map) {
        mazed_map_free(entry->map.map);
    }
    maze_free(&entry->map.maze);
    memory_free(entry);
}

static void unlock(Cache *cache) {
    Entry *dead = LIST_FIRST(&cache->dead);
    LIST_INIT(&cache->dead);
    monitor_unlock(&cache->monitor);
    while (dead) {
        Entry *next = LIST_NEXT(dead, chain);
        entry_free(dead);
        dead = next;
    }
}

static EntryList *bucket_of(Cache *cache, const MapId *id) {
    uint64_t digits;
    memcpy(&digits, id->text, sizeof digits);
    return &cache->buckets[digits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static Entry *find(Cache *cache, const MapId *id) {
    Entry *entry = LIST_FIRST(bucket_of(cache, id));
    while (entry && memcmp(entry->map.id.text, id->text, MAP_ID_LENGTH) != 0) {
        entry = LIST_NEXT(entry, chain);
    }
    return entry;
}

static void remove_from_table(Cache *cache, Entry *entry) {
    LIST_REMOVE(entry, chain);
    entry->in_table = false;
    cache->stats.cached_maps--;
    cache->stats.cached_bytes -= entry->bytes;
    if (entry->stage == QUEUED) {
        TAILQ_REMOVE(&cache->queue, entry, queue);
    } else if (entry->stage == PREPARING) {
        atomic_store(&cache->preparation_stop.abandoned, true);
    } else if (entry->stage == LOADING) {
        monitor_notify(&cache->monitor);
    }
    if (entry->users == 0) {
        TAILQ_REMOVE(&cache->idle, entry, idle);
        LIST_INSERT_HEAD(&cache->dead, entry, chain);
    }
}

static bool evict_oldest(Cache *cache) {
    Entry *oldest = TAILQ_FIRST(&cache->idle);
    if (oldest) {
        remove_from_table(cache, oldest);
    }
    return oldest != NULL;
}

/* Requests come first. Returns whether a preparation has ended for this one's sake. */
static bool interrupt_preparation(Cache *cache) {
    const Entry *entry = cache->preparing;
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

static bool reclaim(void *owner, size_t bytes_wanted) {
    (void)bytes_wanted; /* it is called again until there is enough */
    Cache *cache = owner;
    monitor_lock(&cache->monitor);
    bool freed = evict_oldest(cache) || interrupt_preparation(cache);
    unlock(cache);
    return freed;
}

Cache *cache_new(void) {
    Cache *cache = memory_zeroed(1, sizeof *cache);
    if (cache) {
        monitor_init(&cache->monitor);
        TAILQ_INIT(&cache->idle);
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

static void hold(Cache *cache, Entry *entry) {
    if (entry->users++ == 0) {
        TAILQ_REMOVE(&cache->idle, entry, idle);
    }
}

static void ask_for_index(Cache *cache, Entry *entry) {
    if (entry->stage == UNPREPARED && clock_now_ns() >= entry->retry_ns) {
        entry->stage = QUEUED;
        TAILQ_INSERT_TAIL(&cache->queue, entry, queue);
        monitor_notify(&cache->monitor);
    }
}

static void add_to_table(Cache *cache, Entry *entry, const MapId *id) {
    entry->map.id = *id;
    entry->users = 1;
    entry->in_table = true;
    LIST_INSERT_HEAD(bucket_of(cache, id), entry, chain);
    cache->stats.cached_maps++;
}

MazedStatus cache_claim(Cache *cache, const MapId *id, const MazedStop *stop, StoredMap **map) {
    MazedStatus status = MAZED_OK;
    Entry *fresh = NULL;
    *map = NULL;
    monitor_lock(&cache->monitor);
    while (!*map && status == MAZED_OK) {
        Entry *entry = find(cache, id);
        if (entry && entry->stage == LOADING) {
            status = monitor_wait(&cache->monitor, stop);
        } else if (entry) {
            hold(cache, entry);
            ask_for_index(cache, entry);
            *map = &entry->map;
        } else if (fresh) {
            add_to_table(cache, fresh, id);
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

void cache_publish(Cache *cache, StoredMap *map, int64_t as_of) {
    Entry *entry = (Entry *)map;
    monitor_lock(&cache->monitor);
    entry->as_of = as_of;
    entry->stage = UNPREPARED;
    if (as_of < entry->deleted_at) {
        remove_from_table(cache, entry);
    } else {
        ask_for_index(cache, entry);
    }
    if (cache->stats.cached_maps > MAX_ENTRIES) {
        evict_oldest(cache);
    }
    monitor_notify(&cache->monitor);
    unlock(cache);
}

size_t cache_map_bytes(const StoredMap *map) {
    return map->map ? sizeof(Entry) + grid_bytes(map->maze.grid) +
                          memory_size(map->maze.destinations.cells) + mazed_map_bytes(map->map)
                    : 0;
}

/* `bytes` is measured after each use, since a map grows as solvers build their views of it. */
static void let_go(Cache *cache, Entry *entry, size_t bytes) {
    if (entry->stage == LOADING) {
        remove_from_table(cache, entry);
    }
    if (entry->in_table && bytes > entry->bytes) {
        cache->stats.cached_bytes += bytes - entry->bytes;
        entry->bytes = bytes;
    }
    if (--entry->users == 0 && entry->in_table) {
        TAILQ_INSERT_TAIL(&cache->idle, entry, idle);
    } else if (entry->users == 0) {
        LIST_INSERT_HEAD(&cache->dead, entry, chain);
    }
}

void cache_release(Cache *cache, const StoredMap *map) {
    size_t bytes = cache_map_bytes(map);
    monitor_lock(&cache->monitor);
    let_go(cache, (Entry *)map, bytes);
    unlock(cache);
}

static void forget_entry(Cache *cache, Entry *entry, int64_t number) {
    if (entry->stage == LOADING) {
        entry->deleted_at = number > entry->deleted_at ? number : entry->deleted_at;
    } else if (entry->as_of < number) {
        remove_from_table(cache, entry);
    }
}

void cache_forget(Cache *cache, const MapId *id, int64_t number) {
    monitor_lock(&cache->monitor);
    Entry *entry = id ? find(cache, id) : NULL;
    if (entry) {
        forget_entry(cache, entry, number);
    }
    for (size_t bucket = 0; !id && bucket < 1 << BUCKET_BITS; bucket++) {
        for (Entry *next = LIST_FIRST(&cache->buckets[bucket]); next;) {
            entry = next;
            next = LIST_NEXT(entry, chain);
            forget_entry(cache, entry, number);
        }
    }
    unlock(cache);
}

void cache_mark_prepared(Cache *cache, MapFacts *facts, size_t count) {
    monitor_lock(&cache->monitor);
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = find(cache, &facts[i].id);
        facts[i].prepared =
            entry && entry->stage != LOADING && mazed_map_is_prepared(entry->map.map);
    }
    monitor_unlock(&cache->monitor);
}

CatalogStats cache_stats(Cache *cache) {
    monitor_lock(&cache->monitor);
    CatalogStats stats = cache->stats;
    monitor_unlock(&cache->monitor);
    return stats;
}

StoredMap *cache_begin_preparation(Cache *cache, const MazedStop **stop) {
    monitor_lock(&cache->monitor);
    while (TAILQ_EMPTY(&cache->queue) && !cache->preparations_ended) {
        monitor_wait(&cache->monitor, NULL);
    }
    Entry *entry = cache->preparations_ended ? NULL : TAILQ_FIRST(&cache->queue);
    if (entry) {
        TAILQ_REMOVE(&cache->queue, entry, queue);
        entry->stage = PREPARING;
        hold(cache, entry);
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
    Entry *entry = (Entry *)map;
    size_t bytes = cache_map_bytes(map);
    monitor_lock(&cache->monitor);
    cache->preparing = NULL;
    cache->stats.preparations += prepared;
    entry->stage = prepared ? PREPARED : UNPREPARED;
    entry->retry_ns = clock_now_ns() + (FIRST_PAUSE_MS * NS_PER_MS << entry->failures);
    entry->failures += entry->failures < MAX_PAUSE_DOUBLINGS;
    let_go(cache, entry, bytes);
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
