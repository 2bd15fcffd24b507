#include "store/live/version.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/profiles.h"
#include "grid/edit.h"

static MapId new_id(void) {
    static _Atomic uint64_t made;
    MapId id = {{0}};
    snprintf(id.text, sizeof id.text, "%" PRIx64, ++made);
    return id;
}

StoredMap *base_begin(Cache *cache) {
    MapId id = new_id();
    StoredMap *base;
    cache_claim(cache, &id, NULL, &base);
    return base;
}

static MazedStatus relax(StoredMap *base, const EditLog *edits, const MazedOverlays *overlays,
                         const MazedStop *stop) {
    base->relaxed = mazed_grid_overlay(base->maze.grid);
    if (!base->relaxed) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = edit_log_relax(edits, base->relaxed, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return overlays_relax(overlays, base->relaxed, stop);
}

MazedStatus base_finish(StoredMap *base, const EditLog *edits, const MazedOverlays *overlays,
                        const MazedStop *stop) {
    bool opens = edit_log_openings(edits) + overlays_total(overlays).openings > 0;
    MazedStatus status = opens ? relax(base, edits, overlays, stop) : MAZED_OK;
    if (status != MAZED_OK) {
        return status;
    }
    return maze_make_map(&base->maze, base->rules, base->relaxed, NULL, &base->map, NULL);
}

bool bases_are_alike(const StoredMap *a, const StoredMap *b) {
    bool are_alike = true;
    for (size_t part = 0; part < map_part_count(a->map) && are_alike; part++) {
        Difference difference;
        are_alike = difference_find(map_part(a->map, part)->grid, map_part(b->map, part)->grid,
                                    &difference) == MAZED_OK &&
                    difference_is_empty(&difference);
        difference_free(&difference);
    }
    return are_alike;
}

static void version_free(LiveVersion *version) {
    edit_log_free(&version->edits);
    overlays_clear(&version->overlays);
    memory_free(version);
}

void version_release(Cache *cache, LiveVersion *version) {
    while (version && --version->users == 0) {
        LiveVersion *twin = version->twin;
        if (!twin) {
            cache_forget(cache, &version->view, INT64_MAX);
        }
        version_free(version);
        version = twin;
    }
}

LiveVersion *version_after(const LiveVersion *earlier, VersionTag tag, const EditLog *edits,
                           const MazedOverlays *overlays, bool all_overlays) {
    static const MazedOverlays NONE;
    LiveVersion *version = memory_alloc(1, sizeof *version);
    if (!version) {
        return NULL;
    }
    *version = (LiveVersion){.users = 1,
                             .tag = tag,
                             .base = earlier->base,
                             .view = new_id(),
                             .outgrows_base = earlier->outgrows_base};
    if (!edit_log_extend(&version->edits, &earlier->edits) ||
        (edits && !edit_log_extend(&version->edits, edits)) ||
        overlays_patch(all_overlays ? &NONE : &earlier->overlays, overlays, &version->overlays) !=
            MAZED_OK) {
        version_free(version);
        return NULL;
    }
    return version;
}

LiveVersion *version_new(VersionTag tag, const MapId *base, const MazedOverlays *overlays) {
    return version_after(&(LiveVersion){.base = *base}, tag, NULL, overlays, true);
}

LiveVersion *version_without(const LiveVersion *version, int64_t settled) {
    LiveVersion *copy = version_after(version, version->tag, NULL, NULL, false);
    if (copy) {
        edit_log_drop_until(&copy->edits, settled);
    }
    return copy;
}

void version_share_view(LiveVersion *version, LiveVersion *earlier) {
    if (!version->twin && earlier && strcmp(version->base.text, earlier->base.text) == 0 &&
        edit_logs_match(&version->edits, &earlier->edits) &&
        overlays_match(&version->overlays, &earlier->overlays)) {
        version->twin = earlier->twin ? earlier->twin : earlier;
        version->twin->users++;
        version->view = earlier->view;
        version->outgrows_base = earlier->outgrows_base;
    }
}

static bool lay_view(const LiveVersion *version, const StoredMap *base, const MazedStop *stop,
                     StoredMap *view, Problem *problem) {
    Maze *maze = &view->maze;
    if (!problem_check(problem, maze_overlay(&base->maze, NULL, 0, stop, maze)) ||
        !problem_check(problem, edit_log_apply(&version->edits, INT64_MAX, maze->grid, stop)) ||
        !problem_check(problem, overlays_lay(&version->overlays, maze->grid, stop))) {
        return false;
    }
    view->base = base;
    view->rules = base->rules;
    MazedMapDef def = {maze->grid, base->map, view->rules, .stop = stop};
    MazedReason reason;
    MazedStatus status = mazed_map_create(&def, &view->map, &reason);
    if (status == MAZED_UNSUPPORTED) {
        return problem_fail(problem, PROBLEM_UNSUPPORTED_COMBINATION,
                            "The overlays do not suit this map: %s.", reason.text);
    }
    if (status == MAZED_OK) {
        map_keep_drafts(view->map); /* the cache may evict an idle view after its base */
    }
    return problem_check(problem, status);
}

static bool outgrows_base(const StoredMap *view) {
    bool outgrows = false;
    for (size_t part = 0; part < map_part_count(view->map); part++) {
        const Difference *difference = &map_part(view->map, part)->difference;
        outgrows |= difference->opens || difference->lowers_costs || difference->adds_moves;
    }
    return outgrows;
}

const StoredMap *version_view(Cache *cache, LiveVersion *version, const StoredMap *base,
                              const MazedStop *stop, Problem *problem) {
    if (version->edits.count == 0 && version->overlays.count == 0 && !base->relaxed) {
        version->outgrows_base = false;
        return base;
    }
    StoredMap *view;
    if (!problem_check(problem, cache_claim(cache, &version->view, stop, &view))) {
        return NULL;
    }
    if (!view->map) {
        if (!lay_view(version, base, stop, view, problem)) {
            cache_release(cache, view);
            return NULL;
        }
        cache_publish(cache, view, CACHE_NEVER_DELETED);
    }
    version->outgrows_base = outgrows_base(view);
    return view;
}

bool version_is_prepared(Cache *cache, const LiveVersion *version) {
    return !version->outgrows_base && cache_peek(cache, &version->base) == CACHED_PREPARED;
}
