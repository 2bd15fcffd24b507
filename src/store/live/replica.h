/* The live maps that this process has in use.
 *
 * A version is a base and the edits since. The base is an entry of the cache like any stored map,
 * under an id that no record has, so it is prepared and evicted like one. The first question about
 * a version adds a second entry: the base with the edits laid over it. Nothing here keeps either in
 * the cache, and a map whose base is gone is loaded again.
 *
 * Questions only read a LiveVersion. Whoever changes a map, here or in the database, first takes
 * that map's turn, so what the database tells it is never older than what it replaces. */
#ifndef MAZED_STORE_LIVE_REPLICA_H
#define MAZED_STORE_LIVE_REPLICA_H

#include <sys/queue.h>

#include "store/cache.h"
#include "store/live/rows.h"
#include "store/monitor.h"

/* Read-only. */
typedef struct LiveVersion {
    atomic_size_t users;
    int64_t number;
    int64_t stamp;
    MapId base;
    MapId overlay;
    struct LiveVersion *twin; /* held: an earlier one whose overlay this shares, or NULL */
    EditLog edits;            /* with their effects on the base */
    bool differs;             /* from the base */
    bool lowers;              /* some cost of the base, or opens a wall */
} LiveVersion;

/* What upkeep.c remembers of a map. An id is empty while there is no such base. */
typedef struct {
    MapId base;           /* the one in use, as last seen */
    MapId next_base;      /* in preparation */
    int64_t next_version; /* the edits up to this one are in the next base as they are */
    uint64_t began_ns;    /* of the preparation under way, or 0 */
    uint64_t build_ns;    /* how long the last one took */
    uint64_t rest_until_ns;
    size_t edit_count; /* as last seen */
    int64_t settled_version;
    int64_t settling_version;
    uint64_t settling_since_ns;
    int64_t fold_version;
    uint64_t fold_at_ns;
} UpkeepPlan;

typedef struct LiveMap {
    LiveName name;
    /* Guarded by the table's lock: */
    size_t users;
    bool turn_taken;
    LiveVersion *version; /* NULL until loaded; changed only by who has the turn */
    LIST_ENTRY(LiveMap) in_bucket;
    LIST_ENTRY(LiveMap) in_table;
    /* Guarded by the turn: */
    LiveVersion *previous; /* on the same base, or NULL; a door returns to it */
    /* Any thread's: */
    atomic_bool is_stale;         /* the database has a version that could not be caught up with */
    atomic_bool lost_contact;     /* so the database may no longer have this version in its past */
    _Atomic int64_t fold_version; /* asked for by a patch; 0 for none */
    bool is_confirmed;            /* the following thread's */
    UpkeepPlan plan;              /* the upkeep thread's */
} LiveMap;

enum { LIVE_BUCKETS = 1024 };

struct LiveMaps {
    Store *store;
    Cache *cache;
    Monitor table; /* nothing is allocated or freed under it */
    LIST_HEAD(LiveMapList, LiveMap) buckets[LIVE_BUCKETS], all;
    _Atomic uint64_t ids_made;
    Ticker following;
    Ticker upkeep;
};

/* With the table locked. */
LiveMap *replica_find(LiveMaps *maps, const LiveName *name);

/* A held map stays in the table. One that has no version leaves with its last user. */
LiveMap *replica_hold(LiveMaps *maps, const LiveName *name); /* NULL when out of memory */
void replica_release(LiveMaps *maps, LiveMap *map);

/* Releases `map` and holds the one after it. Both start and end are NULL. */
LiveMap *replica_next(LiveMaps *maps, LiveMap *map);

/* The thread counts as blocked until it ends the turn, which it must do if this returns MAZED_OK.
 */
MazedStatus replica_take_turn(LiveMaps *maps, LiveMap *map, const MazedStop *stop);
bool replica_try_turn(LiveMaps *maps, LiveMap *map);
void replica_end_turn(LiveMaps *maps, LiveMap *map);

/* The current version, held, or NULL. `is_stale` may be NULL. */
LiveVersion *replica_version(LiveMaps *maps, const LiveName *name, bool *is_stale);
void version_release(LiveMaps *maps, LiveVersion *version);

/* Whether an index serves it. */
bool version_is_prepared(LiveMaps *maps, const LiveVersion *version);

/* Claims a new entry of the cache, for the caller to give a maze and rules. NULL for no memory. */
StoredMap *base_begin(LiveMaps *maps);

/* Publishes it, and so has it prepared. The caller releases it, on failure too. */
bool base_finish(LiveMaps *maps, StoredMap *base, Problem *problem);

/* The rest need the map's turn, and hold the `base` that they are given or return. */

/* Makes the version of `number` and `stamp` the current one, and takes `edits` over. A former base
 * leaves the cache. It fails only for lack of memory. */
bool replica_install(LiveMaps *maps, LiveMap *map, const StoredMap *base, int64_t number,
                     int64_t stamp, EditLog *edits);

/* Installs the current version with `later` edits added. */
bool replica_advance(LiveMaps *maps, LiveMap *map, const StoredMap *base, const LiveHead *head,
                     const EditLog *later);

/* Installs a whole map as the database has it, and returns its base. NULL on failure. */
const StoredMap *replica_load(LiveMaps *maps, LiveMap *map, LiveRows *rows, const MazedStop *stop,
                              Problem *problem);

/* Brings the map up to the database's version, and returns its base. NULL on failure. If that
 * takes the whole record and not `may_load`, it only marks the map as stale, and sets no problem.
 */
const StoredMap *replica_catch_up(LiveMaps *maps, LiveMap *map, bool may_load,
                                  const MazedStop *stop, Problem *problem);

void replica_drop(LiveMaps *maps, LiveMap *map);

#endif
