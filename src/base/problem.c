#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

#include "base/memory.h"

/* Formats into `out`, and drops a character that the cut at `room` split. */
__attribute__((format(printf, 3, 0))) static void
format_text(char *out, size_t room, const char *format, va_list arguments) {
    vsnprintf(out, room, format, arguments);
    const uint8_t *invalid = u8_check((const uint8_t *)out, strlen(out));
    if (invalid) {
        out[invalid - (const uint8_t *)out] = '\0';
    }
}

void problem_set(Problem *problem, ProblemCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_text(problem->detail, sizeof problem->detail, format, arguments);
    va_end(arguments);
    problem->code = code;
    problem->pointer[0] = '\0';
}

void problem_add(Problem *problem, const char *text) {
    size_t used = strlen(problem->detail);
    if (used + 1 + strlen(text) < sizeof problem->detail) {
        snprintf(problem->detail + used, sizeof problem->detail - used, " %s", text);
    }
}

void problem_point_at(Problem *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_text(problem->pointer, sizeof problem->pointer, format, arguments);
    va_end(arguments);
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

Excerpt excerpt_of(const char *text, size_t size) {
    static const char ELLIPSIS[] = "...";
    Excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof ELLIPSIS;
    size_t used = 0;
    for (size_t at = 0; at < size;) {
        ucs4_t character;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text + at, size - at);
        character = character == '`' ? U'ˋ' : character;
        bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        int written = u8_uctomb((uint8_t *)excerpt.text + used, is_control ? 0xfffd : character,
                                (int)(room - used));
        if (written < 0) {
            memcpy(excerpt.text + used, ELLIPSIS, sizeof ELLIPSIS);
            break;
        }
        used += (size_t)written;
    }
    return excerpt;
}
