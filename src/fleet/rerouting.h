/* Plans the agents one after another. One that finds no path takes the place of an agent in its
 * way, which is planned again later: what circuit routers call rip-up and reroute.
 *
 * It is incomplete, and meant for one-way aisles. An agent that stops in one closes it, and if it
 * is pushed out it must go all the way round, pushing out others in turn. But agents that move
 * hardly hinder each other there. So all roam until one step, and come home together. */
#ifndef MAZED_FLEET_REROUTING_H
#define MAZED_FLEET_REROUTING_H

#include "fleet/lacam.h"

/* Its work is in proportion to the run's steps. `solution` starts as none, and may stay so. */
MazedStatus plan_by_rerouting(const Instance *instance, LacamRun run, Solution *solution);

#endif
