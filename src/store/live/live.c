#include <inttypes.h>

#include "base/memory.h"
#include "store/live/replica.h"

/* NULL on failure. */
static LiveMap *begin_turn(LiveMaps *maps, const LiveName *name, const MazedStop *stop,
                           Problem *problem) {
    LiveMap *map = replica_hold(maps, name);
    if (!map) {
        problem_no_memory(problem);
    } else if (!problem_check(problem, replica_take_turn(maps, map, stop))) {
        replica_release(maps, map);
        return NULL;
    }
    return map;
}

static void end_turn(LiveMaps *maps, LiveMap *map) {
    replica_end_turn(maps, map);
    replica_release(maps, map);
}

/* Both are held, or both are NULL. */
typedef struct {
    LiveVersion *version;
    const StoredMap *base;
} Found;

static Found find_cached(LiveMaps *maps, const LiveName *name, int64_t min_version,
                         bool accepts_stale) {
    bool is_stale;
    Found found = {.version = replica_version(maps, name, &is_stale)};
    if (found.version && found.version->number >= min_version && (accepts_stale || !is_stale)) {
        found.base = cache_hold(maps->cache, &found.version->base);
    }
    if (!found.base) {
        version_release(maps, found.version);
        found.version = NULL;
    }
    return found;
}

static Found find_in_store(LiveMaps *maps, const LiveName *name, int64_t min_version,
                           const MazedStop *stop, Problem *problem) {
    LiveMap *map = begin_turn(maps, name, stop, problem);
    if (!map) {
        return (Found){0};
    }
    Found found = find_cached(maps, name, min_version, false); /* by the turn before */
    if (!found.base && (found.base = replica_catch_up(maps, map, true, stop, problem))) {
        found.version = replica_version(maps, name, NULL);
    }
    if (!found.base && problem->code == PROBLEM_STORE_UNAVAILABLE) {
        found = find_cached(maps, name, min_version, true);
        problem->code = found.base ? PROBLEM_NONE : problem->code;
    }
    end_turn(maps, map);
    return found;
}

static bool fill_overlay(Found found, const MazedStop *stop, StoredMap *overlay, Problem *problem) {
    const EditLog *log = &found.version->edits;
    MazedEdit *edits = edit_log_edits(log, log->count);
    MazedStatus status =
        edits ? maze_overlay(&found.base->maze, edits, log->count, stop, &overlay->maze)
              : MAZED_NO_MEMORY;
    memory_free(edits);
    if (!problem_check(problem, status)) {
        return false;
    }
    overlay->base = found.base;
    overlay->rules = found.base->rules;
    overlay->map = mazed_map_changed(found.base->map, overlay->rules,
                                     (MazedChanges){.grid = overlay->maze.grid});
    return overlay->map || problem_no_memory(problem);
}

static const StoredMap *acquire_overlay(LiveMaps *maps, Found found, const MazedStop *stop,
                                        Problem *problem) {
    StoredMap *overlay;
    if (!problem_check(problem,
                       cache_claim(maps->cache, &found.version->overlay, stop, &overlay))) {
        return NULL;
    }
    if (overlay->map) {
        return overlay;
    }
    if (!fill_overlay(found, stop, overlay, problem)) {
        cache_release(maps->cache, overlay);
        return NULL;
    }
    cache_publish(maps->cache, overlay, CACHE_NEVER_DELETED);
    return overlay;
}

const StoredMap *live_acquire(LiveMaps *maps, const LiveName *name, int64_t min_version,
                              const MazedStop *stop, LiveFacts *facts, Problem *problem) {
    Found found = find_cached(maps, name, min_version, false);
    found = found.base ? found : find_in_store(maps, name, min_version, stop, problem);
    if (!found.base) {
        return NULL;
    }
    *facts =
        (LiveFacts){.name = *name,
                    .version = found.version->number,
                    .rows = mazed_grid_rows(found.base->maze.grid),
                    .cols = mazed_grid_cols(found.base->maze.grid),
                    .prepared = !found.version->lowers && mazed_map_is_prepared(found.base->map)};
    const StoredMap *map = NULL;
    if (facts->version < min_version) {
        problem_set(problem, PROBLEM_VERSION_AHEAD,
                    "The live map \"%s\" is at version %" PRId64 ", so version %" PRId64
                    " does not exist yet.",
                    name->text, facts->version, min_version);
    } else {
        cache_borrow(maps->cache, found.base);
        map = found.version->differs ? acquire_overlay(maps, found, stop, problem) : found.base;
    }
    if (!map) {
        cache_release(maps->cache, found.base);
    }
    version_release(maps, found.version);
    return map;
}

const StoredMap *live_acquire_shape(LiveMaps *maps, const LiveName *name, const MazedStop *stop,
                                    Problem *problem) {
    Found found = find_in_store(maps, name, INT64_MAX, stop, problem);
    version_release(maps, found.version);
    return found.base;
}

static bool is_prepared(LiveMaps *maps, const LiveFacts *facts) {
    LiveVersion *version = replica_version(maps, &facts->name, NULL);
    bool prepared =
        version && version->number == facts->version && version_is_prepared(maps, version);
    version_release(maps, version);
    return prepared;
}

static void describe_write(LiveMaps *maps, const LiveHead *head, LiveFacts *facts) {
    facts->version = head->version;
    facts->rows = head->size.row;
    facts->cols = head->size.col;
    facts->prepared = is_prepared(maps, facts);
}

/* It goes through its record too, so that every replica searches the very same grid. */
bool live_put(LiveMaps *maps, LiveWrite *write, Maze *maze, MazedRules rules, bool *created) {
    LiveRows rows = {0};
    LiveMap *map = live_rows_encode(maze, rules, write->stop, &rows, write->problem)
                       ? begin_turn(maps, &write->facts.name, write->stop, write->problem)
                       : NULL;
    bool stored = map && live_rows_put(maps->store, write, &rows, created);
    if (stored) {
        Problem ignored; /* the map is durable, and its first use will load it */
        map->is_stale = true;
        const StoredMap *base = replica_load(maps, map, &rows, write->stop, &ignored);
        if (base) {
            cache_release(maps->cache, base);
        } else {
            replica_drop(maps, map);
        }
        describe_write(maps, &rows.head, &write->facts);
    }
    if (map) {
        end_turn(maps, map);
    }
    live_rows_free(&rows);
    return stored;
}

/* The patch is durable. If it cannot be applied here, the next question catches up. */
static void apply_patch(LiveMaps *maps, LiveMap *map, const LivePatched *patched,
                        const MazedEdit *edits, size_t count, const MazedStop *stop) {
    bool is_next = map->version && map->version->stamp == patched->previous_stamp;
    const StoredMap *base = is_next ? cache_hold(maps->cache, &map->version->base) : NULL;
    EditLog later = {0};
    bool applied = base && edit_log_add(&later, edits, count, patched->head.version) &&
                   replica_advance(maps, map, base, &patched->head, &later);
    edit_log_free(&later);
    map->is_stale = !applied;
    if (!base) {
        base = replica_catch_up(maps, map, false, stop, &(Problem){0});
    }
    if (base) {
        cache_release(maps->cache, base);
    }
}

bool live_patch(LiveMaps *maps, LiveWrite *write, const MazedEdit *edits, size_t count) {
    LiveMap *map = begin_turn(maps, &write->facts.name, write->stop, write->problem);
    if (!map) {
        return false;
    }
    LivePatched patched;
    bool stored = live_rows_patch(maps->store, write, edits, count, &patched);
    if (stored) {
        apply_patch(maps, map, &patched, edits, count, write->stop);
        describe_write(maps, &patched.head, &write->facts);
        if (patched.wants_fold) {
            map->fold_version = patched.head.version;
        }
    }
    end_turn(maps, map);
    return stored;
}

bool live_delete(LiveMaps *maps, LiveWrite *write) {
    LiveMap *map = begin_turn(maps, &write->facts.name, write->stop, write->problem);
    if (!map) {
        return false;
    }
    bool deleted = live_rows_delete(maps->store, write);
    if (deleted || write->problem->code == PROBLEM_MAP_NOT_FOUND) {
        replica_drop(maps, map);
    }
    end_turn(maps, map);
    return deleted;
}

bool live_list(LiveMaps *maps, const LiveName *after, size_t limit, const MazedStop *stop,
               LiveFacts *page, size_t *count, Problem *problem) {
    bool listed = live_rows_list(maps->store, after, limit, stop, page, count, problem);
    for (size_t i = 0; listed && i < *count; i++) {
        page[i].prepared = is_prepared(maps, &page[i]);
    }
    return listed;
}
