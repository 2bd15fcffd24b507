/* The shared store. Every wait for the server ends with the caller's stop or with a timeout.
 * Nothing is kept in a connection between transactions, so a pooler may stand in between. */
#include <endian.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/monitor.h"
#include "store/postgres_pool.h"

enum {
    BYTEA_TYPE = 17,
    INT8_TYPE = 20,
    TEXT_TYPE = 25,
    BINARY_FORMAT = 1,
    TIMEOUT_NS_PER_BYTE = 200, /* a record may travel as slowly as 5 MB/s */
    /* libpq never shrinks its buffers, so a connection that carried more than this is closed. */
    KEPT_BUFFER_BYTES = 1 << 20,
};

typedef struct {
    Database base;
    PostgresPool *pool;
} Postgres;

static PostgresPool *pool_of(const Session *session) {
    return ((const Postgres *)session->database)->pool;
}

static bool fail_by_outage(Session *session, const char *cause) {
    postgres_pool_report_outage(pool_of(session), cause);
    return session_fail(session, PROBLEM_STORE_UNAVAILABLE, "%s", cause);
}

static bool fail_by_refusal(Session *session, const PGresult *result) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !message) {
        return fail_by_outage(session, PQresultErrorMessage(result));
    }
    if (strcmp(state, "22P05") == 0) { /* a map's name is the only text that is not ASCII */
        problem_set(session->problem, PROBLEM_INVALID_FIELD,
                    "`name` has a character that the store's database cannot hold, since its "
                    "encoding is %s. Choose another name.",
                    PQparameterStatus(session->connection, "server_encoding"));
        problem_point_at(session->problem, "/name");
        return false;
    }
    if (strcmp(state, "25006") == 0) { /* read-only, as our other connections then are */
        postgres_pool_close_idle(pool_of(session));
    }
    session->lacks_table = strcmp(state, "42P01") == 0;
    ProblemCode code = strcmp(state, "53100") == 0   ? PROBLEM_STORE_FULL
                       : strcmp(state, "XX001") == 0 ? PROBLEM_MAP_UNREADABLE
                                                     : PROBLEM_STORE_UNAVAILABLE;
    return session_fail(session, code, "%s (SQLSTATE %s)", message, state);
}

static bool send_statement(Session *session, const Statement *statement) {
    Oid types[DATABASE_MAX_VALUES];
    uint64_t big_endian[DATABASE_MAX_VALUES];
    const char *values[DATABASE_MAX_VALUES];
    int sizes[DATABASE_MAX_VALUES];
    int formats[DATABASE_MAX_VALUES];
    int i = 0;
    for (; i < DATABASE_MAX_VALUES && statement->parameters[i].kind != VALUE_NONE; i++) {
        const SqlValue *value = &statement->parameters[i];
        bool is_integer = value->kind == VALUE_INTEGER;
        types[i] = is_integer ? INT8_TYPE : value->kind == VALUE_TEXT ? TEXT_TYPE : BYTEA_TYPE;
        big_endian[i] = htobe64((uint64_t)value->integer);
        values[i] = is_integer ? (const char *)&big_endian[i] : value->bytes;
        sizes[i] = (int)(is_integer ? sizeof big_endian[i] : value->size);
        formats[i] = BINARY_FORMAT;
    }
    /* Only the simple protocol takes several statements at once, and it has no binary results. */
    int sent = strchr(statement->sql, ';')
                   ? PQsendQuery(session->connection, statement->sql)
                   : PQsendQueryParams(session->connection, statement->sql, i, types, values, sizes,
                                       formats, BINARY_FORMAT);
    return sent || fail_by_outage(session, PQerrorMessage(session->connection));
}

/* Waits until PQgetResult() would not block. */
static bool await_result(Session *session, uint64_t deadline_ns) {
    PGconn *connection = session->connection;
    while (PQisBusy(connection)) {
        int unsent = PQflush(connection);
        if (unsent >= 0 && PQisBusy(connection)) {
            struct pollfd socket = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
            if (poll(&socket, 1, session->is_blocked ? STOP_POLL_MS : DATABASE_BRIEF_WAIT_MS) ==
                0) {
                session_block(session);
            }
        }
        if (unsent < 0 || !PQconsumeInput(connection)) {
            return fail_by_outage(session, PQerrorMessage(connection));
        }
        if (PQisBusy(connection) && clock_now_ns() > deadline_ns) {
            return fail_by_outage(session, "PostgreSQL does not answer");
        }
        if (PQisBusy(connection) && !problem_check(session->problem, stop_check(session->stop))) {
            return false;
        }
    }
    return true;
}

static SqlValue value_at(const PGresult *result, int row, int column) {
    SqlValue value = {VALUE_BYTES, .bytes = PQgetvalue(result, row, column),
                      .size = (size_t)PQgetlength(result, row, column)};
    uint64_t big_endian;
    if (PQftype(result, column) != INT8_TYPE || value.size != sizeof big_endian) {
        return value;
    }
    memcpy(&big_endian, value.bytes, sizeof big_endian);
    return (SqlValue){VALUE_INTEGER, .integer = (int64_t)be64toh(big_endian)};
}

static bool read_result(Session *session, const Statement *statement, PGresult *result) {
    if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK) {
        return fail_by_refusal(session, result);
    }
    session->row_count = strtoull(PQcmdTuples(result), NULL, 10);
    for (int row = 0; statement->read_row && row < PQntuples(result); row++) {
        SqlValue columns[DATABASE_MAX_VALUES] = {{0}};
        for (int i = 0; i < DATABASE_MAX_VALUES && i < PQnfields(result); i++) {
            columns[i] = value_at(result, row, i);
        }
        statement->read_row(statement->reader, columns);
    }
    return true;
}

static bool run(Session *session, const Statement *statement) {
    uint64_t deadline_ns = clock_now_ns() + DATABASE_TIMEOUT_MS * NS_PER_MS +
                           session->payload_bytes * TIMEOUT_NS_PER_BYTE;
    if (!send_statement(session, statement)) {
        return false;
    }
    bool succeeded = true;
    while (await_result(session, deadline_ns)) {
        PGresult *result = PQgetResult(session->connection);
        if (!result) {
            return succeeded;
        }
        succeeded = succeeded && read_result(session, statement, result);
        PQclear(result);
    }
    session->lacks_table = false;
    return false;
}

static bool enter(Session *session) {
    session->connection = postgres_pool_borrow(pool_of(session), session);
    return session->connection != NULL;
}

/* Closing a connection rolls back without waiting. After a failure it also lets the next one find
 * a new primary. */
static void leave(Session *session) {
    if (PQtransactionStatus(session->connection) == PQTRANS_INTRANS && !session->cause[0]) {
        Problem ignored; /* the caller has refused the request, and says why */
        Session undoing = *session;
        undoing.problem = &ignored;
        session_do(&undoing, "ROLLBACK");
    }
    bool reusable = PQtransactionStatus(session->connection) == PQTRANS_IDLE &&
                    !session->cause[0] && session->payload_bytes <= KEPT_BUFFER_BYTES;
    postgres_pool_give_back(pool_of(session), session->connection, reusable);
}

static void close_database(Database *database) {
    postgres_pool_free(((Postgres *)database)->pool);
    memory_free(database);
}

static const Driver DRIVER = {
    .enter = enter,
    .run = run,
    .leave = leave,
    .close = close_database,
    /* Only remote_apply is stronger than "on". The timeouts free the locks of a replica that froze,
     * and end the waits of one that left. */
    .dialect.begin = "BEGIN ISOLATION LEVEL READ COMMITTED;"
                     "SELECT set_config('synchronous_commit', 'on', true) "
                     "WHERE current_setting('synchronous_commit') <> 'remote_apply';"
                     "SET LOCAL idle_in_transaction_session_timeout = '30s';"
                     "SET LOCAL lock_timeout = '30s'",
    .dialect.begin_snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    /* A promotion starts a new timeline, and a restored dump gives the table a new OID. */
    .dialect.history =
        "CASE WHEN pg_is_in_recovery() THEN 0 ELSE "
        "('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int8 << 32 "
        "| coalesce(to_regclass('mazed_live')::oid::int8, 0) END",
    .dialect.timeline =
        "CASE WHEN NOT pg_is_in_recovery() THEN pg_walfile_name(pg_current_wal_lsn()) END",
    /* Whoever waits for a table's lock holds up all who come after. */
    .dialect.wait_briefly = "SET LOCAL lock_timeout = '200ms'",
    .dialect.lock_schema = "SELECT pg_advisory_xact_lock(469786060132)", /* "mazed" in ASCII */
    /* Logical replication refuses to update a table without one. */
    .dialect.add_store_key = "DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_index WHERE indisprimary "
                             "AND indrelid = 'mazed_store'::regclass) THEN "
                             "ALTER TABLE mazed_store ADD PRIMARY KEY (version); END IF; END $$",
    .dialect.key_type = "TEXT COLLATE \"C\"",
    .dialect.bytes_type = "BYTEA",
    .dialect.is_remote = true,
    .dialect.compresses = true,
    /* pg_dump spells a row in hexadecimal, in at most 1 GiB. */
    .dialect.max_record_bytes = 500000000,
};

/* An "@" after the user's part means that a password held a bare "@" or "/". libpq would take
 * pieces of it for the host or the port, and quote them in its messages. */
static bool is_well_formed(const char *url) {
    const char *rest = strstr(url, "://") + strlen("://");
    rest += strcspn(rest, "@/");
    rest += *rest == '@';
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    bool parses = options != NULL;
    PQconninfoFree(options);
    return parses && rest[strcspn(rest, "@?")] != '@';
}

Database *postgres_open(const char *url, Problem *problem) {
    if (!is_well_formed(url)) {
        problem_set(problem, PROBLEM_INVALID_FIELD,
                    "--store is not a valid URL of the form "
                    "postgresql://user:password@host:port/database?option=value. In a password, "
                    "write @ as %%40, / as %%2F and %% as %%25.");
        return NULL;
    }
    Postgres *postgres = memory_alloc(1, sizeof *postgres);
    PostgresPool *pool = postgres ? postgres_pool_new(url) : NULL;
    if (!pool) {
        memory_free(postgres);
        problem_no_memory(problem);
        return NULL;
    }
    *postgres = (Postgres){{&DRIVER}, pool};
    return &postgres->base;
}
