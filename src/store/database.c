#include "store/database.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/blocking.h"

void session_block(Session *session) {
    if (!session->is_blocked) {
        session->is_blocked = true;
        blocking_begin();
    }
}

bool session_run(Session *session, const Statement *statement) {
    session->row_count = 0;
    session->lacks_table = false;
    return session->database->driver->run(session, statement);
}

bool session_do(Session *session, const char *sql) {
    return !sql || session_run(session, &(Statement){.sql = sql});
}

bool session_forgive(Session *session) {
    session->cause[0] = '\0';
    session->problem->code = PROBLEM_NONE;
    return true;
}

static const char *detail_of(ProblemCode code) {
    switch (code) {
    case PROBLEM_STORE_FULL:
        return "The disk of the map store is full. Delete maps, or make room on it.";
    case PROBLEM_MAP_UNREADABLE:
        return "The database of the map store is damaged. Restore it from a backup.";
    default:
        return "The map store (--store) cannot be used just now; the server's log says why. "
               "Inline mazes still work. Try again shortly.";
    }
}

bool session_fail(Session *session, ProblemCode code, const char *cause_format, ...) {
    va_list arguments;
    va_start(arguments, cause_format);
    vsnprintf(session->cause, sizeof session->cause, cause_format, arguments);
    va_end(arguments);
    return problem_fail(session->problem, code, "%s", detail_of(code));
}
