#include "store/live/replica.h"

#include "base/blocking.h"
#include "base/memory.h"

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

bool replica_try_turn(LiveMaps *maps, LiveMap *map, Turn turn) {
    monitor_lock(&maps->table);
    bool is_free = !map->turn_taken[turn];
    map->turn_taken[turn] = true;
    monitor_unlock(&maps->table);
    return is_free;
}

MazedStatus replica_take_turn(LiveMaps *maps, LiveMap *map, Turn turn, const MazedStop *stop) {
    if (replica_try_turn(maps, map, turn)) {
        return MAZED_OK;
    }
    MazedStatus status = MAZED_OK;
    blocking_begin();
    monitor_lock(&maps->table);
    while (map->turn_taken[turn] && status == MAZED_OK) {
        status = monitor_wait(&maps->table, stop);
    }
    map->turn_taken[turn] |= status == MAZED_OK;
    monitor_unlock(&maps->table);
    blocking_end();
    return status;
}

void replica_end_turn(LiveMaps *maps, LiveMap *map, Turn turn) {
    monitor_lock(&maps->table);
    map->turn_taken[turn] = false;
    monitor_notify(&maps->table);
    monitor_unlock(&maps->table);
}

LiveVersion *replica_version(LiveMaps *maps, const LiveName *name, uint64_t since_ns,
                             bool *is_fresh) {
    monitor_lock(&maps->table);
    const LiveMap *map = replica_find(maps, name);
    LiveVersion *version = map ? map->version : NULL;
    if (version) {
        version->users++;
    }
    *is_fresh = version && replica_is_fresh(map, since_ns);
    monitor_unlock(&maps->table);
    return version;
}

LiveAccess replica_access(LiveMaps *maps, const LiveName *name, const MazedStop *stop,
                          Problem *problem) {
    LiveAccess access = {.store = maps->store, .name = name, .stop = stop, .problem = problem};
    monitor_lock(&maps->table);
    const LiveMap *map = replica_find(maps, name);
    if (map && map->version) {
        access.known = map->version->tag;
    }
    monitor_unlock(&maps->table);
    return access;
}

void replica_note_write(LiveMaps *maps, LiveMap *map) {
    monitor_lock(&maps->table);
    map->written_ns = clock_now_ns();
    monitor_unlock(&maps->table);
}

/* Returns the version that it replaces. What was sure of that one is of a later one too. */
static LiveVersion *confirm(LiveMaps *maps, LiveMap *map, LiveVersion *version,
                            uint64_t confirmed_ns) {
    monitor_lock(&maps->table);
    LiveVersion *former = map->version;
    map->version = version;
    if (confirmed_ns > map->confirmed_ns) {
        map->confirmed_ns = confirmed_ns;
    }
    monitor_unlock(&maps->table);
    return former;
}

void replica_install(LiveMaps *maps, LiveMap *map, LiveVersion *version, uint64_t confirmed_ns) {
    LiveVersion *former = confirm(maps, map, version, confirmed_ns);
    version_release(maps->cache, map->previous);
    map->previous = former;
    if (former && (!version || strcmp(former->base.text, version->base.text) != 0)) {
        MapId base = former->base;
        map->previous = NULL;
        version_release(maps->cache, former);
        cache_forget(maps->cache, &base, INT64_MAX);
    }
}

const StoredMap *replica_load(LiveMaps *maps, LiveMap *map, const LiveAccess *access,
                              LiveRows *rows, uint64_t confirmed_ns) {
    StoredMap *base = base_begin(maps->cache);
    if (!base) {
        problem_no_memory(access->problem);
        return NULL;
    }
    LiveVersion *version = version_new(rows->head.version, &base->id, &rows->overlays);
    if ((version || problem_no_memory(access->problem)) &&
        live_rows_decode(access, rows, INT64_MAX, base) &&
        problem_check(access->problem,
                      base_finish(base, &version->edits, &version->overlays, access->stop))) {
        cache_publish(maps->cache, base, CACHE_NEVER_DELETED);
        replica_install(maps, map, version, confirmed_ns);
        return base;
    }
    version_release(maps->cache, version);
    cache_release(maps->cache, base);
    return NULL;
}

/* While the store was out of reach, it may have been restored and then written past our version. */
static bool has_lost_contact(LiveMaps *maps, const LiveMap *map) {
    monitor_lock(&maps->table);
    bool has_lost = maps->looks.lost_contact_ns > map->confirmed_ns;
    monitor_unlock(&maps->table);
    return has_lost;
}

static bool advance(LiveMaps *maps, LiveMap *map, const LiveRows *rows, uint64_t confirmed_ns) {
    LiveVersion *version = version_after(map->version, rows->head.version, &rows->edits,
                                         &rows->overlays, rows->has_all_overlays);
    if (version) {
        version_share_view(version, map->version);
        version_share_view(version, map->previous);
        replica_install(maps, map, version, confirmed_ns);
    }
    return version != NULL;
}

/* Sets no problem if the changes that the database still has do not lead on from our version. */
static bool follow_changes(LiveMaps *maps, LiveMap *map, const LiveAccess *access) {
    uint64_t began_ns = clock_now_ns();
    VersionTag ours = access->known;
    LiveRows rows = {0};
    const LiveHead *head = &rows.head;
    bool ok = live_rows_read(access, ours.number, &rows);
    if (ok && head->version.stamp == ours.stamp) {
        confirm(maps, map, map->version, began_ns);
    } else if (ok) {
        ok = head->record_version <= ours.number && ours.number < head->version.number &&
             !has_lost_contact(maps, map) &&
             (advance(maps, map, &rows, began_ns) || problem_no_memory(access->problem));
    }
    live_rows_free(&rows);
    return ok;
}

const StoredMap *replica_catch_up(LiveMaps *maps, LiveMap *map, const MazedStop *stop,
                                  Problem *problem) {
    LiveAccess access = replica_access(maps, &map->name, stop, problem);
    problem->code = PROBLEM_NONE;
    const StoredMap *base = map->version ? cache_hold(maps->cache, &map->version->base) : NULL;
    if (base && !follow_changes(maps, map, &access)) {
        cache_release(maps->cache, base);
        base = NULL;
    }
    if (!base && problem->code == PROBLEM_NONE) {
        uint64_t began_ns = clock_now_ns();
        LiveRows rows = {0};
        if (live_rows_read(&access, 0, &rows)) {
            base = replica_load(maps, map, &access, &rows, began_ns);
        }
        live_rows_free(&rows);
    }
    if (problem->code == PROBLEM_MAP_NOT_FOUND || problem->code == PROBLEM_MAP_UNREADABLE) {
        replica_install(maps, map, NULL, 0);
    }
    return base;
}
