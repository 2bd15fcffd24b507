#include "fleet/shift/guidance.h"

#include <string.h>

#include "base/memory.h"
#include "base/mutex.h"
#include "base/random.h"
#include "base/team.h"
#include "fleet/shift/lanes.h"

enum {
    MOST_KEPT = 16,
    POSES_PER_PART = 1 << 18, /* a few milliseconds of work */
    DEFAULT_SPARE_BYTES = 256 << 20,
    SPARE_SHARE_OF_BUDGET = 8,
};

struct MazedFleetCache {
    Mutex lock; /* nothing is allocated while it is held */
    Guidance *newest;
};

static void drop_table(Guidance *guidance, Place goal) {
    guidance->table_bytes -= memory_size(guidance->slots[goal].table);
    memory_free(guidance->slots[goal].table);
    guidance->slots[goal].table = NULL;
}

static void guidance_free(Guidance *guidance) {
    if (!guidance) {
        return;
    }
    for (Place goal = 0; guidance->slots && goal < guidance->roadmap.place_count; goal++) {
        memory_free(guidance->slots[goal].table);
    }
    memory_free(guidance->slots);
    memory_free(guidance->key.lanes);
    roadmap_free(&guidance->roadmap);
    memory_free(guidance);
}

MazedFleetCache *mazed_fleet_cache_new(void) {
    MazedFleetCache *cache = memory_alloc(1, sizeof *cache);
    if (cache) {
        *cache = (MazedFleetCache){.lock = MUTEX_INITIALIZER};
    }
    return cache;
}

/* Frees the least recently used, if there are more than `most`. */
static bool drop_oldest(MazedFleetCache *cache, size_t most) {
    mutex_lock(&cache->lock);
    Guidance **link = &cache->newest;
    size_t count = *link != NULL;
    for (; *link && (*link)->older; link = &(*link)->older) {
        count++;
    }
    Guidance *oldest = count > most ? *link : NULL;
    *link = oldest ? NULL : *link;
    mutex_unlock(&cache->lock);
    guidance_free(oldest);
    return count > most;
}

bool mazed_fleet_cache_trim(MazedFleetCache *cache) {
    return cache && drop_oldest(cache, 0);
}

void mazed_fleet_cache_free(MazedFleetCache *cache) {
    while (mazed_fleet_cache_trim(cache)) {
    }
    memory_free(cache);
}

size_t mazed_fleet_cache_bytes(MazedFleetCache *cache) {
    size_t bytes = 0;
    if (cache) {
        mutex_lock(&cache->lock);
        for (const Guidance *each = cache->newest; each; each = each->older) {
            bytes += each->table_bytes + roadmap_bytes(&each->roadmap) + memory_size(each->slots) +
                     memory_size(each->key.lanes);
        }
        mutex_unlock(&cache->lock);
    }
    return bytes;
}

void guidance_give_back(MazedFleetCache *cache, Guidance *guidance) {
    if (!cache) {
        guidance_free(guidance);
        return;
    }
    mutex_lock(&cache->lock);
    guidance->older = cache->newest;
    cache->newest = guidance;
    mutex_unlock(&cache->lock);
    drop_oldest(cache, MOST_KEPT);
}

/* A state may be forged, so its origin alone proves nothing. */
static Guidance *take_kept(MazedFleetCache *cache, uint64_t origin,
                           const GuidanceRequest *request) {
    if (!cache) {
        return NULL;
    }
    const MazedGrid *grid = request->board->grid;
    mutex_lock(&cache->lock);
    Guidance **link = &cache->newest;
    while (*link && ((*link)->key.origin != origin || (*link)->roadmap.rows != grid->rows ||
                     (*link)->roadmap.cols != grid->cols ||
                     ((*link)->roadmap.heading_bits > 0) != request->rotates)) {
        link = &(*link)->older;
    }
    Guidance *found = *link;
    *link = found ? found->older : NULL;
    mutex_unlock(&cache->lock);
    return found;
}

/* Building or repairing many tables, shared out among the team. */
typedef struct {
    Guidance *guidance;
    Place *goals;
    size_t count;
    const ChangedPoses *changed; /* NULL to build */
    size_t goals_per_part;
} TableJob;

/* Leaves the goal NO_PLACE once its table is right. */
static MazedStatus make_table(const TableJob *job, CostSearch *search, Place *goal,
                              const MazedStop *stop) {
    TableSlot *slot = &job->guidance->slots[*goal];
    CostTable *made = NULL;
    MazedStatus status = job->changed
                             ? cost_table_repair(search, slot->table, *job->changed, stop, &made)
                             : cost_table_build(search, *goal, stop, &made);
    if (status != MAZED_OK) {
        return status;
    }
    memory_free(slot->table);
    slot->table = made;
    job->guidance->table_bytes += memory_size(made);
    *goal = NO_PLACE;
    return stop_check(stop);
}

static MazedStatus make_some_tables(void *data, size_t part, const MazedContext *context) {
    const TableJob *job = data;
    CostSearch search;
    MazedStatus status =
        cost_search_init(&search, &job->guidance->roadmap) ? MAZED_OK : MAZED_NO_MEMORY;
    size_t first = part * job->goals_per_part;
    for (size_t i = first; status == MAZED_OK && i < first + job->goals_per_part && i < job->count;
         i++) {
        status = make_table(job, &search, &job->goals[i], context->stop);
    }
    cost_search_free(&search);
    return status;
}

/* After a failure the tables that were made are kept, so that another try gets further. */
static MazedStatus make_tables(TableJob job, const MazedContext *context) {
    Guidance *guidance = job.guidance;
    for (size_t i = 0; i < job.count; i++) {
        guidance->table_bytes -= memory_size(guidance->slots[job.goals[i]].table);
    }
    job.goals_per_part = POSES_PER_PART / (guidance->roadmap.pose_count + 1) + 1;
    size_t parts = (job.count + job.goals_per_part - 1) / job.goals_per_part;
    MazedStatus status = team_run(context, make_some_tables, &job, parts);
    for (size_t i = 0; i < job.count; i++) {
        if (job.goals[i] != NO_PLACE) {
            memory_free(guidance->slots[job.goals[i]].table);
            guidance->slots[job.goals[i]].table = NULL;
        }
    }
    return status;
}

/* Takes the tables that are not in use in turn, until the rest are few enough. */
static void drop_spare_tables(Guidance *guidance, size_t bytes_in_use) {
    size_t spare = memory_budget() / SPARE_SHARE_OF_BUDGET;
    size_t most = bytes_in_use + (spare < DEFAULT_SPARE_BYTES ? spare : DEFAULT_SPARE_BYTES);
    while (guidance->table_bytes > most) {
        Place goal = guidance->next_to_drop++ % guidance->roadmap.place_count;
        if (guidance->slots[goal].used_at != guidance->clock) {
            drop_table(guidance, goal);
        }
    }
}

MazedStatus guidance_load(Guidance *guidance, Place *goals, size_t count,
                          const MazedContext *context) {
    size_t missing = 0;
    size_t bytes_in_use = 0;
    guidance->clock++;
    for (size_t i = 0; i < count; i++) {
        TableSlot *slot = &guidance->slots[goals[i]];
        if (slot->used_at != guidance->clock) {
            slot->used_at = guidance->clock;
            bytes_in_use += memory_size(slot->table);
            goals[missing] = goals[i];
            missing += slot->table == NULL;
        }
    }
    drop_spare_tables(guidance, bytes_in_use);
    /* What cannot fit is refused before any work, by asking for all of it at once. */
    size_t least_size = guidance->roadmap.pose_count / BLOCK_POSES * sizeof(CostBlock);
    size_t needed;
    if (__builtin_mul_overflow(missing, least_size, &needed) || !memory_reserve(needed)) {
        return MAZED_NO_MEMORY;
    }
    memory_release(needed);
    guidance->tables_built += missing;
    return make_tables((TableJob){.guidance = guidance, .goals = goals, .count = missing}, context);
}

MazedStatus guidance_load_one(Guidance *guidance, Place goal, const MazedContext *context,
                              const CostTable **table) {
    TableSlot *slot = &guidance->slots[goal];
    slot->used_at = guidance->clock;
    MazedStatus status = make_tables(
        (TableJob){.guidance = guidance, .goals = &goal, .count = !slot->table}, context);
    *table = slot->table;
    return status;
}

static bool arcs_differ(const Roadmap *old, const Roadmap *new, Pose pose) {
    if (pose >= old->pose_count) {
        return true;
    }
    const Arc *begin = arcs_begin(&new->forward, pose);
    ptrdiff_t count = arcs_end(&new->forward, pose) - begin;
    return count != arcs_end(&old->forward, pose) - arcs_begin(&old->forward, pose) ||
           memcmp(begin, arcs_begin(&old->forward, pose), (size_t)count * sizeof(Arc)) != 0;
}

/* Of the tables that the change touches, those in use are repaired and the others dropped. */
static MazedStatus update_tables(Guidance *guidance, const Roadmap *old, ChangedPoses changed,
                                 Place *touched, const MazedContext *context) {
    const Roadmap *roadmap = &guidance->roadmap;
    for (Pose pose = 0; pose < roadmap->pose_count; pose++) {
        changed.poses[changed.count] = pose;
        changed.count += arcs_differ(old, roadmap, pose);
    }
    size_t count = 0;
    for (Place goal = 0; goal < old->place_count; goal++) {
        const TableSlot *slot = &guidance->slots[goal];
        if (!slot->table || cost_table_is_current(slot->table, roadmap, changed)) {
            continue;
        }
        if (slot->used_at == guidance->clock && changed.count < roadmap->pose_count / 4) {
            touched[count++] = goal;
        } else {
            drop_table(guidance, goal);
        }
    }
    return make_tables((TableJob){guidance, touched, count, .changed = &changed}, context);
}

/* Puts a roadmap of the request's board in place of the one that the guidance has. */
static MazedStatus follow_board(Guidance *guidance, const GuidanceRequest *request,
                                const MazedContext *context) {
    Roadmap old = guidance->roadmap;
    Roadmap new;
    MazedStatus status = roadmap_build(&new, request->board, request->stranded, request->rotates,
                                       &old, context->stop);
    ChangedPoses changed = {.poses = memory_alloc(new.pose_count, sizeof(Pose))};
    Place *touched = memory_alloc(old.place_count, sizeof(Place));
    TableSlot *slots = status == MAZED_OK && changed.poses && touched
                           ? memory_resize(guidance->slots, new.place_count, sizeof *slots)
                           : NULL;
    guidance->board_serial = 0;
    if (slots) {
        memset(slots + old.place_count, 0, (new.place_count - old.place_count) * sizeof *slots);
        roadmap_weigh(&new, guidance->key.lanes);
        guidance->slots = slots;
        guidance->roadmap = new;
        guidance->board_serial = request->stranded.count == 0 ? request->board->serial : 0;
        status = update_tables(guidance, &old, changed, touched, context);
    } else if (status == MAZED_OK) {
        status = MAZED_NO_MEMORY;
    }
    roadmap_free(slots ? &old : &new);
    memory_free(changed.poses);
    memory_free(touched);
    return status;
}

/* The count with only its three leading bits, so that fleets of about one size share lanes. */
static uint32_t crowd_of(const GuidanceRequest *request) {
    uint32_t count = (uint32_t)request->agent_count;
    if (!lanes_are_wanted(request->board->grid, count, request->rotates)) {
        return 0;
    }
    int dropped = 29 - __builtin_clz(count);
    return count >> dropped << dropped;
}

static bool key_suits(const GuidanceRequest *request) {
    const GuidanceKey *key = request->key;
    if (!key || key->crowd == 0) {
        return key && crowd_of(request) == 0;
    }
    return request->agent_count >= key->crowd / 2 && request->agent_count / 2 <= key->crowd &&
           lanes_suit(key->lanes, request->board->grid);
}

static MazedStatus make_key(const GuidanceRequest *request, const MazedStop *stop,
                            GuidanceKey *key) {
    Roadmap roadmap;
    MazedStatus status =
        roadmap_build(&roadmap, request->board, (MazedCells){0}, false, NULL, stop);
    *key = (GuidanceKey){.crowd = crowd_of(request)};
    if (status == MAZED_OK) {
        key->origin =
            rng_mix(roadmap_fingerprint(&roadmap) + 2 * (uint64_t)key->crowd + request->rotates);
    }
    roadmap_free(&roadmap);
    return status;
}

/* Gives the guidance the key's lanes, or finds them if the key has none yet. */
static MazedStatus set_lanes(Guidance *guidance, GuidanceKey key, const GuidanceRequest *request,
                             const MazedStop *stop) {
    const MazedGrid *grid = request->board->grid;
    size_t size = (size_t)grid->rows * (size_t)grid->cols * sizeof(CellLanes);
    const CellLanes *old = guidance->key.lanes;
    bool are_same = key.lanes ? old && memcmp(old, key.lanes, size) == 0 : guidance->has_own_lanes;
    if (key.crowd == guidance->key.crowd && (key.crowd == 0 || are_same)) {
        return MAZED_OK;
    }
    CellLanes *lanes = key.crowd > 0 ? memory_alloc(size, 1) : NULL;
    MazedStatus status = lanes || key.crowd == 0 ? MAZED_OK : MAZED_NO_MEMORY;
    if (lanes && key.lanes) {
        memcpy(lanes, key.lanes, size);
    } else if (lanes) {
        status = lanes_find(request->board, key.crowd, request->rotates, stop, lanes);
    }
    if (status != MAZED_OK) {
        memory_free(lanes);
        return status;
    }
    memory_free(guidance->key.lanes);
    guidance->key = (GuidanceKey){key.origin, key.crowd, lanes};
    guidance->has_own_lanes = !key.lanes;
    guidance->board_serial = 0;
    return MAZED_OK;
}

MazedStatus guidance_take(MazedFleetCache *cache, const GuidanceRequest *request,
                          const MazedContext *context, Guidance **taken) {
    GuidanceKey key = request->key ? *request->key : (GuidanceKey){0};
    MazedStatus status = key_suits(request) ? MAZED_OK : make_key(request, context->stop, &key);
    if (status != MAZED_OK) {
        return status;
    }
    Guidance *guidance = take_kept(cache, key.origin, request);
    guidance = guidance ? guidance : memory_zeroed(1, sizeof *guidance);
    if (!guidance) {
        return MAZED_NO_MEMORY;
    }
    guidance->key.origin = key.origin;
    status = set_lanes(guidance, key, request, context->stop);
    if (status == MAZED_OK &&
        (guidance->board_serial != request->board->serial || request->stranded.count > 0)) {
        status = follow_board(guidance, request, context);
    }
    if (status == MAZED_OK) {
        *taken = guidance;
    } else {
        guidance_give_back(guidance->slots ? cache : NULL, guidance);
    }
    return status;
}
