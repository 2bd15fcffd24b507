/* The scenarios of the Moving AI benchmarks: "version 1", and then a line for each agent.
 *
 *     bucket  map  width  height  source x  source y  destination x  destination y  cost */
#ifndef MAZED_FORMAT_SCENARIO_H
#define MAZED_FORMAT_SCENARIO_H

#include "base/buffer.h"
#include "base/problem.h"
#include "mazed/fleet.h"

/* Appends a MazedAgent for each of the first `most` lines of agents, of which there must be one. */
bool scenario_read(const char *bytes, size_t size, size_t most, Buffer *agents, Problem *problem);

#endif
