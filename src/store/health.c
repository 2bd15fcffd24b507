#include "store/health.h"

#include "base/clock.h"

enum { REPEAT_AFTER_SECONDS = 60 };

void health_init(Health *health, void (*warn)(const char *message)) {
    *health = (Health){.warn = warn};
    pthread_mutex_init(&health->mutex, NULL);
}

void health_destroy(Health *health) {
    pthread_mutex_destroy(&health->mutex);
}

static void warn_of_failure(Health *health, const Session *session) {
    const char *cause = session->cause[0] ? session->cause : session->problem->detail;
    Problem warning;
    problem_set(&warning, session->problem->code, "map store: %.*s", (int)strcspn(cause, "\n"),
                cause);
    if (strcmp(warning.detail, health->last_warning.detail) == 0 &&
        clock_now_ns() - health->last_warning_ns < REPEAT_AFTER_SECONDS * NS_PER_SECOND) {
        return;
    }
    health->last_warning = warning;
    health->last_warning_ns = clock_now_ns();
    health->warn(warning.detail);
}

void health_note(Health *health, const Session *session, Access access, bool succeeded) {
    ProblemCode code = succeeded ? PROBLEM_NONE : session->problem->code;
    /* One damaged record has no cause, and leaves the store usable. So does a full one. */
    bool is_down =
        code == PROBLEM_STORE_UNAVAILABLE || (code == PROBLEM_MAP_UNREADABLE && session->cause[0]);
    pthread_mutex_lock(&health->mutex);
    Access failing = health->failing;
    if (is_down && access > failing) {
        health->failing = access;
    }
    if (health->warn && (is_down || code == PROBLEM_STORE_FULL || code == PROBLEM_MAP_UNREADABLE)) {
        warn_of_failure(health, session);
    }
    if (succeeded && failing != ACCESS_NONE && access >= failing) {
        health->failing = ACCESS_NONE;
        health->last_warning = (Problem){0};
        if (health->warn) {
            health->warn("map store: it answers again");
        }
    }
    pthread_mutex_unlock(&health->mutex);
}
