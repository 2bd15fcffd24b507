#include "store/live/live_transaction.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>

#include "store/live/log_format.h"

bool refuse_unknown_live_map(const LiveAccess *access) {
    return problem_fail(
        access->problem, PROBLEM_MAP_NOT_FOUND,
        "There is no live map \"%s\". PUT one at /v1/live/%s, or give a stored map's "
        "id: the %d hexadecimal digits that POST /v1/maps answers with.",
        access->name->text, access->name->text, MAP_ID_LENGTH);
}

bool refuse_damaged_live_map(const LiveAccess *access) {
    return problem_fail(access->problem, PROBLEM_MAP_UNREADABLE,
                        "The live map \"%s\" is damaged in the store. PUT it again, or delete it.",
                        access->name->text);
}

int64_t live_new_stamp(void) {
    int64_t stamp;
    randombytes_buf(&stamp, sizeof stamp);
    return stamp;
}

bool live_run(LiveTransaction *transaction, Statement statement) {
    statement.parameters[0] = text_value(transaction->access->name->text);
    return session_run(&transaction->base.session, &statement);
}

typedef struct {
    int64_t history;
    int64_t recorded_history;
    int64_t retired_version;
    VersionTag version; /* of the map or its tombstone; zeros for neither */
} Position;

static void read_position(void *position, const SqlValue *columns) {
    *(Position *)position = (Position){columns[0].integer,
                                       columns[1].integer,
                                       columns[2].integer,
                                       {columns[3].integer, columns[4].integer}};
}

static bool select_position(LiveTransaction *transaction, Position *position) {
    Session *session = &transaction->base.session;
    bool has_tables = transaction->base.state.revision >= SCHEMA_LATEST;
    char sql[512];
    snprintf(sql, sizeof sql, "SELECT %s%s", session->database->driver->dialect.history,
             has_tables ? ", (SELECT history FROM mazed_history), retired_version, "
                          "mazed_live.version, stamp "
                          "FROM mazed_store LEFT JOIN mazed_live ON name = $1"
                        : "");
    Statement select = {sql, .read_row = read_position, .reader = position};
    *position = (Position){.history = 1};
    if (has_tables) {
        return live_run(transaction, select);
    }
    return session_run(session, &select) || (session->lacks_table && session_forgive(session));
}

static bool has_lost_writes(const Position *position, VersionTag known) {
    VersionTag stored = position->version;
    if (position->history != position->recorded_history) {
        return true;
    }
    if (stored.number == 0) {
        return position->retired_version < known.number;
    }
    return stored.number < known.number ||
           (stored.number == known.number && stored.stamp != known.stamp);
}

/* With a new record_version, replicas load each map anew, and so drop what was lost. */
static bool renumber(LiveTransaction *transaction, int64_t history) {
#define RENUMBERED "CASE WHEN version < $1 THEN $1 ELSE version + 1 END"
    Session *session = &transaction->base.session;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t number = (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
    int64_t known = transaction->access->known.number;
    SqlValue least = integer_value(number > known ? number : known + 1);
    Statement maps = {"UPDATE mazed_live SET version = " RENUMBERED ", record_version = " RENUMBERED
                      ", older_version = " RENUMBERED ", stamp = $2",
                      .parameters = {least, integer_value(live_new_stamp())}};
    Statement retired = {"UPDATE mazed_store SET retired_version = $1 WHERE retired_version < $1",
                         .parameters = {least}};
    Statement record = {"UPDATE mazed_history SET history = $1",
                        .parameters = {integer_value(history)}};
    return session_run(session, &maps) && session_run(session, &retired) &&
           session_run(session, &record);
}

/* The position is read again under the lock, since another replica may have been first. */
static bool recover(LiveTransaction *transaction) {
    Session *session = &transaction->base.session;
    Position position;
    return transaction_write(&transaction->base) &&
           session_do(session, session->database->driver->dialect.lock_schema) &&
           select_position(transaction, &position) &&
           (!has_lost_writes(&position, transaction->access->known) ||
            renumber(transaction, position.history)) &&
           session_do(session, "COMMIT");
}

bool live_transaction_begin(LiveTransaction *transaction, const LiveAccess *access, Access kind,
                            int64_t needed) {
    Transaction *base = &transaction->base;
    *transaction = (LiveTransaction){
        transaction_of(access->store, kind, access->stop, access->problem), access};
    Position position;
    if (!transaction_begin(base, needed) || !select_position(transaction, &position)) {
        return false;
    }
    if (position.history == 0) {
        base->access = ACCESS_NONE; /* it still serves stored maps */
        return problem_fail(access->problem, PROBLEM_STORE_UNAVAILABLE,
                            "The map store has only a standby just now, whose live maps may be out "
                            "of date. Try again once it has a primary.");
    }
    if (!has_live_tables(transaction)) {
        return true;
    }
    if (base->state.revision < SCHEMA_LATEST) {
        if (!schema_upgrade(&base->session, &base->state) ||
            !select_position(transaction, &position)) {
            return false;
        }
    }
    if (has_lost_writes(&position, access->known) && !recover(transaction)) {
        return false;
    }
    access->store->history = position.history;
    return true;
}

bool live_transaction_end(LiveTransaction *transaction, bool succeeded) {
    Transaction *base = &transaction->base;
    if (succeeded) {
        base->access = ACCESS_POLL; /* this says nothing of the table of stored maps */
    }
    transaction_end(base, succeeded);
    if (base->is_in_doubt) { /* a 503 would invite a retry, and so a second write */
        problem_set(base->session.problem, PROBLEM_DEADLINE_EXCEEDED,
                    "The map store did not confirm this write in time, so it may or may not have "
                    "been made. Read the map's version before you send it again.");
    }
    return succeeded;
}

typedef struct {
    LiveHead *head;
    EditLog *edits;
    LiveRows *rows;
    MazedStatus status;
} RowReader;

static bool select_logs(LiveTransaction *transaction, Statement statement, RowReader reader) {
    statement.reader = &reader;
    if (!live_run(transaction, statement)) {
        return false;
    }
    return reader.status == MAZED_INVALID_ARGUMENT
               ? refuse_damaged_live_map(transaction->access)
               : problem_check(transaction->access->problem, reader.status);
}

static void read_edits(void *owner, const SqlValue *column) {
    RowReader *reader = owner;
    if (reader->edits) {
        reader->status =
            log_read_edits(column->bytes, column->size, reader->head->size, reader->edits);
    }
}

static void read_head(void *owner, const SqlValue *columns) {
    RowReader *reader = owner;
    *reader->head = (LiveHead){.version = {columns[0].integer, columns[1].integer},
                               .size = {(int32_t)columns[2].integer, (int32_t)columns[3].integer},
                               .bytes = columns[4].integer,
                               .record_version = columns[5].integer,
                               .older_version = columns[6].integer};
    read_edits(reader, &columns[7]);
}

bool live_select_head(LiveTransaction *transaction, LiveHead *head, EditLog *edits) {
    Statement select = {"SELECT version, stamp, height, width, bytes, record_version, "
                        "older_version, recent FROM mazed_live WHERE name = $1 AND bytes > 0",
                        .read_row = read_head};
    *head = (LiveHead){0};
    return select_logs(transaction, select, (RowReader){.head = head, .edits = edits});
}

bool live_select_older(LiveTransaction *transaction, MazedCell size, EditLog *edits) {
    Statement select = {"SELECT older FROM mazed_live_edits WHERE name = $1",
                        .read_row = read_edits};
    LiveHead head = {.size = size};
    return select_logs(transaction, select, (RowReader){.head = &head, .edits = edits}) &&
           (transaction->base.session.row_count > 0 ||
            refuse_damaged_live_map(transaction->access));
}

static void read_overlays(void *owner, const SqlValue *columns) {
    RowReader *reader = owner;
    LiveRows *rows = reader->rows;
    rows->has_all_overlays |= columns[0].integer != 0; /* such a row is always the first */
    if (reader->status == MAZED_OK) {
        reader->status =
            log_read_overlays(columns[1].bytes, columns[1].size, rows->head.size, &rows->overlays);
    }
}

bool live_select_overlays(LiveTransaction *transaction, int64_t since, LiveRows *rows) {
    Statement select = {"SELECT is_whole, changes FROM mazed_live_overlays "
                        "WHERE name = $1 AND version > $2 ORDER BY version",
                        {[1] = integer_value(since)},
                        .read_row = read_overlays};
    return select_logs(transaction, select, (RowReader){.rows = rows});
}
