/* A live map in the database. Every call is thread-safe, and safe against other replicas.
 *
 * Its cells are a record with two logs of edits on top, each in a row of its own:
 *
 *     record   up to record_version   rewritten in the background, once `older` is large
 *     older    up to older_version    rewritten when `recent` overflows into it
 *     recent   up to version          rewritten by every patch; it is in the map's main row
 *
 * So most patches change one small row in place. Every writer locks that row first.
 *
 * A patch with overlays adds a row to mazed_live_overlays. Once these take twice the space that the
 * overlays need, they are replaced by one row that holds the whole set.
 *
 * A deleted map's main row stays as a tombstone, with `bytes` 0, so that the name's versions go on
 * growing. mazed_store has the highest version of the tombstones that have been dropped.
 *
 * A failover or a restore may lose writes whose versions clients have seen. It shows in the
 * database's history (Dialect.history), of which mazed_history has the last one seen, or in a map
 * being behind a version that a replica has. Every version then jumps to the time in microseconds,
 * which is above any that can have been given out. A standby may lag, so it is never used. */
#ifndef MAZED_STORE_LIVE_ROWS_H
#define MAZED_STORE_LIVE_ROWS_H

#include "store/live/edit_log.h"
#include "store/live/types.h"
#include "store/transaction.h"

enum {
    LIVE_RECENT_EDITS = 48, /* PostgreSQL keeps a value this small within its row */
    LIVE_MOST_NAMES = 64,   /* in one call of live_rows_read_stamps() */
};

typedef struct {
    int64_t number;
    int64_t stamp; /* random, so that it tells a version from another of the same number */
} VersionTag;

/* What each call about one map is given. */
typedef struct {
    Store *store;
    const LiveName *name;
    VersionTag known; /* a version that this replica had before the call; zeros for none */
    const MazedStop *stop;
    Problem *problem;
} LiveAccess;

typedef struct {
    VersionTag version;
    MazedCell size;
    int64_t bytes; /* its share of the quota */
    int64_t record_version;
    int64_t older_version;
} LiveHead;

/* Start it as {0}, and free it on failure too. */
typedef struct {
    LiveHead head;
    MapId hash;
    Buffer record;
    EditLog edits;
    MazedOverlays overlays; /* a patch */
    bool has_all_overlays;  /* so that it is a patch of the empty set */
} LiveRows;

void live_rows_free(LiveRows *rows);

/* With `since` 0, reads a verified record and all the changes. Otherwise it reads the changes after
 * that version, which are not all of them if the record is newer. */
bool live_rows_read(const LiveAccess *access, int64_t since, LiveRows *rows);

/* Fills the maze and rules of `map` from the record and the edits up to `version`, and frees the
 * record. The caller frees the maze, on failure too. */
bool live_rows_decode(const LiveAccess *access, LiveRows *rows, int64_t version, StoredMap *map);

/* Fills the record, its hash and the size. Takes `maze` over. */
bool live_rows_encode(const LiveAccess *access, Maze *maze, MazedRules rules, LiveRows *rows);

/* Hears of a live map's current stamp. It must not allocate or wait. */
typedef void StampReader(void *owner, const LiveName *name, int64_t stamp);

/* Takes a single statement, for the named maps or, if there are none, for all. It reports no map
 * from a standby, or while a failover has yet to be dealt with by another call. */
bool live_rows_read_stamps(Store *store, const LiveName *names, size_t count, StampReader *read,
                           void *owner, const MazedStop *stop, Problem *problem);

/* The maps after the one that `access` names. */
bool live_rows_list(const LiveAccess *access, size_t limit, LiveFacts *page, size_t *count);

/* Stores what live_rows_encode() made, and fills in its head. */
bool live_rows_put(const LiveAccess *access, Precondition precondition, LiveRows *rows,
                   bool *created);

typedef struct {
    LiveHead head;
    int64_t previous_stamp;
    bool wants_fold; /* up to this version */
} LivePatched;

/* The version on which a patch has been found to keep the limits on overlays. */
typedef struct {
    VersionTag version;
    const MazedOverlays *overlays;
    size_t patched_bytes; /* about what they will take as one row, with the patch */
} PatchBasis;

/* Checks those limits again if the map has changed since. */
bool live_rows_patch(const LiveAccess *access, Precondition precondition, const Patch *patch,
                     const PatchBasis *basis, LivePatched *patched);

/* Refuses a patch that was read for a larger map. */
bool live_patch_fits(const Patch *patch, MazedCell size, Problem *problem);

bool live_rows_delete(const LiveAccess *access, Precondition precondition);

/* Moves the edits up to a version that wanted it into the record. It locks the map only to write
 * the result, and does nothing if the record has been replaced meanwhile. */
bool live_rows_fold(const LiveAccess *access, int64_t version);

#endif
