/* Reading `maze` or `map`, the request's changes to it, and the movement rules. */
#ifndef MAZED_API_REQUEST_MAP_H
#define MAZED_API_REQUEST_MAP_H

#include "api/call.h"

/* May wait on the store if the request names a `map`. Unless `ends_matter`, a maze may have any
 * number of source marks. */
bool request_map_read(ApiCall *call, bool ends_matter);

/* Makes the stored map with this id the request's map. */
bool request_map_acquire(ApiCall *call, const char *id_text);

/* Takes over a map that was just acquired, and will release it. Fails for NULL. */
bool request_map_adopt(ApiCall *call, const StoredMap *stored);

/* Fails with map_not_found if the text is no id, or there is no store. */
bool request_map_parse_id(ApiCall *call, const char *id_text, MapId *id);

/* The engine's map, which the call keeps. NULL on failure. */
const MazedMap *request_map_to_ask(ApiCall *call);

void request_map_release(ApiCall *call);

#endif
