/* Reading `maze` or `map`, the request's changes to it, and the movement rules. */
#ifndef MAZED_API_SUBJECT_H
#define MAZED_API_SUBJECT_H

#include "api/call.h"

/* May wait on the store if the request names a `map`. Unless `ends_matter`, a maze may have any
 * number of source marks. */
bool subject_read(ApiCall *call, bool ends_matter);

/* Makes the stored map with this id the subject. */
bool subject_acquire(ApiCall *call, const char *id_text);

/* Makes a map that was just acquired the subject, which will release it. Fails for NULL. */
bool subject_adopt(ApiCall *call, const StoredMap *map);

/* Fails with map_not_found if the text is no id, or there is no store. */
bool subject_parse_id(ApiCall *call, const char *id_text, MapId *id);

/* The map to ask, which the subject keeps. NULL on failure. */
const MazedMap *subject_map(ApiCall *call);

void subject_release(ApiCall *call);

#endif
