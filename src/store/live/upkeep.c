#include "store/live/upkeep.h"

#include <stdlib.h>

#include "base/memory.h"
#include "store/live/replica.h"

enum {
    FOLLOW_PERIOD_MS = 200,
    UPKEEP_PERIOD_MS = 100,
    /* An edit has settled once it has stood for several builds' time, within these bounds. */
    BUILDS_TO_SETTLE = 4,
    LEAST_SETTLE_MS = 1000,
    MOST_SETTLE_MS = 60000,
    /* Each version costs as much as its edits, so more than these do not wait for an index. */
    MANY_EDITS = 4096,
    /* By then the other replicas have the edits, and need not load the new record. */
    FOLD_DELAY_MS = 1000,
};

static void confirm_stamp(void *owner, const LiveName *name, int64_t stamp) {
    LiveMaps *maps = owner;
    monitor_lock(&maps->table);
    LiveMap *map = replica_find(maps, name);
    if (map && map->version && map->version->stamp == stamp) {
        map->is_confirmed = true;
    }
    monitor_unlock(&maps->table);
}

/* If the turn is taken, its holder is talking to the database about this map anyway. */
static void catch_up(LiveMaps *maps, LiveMap *map, bool may_load, const MazedStop *stop) {
    if (!replica_try_turn(maps, map)) {
        return;
    }
    Problem problem = {0}; /* the store has warned of it */
    const StoredMap *base =
        map->version ? replica_catch_up(maps, map, may_load, stop, &problem) : NULL;
    if (base) {
        cache_release(maps->cache, base);
    } else if (may_load && problem.code != PROBLEM_STORE_UNAVAILABLE) {
        replica_drop(maps, map); /* a question may try again */
    }
    replica_end_turn(maps, map);
}

static void follow(void *owner, const MazedStop *stop) {
    LiveMaps *maps = owner;
    LiveMap *map = replica_next(maps, NULL);
    bool reached =
        map && live_rows_read_stamps(maps->store, confirm_stamp, maps, stop, &(Problem){0});
    for (; map; map = replica_next(maps, map)) {
        if (!reached || map->is_confirmed) {
            map->lost_contact = !reached;
        } else if (!map->is_stale) {
            catch_up(maps, map, false, stop);
        }
        map->is_confirmed = false;
    }
}

static void drop_next_base(LiveMaps *maps, UpkeepPlan *plan) {
    if (plan->next_base.text[0]) {
        cache_forget(maps->cache, &plan->next_base, INT64_MAX);
        plan->next_base = (MapId){{0}};
    }
}

static int dearest_first(const void *a, const void *b) {
    double first = ((const MazedEdit *)a)->cost;
    double second = ((const MazedEdit *)b)->cost;
    return (first < second) - (first > second);
}

/* The settled edits as they are, and then the others at their lowest. */
static MazedStatus make_next_maze(const Maze *maze, const EditLog *log, int64_t settled_version,
                                  const MazedStop *stop, Maze *next) {
    size_t settled = edit_log_count_until(log, settled_version);
    MazedEdit *edits = edit_log_edits(log, log->count);
    if (!edits) {
        return MAZED_NO_MEMORY;
    }
    size_t count = settled;
    for (const LogEntry *entry = log->entries + settled; entry < log->entries + log->count;
         entry++) {
        edits[count] = (MazedEdit){entry->edit.area, entry->lowest_cost};
        count += entry->lowest_cost > 0;
    }
    qsort(edits + settled, count - settled, sizeof *edits, dearest_first);
    MazedStatus status = maze_edit(maze, edits, count, stop, next);
    memory_free(edits);
    return status;
}

static void rest(UpkeepPlan *plan, uint64_t for_ns) {
    plan->began_ns = 0;
    plan->rest_until_ns = clock_now_ns() + for_ns;
}

static uint64_t settle_ns(const UpkeepPlan *plan) {
    uint64_t ms = BUILDS_TO_SETTLE * plan->build_ns / NS_PER_MS;
    ms = ms < LEAST_SETTLE_MS ? LEAST_SETTLE_MS : ms;
    return (ms > MOST_SETTLE_MS ? MOST_SETTLE_MS : ms) * NS_PER_MS;
}

static void begin_next_base(LiveMaps *maps, UpkeepPlan *plan, const LiveVersion *version,
                            int64_t settled_version, const MazedStop *stop) {
    drop_next_base(maps, plan);
    const StoredMap *base = cache_hold(maps->cache, &version->base);
    StoredMap *next = base ? base_begin(maps) : NULL;
    rest(plan, settle_ns(plan)); /* in case it fails */
    if (next) {
        next->rules = base->rules;
        if (make_next_maze(&base->maze, &version->edits, settled_version, stop, &next->maze) ==
                MAZED_OK &&
            base_finish(maps, next, &(Problem){0})) {
            plan->next_base = next->id;
            plan->next_version = settled_version;
            plan->began_ns = clock_now_ns();
            plan->rest_until_ns = 0;
        }
        cache_release(maps->cache, next);
    }
    if (base) {
        cache_release(maps->cache, base);
    }
}

/* Moves the map to a base that has its edits up to `settled_version`. The later edits cover every
 * other cell in which the bases differ. Returns false if the map has been loaded anew meanwhile. */
static bool switch_base(LiveMaps *maps, LiveMap *map, const MapId *id, int64_t settled_version,
                        const MazedStop *stop) {
    if (replica_take_turn(maps, map, stop) != MAZED_OK) {
        return false;
    }
    const LiveVersion *version = map->version;
    bool is_same = version && strcmp(version->base.text, map->plan.base.text) == 0;
    const StoredMap *base = is_same ? cache_hold(maps->cache, id) : NULL;
    EditLog edits = {0};
    bool switched = base && edit_log_extend(&edits, &version->edits);
    if (switched) {
        edit_log_drop_until(&edits, settled_version);
        for (size_t i = 0; i < edits.count; i++) {
            edits.entries[i].effect = EFFECT_UNKNOWN;
        }
        switched = replica_install(maps, map, base, version->number, version->stamp, &edits);
    }
    if (base) {
        cache_release(maps->cache, base);
    }
    replica_end_turn(maps, map);
    return switched;
}

static void switch_to_next_base(LiveMaps *maps, LiveMap *map, const MazedStop *stop) {
    UpkeepPlan *plan = &map->plan;
    if (plan->next_base.text[0] &&
        switch_base(maps, map, &plan->next_base, plan->next_version, stop)) {
        plan->base = plan->next_base;
        plan->next_base = (MapId){{0}};
    }
    drop_next_base(maps, plan);
}

static void await_preparation(LiveMaps *maps, LiveMap *map, const MazedStop *stop) {
    UpkeepPlan *plan = &map->plan;
    bool has_next = plan->next_base.text[0];
    Cached cached = cache_peek(maps->cache, has_next ? &plan->next_base : &plan->base);
    if (cached == CACHED_UNPREPARED) {
        /* No question uses the next base, and only a use starts a failed build again. */
        const StoredMap *next = has_next ? cache_hold(maps->cache, &plan->next_base) : NULL;
        if (next) {
            cache_release(maps->cache, next);
        }
        return;
    }
    plan->build_ns = clock_now_ns() - plan->began_ns;
    rest(plan, cached == CACHED_PREPARED ? plan->build_ns : settle_ns(plan));
    switch_to_next_base(maps, map, stop);
}

static void plan_bases(LiveMaps *maps, LiveMap *map, const LiveVersion *version,
                       const MazedStop *stop) {
    UpkeepPlan *plan = &map->plan;
    const EditLog *edits = &version->edits;
    size_t settled = edit_log_count_until(edits, plan->settled_version);
    bool is_rested = clock_now_ns() >= plan->rest_until_ns;
    /* While new areas keep changing, a base would be obsolete before it was ready. */
    bool is_spreading = edits->count > plan->edit_count;
    plan->edit_count = edits->count;
    if (edits->count > MANY_EDITS && is_rested) {
        begin_next_base(maps, plan, version, version->number, stop);
        switch_to_next_base(maps, map, stop);
    } else if (plan->began_ns) {
        await_preparation(maps, map, stop);
    } else if ((version->lowers && !is_spreading) ||
               edit_log_has_effect(edits, settled, EFFECT_RAISES)) {
        if (is_rested) {
            begin_next_base(maps, plan, version, plan->settled_version, stop);
        }
    } else if (settled > 0) { /* the base has them already */
        switch_base(maps, map, &plan->base, plan->settled_version, stop);
    }
}

static void plan_fold(LiveMaps *maps, LiveMap *map, const MazedStop *stop) {
    UpkeepPlan *plan = &map->plan;
    if (!plan->fold_version) {
        plan->fold_version = map->fold_version;
        plan->fold_at_ns = clock_now_ns() + FOLD_DELAY_MS * NS_PER_MS;
    } else if (clock_now_ns() >= plan->fold_at_ns) {
        /* Patches that still find too many edits ask again. */
        live_rows_fold(maps->store, &map->name, plan->fold_version, stop, &(Problem){0});
        map->fold_version = plan->fold_version = 0;
    }
}

static void tend(LiveMaps *maps, LiveMap *map, const LiveVersion *version, const MazedStop *stop) {
    UpkeepPlan *plan = &map->plan;
    uint64_t now_ns = clock_now_ns();
    if (strcmp(plan->base.text, version->base.text) != 0) {
        drop_next_base(maps, plan);
        *plan = (UpkeepPlan){.base = version->base, .began_ns = now_ns};
    }
    if (now_ns - plan->settling_since_ns >= settle_ns(plan)) {
        plan->settled_version = plan->settling_version;
        plan->settling_version = version->number;
        plan->settling_since_ns = now_ns;
    }
    plan_bases(maps, map, version, stop);
    plan_fold(maps, map, stop);
}

static void tend_all(void *owner, const MazedStop *stop) {
    LiveMaps *maps = owner;
    for (LiveMap *map = replica_next(maps, NULL); map; map = replica_next(maps, map)) {
        bool is_stale;
        LiveVersion *version = replica_version(maps, &map->name, &is_stale);
        bool is_evicted = version && cache_peek(maps->cache, &version->base) == CACHED_NOT;
        if (is_evicted || is_stale) {
            catch_up(maps, map, !is_evicted, stop);
        } else if (version) {
            tend(maps, map, version, stop);
        }
        version_release(maps, version);
    }
}

LiveMaps *live_maps_start(Store *store, Cache *cache) {
    LiveMaps *maps = memory_zeroed(1, sizeof *maps);
    if (!maps) {
        return NULL;
    }
    maps->store = store;
    maps->cache = cache;
    monitor_init(&maps->table);
    if (!ticker_start(&maps->following, "mazed-follow", FOLLOW_PERIOD_MS, follow, maps) ||
        !ticker_start(&maps->upkeep, "mazed-upkeep", UPKEEP_PERIOD_MS, tend_all, maps)) {
        live_maps_stop(maps);
        return NULL;
    }
    return maps;
}

void live_maps_stop(LiveMaps *maps) {
    ticker_stop(&maps->following);
    ticker_stop(&maps->upkeep);
    for (LiveMap *map = replica_next(maps, NULL); map; map = replica_next(maps, map)) {
        replica_drop(maps, map);
    }
    monitor_destroy(&maps->table);
    memory_free(maps);
}
