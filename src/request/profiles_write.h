/* Writing a kept map's profiles and values, as a request would give them. */
#ifndef MAZED_REQUEST_PROFILES_WRITE_H
#define MAZED_REQUEST_PROFILES_WRITE_H

#include "format/profiles.h"
#include "request/write.h"

/* Each of these writes members of an open object, after a comma. */

/* `profiles`, each with all that it inherits. */
void write_profiles(Buffer *out, const Coordinates *coordinates, const Profiles *profiles);

/* `maze`, with null in each cell that an edit has given a wall or a cost, and those costs as
 * `edits`. */
MazedStatus write_values(Buffer *out, const Coordinates *coordinates, const Profiles *profiles,
                         const MazedStop *stop);

#endif
