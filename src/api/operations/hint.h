/* Advice for a maze whose answer suggests that it was meant otherwise. */
#ifndef MAZED_API_OPERATIONS_HINT_H
#define MAZED_API_OPERATIONS_HINT_H

#include "api/call.h"

void hint_at_misreading(const Subject *subject, const MazedQuery *query, const MazedResult *result,
                        Hint *hint);

#endif
