#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "store/live/replica.h"

static MapId new_id(LiveMaps *maps) {
    MapId id = {{0}};
    snprintf(id.text, sizeof id.text, "%" PRIx64, ++maps->ids_made);
    return id;
}

void version_release(LiveMaps *maps, LiveVersion *version) {
    while (version && --version->users == 0) {
        LiveVersion *twin = version->twin;
        if (!twin) {
            cache_forget(maps->cache, &version->overlay, INT64_MAX);
        }
        edit_log_free(&version->edits);
        memory_free(version);
        version = twin;
    }
}

bool version_is_prepared(LiveMaps *maps, const LiveVersion *version) {
    return !version->lowers && cache_peek(maps->cache, &version->base) == CACHED_PREPARED;
}

StoredMap *base_begin(LiveMaps *maps) {
    MapId id = new_id(maps);
    StoredMap *base;
    cache_claim(maps->cache, &id, NULL, &base);
    return base;
}

bool base_finish(LiveMaps *maps, StoredMap *base, Problem *problem) {
    base->map = mazed_map_new(base->maze.grid, base->rules, (MazedCells){0});
    if (base->map) {
        cache_publish(maps->cache, base, CACHE_NEVER_DELETED);
    }
    return base->map || problem_no_memory(problem);
}

static bool same_base(const LiveVersion *a, const LiveVersion *b) {
    return strcmp(a->base.text, b->base.text) == 0;
}

static void share_overlay(LiveVersion *version, LiveVersion *earlier) {
    if (!version->twin && earlier && same_base(version, earlier) &&
        edit_logs_match(&version->edits, &earlier->edits)) {
        version->twin = earlier->twin ? earlier->twin : earlier;
        version->twin->users++;
        version->overlay = earlier->overlay;
    }
}

static void replace_version(LiveMaps *maps, LiveMap *map, LiveVersion *version) {
    monitor_lock(&maps->table);
    LiveVersion *former = map->version;
    map->version = version;
    monitor_unlock(&maps->table);
    version_release(maps, map->previous);
    map->previous = former;
    if (former && !(version && same_base(former, version))) {
        MapId base = former->base;
        map->previous = NULL;
        version_release(maps, former);
        cache_forget(maps->cache, &base, INT64_MAX);
    }
}

void replica_drop(LiveMaps *maps, LiveMap *map) {
    replace_version(maps, map, NULL);
}

bool replica_install(LiveMaps *maps, LiveMap *map, const StoredMap *base, int64_t number,
                     int64_t stamp, EditLog *edits) {
    LiveVersion *version = memory_alloc(1, sizeof *version);
    if (!version) {
        edit_log_free(edits);
        return false;
    }
    edit_log_find_effects(edits, base->maze.grid);
    *version = (LiveVersion){.users = 1,
                             .number = number,
                             .stamp = stamp,
                             .base = base->id,
                             .overlay = new_id(maps),
                             .edits = *edits,
                             .differs = edit_log_has_effect(edits, edits->count, EFFECT_RAISES),
                             .lowers = edit_log_has_effect(edits, edits->count, EFFECT_LOWERS)};
    *edits = (EditLog){0};
    share_overlay(version, map->version);
    share_overlay(version, map->previous);
    replace_version(maps, map, version);
    return true;
}

static bool confirm(LiveMap *map) {
    map->is_stale = map->lost_contact = false;
    return true;
}

bool replica_advance(LiveMaps *maps, LiveMap *map, const StoredMap *base, const LiveHead *head,
                     const EditLog *later) {
    EditLog edits = {0};
    bool ok = edit_log_extend(&edits, &map->version->edits) && edit_log_extend(&edits, later) &&
              replica_install(maps, map, base, head->version, head->stamp, &edits);
    edit_log_free(&edits);
    return ok && confirm(map);
}

const StoredMap *replica_load(LiveMaps *maps, LiveMap *map, LiveRows *rows, const MazedStop *stop,
                              Problem *problem) {
    const LiveHead *head = &rows->head;
    StoredMap *base = base_begin(maps);
    if (!base) {
        problem_no_memory(problem);
        return NULL;
    }
    if (live_rows_decode(rows, &map->name, head->version, stop, base, problem) &&
        base_finish(maps, base, problem) &&
        (replica_install(maps, map, base, head->version, head->stamp, &(EditLog){0}) ||
         problem_no_memory(problem))) {
        confirm(map);
        return base;
    }
    cache_forget(maps->cache, &base->id, INT64_MAX);
    cache_release(maps->cache, base);
    return NULL;
}

/* Sets no problem if the edits that the database still has do not lead on from our version. */
static bool follow_edits(LiveMaps *maps, LiveMap *map, const StoredMap *base, const MazedStop *stop,
                         Problem *problem) {
    int64_t ours = map->version->number;
    LiveRows rows = {0};
    const LiveHead *head = &rows.head;
    bool ok = live_rows_read(maps->store, &map->name, ours, stop, &rows, problem);
    if (ok && head->stamp == map->version->stamp) {
        confirm(map);
    } else if (ok) {
        map->is_stale = true;
        ok = head->record_version <= ours && ours < head->version && !map->lost_contact &&
             (replica_advance(maps, map, base, head, &rows.edits) || problem_no_memory(problem));
    }
    live_rows_free(&rows);
    return ok;
}

const StoredMap *replica_catch_up(LiveMaps *maps, LiveMap *map, bool may_load,
                                  const MazedStop *stop, Problem *problem) {
    problem->code = PROBLEM_NONE;
    const StoredMap *base = map->version ? cache_hold(maps->cache, &map->version->base) : NULL;
    if (!base) {
        replica_drop(maps, map);
    } else if (!follow_edits(maps, map, base, stop, problem)) {
        cache_release(maps->cache, base);
        base = NULL;
    }
    if (!base && may_load && problem->code == PROBLEM_NONE) {
        LiveRows rows = {0};
        if (live_rows_read(maps->store, &map->name, 0, stop, &rows, problem)) {
            base = replica_load(maps, map, &rows, stop, problem);
        }
        live_rows_free(&rows);
    }
    if (problem->code == PROBLEM_MAP_NOT_FOUND || problem->code == PROBLEM_MAP_UNREADABLE) {
        replica_drop(maps, map);
    }
    return base;
}
