/* Plans a shift one step at a time: it gives the window the agents' goals, fills and improves it,
 * takes its first step, and moves it on. */
#ifndef MAZED_FLEET_SHIFT_PLANNER_H
#define MAZED_FLEET_SHIFT_PLANNER_H

#include "fleet/shift/state.h"

/* How far an agent has got with its goals. */
typedef struct {
    size_t next_goal; /* it has arrived at all before this */
    uint32_t dwell;   /* the steps that it must still wait at the last of those */
    MazedFleetOutcome outcome;
    int32_t *reached;
    size_t reached_count;
} Errand;

typedef struct {
    const MazedNextQuery *query;
    const MazedGrid *grid;
    Guidance *guidance;
    StateReader *state; /* NULL if there is none that can be read */
    uint32_t horizon;
    /* What planner_run() fills, for which the caller gives the space: */
    Pose *history;   /* by agent, and step from 0 to `horizon` */
    Errand *errands; /* zeroed, but for `reached` */
    char **next_state;
    MazedCommittedFault *fault;
} ShiftJob;

MazedStatus planner_run(const ShiftJob *job, const MazedContext *context);

#endif
