/* What requests about live maps share. */
#ifndef MAZED_SERVICE_LIVE_REQUEST_H
#define MAZED_SERVICE_LIVE_REQUEST_H

#include "request/call.h"

static inline LiveMaps *live_maps_of(const Call *call) {
    return catalog_live_maps(call->front_end->catalog);
}

/* Fails with map_not_found unless the request's path holds a name. */
bool read_live_name(Call *call, LiveName *name);

/* Makes a version of this map the request's map, heeding `min_version`. */
bool request_map_acquire_live(Call *call, const LiveName *name);

/* With the request's If-Match and If-None-Match. */
LiveWrite live_write_of(Call *call, const LiveName *name, const MazedStop *stop);

/* Opens the object that describes a live map, and leaves it open for more. */
void write_live_facts(Buffer *out, const LiveFacts *facts);

/* The same in the reply, with the version for its ETag. It ends the phase of solving. */
void reply_with_live_facts(Call *call, const LiveFacts *facts);

/* Says in the answer to a question which version it saw, if it was about a live map. */
void reply_add_version(Call *call, bool is_json);

#endif
