#include "store/live/upkeep.h"

#include "grid/edit.h"
#include "store/live/freshness.h"

enum {
    /* An edit has settled once it has stood for several builds' time, within these bounds. */
    BUILDS_TO_SETTLE = 4,
    LEAST_SETTLE_MS = 1000,
    MOST_SETTLE_MS = 60000,
    BUILDS_TO_REST = 4,
    /* Openings have paused once there was none for a build's time, or for this long. */
    MOST_PAUSE_MS = 5000,
    /* Each version costs as much as its edits, so more than these do not wait for an index. */
    MANY_EDITS = 4096,
    /* By then the other replicas have the edits, and need not load the new record. */
    FOLD_DELAY_MS = 1000,
};

typedef struct {
    LiveMaps *maps;
    LiveMap *map;
    UpkeepPlan *plan;
    LiveVersion *version;
    uint64_t now_ns;
    const MazedStop *stop;
} Upkeep;

static uint64_t clamped_ns(uint64_t ns, uint64_t least_ms, uint64_t most_ms) {
    ns = ns < least_ms * NS_PER_MS ? least_ms * NS_PER_MS : ns;
    return ns > most_ms * NS_PER_MS ? most_ms * NS_PER_MS : ns;
}

static uint64_t settle_ns(const UpkeepPlan *plan) {
    return clamped_ns(BUILDS_TO_SETTLE * plan->build_ns, LEAST_SETTLE_MS, MOST_SETTLE_MS);
}

static uint64_t pause_ns(const UpkeepPlan *plan) {
    return clamped_ns(plan->build_ns, UPKEEP_PERIOD_MS, MOST_PAUSE_MS);
}

static void drop_next_base(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    if (plan->next_base.text[0]) {
        cache_forget(upkeep->maps->cache, &plan->next_base, INT64_MAX);
        plan->next_base = (MapId){{0}};
    }
}

static MazedStatus fill_next_base(const Upkeep *upkeep, const StoredMap *base, int64_t settled,
                                  StoredMap *next) {
    next->rules = base->rules;
    MazedStatus status = maze_edit(&base->maze, NULL, 0, upkeep->stop, &next->maze);
    if (status == MAZED_OK) {
        status = edit_log_apply(&upkeep->version->edits, settled, next->maze.grid, upkeep->stop);
    }
    if (status != MAZED_OK) {
        return status;
    }
    EditLog moving = upkeep->version->edits;
    size_t count = edit_log_count_until(&moving, settled);
    moving = (EditLog){moving.entries + count, moving.count - count};
    return base_finish(next, &moving, &upkeep->version->overlays, upkeep->stop);
}

/* Makes a base that has the edits up to `settled`, to be prepared from `start_ns`. Unless
 * `is_needed`, one whose index would be the same as the present one's is not kept. */
static void begin_next_base(const Upkeep *upkeep, int64_t settled, bool is_needed,
                            uint64_t start_ns) {
    UpkeepPlan *plan = upkeep->plan;
    Cache *cache = upkeep->maps->cache;
    drop_next_base(upkeep);
    const StoredMap *base = cache_hold(cache, &upkeep->version->base);
    if (!base) {
        return;
    }
    StoredMap *next = base_begin(cache);
    if (!next || fill_next_base(upkeep, base, settled, next) != MAZED_OK) {
        plan->rest_until_ns = upkeep->now_ns + settle_ns(plan);
    } else if (!is_needed && bases_are_alike(base, next)) {
        plan->indexed_version = settled;
        plan->opened_ns = upkeep->now_ns;
    } else {
        cache_defer_index(cache, next, start_ns > upkeep->now_ns ? start_ns : 0);
        cache_publish(cache, next, CACHE_NEVER_DELETED);
        plan->next_base = next->id;
        plan->next_version = settled;
        plan->began_ns = start_ns;
        plan->is_first = false;
    }
    if (next) {
        cache_release(cache, next);
    }
    cache_release(cache, base);
}

/* Does nothing if the map has been loaded anew meanwhile. */
static void install_next_base(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    const LiveVersion *current = upkeep->map->version;
    if (!current || strcmp(current->base.text, plan->base.text) != 0 ||
        cache_peek(upkeep->maps->cache, &plan->next_base) == CACHED_NOT) {
        return;
    }
    LiveVersion *version = version_without(current, plan->next_version);
    if (version) {
        version->base = plan->base = plan->next_base;
        version->outgrows_base &= current != upkeep->version || plan->opened_ns > plan->began_ns;
        plan->next_base = (MapId){{0}};
        plan->seen_version = 0;
        replica_install(upkeep->maps, upkeep->map, version, 0);
    }
}

static void switch_to_next_base(const Upkeep *upkeep) {
    if (upkeep->plan->next_base.text[0] &&
        replica_take_turn(upkeep->maps, upkeep->map, TURN_UPDATE, upkeep->stop) == MAZED_OK) {
        install_next_base(upkeep);
        replica_end_turn(upkeep->maps, upkeep->map, TURN_UPDATE);
    }
    drop_next_base(upkeep);
}

/* Ends the preparation under way, if any. Returns how long it has run. */
static uint64_t rest(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    bool has_run = plan->began_ns && plan->began_ns < upkeep->now_ns;
    uint64_t spent_ns = has_run ? upkeep->now_ns - plan->began_ns : 0;
    if (has_run && !plan->is_first) {
        plan->rest_until_ns =
            upkeep->now_ns + clamped_ns(BUILDS_TO_REST * spent_ns, 0, MOST_SETTLE_MS);
    }
    plan->began_ns = 0;
    return spent_ns;
}

static void await_preparation(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    Cache *cache = upkeep->maps->cache;
    const MapId *id = plan->next_base.text[0] ? &plan->next_base : &plan->base;
    Cached cached = cache_peek(cache, id);
    if (cached == CACHED_UNPREPARED) {
        /* Only a use starts a build that was deferred, or has failed. */
        const StoredMap *base = plan->is_first ? NULL : cache_hold(cache, id);
        if (base) {
            cache_release(cache, base);
        }
        return;
    }
    plan->build_ns = rest(upkeep);
    if (cached == CACHED_NOT) {
        plan->rest_until_ns = upkeep->now_ns + settle_ns(plan);
    }
    switch_to_next_base(upkeep);
}

/* Moves all the edits to a base at once. Its index waits as any other would. */
static void shorten_edits(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    rest(upkeep);
    uint64_t start_ns = upkeep->now_ns + pause_ns(plan);
    begin_next_base(upkeep, upkeep->version->tag.number, true,
                    start_ns > plan->rest_until_ns ? start_ns : plan->rest_until_ns);
    plan->may_shorten_ns = plan->next_base.text[0] ? 0 : upkeep->now_ns + settle_ns(plan);
    switch_to_next_base(upkeep);
}

/* Makes a new version's view, which shows whether the index still serves it. */
static void examine(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    LiveVersion *version = upkeep->version;
    Cache *cache = upkeep->maps->cache;
    size_t openings =
        edit_log_openings(&version->edits) + overlays_total(&version->overlays).openings;
    if (openings > plan->openings) {
        plan->opened_ns = upkeep->now_ns;
    }
    plan->openings = openings;
    plan->seen_version = version->tag.number;
    const StoredMap *base = cache_hold(cache, &version->base);
    if (!base) {
        return;
    }
    const StoredMap *view = version_view(cache, version, base, upkeep->stop, &(Problem){0});
    if (view && view != base) {
        cache_release(cache, view);
    }
    cache_release(cache, base);
}

static bool wants_new_base(const Upkeep *upkeep) {
    const UpkeepPlan *plan = upkeep->plan;
    const EditLog *edits = &upkeep->version->edits;
    bool has_settled = edit_log_count_until(edits, plan->settled_version) >
                       edit_log_count_until(edits, plan->indexed_version);
    return (upkeep->version->outgrows_base || has_settled) &&
           upkeep->now_ns >= plan->rest_until_ns &&
           upkeep->now_ns >= plan->opened_ns + pause_ns(plan);
}

static void plan_bases(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    const LiveVersion *version = upkeep->version;
    if (upkeep->now_ns - plan->settling_since_ns >= settle_ns(plan)) {
        plan->settled_version = plan->settling_version;
        plan->settling_version = version->tag.number;
        plan->settling_since_ns = upkeep->now_ns;
    }
    if (version->edits.count > MANY_EDITS && upkeep->now_ns >= plan->may_shorten_ns) {
        shorten_edits(upkeep);
        return;
    }
    if (version->tag.number != plan->seen_version) {
        examine(upkeep);
    }
    if (plan->began_ns) {
        await_preparation(upkeep);
    } else if (wants_new_base(upkeep)) {
        begin_next_base(upkeep, plan->settled_version, false, upkeep->now_ns);
    }
}

static void plan_fold(const Upkeep *upkeep) {
    UpkeepPlan *plan = upkeep->plan;
    LiveMap *map = upkeep->map;
    if (!plan->fold_version) {
        plan->fold_version = map->fold_version;
        plan->fold_at_ns = upkeep->now_ns + FOLD_DELAY_MS * NS_PER_MS;
    } else if (upkeep->now_ns >= plan->fold_at_ns) {
        /* Patches that still find too many edits ask again. */
        Problem problem;
        LiveAccess access = replica_access(upkeep->maps, &map->name, upkeep->stop, &problem);
        live_rows_fold(&access, plan->fold_version);
        map->fold_version = plan->fold_version = 0;
    }
}

/* A map whose base was evicted is dropped, and so is one that cannot be loaded: a question may try
 * again. If the turn is taken, its holder is catching up anyway. */
static void catch_up(LiveMaps *maps, LiveMap *map, const MazedStop *stop) {
    if (!replica_try_turn(maps, map, TURN_UPDATE)) {
        return;
    }
    Problem problem = {0}; /* the store has warned of it */
    bool is_cached = map->version && cache_peek(maps->cache, &map->version->base) != CACHED_NOT;
    const StoredMap *base = is_cached ? replica_catch_up(maps, map, stop, &problem) : NULL;
    if (base) {
        cache_release(maps->cache, base);
    } else if (problem.code != PROBLEM_STORE_UNAVAILABLE) {
        replica_install(maps, map, NULL, 0);
    }
    replica_end_turn(maps, map, TURN_UPDATE);
}

static LiveVersion *hold_version(LiveMaps *maps, const LiveMap *map) {
    bool is_fresh;
    return replica_version(maps, &map->name, 0, &is_fresh);
}

void upkeep_tend(LiveMaps *maps, LiveMap *map, uint64_t now_ns, const MazedStop *stop) {
    LiveVersion *version = hold_version(maps, map);
    if (version &&
        (freshness_is_behind(maps, map) || cache_peek(maps->cache, &version->base) == CACHED_NOT)) {
        version_release(maps->cache, version);
        catch_up(maps, map, stop);
        version = hold_version(maps, map);
    }
    if (!version) {
        return;
    }
    Upkeep upkeep = {maps, map, &map->plan, version, now_ns, stop};
    if (strcmp(map->plan.base.text, version->base.text) != 0) {
        drop_next_base(&upkeep);
        map->plan = (UpkeepPlan){.base = version->base, .is_first = true, .began_ns = now_ns};
    }
    plan_bases(&upkeep);
    plan_fold(&upkeep);
    version_release(maps->cache, version);
}

void upkeep_tend_all(void *maps, const MazedStop *stop) {
    for (LiveMap *map = replica_next(maps, NULL); map; map = replica_next(maps, map)) {
        upkeep_tend(maps, map, clock_now_ns(), stop);
    }
}
