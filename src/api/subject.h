/* Reading `maze` or `map`, and the movement rules. */
#ifndef MAZED_API_SUBJECT_H
#define MAZED_API_SUBJECT_H

#include "api/call.h"

/* May wait on the store if the request names a `map`. Unless `ends_matter`, a maze may have any
 * number of source marks. */
bool subject_read(ApiCall *call, bool ends_matter);

/* Makes the stored map with this id the subject. `field` is where the id was given, or NULL. */
bool subject_acquire(ApiCall *call, const char *id_text, const Value *field);

/* Fails with map_not_found if the text is no id, or there is no store. */
bool subject_parse_id(ApiCall *call, const char *id_text, MapId *id);

/* The map to ask, which the subject keeps. NULL on failure. */
const MazedMap *subject_map(ApiCall *call);

void subject_release(ApiCall *call);

#endif
