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
 * A deleted map's main row stays as a tombstone, with `bytes` 0, so that the name's versions go on
 * growing. mazed_store has the highest version of the tombstones that have been dropped. */
#ifndef MAZED_STORE_LIVE_ROWS_H
#define MAZED_STORE_LIVE_ROWS_H

#include "store/live/edit_log.h"
#include "store/live/live.h"
#include "store/store.h"

enum { LIVE_RECENT_EDITS = 48 }; /* PostgreSQL keeps a value this small within its row */

typedef struct {
    int64_t version;
    int64_t stamp; /* random: after a restore, a version's number may be given out again */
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
} LiveRows;

void live_rows_free(LiveRows *rows);

/* With `since` 0, reads a verified record and all the edits. Otherwise it reads the edits after
 * that version, which are not all of them if the record is newer. */
bool live_rows_read(Store *store, const LiveName *name, int64_t since, const MazedStop *stop,
                    LiveRows *rows, Problem *problem);

/* Fills the maze and rules of `map` from the record and the edits up to `version`, and frees the
 * record. The caller frees the maze, on failure too. */
bool live_rows_decode(LiveRows *rows, const LiveName *name, int64_t version, const MazedStop *stop,
                      StoredMap *map, Problem *problem);

/* Fills the record, its hash and the size. Takes `maze` over. */
bool live_rows_encode(Maze *maze, MazedRules rules, const MazedStop *stop, LiveRows *rows,
                      Problem *problem);

/* Hears of every live map. It must not allocate or wait. */
typedef void StampReader(void *owner, const LiveName *name, int64_t stamp);

bool live_rows_read_stamps(Store *store, StampReader *read, void *owner, const MazedStop *stop,
                           Problem *problem);

bool live_rows_list(Store *store, const LiveName *after, size_t limit, const MazedStop *stop,
                    LiveFacts *page, size_t *count, Problem *problem);

/* Stores what live_rows_encode() made, and fills in its head. */
bool live_rows_put(Store *store, const LiveWrite *write, LiveRows *rows, bool *created);

typedef struct {
    LiveHead head;
    int64_t previous_stamp;
    bool wants_fold; /* up to this version */
} LivePatched;

bool live_rows_patch(Store *store, const LiveWrite *write, const MazedEdit *edits, size_t count,
                     LivePatched *patched);

bool live_rows_delete(Store *store, const LiveWrite *write);

/* Moves the edits up to a version that wanted it into the record. It locks the map only to write
 * the result, and does nothing if the record has been replaced meanwhile. */
bool live_rows_fold(Store *store, const LiveName *name, int64_t version, const MazedStop *stop,
                    Problem *problem);

#endif
