/* Spends a given time on making a solution cheaper. */
#ifndef MAZED_FLEET_IMPROVE_H
#define MAZED_FLEET_IMPROVE_H

#include "fleet/solution.h"

/* When to stop improving, so that an answer of this many moves is written before the deadline. */
uint64_t end_of_improvement(uint64_t now_ns, uint64_t improve_ms, const MazedStop *stop,
                            uint64_t moves);

/* Ends early at the optimum, shortly before the deadline, or when memory is short: none of these
 * is a failure. Sets `is_optimal` if it proves that. */
MazedStatus improve_solution(const Instance *instance, uint64_t improve_ms,
                             const MazedContext *context, Solution *solution, bool *is_optimal);

#endif
