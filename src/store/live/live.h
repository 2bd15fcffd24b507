/* Live maps: named, changed in place, and seen alike by every replica. Every call is thread-safe,
 * and may wait on the database until its MazedStop fires.
 *
 *     rows.h        a map in the database: a record, the edits since, and its overlays
 *     version.h     a version in memory: a base in the cache, the edits since, and its overlays
 *     replica.h     which version of each map this process has, and catching up
 *     freshness.h   making sure that it is still the current one
 *     upkeep.h      the background work, such as choosing what to prepare */
#ifndef MAZED_STORE_LIVE_LIVE_H
#define MAZED_STORE_LIVE_LIVE_H

#include "store/cache.h"
#include "store/live/types.h"
#include "store/transaction.h"

/* Starts the background threads. NULL when out of memory. */
LiveMaps *live_maps_start(Store *store, Cache *cache);
void live_maps_stop(LiveMaps *maps);

/* The caller gives the name in `facts`, and a read that succeeds fills in the rest. */
typedef struct {
    LiveFacts facts;
    uint64_t since_ns; /* the version must have been the current one at this time, or later */
    int64_t min_version;
    MazedOverlays *overlays; /* unless NULL, gets the version's, for overlays_clear() */
    const MazedStop *stop;
    Problem *problem;
} LiveRead;

/* One whole version, for catalog_release(). NULL on failure. */
const StoredMap *live_acquire(LiveMaps *maps, LiveRead *read);

/* For reading a patch: a map with the size and frame of such a version, and other cells. */
const StoredMap *live_acquire_shape(LiveMaps *maps, LiveRead *read);

/* These return once the write is durable. They refuse a map that this process would lack the memory
 * to answer questions about. live_put() takes `maze` over, whatever happens. */
bool live_put(LiveMaps *maps, LiveWrite *write, Maze *maze, MazedRules rules, bool *created);
bool live_patch(LiveMaps *maps, LiveWrite *write, const Patch *patch);
bool live_delete(LiveMaps *maps, LiveWrite *write);

/* Up to `limit` maps in the order of their names, after `after`, which may be empty. */
bool live_list(LiveMaps *maps, const LiveName *after, size_t limit, const MazedStop *stop,
               LiveFacts *page, size_t *count, Problem *problem);

#endif
