/* Calls the API without a server, and holds the fast lane against cJSON alone. Fuzzers use it too,
 * so it knows nothing of check. */
#ifndef MAZED_TESTS_ASKING_H
#define MAZED_TESTS_ASKING_H

#include "request/request.h"

typedef enum { LANE_FAST, LANE_PORTABLE, LANE_NONE } Lane;

/* The caller frees the reply's body. */
Reply ask(const FrontEnd *service, const CallInput *request, Lane lane);

/* Whether every lane gives the same reply. Of a JSON error only the code must agree, since a body
 * with two faults may have either one named. */
bool lanes_agree(const FrontEnd *service, const CallInput *request);

#endif
