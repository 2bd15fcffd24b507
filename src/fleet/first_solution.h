/* Finds some solution, the same every time, or proves that there is none. */
#ifndef MAZED_FLEET_FIRST_SOLUTION_H
#define MAZED_FLEET_FIRST_SOLUTION_H

#include "fleet/solution.h"

/* `solution` starts as none, and stays so if there is none. */
MazedStatus find_first_solution(const Instance *instance, const MazedContext *context,
                                Solution *solution);

#endif
