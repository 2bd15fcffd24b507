/* Fills the window step by step. An agent keeps to its earlier plan while it can, and PIBT moves it
 * where it cannot, and at the window's end. */
#ifndef MAZED_FLEET_SHIFT_ROLLOUT_H
#define MAZED_FLEET_SHIFT_ROLLOUT_H

#include "fleet/shift/window.h"

typedef struct Rollout Rollout;

/* NULL when out of memory. */
Rollout *rollout_new(Window *window, uint64_t seed);
void rollout_free(Rollout *rollout);

typedef struct {
    /* These choose before all others, and no search may change what comes of it. */
    const Agent *leaders;
    size_t leader_count;
    /* Nor may it change a first step in a corridor. Without a state there are no leaders, and only
     * PIBT's backing out gets two agents past each other there. */
    bool fixes_corridors;
    bool keeps_all_plans; /* even those that lead where the goal cannot be reached */
} RolloutRules;

/* Takes each path's first `known` steps as its earlier plan, and a table with no later occupants.
 * Sets the paths, the occupants, and the rest of each itinerary. Returns false if a committed move
 * runs into an agent, and then leaves the table empty. */
bool rollout_run(Rollout *rollout, RolloutRules rules);

/* Sets the fixed steps to those that are committed or spent dwelling, and has the agent wait. */
void rollout_stand_still(const Window *window, Agent agent);

#endif
