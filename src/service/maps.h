/* What the operations on stored and live maps share. */
#ifndef MAZED_SERVICE_MAPS_H
#define MAZED_SERVICE_MAPS_H

#include "request/call.h"
#include "store/catalog.h"
#include "store/live/live.h"

extern const Operation CREATE_MAP_OPERATION;
extern const Operation LIST_MAPS_OPERATION;
extern const Operation GET_MAP_OPERATION;
extern const Operation DELETE_MAP_OPERATION;
extern const Operation PUT_LIVE_OPERATION;
extern const Operation PATCH_LIVE_OPERATION;
extern const Operation LIST_LIVE_OPERATION;
extern const Operation GET_LIVE_OPERATION;
extern const Operation DELETE_LIVE_OPERATION;

static inline Catalog *catalog_of(const Call *call) {
    return call->front_end->maps.owner;
}

static inline LiveMaps *live_maps_of(const Call *call) {
    return catalog_live_maps(catalog_of(call));
}

/* The map that the call holds. */
static inline const StoredMap *stored_map_of(const Call *call) {
    return call->map.kept.handle;
}

/* These fail with map_not_found if the text is no id, or the request's path holds no name. */
bool read_map_id(Call *call, const char *text, MapId *id);
bool read_live_name(Call *call, LiveName *name);

/* Asks for a version as fresh as the request needs. */
LiveRead live_read_of(Call *call, const LiveName *name);

/* Each is NULL on failure. */
const StoredMap *acquire_stored(Call *call, const char *id_text);
const StoredMap *acquire_live(Call *call, LiveRead *read);

/* Makes a map that was just acquired the request's map. Fails for NULL. */
bool adopt_map(Call *call, const StoredMap *map);

/* The `acquire` of the server's MapResolver. */
bool resolve_map(Call *call, const char *name, KeptMap *kept);

/* With the request's If-Match and If-None-Match. */
LiveWrite live_write_of(Call *call, const LiveName *name, const MazedStop *stop);

/* Each opens the object that describes a map, and leaves it open for more. */
void write_map_facts(Buffer *out, const MapFacts *facts);
void write_live_facts(Buffer *out, const LiveFacts *facts);

/* The same in the reply, with the version for its ETag. It ends the phase of solving. */
void reply_with_live_facts(Call *call, const LiveFacts *facts);

#endif
