/* If-Match and If-None-Match on a live map, whose entity tag is its version in quotes. */
#ifndef MAZED_SERVICE_PRECONDITION_H
#define MAZED_SERVICE_PRECONDITION_H

#include "request/request.h"
#include "store/live/types.h"

/* It borrows the request. */
Precondition precondition_of(const CallInput *request);

/* Whether a GET of this version gets 304. */
bool is_not_modified(const CallInput *request, int64_t version);

#endif
