/* The embedded store: one connection, which sessions take in turn.
 *
 * It uses a rollback journal, not a write-ahead log. A log that cannot be checkpointed on a full
 * disk blocks the very deletes that would make room, while a kept journal can be given its space
 * beforehand. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "store/database.h"
#include "store/monitor.h"

enum {
    OLDEST_LIBRARY = 3024000, /* the first with ON CONFLICT */
    BUSY_SLEEP_MS = 2,
    LEAST_WAIT_MS = 200,
    /* A delete journals some pages of each table, and one for each 1,000 that it frees. */
    DELETE_JOURNAL_BYTES = 128 * 1024,
    FREED_BYTES_PER_JOURNAL_BYTE = 512,
};

static const char SETTINGS[] = "PRAGMA journal_mode = PERSIST; PRAGMA journal_size_limit = 2097152;"
                               "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;"
                               "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512";

typedef struct {
    Database base;
    char path[PATH_MAX]; /* empty if the default file has no home */
    bool in_memory;
    Monitor turn;
    Session *user;      /* whose turn it is */
    sqlite3 *handle;    /* NULL until there is a file */
    uint64_t queued_ns; /* how long the user waited for its turn */
    uint64_t busy_since_ns;
} Sqlite;

static bool fail_with_errno(Session *session, int error) {
    const Sqlite *sqlite = session->connection;
    bool is_full = error == ENOSPC || error == EDQUOT || error == EFBIG;
    return session_fail(session, is_full ? PROBLEM_STORE_FULL : PROBLEM_STORE_UNAVAILABLE, "%s: %s",
                        sqlite->path, strerror(error));
}

static bool fail(Session *session, int result) {
    const Sqlite *sqlite = session->connection;
    const char *message = sqlite3_errmsg(sqlite->handle);
    int error = sqlite3_system_errno(sqlite->handle);
    if (result == SQLITE_NOMEM) {
        return problem_no_memory(session->problem);
    }
    if (result == SQLITE_BUSY && !problem_check(session->problem, stop_check(session->stop))) {
        return false;
    }
    if (result == SQLITE_IOERR && error == 0) { /* a failed COMMIT leaves it with the file */
        sqlite3_file_control(sqlite->handle, "main", SQLITE_FCNTL_LAST_ERRNO, &error);
    }
    if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && error != 0) {
        return fail_with_errno(session, error);
    }
    session->lacks_table = result == SQLITE_ERROR && strstr(message, "no such table");
    ProblemCode code = result == SQLITE_FULL      ? PROBLEM_STORE_FULL
                       : result == SQLITE_CORRUPT ? PROBLEM_MAP_UNREADABLE
                                                  : PROBLEM_STORE_UNAVAILABLE;
    return session_fail(session, code, "%s: %s", sqlite->path, message);
}

/* Another process holds the file's lock. The wait for our turn counts too, or each session of a
 * queue would sit out the full time after the one before it. */
static int keep_waiting(void *owner, int earlier_calls) {
    Sqlite *sqlite = owner;
    if (earlier_calls == 0) {
        sqlite->busy_since_ns = clock_now_ns();
    }
    session_block(sqlite->user);
    sqlite3_sleep(BUSY_SLEEP_MS);
    uint64_t busy_ns = clock_now_ns() - sqlite->busy_since_ns;
    return stop_check(sqlite->user->stop) == MAZED_OK &&
           (busy_ns < LEAST_WAIT_MS * NS_PER_MS ||
            busy_ns + sqlite->queued_ns < DATABASE_TIMEOUT_MS * NS_PER_MS);
}

static bool make_folders(Session *session, const char *path) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s/", (int)(slash - path), path);
        if (access(folder, F_OK) != 0 && mkdir(folder, 0700) != 0 && errno != EEXIST) {
            return fail_with_errno(session, errno);
        }
    }
    return true;
}

static void disconnect(Sqlite *sqlite) {
    sqlite3_close(sqlite->handle);
    sqlite->handle = NULL;
}

static bool connect_file(Session *session) {
    Sqlite *sqlite = session->connection;
    if (!sqlite->in_memory && access(sqlite->path, F_OK) != 0 && errno == ENOENT) {
        if (!session->may_create || !sqlite->path[0]) {
            session->lacks_table = !session->may_create;
            return session_fail(session, PROBLEM_STORE_UNAVAILABLE,
                                "neither XDG_DATA_HOME nor HOME is set, so give --store a path");
        }
        if (!make_folders(session, sqlite->path)) {
            return false;
        }
    }
    int result = sqlite3_open(sqlite->path, &sqlite->handle);
    if (result == SQLITE_OK) {
        sqlite3_busy_handler(sqlite->handle, keep_waiting, sqlite);
        result = sqlite3_exec(sqlite->handle, SETTINGS, NULL, NULL, NULL);
    }
    if (result != SQLITE_OK) {
        fail(session, result);
        disconnect(sqlite);
    }
    return result == SQLITE_OK;
}

static int bind_value(sqlite3_stmt *prepared, int position, const SqlValue *value) {
    switch (value->kind) {
    case VALUE_INTEGER:
        return sqlite3_bind_int64(prepared, position, value->integer);
    case VALUE_TEXT:
        return sqlite3_bind_text(prepared, position, value->bytes, (int)value->size, SQLITE_STATIC);
    case VALUE_BYTES:
        return sqlite3_bind_blob64(prepared, position, value->bytes, value->size, SQLITE_STATIC);
    default:
        return SQLITE_OK;
    }
}

static int read_row(sqlite3_stmt *prepared, const Statement *statement) {
    SqlValue columns[DATABASE_MAX_VALUES] = {{0}};
    for (int i = 0; i < DATABASE_MAX_VALUES && i < sqlite3_column_count(prepared); i++) {
        if (sqlite3_column_type(prepared, i) == SQLITE_INTEGER) {
            columns[i] = (SqlValue){VALUE_INTEGER, .integer = sqlite3_column_int64(prepared, i)};
            continue;
        }
        columns[i] = (SqlValue){VALUE_BYTES, .bytes = sqlite3_column_blob(prepared, i)};
        if (sqlite3_errcode(sqlite3_db_handle(prepared)) == SQLITE_NOMEM) {
            return SQLITE_NOMEM;
        }
        columns[i].size = (size_t)sqlite3_column_bytes(prepared, i);
    }
    if (statement->read_row) {
        statement->read_row(statement->reader, columns);
    }
    return SQLITE_OK;
}

static bool run(Session *session, const Statement *statement) {
    Sqlite *sqlite = session->connection;
    if (!sqlite->handle && !connect_file(session)) {
        return false;
    }
    int changes_before = sqlite3_total_changes(sqlite->handle);
    sqlite3_stmt *prepared;
    int result = sqlite3_prepare_v2(sqlite->handle, statement->sql, -1, &prepared, NULL);
    for (int i = 0; result == SQLITE_OK && i < sqlite3_bind_parameter_count(prepared); i++) {
        char name[16];
        snprintf(name, sizeof name, "$%d", i + 1);
        result = bind_value(prepared, sqlite3_bind_parameter_index(prepared, name),
                            &statement->parameters[i]);
    }
    while (result == SQLITE_OK && (result = sqlite3_step(prepared)) == SQLITE_ROW) {
        session->row_count++;
        result = read_row(prepared, statement);
    }
    bool done = result == SQLITE_DONE || fail(session, result);
    session->row_count +=
        (unsigned)sqlite3_total_changes(sqlite->handle) - (unsigned)changes_before;
    sqlite3_finalize(prepared);
    return done;
}

/* This session holds the write lock, so the journal exists and is its own. SQLite reads no further
 * in it than it has written. */
static bool reserve_for_deletes(Session *session) {
    const Sqlite *sqlite = session->connection;
    if (sqlite->in_memory) {
        return true;
    }
    char path[PATH_MAX + sizeof "-journal"];
    snprintf(path, sizeof path, "%s-journal", sqlite3_db_filename(sqlite->handle, "main"));
    int journal = open(path, O_RDWR | O_CLOEXEC);
    if (journal < 0) {
        return fail_with_errno(session, errno);
    }
    size_t bytes = DELETE_JOURNAL_BYTES + session->payload_bytes / FREED_BYTES_PER_JOURNAL_BYTE;
    int error = posix_fallocate(journal, 0, (off_t)bytes);
    close(journal);
    return error == 0 || fail_with_errno(session, error);
}

static bool enter(Session *session) {
    Sqlite *sqlite = (Sqlite *)session->database;
    uint64_t since_ns = clock_now_ns();
    MazedStatus status = MAZED_OK;
    monitor_lock(&sqlite->turn);
    if (sqlite->user) {
        monitor_unlock(&sqlite->turn);
        session_block(session);
        monitor_lock(&sqlite->turn);
    }
    while (sqlite->user && status == MAZED_OK) {
        status = monitor_wait(&sqlite->turn, session->stop);
    }
    if (status == MAZED_OK) {
        sqlite->user = session;
        sqlite->queued_ns = clock_now_ns() - since_ns;
        session->connection = sqlite;
    }
    monitor_unlock(&sqlite->turn);
    return problem_check(session->problem, status);
}

static void leave(Session *session) {
    Sqlite *sqlite = session->connection;
    if (sqlite->handle && !sqlite3_get_autocommit(sqlite->handle)) {
        sqlite3_exec(sqlite->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    /* After a failure the file is opened anew: it may have been replaced or repaired. */
    if (session->cause[0] && !sqlite->in_memory) {
        disconnect(sqlite);
    }
    monitor_lock(&sqlite->turn);
    sqlite->user = NULL;
    monitor_notify(&sqlite->turn);
    monitor_unlock(&sqlite->turn);
}

static void close_database(Database *database) {
    Sqlite *sqlite = (Sqlite *)database;
    disconnect(sqlite);
    monitor_destroy(&sqlite->turn);
    memory_free(sqlite);
}

static const Driver DRIVER = {
    .enter = enter,
    .run = run,
    .reserve_for_deletes = reserve_for_deletes,
    .leave = leave,
    .close = close_database,
    .dialect = {.begin = "BEGIN IMMEDIATE",
                .begin_snapshot = "BEGIN",
                .history = "1",
                .timeline = "'00000000'",
                .key_type = "TEXT",
                .bytes_type = "BLOB",
                .max_record_bytes = 900000000}, /* a row ends at 1 GB */
};

static Database *create(const char *folder, const char *file, bool in_memory, Problem *problem) {
    if (sqlite3_libversion_number() < OLDEST_LIBRARY) {
        problem_set(problem, PROBLEM_INVALID_FIELD,
                    "This machine has SQLite %s, and the map store needs 3.24 or later. Upgrade "
                    "it, or give --store a postgresql:// URL.",
                    sqlite3_libversion());
        return NULL;
    }
    if (strlen(folder) + strlen(file) >= PATH_MAX) {
        problem_set(problem, PROBLEM_INVALID_FIELD, "The path of --store is too long.");
        return NULL;
    }
    Sqlite *sqlite = memory_zeroed(1, sizeof *sqlite);
    if (!sqlite) {
        problem_no_memory(problem);
        return NULL;
    }
    sqlite->base.driver = &DRIVER;
    sqlite->in_memory = in_memory;
    snprintf(sqlite->path, sizeof sqlite->path, "%s%s", folder, file);
    monitor_init(&sqlite->turn);
    return &sqlite->base;
}

Database *sqlite_open_in_memory(Problem *problem) {
    return create("", ":memory:", true, problem);
}

Database *sqlite_open(const char *path, Problem *problem) {
    if (path) {
        /* With "./" before it, SQLite takes no name for a URI or for ":memory:". */
        return create(path[0] == '/' ? "" : "./", path, false, problem);
    }
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/') {
        return create(data_home, "/mazed/maps.db", false, problem);
    }
    return home && home[0] == '/' ? create(home, "/.local/share/mazed/maps.db", false, problem)
                                  : create("", "", false, problem);
}
