/* Problems and hints as JSON, and the catalogue of errors. A problem is an RFC 9457 document, and
 * is written without allocating. */
#ifndef MAZED_REQUEST_DIAGNOSTICS_H
#define MAZED_REQUEST_DIAGNOSTICS_H

#include "base/buffer.h"
#include "base/hint.h"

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

/* Room for a problem whose every byte needs an escape, and stands in a value too. */
enum { PROBLEM_JSON_ROOM = 12 * sizeof(Problem) };

/* Returns the size of the document, which has a NUL after it. */
size_t problem_json(const Problem *problem, char out[PROBLEM_JSON_ROOM]);

/* Members of an open object, each after a comma, if the hint says anything. */
void write_hint(Buffer *out, const Hint *hint);

#endif
