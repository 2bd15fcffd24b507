/* The error catalogue, and problems as RFC 9457 documents. Nothing here allocates. */
#ifndef MAZED_API_PROBLEM_JSON_H
#define MAZED_API_PROBLEM_JSON_H

#include "base/problem.h"

#define PROBLEM_CONTENT_TYPE "application/problem+json"

unsigned problem_http_status(ProblemCode code);

/* The stable name, such as "too_large". */
const char *problem_code_name(ProblemCode code);

/* Room for a problem whose every byte needs an escape. */
enum { PROBLEM_JSON_ROOM = 6 * sizeof(Problem) + 256 };

/* Returns the size of the document, which has a NUL after it. */
size_t api_problem_json(const Problem *problem, char out[PROBLEM_JSON_ROOM]);

#endif
