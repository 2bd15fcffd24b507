#include "base/blocking.h"
#include "base/memory.h"
#include "store/live/replica.h"

static struct LiveMapList *bucket_of(LiveMaps *maps, const LiveName *name) {
    size_t hash = 0;
    for (const char *letter = name->text; *letter; letter++) {
        hash = hash * 31 + (unsigned char)*letter;
    }
    return &maps->buckets[hash % LIVE_BUCKETS];
}

LiveMap *replica_find(LiveMaps *maps, const LiveName *name) {
    LiveMap *map = LIST_FIRST(bucket_of(maps, name));
    while (map && strcmp(map->name.text, name->text) != 0) {
        map = LIST_NEXT(map, in_bucket);
    }
    return map;
}

LiveMap *replica_hold(LiveMaps *maps, const LiveName *name) {
    LiveMap *fresh = memory_zeroed(1, sizeof *fresh);
    monitor_lock(&maps->table);
    LiveMap *map = replica_find(maps, name);
    if (!map && fresh) {
        map = fresh;
        fresh = NULL;
        map->name = *name;
        LIST_INSERT_HEAD(bucket_of(maps, name), map, in_bucket);
        LIST_INSERT_HEAD(&maps->all, map, in_table);
    }
    if (map) {
        map->users++;
    }
    monitor_unlock(&maps->table);
    memory_free(fresh);
    return map;
}

void replica_release(LiveMaps *maps, LiveMap *map) {
    monitor_lock(&maps->table);
    bool leaves = --map->users == 0 && !map->version;
    if (leaves) {
        LIST_REMOVE(map, in_bucket);
        LIST_REMOVE(map, in_table);
    }
    monitor_unlock(&maps->table);
    if (leaves) {
        cache_forget(maps->cache, &map->plan.next_base, INT64_MAX);
        memory_free(map);
    }
}

LiveMap *replica_next(LiveMaps *maps, LiveMap *map) {
    monitor_lock(&maps->table);
    LiveMap *next = map ? LIST_NEXT(map, in_table) : LIST_FIRST(&maps->all);
    if (next) {
        next->users++;
    }
    monitor_unlock(&maps->table);
    if (map) {
        replica_release(maps, map);
    }
    return next;
}

static MazedStatus take_turn(LiveMaps *maps, LiveMap *map, bool waits, const MazedStop *stop) {
    MazedStatus status = MAZED_OK;
    blocking_begin();
    monitor_lock(&maps->table);
    while (map->turn_taken && status == MAZED_OK) {
        status = waits ? monitor_wait(&maps->table, stop) : MAZED_ABANDONED;
    }
    map->turn_taken |= status == MAZED_OK;
    monitor_unlock(&maps->table);
    if (status != MAZED_OK) {
        blocking_end();
    }
    return status;
}

MazedStatus replica_take_turn(LiveMaps *maps, LiveMap *map, const MazedStop *stop) {
    return take_turn(maps, map, true, stop);
}

bool replica_try_turn(LiveMaps *maps, LiveMap *map) {
    return take_turn(maps, map, false, NULL) == MAZED_OK;
}

void replica_end_turn(LiveMaps *maps, LiveMap *map) {
    monitor_lock(&maps->table);
    map->turn_taken = false;
    monitor_notify(&maps->table);
    monitor_unlock(&maps->table);
    blocking_end();
}

LiveVersion *replica_version(LiveMaps *maps, const LiveName *name, bool *is_stale) {
    monitor_lock(&maps->table);
    const LiveMap *map = replica_find(maps, name);
    LiveVersion *version = map ? map->version : NULL;
    if (version) {
        version->users++;
    }
    if (is_stale) {
        *is_stale = map && map->is_stale;
    }
    monitor_unlock(&maps->table);
    return version;
}
