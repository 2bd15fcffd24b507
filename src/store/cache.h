/* Decoded maps in memory. This is the lock around the table of maps (map_table.h) and the queue
 * of those that await an index (index_queue.h), with all the waiting. Thread-safe.
 *
 * The cache has no size of its own: it fills the memory budget, and gives up the least recently
 * used idle map when an allocation finds the budget short, and can be helped by that. Maps in
 * recent use keep a quarter of the budget until the last resort. A map in use is never freed; one
 * that is forgotten meanwhile leaves the table at once and goes with its last user. */
#ifndef MAZED_STORE_CACHE_H
#define MAZED_STORE_CACHE_H

#include "store/types.h"

typedef struct Cache Cache;

/* No other thread may allocate during these two. NULL when out of memory. */
Cache *cache_new(void);
void cache_free(Cache *cache);

/* Holds the map of this id, waiting if another thread is loading it. If its `map` is NULL, the
 * caller is the one to load it: it fills it in and publishes it, or else just releases it.
 * Otherwise the map counts as borrowed in the thread's memory account. */
MazedStatus cache_claim(Cache *cache, const MapId *id, const MazedStop *stop, StoredMap **map);

/* The two halves of cache_claim(), for a map that is loaded. The first is NULL for any other. */
const StoredMap *cache_hold(Cache *cache, const MapId *id);
void cache_borrow(Cache *cache, const StoredMap *map);

/* The date of a map that the log of deletions does not concern. */
#define CACHE_NEVER_DELETED (INT64_MAX - 1)

/* `as_of` dates what was loaded, as in store.h. The caller still holds the map. */
void cache_publish(Cache *cache, StoredMap *map, int64_t as_of);

/* Before publishing: no index is built until the first use after this time. */
void cache_defer_index(Cache *cache, StoredMap *map, uint64_t until_ns);

void cache_release(Cache *cache, const StoredMap *map);

/* Drops the map, or all maps if `id` is NULL, if dated before deletion `number`. */
void cache_forget(Cache *cache, const MapId *id, int64_t number);

typedef enum { CACHED_NOT, CACHED_UNPREPARED, CACHED_PREPARED } Cached;

/* It does not count as use. */
Cached cache_peek(Cache *cache, const MapId *id);

/* Fills in all but `store_up`. */
CatalogStats cache_stats(Cache *cache);

/* For one thread: waits for a map that wants an index, and holds it. One whose index was reduced
 * comes a second time, if it is still in use when there is much more memory. `*stop` fires if the
 * map is forgotten or others need the memory. NULL once cache_end_preparations() has been called.
 */
StoredMap *cache_begin_preparation(Cache *cache, size_t *memory_limit, const MazedStop **stop);

/* Releases the map. One that was not prepared is queued again by a later use, after a pause. */
void cache_finish_preparation(Cache *cache, StoredMap *map, bool prepared);

void cache_end_preparations(Cache *cache);

#endif
