#include "fleet/shift/cost_table.h"

#include <string.h>

#include "base/memory.h"
#include "base/stop.h"
#include "fleet/instance.h"

enum { BUCKETS = MOST_WEIGHT + 1 };

typedef struct QueuedPose {
    Pose pose;
    uint32_t next; /* in its bucket; 0 after the last */
} QueuedPose;

static size_t block_count(size_t poses) {
    return (poses + BLOCK_POSES - 1) / BLOCK_POSES;
}

bool cost_search_init(CostSearch *search, const Roadmap *roadmap) {
    size_t poses = roadmap->pose_count;
    *search = (CostSearch){
        .roadmap = roadmap,
        .costs = memory_alloc(block_count(poses), BLOCK_POSES * sizeof(uint32_t)),
        .settled = memory_alloc(poses, sizeof(Pose)),
        .seeds = memory_alloc(2 * poses, sizeof(uint64_t)),
        .queued = memory_alloc(roadmap->forward.first[poses] + 2 * poses + 2, sizeof(QueuedPose))};
    return search->costs && search->settled && search->seeds && search->queued;
}

void cost_search_free(CostSearch *search) {
    memory_free(search->costs);
    memory_free(search->settled);
    memory_free(search->seeds);
    memory_free(search->queued);
}

/* Lowers costs outward from the seeds, which are sorted and have their costs already. The queue is
 * a ring of lists, one for each cost (Dial, 1969). Relaxing an arc does not branch. Few poses have
 * the same cost on a small map, so the chunks of solver/frontier.h do not pay: with them, the first
 * step of a shift there took 15 to 30% longer. */
static MazedStatus spread(CostSearch *search, size_t seed_count, const MazedStop *stop) {
    const ArcLists backward = search->roadmap->backward;
    const uint64_t *seed = search->seeds;
    const uint64_t *seeds_end = seed + seed_count;
    uint32_t *costs = search->costs;
    QueuedPose *queued = search->queued;
    uint32_t heads[BUCKETS] = {0};
    uint32_t pushed = 1;
    uint32_t popped = 1;
    size_t settled = 0;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (uint32_t cost = 0; status == MAZED_OK && (popped < pushed || seed < seeds_end); cost++) {
        cost = popped < pushed ? cost : (uint32_t)(*seed >> 32);
        uint32_t item = heads[cost % BUCKETS];
        heads[cost % BUCKETS] = 0;
        for (; seed < seeds_end && *seed >> 32 == cost; seed++) {
            queued[pushed] = (QueuedPose){(Pose)*seed, item};
            item = pushed++;
        }
        uint32_t popped_before = popped;
        for (; item; item = queued[item].next, popped++) {
            Pose pose = queued[item].pose;
            if (costs[pose] != cost) {
                continue;
            }
            search->settled[settled++] = pose;
            const Arc *end = arcs_end(&backward, pose);
            for (const Arc *arc = arcs_begin(&backward, pose); arc < end; arc++) {
                uint32_t offered = cost + arc->weight;
                uint32_t known = costs[arc->other];
                uint32_t head = heads[offered % BUCKETS];
                uint32_t is_lower = offered < known;
                costs[arc->other] = is_lower ? offered : known;
                queued[pushed] = (QueuedPose){arc->other, head};
                heads[offered % BUCKETS] = head ^ ((head ^ pushed) & -is_lower);
                pushed += is_lower;
            }
        }
        status = stop_meter_add(&meter, popped - popped_before);
    }
    search->settled_count = settled;
    return status;
}

static void forget_costs_from(CostSearch *search, size_t first) {
    size_t end = block_count(search->roadmap->pose_count) * BLOCK_POSES;
    for (size_t pose = first; pose < end; pose++) {
        search->costs[pose] = UNREACHABLE;
    }
}

MazedStatus cost_search_run(CostSearch *search, Place goal, const MazedStop *stop) {
    unsigned bits = search->roadmap->heading_bits;
    forget_costs_from(search, 0);
    for (Pose heading = 0; heading < 1U << bits; heading++) {
        search->costs[goal << bits | heading] = 0;
        search->seeds[heading] = goal << bits | heading;
    }
    return spread(search, 1U << bits, stop);
}

/* Returns false if the costs lie too far apart. */
static bool pack_block(const uint32_t *restrict costs, CostBlock *restrict block) {
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < BLOCK_POSES; i++) {
        least = (int32_t)costs[i] < least ? (int32_t)costs[i] : least;
    }
    uint32_t overflows = 0;
    for (size_t i = 0; i < BLOCK_POSES; i++) {
        int32_t offset = (int32_t)costs[i] - least;
        uint32_t is_unreachable = -(uint32_t)(costs[i] == UNREACHABLE);
        overflows |= (offset >= UNREACHABLE_OFFSET) & ~is_unreachable;
        block->offsets[i] = (uint8_t)((uint32_t)offset | is_unreachable);
    }
    block->base = (uint32_t)least;
    return !overflows;
}

static MazedStatus pack(const CostSearch *search, Place goal, CostTable **packed) {
    size_t blocks = block_count(search->roadmap->pose_count);
    size_t narrow_size = sizeof(CostTable) + blocks * sizeof(CostBlock);
    CostTable *table = memory_alloc(narrow_size, 1);
    if (!table) {
        return MAZED_NO_MEMORY;
    }
    uint32_t wide_count = 0;
    for (size_t i = 0; i < blocks; i++) {
        if (!pack_block(search->costs + i * BLOCK_POSES, &table->blocks[i])) {
            table->blocks[i].base = WIDE_BLOCK + wide_count;
            wide_count += BLOCK_POSES;
        }
    }
    *packed = memory_resize(table, narrow_size + wide_count * sizeof(uint32_t), 1);
    if (!*packed) {
        memory_free(table);
        return MAZED_NO_MEMORY;
    }
    table = *packed;
    uint32_t *wide = (uint32_t *)(table->blocks + blocks);
    *table = (CostTable){goal, search->roadmap->pose_count, wide};
    for (size_t i = 0; wide_count > 0 && i < blocks; i++) {
        if (table->blocks[i].base >= WIDE_BLOCK) {
            memcpy(wide + (table->blocks[i].base - WIDE_BLOCK), search->costs + i * BLOCK_POSES,
                   BLOCK_POSES * sizeof *wide);
        }
    }
    return MAZED_OK;
}

static void unpack_block(const CostBlock *restrict block, uint32_t *restrict costs) {
    for (size_t i = 0; i < BLOCK_POSES; i++) {
        uint32_t is_unreachable = -(uint32_t)(block->offsets[i] == UNREACHABLE_OFFSET);
        costs[i] = ((block->base + block->offsets[i]) | is_unreachable) & UNREACHABLE;
    }
}

static void unpack(CostSearch *search, const CostTable *table) {
    for (size_t i = 0; i < block_count(table->pose_count); i++) {
        const CostBlock *block = &table->blocks[i];
        uint32_t *costs = search->costs + i * BLOCK_POSES;
        if (block->base >= WIDE_BLOCK) {
            memcpy(costs, table->wide + (block->base - WIDE_BLOCK), BLOCK_POSES * sizeof *costs);
        } else {
            unpack_block(block, costs);
        }
    }
    forget_costs_from(search, table->pose_count);
}

MazedStatus cost_table_build(CostSearch *search, Place goal, const MazedStop *stop,
                             CostTable **table) {
    MazedStatus status = cost_search_run(search, goal, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return pack(search, goal, table);
}

/* With positive weights, the true costs are the only ones at which each pose costs just what its
 * best arc offers. So only the changed poses need a look. */
bool cost_table_is_current(const CostTable *table, const Roadmap *roadmap, ChangedPoses changed) {
    const ArcLists *forward = &roadmap->forward;
    bool is_current = table->pose_count == roadmap->pose_count;
    for (size_t i = 0; is_current && i < changed.count; i++) {
        Pose pose = changed.poses[i];
        uint32_t best = pose_place(roadmap, pose) == table->goal ? 0 : UNREACHABLE;
        for (const Arc *arc = arcs_begin(forward, pose); arc < arcs_end(forward, pose); arc++) {
            uint32_t offered = cost_table_at(table, arc->other) + arc->weight;
            best = offered < best ? offered : best;
        }
        is_current = best == cost_table_at(table, pose);
    }
    return is_current;
}

static uint32_t best_offer(const CostSearch *search, Pose pose) {
    const ArcLists *forward = &search->roadmap->forward;
    uint32_t best = UNREACHABLE;
    for (const Arc *arc = arcs_begin(forward, pose); arc < arcs_end(forward, pose); arc++) {
        uint32_t offered = search->costs[arc->other] + arc->weight;
        best = offered < best ? offered : best;
    }
    return best;
}

/* Forgets a cost that no arc bears out any more, and lists its pose in `settled`. */
static void forget_if_unfounded(CostSearch *search, Pose pose) {
    uint32_t cost = search->costs[pose];
    if (cost != 0 && cost != UNREACHABLE && best_offer(search, pose) > cost) {
        search->costs[pose] = UNREACHABLE;
        search->settled[search->settled_count++] = pose;
    }
}

static size_t seed_if_lower(CostSearch *search, Pose pose, size_t seed_count) {
    uint32_t offered = best_offer(search, pose);
    if (offered >= search->costs[pose]) {
        return seed_count;
    }
    search->seeds[seed_count] = (uint64_t)offered << 32 | pose;
    return seed_count + 1;
}

/* After Ramalingam and Reps, "An Incremental Algorithm for a Generalization of the Shortest-Path
 * Problem", 1996. */
MazedStatus cost_table_repair(CostSearch *search, const CostTable *old, ChangedPoses changed,
                              const MazedStop *stop, CostTable **table) {
    const ArcLists *backward = &search->roadmap->backward;
    unpack(search, old);
    search->settled_count = 0;
    for (size_t i = 0; i < changed.count; i++) {
        forget_if_unfounded(search, changed.poses[i]);
    }
    for (size_t i = 0; i < search->settled_count; i++) {
        Pose pose = search->settled[i];
        for (const Arc *arc = arcs_begin(backward, pose); arc < arcs_end(backward, pose); arc++) {
            forget_if_unfounded(search, arc->other);
        }
    }
    size_t seed_count = 0;
    for (size_t i = 0; i < search->settled_count; i++) {
        seed_count = seed_if_lower(search, search->settled[i], seed_count);
    }
    for (size_t i = 0; i < changed.count; i++) {
        seed_count = seed_if_lower(search, changed.poses[i], seed_count);
    }
    sort_keys(search->seeds, seed_count);
    size_t distinct = 0; /* a pose may be both changed and forgotten */
    for (size_t i = 0; i < seed_count; i++) {
        uint64_t seed = search->seeds[i];
        if (distinct == 0 || search->seeds[distinct - 1] != seed) {
            search->seeds[distinct++] = seed;
            search->costs[(Pose)seed] = (uint32_t)(seed >> 32);
        }
    }
    MazedStatus status = spread(search, distinct, stop);
    if (status != MAZED_OK) {
        return status;
    }
    return pack(search, old->goal, table);
}
