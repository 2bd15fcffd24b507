/* Wording what the named `algorithm` cannot do. */
#ifndef MAZED_REQUEST_OPERATIONS_ALGORITHM_H
#define MAZED_REQUEST_OPERATIONS_ALGORITHM_H

#include "request/call.h"

/* Returns whether the engine answered. If not, describes why, naming the `unsupported` option. */
bool check_engine(Call *call, MazedStatus status, const char *unsupported);

#endif
