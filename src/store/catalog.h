/* Stored maps: durable in a database, cached in memory, and prepared in the background.
 * Every call is thread-safe. Those that take a MazedStop may wait on the database until then, so
 * the I/O thread must not make them. */
#ifndef MAZED_STORE_CATALOG_H
#define MAZED_STORE_CATALOG_H

#include "base/problem.h"
#include "grid/maze.h"
#include "mazed/map.h"

enum { MAP_ID_LENGTH = 64, MAP_NAME_MAX_BYTES = 200 };

/* Lower-case hexadecimal. */
typedef struct {
    char text[MAP_ID_LENGTH + 1];
} MapId;

/* Fails if `text` does not have the form of an id. */
bool map_id_parse(const char *text, MapId *id);

typedef struct {
    MapId id;
    char name[MAP_NAME_MAX_BYTES + 1]; /* UTF-8; empty for none */
    bool prepared;                     /* in this process, just now */
    int32_t rows;
    int32_t cols;
} MapFacts;

/* Read-only, and valid until released, even if the map is deleted or evicted meanwhile. */
typedef struct StoredMap {
    MapId id;
    char name[MAP_NAME_MAX_BYTES + 1];
    Maze maze;
    MazedRules rules;
    MazedMap *map;
    /* NULL unless this is a live map's version, laid over that base. It is then never prepared, and
     * whoever holds it holds the base too. */
    const struct StoredMap *base;
} StoredMap;

typedef struct {
    const char *location; /* a path, "memory", a postgresql:// URL, or NULL for the default file */
    uint64_t quota_bytes; /* 0 for none */
    /* Hears of failures that an operator should see, on any thread. May be NULL. */
    void (*warn)(const char *message);
} CatalogOptions;

typedef struct Catalog Catalog;

/* Fails only for a malformed location or lack of memory: the database may come up later. */
Catalog *catalog_open(const CatalogOptions *options, Problem *problem);

/* Every map must have been released. */
void catalog_close(Catalog *catalog);

/* Stores a map, and returns once it is durable. Takes `maze` over, whatever happens.
 * `name` may be NULL. */
bool catalog_put(Catalog *catalog, Maze *maze, MazedRules rules, const char *name,
                 const MazedStop *stop, MapFacts *facts, bool *created, Problem *problem);

/* Loads the map if need be, and has it prepared. NULL on failure. A job that cannot fit in the
 * memory budget beside the map counts as too large. */
const StoredMap *catalog_acquire(Catalog *catalog, const MapId *id, const MazedStop *stop,
                                 Problem *problem);
void catalog_release(Catalog *catalog, const StoredMap *map);

/* Up to `limit` maps in the order of their ids, after `after` unless that is NULL. */
bool catalog_list(Catalog *catalog, const MapId *after, size_t limit, const MazedStop *stop,
                  MapFacts *page, size_t *count, Problem *problem);

bool catalog_delete(Catalog *catalog, const MapId *id, const MazedStop *stop, Problem *problem);

/* For the calls of live/live.h. */
struct LiveMaps *catalog_live_maps(Catalog *catalog);

typedef struct {
    size_t cached_maps;
    size_t cached_bytes;
    uint64_t preparations;    /* finished since the start */
    uint64_t evictions;       /* of maps in recent use */
    uint64_t reduced_indexes; /* built with less memory for the sake of other maps */
    bool store_up;            /* false from a failure until such an access works again */
} CatalogStats;

CatalogStats catalog_stats(Catalog *catalog);

#endif
