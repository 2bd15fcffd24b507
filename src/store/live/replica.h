/* The live maps that this process has in use, and the version that it has of each. Thread-safe.
 *
 * A map has two locks, called turns. Whoever replaces its version takes the update turn before it
 * reads the database, so a version is never replaced by an older one. Writers take the write turn,
 * so that they queue here and not in the database's connections. Catching up never waits for them.
 */
#ifndef MAZED_STORE_LIVE_REPLICA_H
#define MAZED_STORE_LIVE_REPLICA_H

#include <sys/queue.h>

#include "store/live/version.h"
#include "store/monitor.h"

/* What upkeep.c remembers of a map. An id is empty while there is no such base. */
typedef struct {
    MapId base;           /* the one in use, as last seen */
    MapId next_base;      /* in preparation */
    int64_t next_version; /* the edits up to this one are in the next base as they are */
    bool is_first;        /* the preparation under way is of the map as it was loaded */
    uint64_t began_ns;    /* of that preparation, or 0 */
    uint64_t build_ns;    /* how long the last one took */
    uint64_t rest_until_ns;
    uint64_t may_shorten_ns; /* when the edits may next be moved to an unprepared base */
    int64_t seen_version;
    size_t openings;    /* of that version */
    uint64_t opened_ns; /* when they last grew */
    int64_t settled_version;
    int64_t settling_version;
    uint64_t settling_since_ns;
    int64_t indexed_version; /* the settled edits up to this one need no new index */
    int64_t fold_version;
    uint64_t fold_at_ns;
} UpkeepPlan;

typedef enum { TURN_WRITE, TURN_UPDATE, TURN_COUNT } Turn;

typedef struct LiveMap {
    LiveName name;
    /* Guarded by the table's lock: */
    size_t users;
    bool turn_taken[TURN_COUNT];
    LiveVersion *version;  /* NULL until loaded; changed only with the update turn */
    uint64_t confirmed_ns; /* that version was the current one at this time, or later */
    uint64_t written_ns;   /* by when a write was made here that the version may lack */
    uint64_t look;         /* the number of the last look that was asked to include it */
    LIST_ENTRY(LiveMap) in_bucket;
    LIST_ENTRY(LiveMap) in_table;
    LiveVersion *previous;        /* the update turn's: on the same base; a door returns to it */
    size_t tried_bytes;           /* the write turn's: of the largest view that had a trial */
    _Atomic int64_t fold_version; /* asked for by a patch; 0 for none */
    UpkeepPlan plan;              /* the upkeep thread's */
} LiveMap;

/* The looks at the store (freshness.h). They are numbered from 1. */
typedef struct {
    uint64_t begun;
    uint64_t ended;
    uint64_t began_ns; /* of the last to begin */
    uint64_t may_yield_ns;
    size_t wanted_count; /* of the maps for the next; only the first are in `wanted` */
    LiveName wanted[LIVE_MOST_NAMES];
    uint64_t swept_ns; /* when the last sweep that succeeded began */
    uint64_t failed;   /* the last that the store failed, and why */
    Problem failure;
    uint64_t lost_contact_ns; /* when the last look or sweep that it failed began */
} Looks;

enum { LIVE_BUCKETS = 1024 };

struct LiveMaps {
    Store *store;
    Cache *cache;
    Monitor table; /* guards the next two. Nothing is allocated or freed under it */
    LIST_HEAD(LiveMapList, LiveMap) buckets[LIVE_BUCKETS], all;
    Looks looks;
    Ticker sweeping;
    Ticker upkeep;
};

/* These two need the table locked. */
LiveMap *replica_find(LiveMaps *maps, const LiveName *name);

static inline bool replica_is_fresh(const LiveMap *map, uint64_t since_ns) {
    return map->version && map->confirmed_ns >= since_ns && map->confirmed_ns >= map->written_ns;
}

/* A held map stays in the table. One that has no version leaves with its last user. */
LiveMap *replica_hold(LiveMaps *maps, const LiveName *name); /* NULL when out of memory */
void replica_release(LiveMaps *maps, LiveMap *map);

/* Releases `map` and holds the one after it. Both start and end are NULL. */
LiveMap *replica_next(LiveMaps *maps, LiveMap *map);

/* End a turn only if it was got. A thread that has to wait for one counts as blocked meanwhile. */
MazedStatus replica_take_turn(LiveMaps *maps, LiveMap *map, Turn turn, const MazedStop *stop);
bool replica_try_turn(LiveMaps *maps, LiveMap *map, Turn turn);
void replica_end_turn(LiveMaps *maps, LiveMap *map, Turn turn);

/* The map's version, held, or NULL. `*is_fresh` says whether it was current at `since_ns` or later,
 * and has the writes that were made here. */
LiveVersion *replica_version(LiveMaps *maps, const LiveName *name, uint64_t since_ns,
                             bool *is_fresh);

LiveAccess replica_access(LiveMaps *maps, const LiveName *name, const MazedStop *stop,
                          Problem *problem);

/* Has the map catch up before it is used again. */
void replica_note_write(LiveMaps *maps, LiveMap *map);

/* The rest need the update turn. */

/* Takes over a version that was current at `confirmed_ns` or later. With NULL it drops the map. A
 * former base leaves the cache. */
void replica_install(LiveMaps *maps, LiveMap *map, LiveVersion *version, uint64_t confirmed_ns);

/* Installs a whole map as the database had it, and returns its base, held. NULL on failure. */
const StoredMap *replica_load(LiveMaps *maps, LiveMap *map, const LiveAccess *access,
                              LiveRows *rows, uint64_t confirmed_ns);

/* Brings the map up to the database's version, and returns its base, held. NULL on failure. */
const StoredMap *replica_catch_up(LiveMaps *maps, LiveMap *map, const MazedStop *stop,
                                  Problem *problem);

#endif
