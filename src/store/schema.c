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
    *state = (SchemaState){.version = version,
                           .revision = row[3].kind == VALUE_INTEGER ? row[3].integer : version,
                           .bytes = row[1].integer,
                           .deletions = row[2].integer};
    return version > 0 ||
           session_fail(session, PROBLEM_MAP_UNREADABLE, "the table mazed_store has no version");
}

/* A table whose first column is text, and whose last holds bytes. */
typedef struct {
    const char *table;
    const char *text;
    const char *columns; /* those between */
    const char *bytes;   /* it comes last, so that SQLite reaches the others without reading it */
    const char *primary_key;
} Table;

static const Table MAPS = {"mazed_maps", "id",
                           "name TEXT NOT NULL, height BIGINT NOT NULL, width BIGINT NOT NULL, "
                           "bytes BIGINT NOT NULL,",
                           "record", "id"};

/* Three tables, since a database rewrites a whole row for a change to any of its columns. */
static const Table LIVE_MAPS[] = {
    {"mazed_live", "name",
     "version BIGINT NOT NULL, stamp BIGINT NOT NULL, height BIGINT NOT NULL, "
     "width BIGINT NOT NULL, bytes BIGINT NOT NULL, record_version BIGINT NOT NULL, "
     "older_version BIGINT NOT NULL,",
     "recent", "name"},
    {"mazed_live_edits", "name", "", "older", "name"},
    {"mazed_live_records", "name", "hash TEXT NOT NULL,", "record", "name"},
};

static const Table OVERLAYS = {"mazed_live_overlays", "name",
                               "version BIGINT NOT NULL, is_whole BIGINT NOT NULL, "
                               "total_bytes BIGINT NOT NULL,",
                               "changes", "name, version"};

static bool create_table(Session *session, const Table *table) {
    const Dialect *dialect = &session->database->driver->dialect;
    char create[512];
    char alter[128];
    snprintf(create, sizeof create,
             "CREATE TABLE IF NOT EXISTS %s (%s %s NOT NULL, %s %s %s NOT NULL, PRIMARY KEY (%s))",
             table->table, table->text, dialect->key_type, table->columns, table->bytes,
             dialect->bytes_type, table->primary_key);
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

/* It alters no table, so a backup under way does not hold it up. */
static bool migrate_to_schema_3(Session *session) {
    const Dialect *dialect = &session->database->driver->dialect;
    char insert[512];
    snprintf(insert, sizeof insert, "INSERT INTO mazed_history SELECT %s", dialect->history);
    return session_do(session, dialect->wait_briefly) && create_table(session, &OVERLAYS) &&
           session_do(session, "CREATE TABLE mazed_history (history BIGINT PRIMARY KEY)") &&
           session_do(session, insert) &&
           session_do(session, "UPDATE mazed_store SET version = 2, revision = 3");
}

/* The state is read again under the lock, since another replica may have been first. */
bool schema_upgrade(Session *session, SchemaState *state) {
    const Dialect *dialect = &session->database->driver->dialect;
    SchemaState locked;
    return session_do(session, dialect->begin) && session_do(session, dialect->lock_schema) &&
           (state->revision >= SCHEMA_WITH_MAPS || create_schema_1(session)) &&
           schema_read(session, &locked) &&
           (locked.revision >= SCHEMA_WITH_LIVE_MAPS || migrate_to_schema_2(session)) &&
           (locked.revision >= SCHEMA_WITH_OVERLAYS || migrate_to_schema_3(session)) &&
           session_do(session, "COMMIT") && schema_read(session, state);
}
