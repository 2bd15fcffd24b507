/* Why a request was refused, in words for the person who sent it. */
#ifndef MAZED_BASE_PROBLEM_H
#define MAZED_BASE_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>

#include "base/message.h"
#include "mazed/status.h"

/* One of the causes below, or one that a transport adds after them. */
typedef unsigned ProblemCode;

enum {
    PROBLEM_NONE,
    PROBLEM_INVALID_JSON,
    PROBLEM_UNREADABLE_FILE,
    PROBLEM_MAP_NOT_FOUND,
    PROBLEM_VERSION_AHEAD,
    PROBLEM_VERSION_STALE,
    PROBLEM_TOO_LARGE,
    PROBLEM_MISSING_FIELD,
    PROBLEM_UNKNOWN_FIELD,
    PROBLEM_INVALID_FIELD,
    PROBLEM_EMPTY_MAZE,
    PROBLEM_RAGGED_MAZE,
    PROBLEM_BAD_CELL,
    PROBLEM_OUT_OF_BOUNDS,
    PROBLEM_UNSUPPORTED_COMBINATION,
    PROBLEM_MAP_UNREADABLE,
    PROBLEM_OVERLOADED,
    PROBLEM_STORE_UNAVAILABLE,
    PROBLEM_DEADLINE_EXCEEDED,
    PROBLEM_STORE_FULL,
    PROBLEM_FIRST_OF_TRANSPORT,
};

/* Both texts are always valid UTF-8, and the detail is a message (base/message.h). Nothing here
 * allocates, so it works when memory is short. */
typedef struct {
    ProblemCode code;
    char detail[MESSAGE_TEXT_ROOM]; /* what was found and what to do */
    char pointer[160];              /* a JSON Pointer to the field at fault, or empty */
    MessageValues values;
} Problem;

void problem_set(Problem *problem, ProblemCode code, const char *format, ...) PRINTF_FORMAT(3);

void problem_point_at(Problem *problem, const char *format, ...) PRINTF_FORMAT(2);

/* Describes a failed status. A lack of memory is too_large or overloaded, as the thread's memory
 * account says. */
void problem_set_status(Problem *problem, MazedStatus status);

static inline bool problem_failed(void) {
    return false;
}

/* For `return problem_fail(...)` in a function that returns whether it succeeded. */
#define problem_fail(...) (problem_set(__VA_ARGS__), problem_failed())

static inline bool problem_no_memory(Problem *problem) {
    problem_set_status(problem, MAZED_NO_MEMORY);
    return false;
}

/* Returns whether `status` is MAZED_OK, and describes it if not. */
static inline bool problem_check(Problem *problem, MazedStatus status) {
    if (status != MAZED_OK) {
        problem_set_status(problem, status);
    }
    return status == MAZED_OK;
}

#endif
