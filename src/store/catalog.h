/* Stored maps: durable in a database, cached in memory, and prepared in the background.
 * Every call is thread-safe. Those that take a MazedStop may wait on the database until then, so
 * the I/O thread must not make them. */
#ifndef MAZED_STORE_CATALOG_H
#define MAZED_STORE_CATALOG_H

#include "base/problem.h"
#include "store/types.h"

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
uint64_t catalog_max_age_ms(const Catalog *catalog);

CatalogStats catalog_stats(Catalog *catalog);

#endif
