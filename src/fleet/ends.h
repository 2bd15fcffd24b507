/* No two agents may have one source, or one destination. */
#ifndef MAZED_FLEET_ENDS_H
#define MAZED_FLEET_ENDS_H

#include "mazed/fleet.h"

typedef struct {
    bool exists;
    bool is_destination;
    size_t earlier;
    size_t later;
} SharedEnd;

/* Finds two agents that do. Returns false when out of memory. */
bool find_shared_end(const MazedFleetQuery *query, SharedEnd *shared);

#endif
