#include "store/live/live.h"

#include <inttypes.h>

#include "base/memory.h"
#include "grid/clearance.h"
#include "store/live/freshness.h"
#include "store/live/log_format.h"
#include "store/live/trial.h"
#include "store/live/upkeep.h"

LiveMaps *live_maps_start(Store *store, Cache *cache) {
    LiveMaps *maps = memory_zeroed(1, sizeof *maps);
    if (!maps) {
        return NULL;
    }
    maps->store = store;
    maps->cache = cache;
    monitor_init(&maps->table);
    bool is_shared = !store->in_memory;
    if ((is_shared && !ticker_start(&maps->sweeping, "mazed-sweep", FRESHNESS_SWEEP_MS,
                                    freshness_sweep, maps)) ||
        !ticker_start(&maps->upkeep, "mazed-upkeep", UPKEEP_PERIOD_MS, upkeep_tend_all, maps)) {
        live_maps_stop(maps);
        return NULL;
    }
    return maps;
}

void live_maps_stop(LiveMaps *maps) {
    ticker_stop(&maps->sweeping);
    ticker_stop(&maps->upkeep);
    for (LiveMap *map = replica_next(maps, NULL); map; map = replica_next(maps, map)) {
        replica_install(maps, map, NULL, 0);
    }
    monitor_destroy(&maps->table);
    memory_free(maps);
}

/* NULL on failure. */
static LiveMap *begin_turn(LiveMaps *maps, const LiveName *name, Turn turn, const MazedStop *stop,
                           Problem *problem) {
    LiveMap *map = replica_hold(maps, name);
    if (!map) {
        problem_no_memory(problem);
    } else if (!problem_check(problem, replica_take_turn(maps, map, turn, stop))) {
        replica_release(maps, map);
        return NULL;
    }
    return map;
}

static void end_turn(LiveMaps *maps, LiveMap *map, Turn turn) {
    replica_end_turn(maps, map, turn);
    replica_release(maps, map);
}

/* Both are held, or both are NULL. */
typedef struct {
    LiveVersion *version;
    const StoredMap *base;
    bool lacks_only_a_look;
} Found;

/* A store in memory has no other writers, so what was once current still is. */
static Found find_cached(LiveMaps *maps, const LiveRead *read) {
    bool is_shared = !maps->store->in_memory;
    bool is_fresh;
    LiveVersion *version =
        replica_version(maps, &read->facts.name, is_shared ? read->since_ns : 0, &is_fresh);
    bool is_new_enough = version && version->tag.number >= read->min_version;
    const StoredMap *base =
        is_new_enough && is_fresh ? cache_hold(maps->cache, &version->base) : NULL;
    if (base) {
        return (Found){version, base, false};
    }
    version_release(maps->cache, version);
    return (Found){.lacks_only_a_look = is_shared && is_new_enough && !is_fresh};
}

static Found find_in_store(LiveMaps *maps, const LiveRead *read) {
    LiveMap *map = begin_turn(maps, &read->facts.name, TURN_UPDATE, read->stop, read->problem);
    if (!map) {
        return (Found){0};
    }
    Found found = find_cached(maps, read); /* by the turn before */
    if (!found.base && (found.base = replica_catch_up(maps, map, read->stop, read->problem))) {
        found.version = map->version;
        found.version->users++;
    }
    end_turn(maps, map, TURN_UPDATE);
    return found;
}

static Found find(LiveMaps *maps, const LiveRead *read) {
    Found found = find_cached(maps, read);
    if (found.lacks_only_a_look) {
        if (!freshness_await(maps, &read->facts.name, read->since_ns, read->stop, read->problem)) {
            return (Found){0};
        }
        found = find_cached(maps, read);
    }
    return found.base ? found : find_in_store(maps, read);
}

static const StoredMap *acquire_view(LiveMaps *maps, LiveRead *read, Found found) {
    LiveVersion *version = found.version;
    if (version->tag.number < read->min_version) {
        problem_set(read->problem, PROBLEM_VERSION_AHEAD,
                    "The live map \"%s\" is at version %" PRId64 ", so version %" PRId64
                    " does not exist yet.",
                    read->facts.name.text, version->tag.number, read->min_version);
        return NULL;
    }
    if (read->overlays &&
        !problem_check(read->problem, overlays_patch(&version->overlays, NULL, read->overlays))) {
        return NULL;
    }
    cache_borrow(maps->cache, found.base);
    const StoredMap *view =
        version_view(maps->cache, version, found.base, read->stop, read->problem);
    if (view) {
        read->facts.version = version->tag.number;
        read->facts.rows = mazed_grid_rows(view->maze.grid);
        read->facts.cols = mazed_grid_cols(view->maze.grid);
        read->facts.prepared = !version->outgrows_base && mazed_map_is_prepared(found.base->map);
    }
    return view;
}

const StoredMap *live_acquire(LiveMaps *maps, LiveRead *read) {
    Found found = find(maps, read);
    if (!found.base) {
        return NULL;
    }
    const StoredMap *view = acquire_view(maps, read, found);
    if (!view) {
        cache_release(maps->cache, found.base);
    }
    version_release(maps->cache, found.version);
    return view;
}

const StoredMap *live_acquire_shape(LiveMaps *maps, LiveRead *read) {
    Found found = find(maps, read);
    version_release(maps->cache, found.version);
    return found.base;
}

static bool is_prepared(LiveMaps *maps, const LiveFacts *facts) {
    bool is_fresh;
    LiveVersion *version = replica_version(maps, &facts->name, 0, &is_fresh);
    bool prepared = version && version->tag.number == facts->version &&
                    version_is_prepared(maps->cache, version);
    version_release(maps->cache, version);
    return prepared;
}

/* A write with its turn. Once it is durable, the writer installs its version if it can do so at
 * once. Otherwise the next question catches up. */
typedef struct {
    LiveMaps *maps;
    LiveMap *map;
    LiveWrite *write;
    LiveAccess access;
    uint64_t began_ns;
} Writer;

static bool begin_write(Writer *writer, LiveMaps *maps, LiveWrite *write) {
    const LiveName *name = &write->facts.name;
    LiveMap *map = begin_turn(maps, name, TURN_WRITE, write->stop, write->problem);
    *writer = (Writer){maps, map, write, replica_access(maps, name, write->stop, write->problem),
                       clock_now_ns()};
    return map != NULL;
}

static void finish_write(const Writer *writer, const LiveHead *head, bool is_installed) {
    LiveFacts *facts = &writer->write->facts;
    if (!is_installed) {
        replica_note_write(writer->maps, writer->map);
    }
    facts->version = head->version.number;
    facts->rows = head->size.row;
    facts->cols = head->size.col;
    facts->prepared = is_prepared(writer->maps, facts);
}

/* It goes through its record too, so that every replica searches the very same grid. */
static bool install_put(const Writer *writer, LiveRows *rows) {
    LiveMap *map = writer->map;
    if (!replica_try_turn(writer->maps, map, TURN_UPDATE)) {
        return false;
    }
    LiveAccess access = writer->access;
    access.problem = &(Problem){0};
    bool is_newer = !map->version || map->version->tag.number < rows->head.version.number;
    const StoredMap *base =
        is_newer ? replica_load(writer->maps, map, &access, rows, writer->began_ns) : NULL;
    if (base) {
        cache_release(writer->maps->cache, base);
    }
    replica_end_turn(writer->maps, map, TURN_UPDATE);
    return base != NULL || !is_newer;
}

bool live_put(LiveMaps *maps, LiveWrite *write, Maze *maze, MazedRules rules, bool *created) {
    if (!trial_of_maze(maze, rules, write->stop, write->problem)) {
        maze_free(maze);
        return false;
    }
    LiveRows rows = {0};
    LiveAccess access = {.stop = write->stop, .problem = write->problem};
    Writer writer;
    bool stored = false;
    if (live_rows_encode(&access, maze, rules, &rows) && begin_write(&writer, maps, write)) {
        stored = live_rows_put(&writer.access, write->precondition, &rows, created);
        if (stored) {
            writer.map->tried_bytes = 0;
            finish_write(&writer, &rows.head, install_put(&writer, &rows));
        }
        end_turn(maps, writer.map, TURN_WRITE);
    }
    live_rows_free(&rows);
    return stored;
}

/* Removals take no memory to speak of, and nor do walls, unless a clearance re-costs the cells
 * around them. Such a patch always gets through. */
static bool needs_no_trial(const Patch *patch, const MazedGrid *grid) {
    OverlayTotals totals = overlays_total(&patch->overlays);
    if (grid_has_clearance(grid)) {
        return totals.changes + patch->edit_count == 0;
    }
    bool closes = totals.openings == 0 && totals.changes == totals.edits;
    for (size_t i = 0; i < patch->edit_count && closes; i++) {
        closes = patch->edits[i].cost == 0;
    }
    return closes;
}

/* Makes the view before the patch is stored. The first question then finds it ready. */
static bool try_out(const Writer *writer, LiveVersion *next, const StoredMap *base) {
    Cache *cache = writer->maps->cache;
    const LiveWrite *write = writer->write;
    cache_borrow(cache, base);
    const StoredMap *view = version_view(cache, next, base, write->stop, write->problem);
    if (!view) {
        return trial_explain(write->problem);
    }
    bool ok = trial_of_view(view, &writer->map->tried_bytes, write->stop, write->problem);
    if (view != base) {
        cache_release(cache, view);
    }
    return ok;
}

/* The version that the patch makes of `ours`, without its stamp. NULL on failure. */
static LiveVersion *foresee(const Writer *writer, LiveVersion *ours, const Patch *patch) {
    VersionTag tag = {.number = ours->tag.number + 1};
    EditLog edits = {0};
    LiveVersion *next = edit_log_add(&edits, patch->edits, patch->edit_count, tag.number)
                            ? version_after(ours, tag, &edits, &patch->overlays, false)
                            : NULL;
    edit_log_free(&edits);
    if (!next) {
        problem_no_memory(writer->write->problem);
        return NULL;
    }
    version_share_view(next, ours);
    if (replica_try_turn(writer->maps, writer->map, TURN_UPDATE)) {
        version_share_view(next, writer->map->previous);
        replica_end_turn(writer->maps, writer->map, TURN_UPDATE);
    }
    return next;
}

static bool install_patch(const Writer *writer, const LiveVersion *ours, LiveVersion *next,
                          const LivePatched *patched) {
    LiveMap *map = writer->map;
    if (ours->tag.stamp != patched->previous_stamp ||
        !replica_try_turn(writer->maps, map, TURN_UPDATE)) {
        return false;
    }
    bool is_next = map->version == ours;
    if (is_next) {
        next->tag = patched->head.version;
        next->users++;
        replica_install(writer->maps, map, next, writer->began_ns);
    }
    replica_end_turn(writer->maps, map, TURN_UPDATE);
    return is_next;
}

static bool store_patch(const Writer *writer, Found found, LiveVersion *next, const Patch *patch) {
    const LiveWrite *write = writer->write;
    bool has_overlays = patch->overlays.count > 0;
    if ((has_overlays &&
         !overlays_check_limits(&found.version->overlays, &next->overlays, write->problem)) ||
        (!needs_no_trial(patch, found.base->maze.grid) && !try_out(writer, next, found.base))) {
        return false;
    }
    PatchBasis basis = {found.version->tag, &found.version->overlays,
                        has_overlays ? log_overlay_bytes(&next->overlays) : 0};
    LivePatched patched;
    if (!live_rows_patch(&writer->access, write->precondition, patch, &basis, &patched)) {
        return false;
    }
    finish_write(writer, &patched.head, install_patch(writer, found.version, next, &patched));
    if (patched.wants_fold) {
        writer->map->fold_version = patched.head.version.number;
    }
    return true;
}

/* The patch is judged on the version that this replica has. If another replica's patch comes
 * between, both take effect. */
static bool patch_version(const Writer *writer, Found found, const Patch *patch) {
    const MazedGrid *grid = found.base->maze.grid;
    MazedCell size = {mazed_grid_rows(grid), mazed_grid_cols(grid)};
    if (!live_patch_fits(patch, size, writer->write->problem)) {
        return false;
    }
    LiveVersion *next = foresee(writer, found.version, patch);
    bool stored = next && store_patch(writer, found, next, patch);
    version_release(writer->maps->cache, next);
    return stored;
}

bool live_patch(LiveMaps *maps, LiveWrite *write, const Patch *patch) {
    Writer writer;
    if (!begin_write(&writer, maps, write)) {
        return false;
    }
    LiveRead read = {write->facts, .stop = write->stop, .problem = write->problem};
    Found found = find_cached(maps, &read);
    found = found.base ? found : find_in_store(maps, &read);
    bool stored = found.base && patch_version(&writer, found, patch);
    version_release(maps->cache, found.version);
    if (found.base) {
        cache_release(maps->cache, found.base);
    }
    end_turn(maps, writer.map, TURN_WRITE);
    return stored;
}

bool live_delete(LiveMaps *maps, LiveWrite *write) {
    Writer writer;
    if (!begin_write(&writer, maps, write)) {
        return false;
    }
    bool deleted = live_rows_delete(&writer.access, write->precondition);
    if (deleted) {
        replica_note_write(maps, writer.map);
    }
    if (deleted && replica_try_turn(maps, writer.map, TURN_UPDATE)) {
        replica_install(maps, writer.map, NULL, 0);
        replica_end_turn(maps, writer.map, TURN_UPDATE);
    }
    end_turn(maps, writer.map, TURN_WRITE);
    return deleted;
}

bool live_list(LiveMaps *maps, const LiveName *after, size_t limit, const MazedStop *stop,
               LiveFacts *page, size_t *count, Problem *problem) {
    LiveAccess access = {.store = maps->store, .name = after, .stop = stop, .problem = problem};
    bool listed = live_rows_list(&access, limit, page, count);
    for (size_t i = 0; listed && i < *count; i++) {
        page[i].prepared = is_prepared(maps, &page[i]);
    }
    return listed;
}
