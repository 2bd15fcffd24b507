/* What POST /v1/fleet and POST /v1/fleet/next have in common. */
#ifndef MAZED_REQUEST_OPERATIONS_FLEET_H
#define MAZED_REQUEST_OPERATIONS_FLEET_H

#include "mazed/fleet.h"
#include "request/call.h"

/* Counts the agents, and reads the map. `example` is one agent, for when there are none. */
bool fleet_read_list(Call *call, const char *example, size_t *count);

/* A point that every agent must have. */
bool fleet_read_point(Call *call, const Value *agent, const char *name, MazedCell *cell);

/* Refuses two agents whose `name` is one cell. `first` is the first agent's, and each next one lies
 * `stride` bytes on. */
bool fleet_check_apart(Call *call, const char *name, const MazedCell *first, size_t stride,
                       size_t count);

/* Sets the problem for a status other than MAZED_OK, and is false. */
bool fleet_fail(Call *call, MazedStatus status, const char *unsupported);

const char *fleet_reason(MazedFleetOutcome outcome);

/* Writes those of `moves`, `path` and `links` that are due, each with a comma after it. */
void fleet_write_route(Call *call, const MazedPlan *plan, bool has_moves, bool has_path);

#endif
