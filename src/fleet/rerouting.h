/* Plans the agents one after another. One that finds no path takes the place of an agent in its
 * way, which is planned again later: what circuit routers call rip-up and reroute. It is
 * incomplete, but unlike PIBT it looks ahead, and so knows not to park where another must pass. */
#ifndef MAZED_FLEET_REROUTING_H
#define MAZED_FLEET_REROUTING_H

#include "fleet/lacam.h"

/* Works about as long as LaCAM would on that run. `solution` starts as none, and may stay so. */
MazedStatus plan_by_rerouting(const Instance *instance, LacamRun run, Solution *solution);

#endif
