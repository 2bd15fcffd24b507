/* A large body is decoded on a worker, but its timeout_ms must also hold while it waits for one. */
#ifndef MAZED_REQUEST_EARLY_TIMEOUT_H
#define MAZED_REQUEST_EARLY_TIMEOUT_H

#include "request/request.h"

/* The request's timeout_ms, if it is plain digits in the query string or near either end of a JSON
 * object; else 0. It takes constant time, and for a valid request never differs from decoding. */
uint64_t early_timeout_ms(const CallInput *request);

#endif
