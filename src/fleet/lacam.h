/* A complete search for some solution (Okumura, "LaCAM: Search-Based Algorithm for Quick
 * Multi-Agent Pathfinding", AAAI 2023). */
#ifndef MAZED_FLEET_LACAM_H
#define MAZED_FLEET_LACAM_H

#include "fleet/solution.h"

enum { MOST_SUSPECTS = 6 };

typedef struct {
    uint64_t seed;
    uint64_t most_steps; /* of PIBT, before it gives up */
    TimeLimit limit;
    /* The search sets the rest. */
    bool gave_up;
    Agent suspects[MOST_SUSPECTS]; /* if so: the one longest from home, then those nearest to it */
    size_t suspect_count;
} LacamRun;

/* Seed 0, and several times the steps that a search usually needs. */
LacamRun lacam_run_of(const Instance *instance, TimeLimit limit);

/* Offers what it finds to `solution`. If it finds nothing without giving up or failing, there is
 * no solution. Only the time limit makes one run differ from another with the same seed. */
MazedStatus lacam_search(const Instance *instance, LacamRun *run, Solution *solution);

#endif
