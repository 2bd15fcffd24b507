/* If-Match and If-None-Match on a write to a live map, whose entity tag is its version in quotes.
 */
#ifndef MAZED_SERVICE_PRECONDITION_H
#define MAZED_SERVICE_PRECONDITION_H

#include "request/request.h"
#include "store/live/live.h"

/* It borrows the request. */
Precondition precondition_of(const CallInput *request);

#endif
