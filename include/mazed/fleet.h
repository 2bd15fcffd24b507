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

/* An agent that could not reach its destination even alone. */
typedef struct {
    size_t agent_index;
    MazedFleetOutcome outcome;
} MazedFleetFault;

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
    MazedFleetFault *faults; /* every agent at fault, in the order of the query */
    size_t fault_count;
} MazedFleetResult;

/* MAZED_UNSUPPORTED for diagonal moves, hexagons, terrain costs and large agents.
 * MAZED_INVALID_ARGUMENT for a NULL, too many agents, or an end outside the grid or used twice. */
MazedStatus mazed_fleet(const MazedMap *map, const MazedFleetQuery *query,
                        const MazedContext *context, MazedFleetResult *result);

void mazed_fleet_result_free(MazedFleetResult *result);

/* Fleets that keep running: mazed_fleet_next() plans the next steps of agents whose goals keep
 * coming. Terrain costs are preferences, and every move still takes one step. */

#define MAZED_MAX_HORIZON 1000

/* Keeps the lanes and distance tables of each map from one call to the next. It recognises a map by
 * what is on it, and repairs its tables when it changes. Threads may share one. */
typedef struct MazedFleetCache MazedFleetCache;

MazedFleetCache *mazed_fleet_cache_new(void);
void mazed_fleet_cache_free(MazedFleetCache *cache);
size_t mazed_fleet_cache_bytes(MazedFleetCache *cache);

/* Frees what is kept for the map that was used least recently. Returns false if there is none. */
bool mazed_fleet_cache_trim(MazedFleetCache *cache);

typedef struct {
    MazedCell cell;
    uint32_t dwell; /* the steps that the agent then waits there, and is not pushed */
} MazedGoal;

typedef struct {
    MazedCell source;       /* if it is closed, the agent may still leave it */
    const MazedGoal *goals; /* to reach in order. With none left, it stays but gives way */
    size_t goal_count;
    const char *committed; /* NULL, or up to MAZED_MAX_HORIZON moves with which its plan begins */
    const uint32_t *links; /* for each committed J, its link; needed if its cell has several */
    size_t link_count;
    char heading; /* with `rotate`: U, D, L or R */
} MazedNextAgent;

/* All that it points to is borrowed. */
typedef struct {
    const MazedNextAgent *agents; /* no two have one source */
    size_t agent_count;
    int32_t horizon;  /* the steps to plan, up to MAZED_MAX_HORIZON; 0 stands for 1 */
    bool rotate;      /* agents move only forward; > and < are quarter turns, clockwise and back */
    bool wants_after; /* fill each plan's `after`; agents then never go round in a closed ring */
    uint64_t improve_ms; /* with 0, one query has one answer */
    /* From the last result, even the one that is about to be filled. If it is NULL, old or damaged,
     * that only lowers the throughput. */
    const char *state;
    MazedFleetCache *cache; /* may be NULL, but then every call starts from nothing */
} MazedNextQuery;

/* Begin `step` only once `agent` has finished `its_step`. Steps count from 1. */
typedef struct {
    int32_t step;
    uint32_t agent;
    int32_t its_step;
} MazedAfter;

/* Its arrays belong to the result. */
typedef struct {
    MazedPlan route;        /* of `horizon` steps */
    const int32_t *reached; /* the step at which each goal was finished, its dwell included */
    size_t reached_count;
    /* DESTINATION_BLOCKED or NO_PATH if the goal after those cannot be reached; otherwise SOLVED */
    MazedFleetOutcome outcome;
    const MazedAfter *after; /* in the order of their steps */
    size_t after_count;
} MazedNextPlan;

/* Why committed moves cannot be made. */
typedef enum {
    MAZED_COMMITTED_OK,
    MAZED_COMMITTED_IMPOSSIBLE, /* the map or the heading does not allow the move */
    MAZED_COMMITTED_WHICH_LINK, /* the cell has several links, and `links` does not say */
    MAZED_COMMITTED_COLLIDES,   /* with a committed move of `other_index` */
    MAZED_COMMITTED_RING,       /* agents follow each other in a ring, so no `after` exists */
    MAZED_COMMITTED_RUNS_OVER,  /* no way was found to get `other_index` out of the way */
} MazedCommittedError;

typedef struct {
    MazedCommittedError error;
    size_t agent_index;
    size_t other_index;
    int32_t step;
} MazedCommittedFault;

/* Start it as {0}. Each question frees the answer before it. */
typedef struct {
    MazedNextPlan *plans;          /* one for each agent */
    char *state;                   /* letters, digits, - and _, for the next query */
    const char *unsupported;       /* with MAZED_UNSUPPORTED: the option, by its name in the API */
    MazedCommittedFault committed; /* with MAZED_INVALID_ARGUMENT, if committed moves caused it */
} MazedNextResult;

/* MAZED_UNSUPPORTED for diagonal moves, hexagons and large agents. MAZED_INVALID_ARGUMENT for a
 * NULL, a value out of its range, a cell outside the grid, a shared source, or committed moves that
 * cannot be made. */
MazedStatus mazed_fleet_next(const MazedMap *map, const MazedNextQuery *query,
                             const MazedContext *context, MazedNextResult *result);

void mazed_next_result_free(MazedNextResult *result);

MAZED_END_DECLS

#endif
