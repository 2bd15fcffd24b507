/* Routes for many agents that never collide. At each step every agent makes one straight move,
 * takes one link, or waits. No two share a cell or swap cells, and an agent stays on its
 * destination after its last move. */
#ifndef MAZED_FLEET_H
#define MAZED_FLEET_H

#include "mazed/map.h"

MAZED_BEGIN_DECLS

#define MAZED_MAX_AGENTS 65535

typedef struct {
    MazedCell source;
    MazedCell destination;
} MazedAgent;

typedef struct {
    const MazedAgent *agents; /* borrowed; no two have one source, or one destination */
    size_t agent_count;
    /* With 0, the answer is the first plan found, and the same every time. Otherwise up to this
     * long is then spent on lowering its cost, and the deadline brings the best plan so far. */
    uint64_t improve_ms;
} MazedFleetQuery;

/* What one agent does. Its arrays belong to the result. */
typedef struct {
    int32_t length;         /* the step of its last arrival */
    const MazedCell *cells; /* where it is at steps 0 to `length` */
    const char *moves;      /* a letter for each step, then a NUL: U D L R, J (a link), W (wait) */
    const uint32_t *links;  /* for each J, the index of the link */
    size_t link_count;
} MazedPlan;

typedef enum {
    MAZED_FLEET_SOLVED,
    MAZED_FLEET_SOURCE_BLOCKED,
    MAZED_FLEET_DESTINATION_BLOCKED,
    MAZED_FLEET_NO_PATH, /* even for the agent alone */
    MAZED_FLEET_NO_PLAN, /* it is proved that the agents cannot get past each other */
} MazedFleetOutcome;

/* Start it as {0}. Each question frees the answer before it. */
typedef struct {
    MazedFleetOutcome outcome;
    size_t agent_index;      /* the first agent at fault, unless solved or NO_PLAN */
    MazedPlan *plans;        /* one for each agent, when solved */
    int64_t sum_of_costs;    /* of the plans' lengths */
    int32_t makespan;        /* the largest of them */
    int64_t lower_bound;     /* the sum of the lengths that the agents would have alone */
    bool optimal;            /* true only when proved */
    const char *unsupported; /* with MAZED_UNSUPPORTED: the option, by its name in the API */
} MazedFleetResult;

/* MAZED_UNSUPPORTED for diagonal moves, hexagons, terrain costs and large movers.
 * MAZED_INVALID_ARGUMENT for a NULL, too many agents, or an end outside the grid or used twice. */
MazedStatus mazed_fleet(const MazedMap *map, const MazedFleetQuery *query,
                        const MazedContext *context, MazedFleetResult *result);

void mazed_fleet_result_free(MazedFleetResult *result);

MAZED_END_DECLS

#endif
