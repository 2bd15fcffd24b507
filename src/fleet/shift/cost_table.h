/* The weight of the lightest route to one goal, from every pose of a roadmap.
 *
 * Poses with neighbouring numbers are near each other, so a block of 16 is kept as its least cost
 * and a byte for each pose. A block whose costs lie too far apart is kept in full. */
#ifndef MAZED_FLEET_SHIFT_COST_TABLE_H
#define MAZED_FLEET_SHIFT_COST_TABLE_H

#include "fleet/shift/roadmap.h"

#define UNREACHABLE ((uint32_t)INT32_MAX)
#define WIDE_BLOCK (UINT32_C(1) << 31)

enum { BLOCK_POSES = 16, UNREACHABLE_OFFSET = UINT8_MAX };

typedef struct {
    uint32_t base; /* the least cost, or WIDE_BLOCK and where the block starts in `wide` */
    uint8_t offsets[BLOCK_POSES];
} CostBlock;

/* One allocation. */
typedef struct {
    Place goal;
    uint32_t pose_count;
    const uint32_t *wide;
    CostBlock blocks[];
} CostTable;

static inline uint32_t cost_table_at(const CostTable *table, Pose pose) {
    const CostBlock *block = &table->blocks[pose / BLOCK_POSES];
    if (__builtin_expect(block->base >= WIDE_BLOCK, 0)) {
        return table->wide[block->base - WIDE_BLOCK + pose % BLOCK_POSES];
    }
    uint8_t offset = block->offsets[pose % BLOCK_POSES];
    return offset == UNREACHABLE_OFFSET ? UNREACHABLE : block->base + offset;
}

/* Dijkstra's search backward from a goal, and its scratch. For one thread. */
typedef struct {
    const Roadmap *roadmap;
    uint32_t *costs; /* by pose */
    Pose *settled;   /* in the order of their costs */
    size_t settled_count;
    uint64_t *seeds; /* a cost above, and a pose below */
    struct QueuedPose *queued;
} CostSearch;

/* Free it, after a failure too. */
bool cost_search_init(CostSearch *search, const Roadmap *roadmap);
void cost_search_free(CostSearch *search);

/* Fills `costs` and `settled`. */
MazedStatus cost_search_run(CostSearch *search, Place goal, const MazedStop *stop);

/* The caller frees `*table` with memory_free(). */
MazedStatus cost_table_build(CostSearch *search, Place goal, const MazedStop *stop,
                             CostTable **table);

/* The poses whose arcs differ from those in the roadmap for which a table was made. */
typedef struct {
    Pose *poses;
    size_t count;
} ChangedPoses;

bool cost_table_is_current(const CostTable *table, const Roadmap *roadmap, ChangedPoses changed);

/* Makes the table that cost_table_build() would, searching only where costs have changed. */
MazedStatus cost_table_repair(CostSearch *search, const CostTable *old, ChangedPoses changed,
                              const MazedStop *stop, CostTable **table);

#endif
