#include "store/schema.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"

static void read_state(void *row, const SqlValue *columns) {
    memcpy(row, columns, 4 * sizeof *columns); /* only integers are used, and those last */
}

bool schema_read(Session *session, SchemaState *state) {
    SqlValue row[4] = {{0}};
    *state = (SchemaState){0};
    /* A later schema promises only that the version comes first, so no column is named. */
    Statement select = {"SELECT * FROM mazed_store", .read_row = read_state, .reader = row};
    if (!session_run(session, &select)) {
        return session->lacks_table && session_forgive(session); /* an empty store is no failure */
    }
    int64_t version = row[0].integer;
    if (version > SCHEMA_LATEST) {
        problem_set(session->problem, PROBLEM_MAP_UNREADABLE,
                    "The map store has schema %" PRId64 ", which is newer than this release's %d. "
                    "Upgrade mazed.",
                    version, SCHEMA_LATEST);
        snprintf(session->cause, sizeof session->cause, "its schema is newer: upgrade mazed");
        return false;
    }
    *state = (SchemaState){.revision = row[3].kind == VALUE_INTEGER ? row[3].integer : version,
                           .bytes = row[1].integer,
                           .deletions = row[2].integer};
    return version > 0 ||
           session_fail(session, PROBLEM_MAP_UNREADABLE, "the table mazed_store has no version");
}

/* Makes a table whose first column is a key, and whose last holds bytes. */
typedef struct {
    const char *table;
    const char *key;
    const char *columns; /* those between */
    const char *bytes;   /* it comes last, so that SQLite reaches the others without reading it */
} Table;

static const Table MAPS = {"mazed_maps", "id",
                           "name TEXT NOT NULL, height BIGINT NOT NULL, width BIGINT NOT NULL, "
                           "bytes BIGINT NOT NULL,",
                           "record"};

/* Three tables, since a database rewrites a whole row for a change to any of its columns. */
static const Table LIVE_MAPS[] = {
    {"mazed_live", "name",
     "version BIGINT NOT NULL, stamp BIGINT NOT NULL, height BIGINT NOT NULL, "
     "width BIGINT NOT NULL, bytes BIGINT NOT NULL, record_version BIGINT NOT NULL, "
     "older_version BIGINT NOT NULL,",
     "recent"},
    {"mazed_live_edits", "name", "", "older"},
    {"mazed_live_records", "name", "hash TEXT NOT NULL,", "record"},
};

static bool create_table(Session *session, const Table *table) {
    const Dialect *dialect = &session->database->driver->dialect;
    char create[512];
    char alter[128];
    snprintf(create, sizeof create,
             "CREATE TABLE IF NOT EXISTS %s (%s %s PRIMARY KEY, %s %s %s NOT NULL)", table->table,
             table->key, dialect->key_type, table->columns, table->bytes, dialect->bytes_type);
    /* Compressing a large record takes longer than all the rest of its upload. */
    snprintf(alter, sizeof alter, "ALTER TABLE %s ALTER %s SET STORAGE EXTERNAL", table->table,
             table->bytes);
    return session_do(session, create) && (!dialect->compresses || session_do(session, alter));
}

static bool create_schema_1(Session *session) {
    return session_do(session, "CREATE TABLE IF NOT EXISTS mazed_store (version BIGINT NOT NULL, "
                               "bytes BIGINT NOT NULL, deletions BIGINT NOT NULL)") &&
           session_do(session, "CREATE TABLE IF NOT EXISTS mazed_deletions "
                               "(number BIGINT PRIMARY KEY, id TEXT NOT NULL)") &&
           create_table(session, &MAPS) &&
           session_do(session, "INSERT INTO mazed_store (version, bytes, deletions) SELECT 1, 0, 0 "
                               "WHERE NOT EXISTS (SELECT * FROM mazed_store)");
}

static bool migrate_to_schema_2(Session *session) {
    const Dialect *dialect = &session->database->driver->dialect;
    bool ok = session_do(session, dialect->wait_briefly) &&
              session_do(session, "ALTER TABLE mazed_store "
                                  "ADD COLUMN revision BIGINT NOT NULL DEFAULT 2") &&
              session_do(session, "ALTER TABLE mazed_store "
                                  "ADD COLUMN retired_version BIGINT NOT NULL DEFAULT 0") &&
              session_do(session, dialect->add_store_key);
    for (size_t i = 0; ok && i < COUNT_OF(LIVE_MAPS); i++) {
        ok = create_table(session, &LIVE_MAPS[i]);
    }
    return ok;
}

/* The state is read again under the lock, since another replica may have been first. */
bool schema_upgrade(Session *session, SchemaState *state) {
    const Dialect *dialect = &session->database->driver->dialect;
    SchemaState locked;
    return session_do(session, dialect->begin) && session_do(session, dialect->lock_schema) &&
           (state->revision >= SCHEMA_WITH_MAPS || create_schema_1(session)) &&
           schema_read(session, &locked) &&
           (locked.revision >= SCHEMA_WITH_LIVE_MAPS || migrate_to_schema_2(session)) &&
           session_do(session, "COMMIT") && schema_read(session, state);
}
