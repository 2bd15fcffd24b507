/* Lowers the cost of a solution by large neighbourhood search: a few agents at a time are planned
 * again, one after another, round all the rest (Li and others, "Anytime Multi-Agent Path Finding
 * via Large Neighborhood Search", IJCAI 2021). */
#ifndef MAZED_FLEET_LNS_H
#define MAZED_FLEET_LNS_H

#include "fleet/solution.h"

/* Works on the context's team until the time or the lower bound is reached. Whatever it returns,
 * the solution is valid, and no worse than it was. */
MazedStatus lns_improve(const Instance *instance, uint64_t until_ns, const MazedContext *context,
                        Solution *solution);

#endif
