/* The `algorithm` field. */
#ifndef MAZED_API_OPERATIONS_ALGORITHM_H
#define MAZED_API_OPERATIONS_ALGORITHM_H

#include "api/call.h"

bool read_algorithm(ApiCall *call, MazedAlgorithm *algorithm);

/* Returns whether the engine answered. If not, describes why, naming the `unsupported` option. */
bool check_engine(ApiCall *call, MazedStatus status, MazedAlgorithm algorithm,
                  const char *unsupported);

#endif
