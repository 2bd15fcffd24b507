/* If-Match and If-None-Match on a write to a live map, whose entity tag is its version in quotes.
 */
#ifndef MAZED_API_PRECONDITION_H
#define MAZED_API_PRECONDITION_H

#include "api/api.h"
#include "store/live/live.h"

/* It borrows the request. */
Precondition precondition_of(const ApiRequest *request);

#endif
