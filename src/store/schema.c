#include "store/schema.h"

#include <inttypes.h>

enum { SCHEMA_VERSION = 1 };

static void read_state(void *state, const Value *columns) {
    *(SchemaState *)state =
        (SchemaState){columns[0].integer, columns[1].integer, columns[2].integer};
}

static bool load_state(Session *session, SchemaState *state) {
    *state = (SchemaState){0};
    /* A later schema promises only that the version comes first, so no column is named. */
    Statement select = {"SELECT * FROM mazed_store", .read_row = read_state, .reader = state};
    if (!session_run(session, &select)) {
        if (session->lacks_table) { /* an empty store is no failure */
            session->cause[0] = '\0';
            session->problem->code = PROBLEM_NONE;
        }
        return session->lacks_table;
    }
    if (state->version > SCHEMA_VERSION) {
        problem_set(session->problem, PROBLEM_MAP_UNREADABLE,
                    "The map store has schema %" PRId64 ", which is newer than this release's %d. "
                    "Upgrade mazed.",
                    state->version, SCHEMA_VERSION);
        return false;
    }
    return state->version == SCHEMA_VERSION ||
           session_fail(session, PROBLEM_MAP_UNREADABLE, "the table mazed_store has no version");
}

static bool create_tables(Session *session) {
    const Driver *driver = session->database->driver;
    Statement first_state = {"INSERT INTO mazed_store SELECT $1, 0, 0 "
                             "WHERE NOT EXISTS (SELECT * FROM mazed_store)",
                             .parameters = {integer_value(SCHEMA_VERSION)}};
    return session_do(session, driver->begin) &&
           (!driver->lock_schema || session_do(session, driver->lock_schema)) &&
           session_do(session, "CREATE TABLE IF NOT EXISTS mazed_store (version BIGINT NOT NULL, "
                               "bytes BIGINT NOT NULL, deletions BIGINT NOT NULL)") &&
           session_do(session, "CREATE TABLE IF NOT EXISTS mazed_deletions "
                               "(number BIGINT PRIMARY KEY, id TEXT NOT NULL)") &&
           session_do(session, driver->create_maps) && session_run(session, &first_state) &&
           session_do(session, "COMMIT");
}

bool schema_check(Session *session, SchemaState *state) {
    if (!load_state(session, state)) {
        return false;
    }
    return state->version != 0 || !session->may_create ||
           (create_tables(session) && load_state(session, state));
}
