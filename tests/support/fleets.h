/* Random fleets, and what their answers are held against. Both the checker and the brute force take
 * their moves from reference.h, and share no code with src/fleet. */
#ifndef MAZED_TESTS_FLEETS_H
#define MAZED_TESTS_FLEETS_H

#include "mazed/fleet.h"
#include "support/random.h"
#include "support/reference.h"

enum { TRIAL_MOST_AGENTS = 96 };

typedef struct {
    MazedGrid *grid;
    ReferenceWorld world;
    Reference reference;
    MazedMap *map;
    MazedAgent agents[TRIAL_MOST_AGENTS];
    MazedFleetQuery query;
} FleetTrial;

/* Takes over the grid, gives it a random world if asked, and places up to `most_agents` on it, each
 * of whom could reach its destination alone. */
void fleet_trial_open(FleetTrial *trial, Random *random, MazedGrid *grid, bool has_world,
                      size_t most_agents);
void fleet_trial_close(FleetTrial *trial);

/* Sets the destinations to where the agents are after taking turns at so many random moves. */
void fleet_trial_scramble(FleetTrial *trial, Random *random, int32_t rounds);

/* Walks the plans step by step, and fails the test unless they and the totals are right. */
void fleet_check(const FleetTrial *trial, const MazedFleetResult *result);

/* The least sum of costs, or -1 if there is no plan. For up to 4 agents on a few cells. */
int64_t fleet_brute_force(const FleetTrial *trial);

#endif
