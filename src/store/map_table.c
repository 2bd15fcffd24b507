#include "store/map_table.h"

#include <string.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "format/profiles.h"
#include "grid/grid.h"

enum { RECENT_SECONDS = 300 };

void map_table_init(MapTable *table) {
    TAILQ_INIT(&table->idle);
}

static MapEntryList *bucket_of(MapTable *table, const MapId *id) {
    uint64_t digits;
    memcpy(&digits, id->text, sizeof digits);
    return &table->buckets[hash_slot(digits, MAP_TABLE_BUCKET_BITS)];
}

MapEntry *map_table_find(MapTable *table, const MapId *id) {
    MapEntry *entry = LIST_FIRST(bucket_of(table, id));
    while (entry && memcmp(entry->map.id.text, id->text, MAP_ID_LENGTH) != 0) {
        entry = LIST_NEXT(entry, chain);
    }
    return entry;
}

void map_table_add(MapTable *table, MapEntry *entry, const MapId *id) {
    entry->map.id = *id;
    entry->users = 1;
    entry->in_table = true;
    LIST_INSERT_HEAD(bucket_of(table, id), entry, chain);
    table->count++;
}

static void leave_idle(MapTable *table, MapEntry *entry) {
    TAILQ_REMOVE(&table->idle, entry, idle);
    table->idle_bytes -= entry->bytes;
}

void map_table_remove(MapTable *table, MapEntry *entry) {
    LIST_REMOVE(entry, chain);
    entry->in_table = false;
    table->count--;
    table->bytes -= entry->bytes;
    if (entry->users == 0) {
        leave_idle(table, entry);
        LIST_INSERT_HEAD(&table->dead, entry, chain);
    }
}

void map_table_hold(MapTable *table, MapEntry *entry) {
    if (entry->users++ == 0) {
        leave_idle(table, entry);
    }
}

void map_table_release(MapTable *table, MapEntry *entry, size_t bytes, uint64_t now_ns) {
    if (entry->in_table && bytes > entry->bytes) {
        table->bytes += bytes - entry->bytes;
        entry->bytes = bytes;
    }
    if (--entry->users > 0) {
        return;
    }
    if (entry->in_table) {
        TAILQ_INSERT_TAIL(&table->idle, entry, idle);
        table->idle_bytes += entry->bytes;
        entry->used_ns = now_ns;
    } else {
        LIST_INSERT_HEAD(&table->dead, entry, chain);
    }
}

bool map_entry_is_recent(const MapEntry *entry, uint64_t now_ns) {
    return now_ns < entry->used_ns + RECENT_SECONDS * NS_PER_SECOND;
}

size_t map_table_recent_bytes(const MapTable *table, uint64_t now_ns) {
    size_t bytes = table->bytes;
    const MapEntry *entry = TAILQ_FIRST(&table->idle);
    for (; entry && !map_entry_is_recent(entry, now_ns); entry = TAILQ_NEXT(entry, idle)) {
        bytes -= entry->bytes;
    }
    return bytes;
}

size_t map_entry_measure(const MapEntry *entry) {
    const StoredMap *map = &entry->map;
    if (!map->map) {
        return 0;
    }
    return sizeof *entry + grid_bytes(map->maze.grid) + grid_bytes(map->relaxed) +
           memory_size(map->maze.destinations.cells) + mazed_map_bytes(map->map) +
           (map->base ? 0 : profiles_bytes(profiles_of(&map->maze)));
}

MapEntry *map_table_take_dead(MapTable *table) {
    MapEntry *dead = LIST_FIRST(&table->dead);
    LIST_INIT(&table->dead);
    return dead;
}

void map_entries_free(MapEntry *dead) {
    while (dead) {
        MapEntry *next = LIST_NEXT(dead, chain);
        mazed_map_free(dead->map.map);
        mazed_grid_free(dead->map.relaxed);
        maze_free(&dead->map.maze);
        memory_free(dead);
        dead = next;
    }
}
