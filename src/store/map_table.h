/* The cache's entries: found by id, and listed by last use while nobody holds them. It has no lock.
 * It neither allocates nor frees, but for map_entries_free(), so a lock around it is held briefly.
 */
#ifndef MAZED_STORE_MAP_TABLE_H
#define MAZED_STORE_MAP_TABLE_H

#include "store/index_queue.h"
#include "store/types.h"

enum { MAP_TABLE_BUCKET_BITS = 12, MAP_TABLE_BUCKETS = 1 << MAP_TABLE_BUCKET_BITS };

typedef struct MapEntry {
    StoredMap map; /* first, so that a pointer to it leads back here */
    /* The cache's: */
    bool is_loaded;
    int64_t as_of;
    int64_t deleted_at; /* the last deletion heard of while loading */
    IndexTask index;
    /* The table's: */
    size_t users;
    bool in_table;
    size_t bytes;
    uint64_t used_ns;
    LIST_ENTRY(MapEntry) chain; /* in its bucket, or among the dead */
    TAILQ_ENTRY(MapEntry) idle; /* while in the table with no users */
} MapEntry;

typedef LIST_HEAD(MapEntryList, MapEntry) MapEntryList;

/* Start it as {0}, and then with map_table_init(). */
typedef struct {
    MapEntryList buckets[MAP_TABLE_BUCKETS];
    MapEntryList dead;           /* out of the table, and without users */
    TAILQ_HEAD(, MapEntry) idle; /* least recently used first */
    size_t count;
    size_t bytes;
    size_t idle_bytes;
} MapTable;

void map_table_init(MapTable *table);
MapEntry *map_table_find(MapTable *table, const MapId *id);

/* The caller then holds the entry, which was zeroed. */
void map_table_add(MapTable *table, MapEntry *entry, const MapId *id);
void map_table_remove(MapTable *table, MapEntry *entry);

void map_table_hold(MapTable *table, MapEntry *entry);

/* `bytes` is measured after each use, since a map grows as solvers build their views of it. */
void map_table_release(MapTable *table, MapEntry *entry, size_t bytes, uint64_t now_ns);

bool map_entry_is_recent(const MapEntry *entry, uint64_t now_ns);
size_t map_table_recent_bytes(const MapTable *table, uint64_t now_ns);

/* These two need no lock. The first needs the entry held. */
size_t map_entry_measure(const MapEntry *entry);
void map_entries_free(MapEntry *dead);

/* Empties the list of the dead, and returns its first for map_entries_free(). */
MapEntry *map_table_take_dead(MapTable *table);

#endif
