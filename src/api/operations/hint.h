/* Spots a maze that has no path because it was not read as it was meant: half the world writes 1
 * for a wall, and a walled maze has no way in at its corners. */
#ifndef MAZED_API_OPERATIONS_HINT_H
#define MAZED_API_OPERATIONS_HINT_H

#include "api/call.h"

/* What to try, or NULL. It takes the same short time for any maze, so a batch may ask each time. */
const char *maze_hint(const Subject *subject, const MazedQuery *query, const MazedResult *result);

#endif
