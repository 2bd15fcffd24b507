/* All that can be judged from a request's headers. */
#ifndef MAZED_HTTP_ADMISSION_H
#define MAZED_HTTP_ADMISSION_H

#include "http/request.h"

/* Sets the request's route and origin, and begins its upload; or sets its problem. */
bool admit(Request *request, const char *method);

/* Whether a refused request should be answered now, at the cost of its connection, and not after
 * its body has been discarded. */
bool admission_answers_early(const Request *request);

#endif
