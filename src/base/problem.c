#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/utf8.h"

void problem_set(Problem *problem, ProblemCode code, const char *format, ...) {
    Problem made = {.code = code}; /* apart, since an argument may be the old detail */
    va_list arguments;
    va_start(arguments, format);
    message_append(made.detail, &made.values, format, arguments);
    va_end(arguments);
    *problem = made;
}

void problem_point_at(Problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->pointer, sizeof problem->pointer, format, arguments);
    va_end(arguments);
    problem->pointer[utf8_valid_size(problem->pointer, strlen(problem->pointer))] = '\0';
}

void problem_set_status(Problem *problem, MazedStatus status) {
    if (status == MAZED_NO_MEMORY && memory_job_is_too_large()) {
        problem_set(problem, PROBLEM_TOO_LARGE,
                    "This request does not fit in the memory budget of %zu bytes. Ask for "
                    "less at once, or raise --memory.",
                    memory_budget());
    } else if (status == MAZED_NO_MEMORY) {
        problem_set(problem, PROBLEM_OVERLOADED,
                    "There is no memory for this request just now; the budget is %zu bytes "
                    "(--memory). Try again shortly.",
                    memory_budget());
    } else if (status == MAZED_UNSUPPORTED) {
        problem_set(problem, PROBLEM_UNSUPPORTED_COMBINATION,
                    "The algorithm cannot honour these options. Use \"auto\".");
    } else if (status == MAZED_INVALID_ARGUMENT) {
        problem_set(problem, PROBLEM_INVALID_FIELD, "A cell or a number is out of its range.");
    } else {
        problem_set(problem, PROBLEM_DEADLINE_EXCEEDED, "%s",
                    status == MAZED_TIMED_OUT
                        ? "The deadline passed. Raise timeout_ms, up to the server's --timeout-ms."
                        : "The request was given up before it was answered.");
    }
}
