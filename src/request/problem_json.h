/* The error catalogue, and problems as RFC 9457 documents. Nothing here allocates. */
#ifndef MAZED_REQUEST_PROBLEM_JSON_H
#define MAZED_REQUEST_PROBLEM_JSON_H

#include "base/problem.h"

#define PROBLEM_CONTENT_TYPE "application/problem+json"

/* The causes that only HTTP has. */
enum {
    PROBLEM_UNAUTHORIZED = PROBLEM_FIRST_OF_TRANSPORT,
    PROBLEM_FORBIDDEN,
    PROBLEM_HOST_NOT_ALLOWED,
    PROBLEM_ORIGIN_NOT_ALLOWED,
    PROBLEM_NOT_FOUND,
    PROBLEM_METHOD_NOT_ALLOWED,
    PROBLEM_UNSUPPORTED_ENCODING,
    PROBLEM_DRAINING,
    PROBLEM_CODE_COUNT,
};

unsigned problem_http_status(ProblemCode code);

/* The stable name, such as "too_large". */
const char *problem_code_name(ProblemCode code);

/* Room for a problem whose every byte needs an escape. */
enum { PROBLEM_JSON_ROOM = 6 * sizeof(Problem) + 256 };

/* Returns the size of the document, which has a NUL after it. */
size_t problem_json(const Problem *problem, char out[PROBLEM_JSON_ROOM]);

#endif
