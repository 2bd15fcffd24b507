/* Half the world writes 1 for a wall. This spots a maze that was meant that way. */
#ifndef MAZED_API_OPERATIONS_HINT_H
#define MAZED_API_OPERATIONS_HINT_H

#include "api/call.h"

/* A sentence that names `open`, or NULL. */
const char *inversion_hint(const Subject *subject, const MazedQuery *query,
                           const MazedResult *result);

#endif
