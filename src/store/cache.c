/* The lock is held only to move entries between lists. Nothing is allocated under it, since the
 * reclaimer takes it, and nothing is freed under it, since freeing an index takes a while. */
#include "store/cache.h"

#include <string.h>
#include <sys/queue.h>

#include "base/blocking.h"
#include "budget/budget.h"
#include "grid/grid.h"
#include "store/index_limit.h"
#include "store/monitor.h"

enum {
    BUCKET_BITS = 12,
    MAX_ENTRIES = 4 << BUCKET_BITS, /* keeps the chains short, however small the maps */
    FIRST_PAUSE_MS = 250,           /* before a map is queued again; it doubles each time */
    MAX_PAUSE_DOUBLINGS = 8,
    YIELD_MS = 100, /* how long requests wait for a preparation to give up its memory */
    RECENT_S = 300,
    REBUILD_GAIN = 4, /* a reduced index is built again for this many times the memory */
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
    uint64_t used_ns;
    size_t reduced_to;       /* the limit of its index, plus one, if that was reduced; else 0 */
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
    TAILQ_HEAD(, Entry) queue; /* for preparation, most recently used first */
    size_t idle_bytes;
    Entry *preparing;
    IndexLimit limit; /* of that preparation */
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

static void leave_idle(Cache *cache, Entry *entry) {
    TAILQ_REMOVE(&cache->idle, entry, idle);
    cache->idle_bytes -= entry->bytes;
}

static bool is_recent(const Entry *entry, uint64_t now_ns) {
    return now_ns < entry->used_ns + RECENT_S * NS_PER_SECOND;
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
        leave_idle(cache, entry);
        LIST_INSERT_HEAD(&cache->dead, entry, chain);
    }
}

static bool evict_oldest(Cache *cache) {
    Entry *oldest = TAILQ_FIRST(&cache->idle);
    if (oldest) {
        cache->stats.evictions += is_recent(oldest, clock_now_ns());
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

static bool may_evict(const Cache *cache, ReclaimStep step, size_t bytes_needed) {
    const Entry *oldest = TAILQ_FIRST(&cache->idle);
    return oldest && cache->idle_bytes >= bytes_needed &&
           (step == RECLAIM_ALL || cache->stats.cached_bytes > memory_budget() / 4 ||
            !is_recent(oldest, clock_now_ns()));
}

/* It is called again until there is enough. */
static bool reclaim(void *owner, ReclaimStep step, size_t bytes_needed) {
    Cache *cache = owner;
    if (step == RECLAIM_SCRATCH) {
        return false;
    }
    monitor_lock(&cache->monitor);
    bool freed =
        may_evict(cache, step, bytes_needed) ? evict_oldest(cache) : interrupt_preparation(cache);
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
        leave_idle(cache, entry);
    }
}

static void ask_for_index(Cache *cache, Entry *entry) {
    bool wants_one = entry->stage == UNPREPARED || (entry->stage == PREPARED && entry->reduced_to);
    if (entry->stage == QUEUED) {
        TAILQ_REMOVE(&cache->queue, entry, queue);
        TAILQ_INSERT_HEAD(&cache->queue, entry, queue);
    } else if (wants_one && clock_now_ns() >= entry->retry_ns) {
        entry->stage = QUEUED;
        TAILQ_INSERT_HEAD(&cache->queue, entry, queue);
        monitor_notify(&cache->monitor);
    }
}

static StoredMap *use(Cache *cache, Entry *entry) {
    hold(cache, entry);
    ask_for_index(cache, entry);
    return &entry->map;
}

static void add_to_table(Cache *cache, Entry *entry, const MapId *id) {
    entry->map.id = *id;
    entry->users = 1;
    entry->in_table = true;
    LIST_INSERT_HEAD(bucket_of(cache, id), entry, chain);
    cache->stats.cached_maps++;
}

/* Another thread is waiting on the store for this map. The lock is let go of meanwhile. */
static MazedStatus wait_for_load(Cache *cache, const MapId *id, const MazedStop *stop) {
    MazedStatus status = MAZED_OK;
    monitor_unlock(&cache->monitor);
    blocking_begin();
    monitor_lock(&cache->monitor);
    for (const Entry *entry;
         status == MAZED_OK && (entry = find(cache, id)) && entry->stage == LOADING;) {
        status = monitor_wait(&cache->monitor, stop);
    }
    monitor_unlock(&cache->monitor);
    blocking_end();
    monitor_lock(&cache->monitor);
    return status;
}

MazedStatus cache_claim(Cache *cache, const MapId *id, const MazedStop *stop, StoredMap **map) {
    MazedStatus status = MAZED_OK;
    Entry *fresh = NULL;
    *map = NULL;
    monitor_lock(&cache->monitor);
    while (!*map && status == MAZED_OK) {
        Entry *entry = find(cache, id);
        if (entry && entry->stage == LOADING) {
            status = wait_for_load(cache, id, stop);
        } else if (entry) {
            *map = use(cache, entry);
            memory_borrow(entry->bytes);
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

const StoredMap *cache_hold(Cache *cache, const MapId *id) {
    monitor_lock(&cache->monitor);
    Entry *entry = find(cache, id);
    const StoredMap *map = entry && entry->stage != LOADING ? use(cache, entry) : NULL;
    monitor_unlock(&cache->monitor);
    return map;
}

void cache_borrow(Cache *cache, const StoredMap *map) {
    monitor_lock(&cache->monitor);
    memory_borrow(((const Entry *)map)->bytes);
    monitor_unlock(&cache->monitor);
}

void cache_publish(Cache *cache, StoredMap *map, int64_t as_of) {
    Entry *entry = (Entry *)map;
    monitor_lock(&cache->monitor);
    entry->as_of = as_of;
    entry->stage = map->base ? PREPARED : UNPREPARED;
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

static size_t bytes_of(const StoredMap *map) {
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
        cache->idle_bytes += entry->bytes;
        entry->used_ns = clock_now_ns();
    } else if (entry->users == 0) {
        LIST_INSERT_HEAD(&cache->dead, entry, chain);
    }
}

void cache_release(Cache *cache, const StoredMap *map) {
    size_t bytes = bytes_of(map);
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

Cached cache_peek(Cache *cache, const MapId *id) {
    monitor_lock(&cache->monitor);
    const Entry *entry = find(cache, id);
    Cached cached = !entry || entry->stage == LOADING       ? CACHED_NOT
                    : mazed_map_is_prepared(entry->map.map) ? CACHED_PREPARED
                                                            : CACHED_UNPREPARED;
    monitor_unlock(&cache->monitor);
    return cached;
}

CatalogStats cache_stats(Cache *cache) {
    monitor_lock(&cache->monitor);
    CatalogStats stats = cache->stats;
    monitor_unlock(&cache->monitor);
    return stats;
}

static void postpone(Entry *entry) {
    entry->retry_ns = clock_now_ns() + (FIRST_PAUSE_MS * NS_PER_MS << entry->failures);
    entry->failures += entry->failures < MAX_PAUSE_DOUBLINGS;
}

static size_t cells_of(const Entry *entry) {
    return (size_t)entry->map.maze.grid->rows * (size_t)entry->map.maze.grid->cols;
}

static IndexLimit limit_for(const Cache *cache, const Entry *entry) {
    IndexDemand demand = {.cells = cells_of(entry), .taken_bytes = cache->stats.cached_bytes};
    uint64_t now_ns = clock_now_ns();
    const Entry *each = TAILQ_FIRST(&cache->idle);
    for (; each && !is_recent(each, now_ns); each = TAILQ_NEXT(each, idle)) {
        demand.taken_bytes -= each->bytes;
    }
    TAILQ_FOREACH(each, &cache->queue, queue) {
        demand.waiting_cells += each->reduced_to ? 0 : cells_of(each);
    }
    return index_limit_for(demand, memory_budget());
}

/* Waits for a map whose index is worth building, and sets the cache's limit for it. */
static Entry *next_to_prepare(Cache *cache) {
    while (!cache->preparations_ended) {
        Entry *entry = TAILQ_FIRST(&cache->queue);
        if (!entry) {
            monitor_wait(&cache->monitor, NULL);
            continue;
        }
        TAILQ_REMOVE(&cache->queue, entry, queue);
        cache->limit = limit_for(cache, entry);
        if (cache->limit.bytes / REBUILD_GAIN >= entry->reduced_to) {
            return entry;
        }
        entry->stage = PREPARED;
        postpone(entry);
    }
    return NULL;
}

StoredMap *cache_begin_preparation(Cache *cache, size_t *memory_limit, const MazedStop **stop) {
    monitor_lock(&cache->monitor);
    Entry *entry = next_to_prepare(cache);
    if (entry) {
        *memory_limit = cache->limit.bytes;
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
    size_t bytes = bytes_of(map);
    monitor_lock(&cache->monitor);
    cache->preparing = NULL;
    cache->stats.preparations += prepared;
    if (prepared) {
        bool is_reduced = cache->limit.is_reduced && !entry->reduced_to; /* rebuilt only once */
        entry->reduced_to = is_reduced ? cache->limit.bytes + 1 : 0;
        cache->stats.reduced_indexes += is_reduced;
    }
    entry->stage = prepared ? PREPARED : UNPREPARED;
    postpone(entry);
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
