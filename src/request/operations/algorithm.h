/* The `algorithm` field. */
#ifndef MAZED_REQUEST_OPERATIONS_ALGORITHM_H
#define MAZED_REQUEST_OPERATIONS_ALGORITHM_H

#include "request/call.h"

bool read_algorithm(Call *call, MazedAlgorithm *algorithm);

/* Returns whether the engine answered. If not, describes why, naming the `unsupported` option. */
bool check_engine(Call *call, MazedStatus status, MazedAlgorithm algorithm,
                  const char *unsupported);

#endif
