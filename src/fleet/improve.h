/* Spends a given time on making a solution cheaper. */
#ifndef MAZED_FLEET_IMPROVE_H
#define MAZED_FLEET_IMPROVE_H

#include "fleet/solution.h"

/* Ends early at the optimum, shortly before the deadline, or when memory is short: none of these
 * is a failure. Sets `is_optimal` if it proves that. */
MazedStatus improve_solution(const Instance *instance, uint64_t improve_ms,
                             const MazedContext *context, Solution *solution, bool *is_optimal);

#endif
