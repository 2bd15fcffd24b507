/* What guides one fleet on one map, and is worth keeping between its requests: the lanes, the
 * roadmap, and a cost table for each goal. One request has it at a time, and then gives it back to
 * the MazedFleetCache. What was kept changes how soon a request is answered, and never the answer.
 *
 * The state names the map on which the shift began, and carries the lanes that were found there. So
 * when the map changes the lanes stay, and the tables need only be repaired. */
#ifndef MAZED_FLEET_SHIFT_GUIDANCE_H
#define MAZED_FLEET_SHIFT_GUIDANCE_H

#include "fleet/shift/cost_table.h"
#include "mazed/fleet.h"

/* The part of a state that says which guidance it was made with. */
typedef struct {
    uint64_t origin; /* a hash of the first map, of `crowd`, and of whether agents turn */
    uint32_t crowd;  /* about how many agents the lanes are for; 0 if there are none */
    CellLanes *lanes;
} GuidanceKey;

typedef struct {
    CostTable *table; /* or NULL */
    uint64_t used_at; /* the `clock` of its last use */
} TableSlot;

typedef struct Guidance {
    GuidanceKey key;
    bool has_own_lanes;    /* they were found here, and not taken from a state */
    uint64_t board_serial; /* of the roadmap; 0 if cells were stranded */
    Roadmap roadmap;
    TableSlot *slots; /* by the place of the goal */
    atomic_size_t table_bytes;
    uint64_t clock; /* counts the calls of guidance_load() */
    Place next_to_drop;
    size_t tables_built; /* from nothing, in all */
    struct Guidance *older;
} Guidance;

typedef struct {
    const Board *board;
    MazedCells stranded;
    size_t agent_count;
    bool rotates;
    const GuidanceKey *key; /* from a state, whose size matched the board's; or NULL */
} GuidanceRequest;

/* `cache` may be NULL. After a failure there is nothing to give back. */
MazedStatus guidance_take(MazedFleetCache *cache, const GuidanceRequest *request,
                          const MazedContext *context, Guidance **taken);
void guidance_give_back(MazedFleetCache *cache, Guidance *guidance);

/* Makes sure of a table for each of the goals, and may drop any other. Reorders `goals`. */
MazedStatus guidance_load(Guidance *guidance, Place *goals, size_t count,
                          const MazedContext *context);

/* Loads one more, and drops none. */
MazedStatus guidance_load_one(Guidance *guidance, Place goal, const MazedContext *context,
                              const CostTable **table);

#endif
