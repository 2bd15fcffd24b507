#ifndef MAZED_HTTP_RESPOND_H
#define MAZED_HTTP_RESPOND_H

#include "http/request.h"

/* Queues the request's problem if it has one, else the answer of its route. Probes, metrics and
 * problems take nothing from the memory budget. Fails if the system has no memory either. */
bool respond(Request *request);

#endif
