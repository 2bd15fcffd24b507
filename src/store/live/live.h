/* Live maps: named, changed in place, and followed by every replica. Every call is thread-safe, and
 * may wait on the database until its MazedStop fires.
 *
 *     rows.h      a map in the database: a record and the edits since
 *     replica.h   a map in this process: a base in the cache and the edits since
 *     upkeep.h    following other replicas, and choosing what to prepare */
#ifndef MAZED_STORE_LIVE_LIVE_H
#define MAZED_STORE_LIVE_LIVE_H

#include "grid/edit.h"
#include "store/catalog.h"

enum { LIVE_NAME_MAX_LENGTH = 63 }; /* so that no name is an id */

typedef struct {
    char text[LIVE_NAME_MAX_LENGTH + 1];
} LiveName;

/* Fails if `text` does not have the form of a name. */
bool live_name_parse(const char *text, LiveName *name);

typedef struct {
    LiveName name;
    int64_t version; /* from 1 */
    int32_t rows;
    int32_t cols;
    bool prepared; /* in this process, an index serves this version */
} LiveFacts;

/* What a write asks of the version that it replaces, which is 0 if there is none. */
typedef struct {
    bool (*check)(const void *owner, int64_t version, Problem *problem); /* NULL for nothing */
    const void *owner;
} Precondition;

typedef struct LiveMaps LiveMaps;

/* One whole version, at least `min_version`, for catalog_release(). NULL on failure. */
const StoredMap *live_acquire(LiveMaps *maps, const LiveName *name, int64_t min_version,
                              const MazedStop *stop, LiveFacts *facts, Problem *problem);

/* For reading a patch: a map with the size and frame of the newest version, and other cells. */
const StoredMap *live_acquire_shape(LiveMaps *maps, const LiveName *name, const MazedStop *stop,
                                    Problem *problem);

/* These return once the write is durable, and take the map's name from `facts`. */
typedef struct {
    LiveFacts facts;
    Precondition precondition;
    const MazedStop *stop;
    Problem *problem;
} LiveWrite;

/* Takes `maze` over, whatever happens. */
bool live_put(LiveMaps *maps, LiveWrite *write, Maze *maze, MazedRules rules, bool *created);
bool live_patch(LiveMaps *maps, LiveWrite *write, const MazedEdit *edits, size_t count);
bool live_delete(LiveMaps *maps, LiveWrite *write);

/* Up to `limit` maps in the order of their names, after `after`, which may be empty. */
bool live_list(LiveMaps *maps, const LiveName *after, size_t limit, const MazedStop *stop,
               LiveFacts *page, size_t *count, Problem *problem);

#endif
