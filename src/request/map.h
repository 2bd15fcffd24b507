/* Reading `maze` or `map`, the request's changes to it, and the movement rules. */
#ifndef MAZED_REQUEST_MAP_H
#define MAZED_REQUEST_MAP_H

#include "request/call.h"

/* May wait on the store if the request names a `map`. Unless `ends_matter`, a maze may have any
 * number of source marks. */
bool request_map_read(Call *call, bool ends_matter);

/* Makes the stored map with this id the request's map. */
bool request_map_acquire(Call *call, const char *id_text);

/* Takes over a map that was just acquired, and will release it. Fails for NULL. */
bool request_map_adopt(Call *call, const StoredMap *stored);

/* Fails with map_not_found if the text is no id, or there is no store. */
bool request_map_parse_id(Call *call, const char *id_text, MapId *id);

/* The engine's map, which the call keeps. NULL on failure. */
const MazedMap *request_map_to_ask(Call *call);

void request_map_release(Call *call);

#endif
