/* A* over the configurations of a small fleet. It finds plans in which agents make way for each
 * other by turns, as no order of planning them one by one does, and it proves them optimal. */
#ifndef MAZED_FLEET_JOINT_SEARCH_H
#define MAZED_FLEET_JOINT_SEARCH_H

#include "fleet/solution.h"

enum { MOST_JOINT_AGENTS = 12 };

/* After MAZED_OK the solution, which was valid, is optimal. After any other it is as it was. */
MazedStatus joint_search(const Instance *instance, TimeLimit limit, Solution *solution);

#endif
