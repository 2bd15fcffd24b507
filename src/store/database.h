/* What the store needs of a database: a connection to borrow, and statements to run on it.
 * Statements are in the SQL that SQLite and PostgreSQL share; a driver supplies the few that
 * differ. A Database is thread-safe, and a Session belongs to one thread. */
#ifndef MAZED_STORE_DATABASE_H
#define MAZED_STORE_DATABASE_H

#include <stdint.h>
#include <string.h>

#include "base/buffer.h"
#include "base/problem.h"
#include "mazed/context.h"

enum {
    DATABASE_MAX_VALUES = 11,   /* parameters of a statement, and columns read of a row */
    DATABASE_TIMEOUT_MS = 3000, /* how long a database may keep us waiting */
    /* A worker may wait this long before it must give its place to another thread. */
    DATABASE_BRIEF_WAIT_MS = 2,
    DATABASE_CAUSE_BYTES = 400,
};

typedef enum { VALUE_NONE, VALUE_INTEGER, VALUE_TEXT, VALUE_BYTES } SqlType;

typedef struct {
    SqlType kind;
    int64_t integer;
    const char *bytes; /* borrowed */
    size_t size;
} SqlValue;

static inline SqlValue integer_value(int64_t integer) {
    return (SqlValue){VALUE_INTEGER, .integer = integer};
}

static inline SqlValue text_value(const char *text) {
    return (SqlValue){VALUE_TEXT, .bytes = text, .size = strlen(text)};
}

static inline SqlValue bytes_value(const Buffer *buffer) {
    return (SqlValue){VALUE_BYTES, .bytes = buffer->data, .size = buffer->size};
}

typedef struct {
    const char *sql;
    SqlValue parameters[DATABASE_MAX_VALUES]; /* $1 and on */
    /* Hears of each row, unless NULL. The values last until it returns. */
    void (*read_row)(void *reader, const SqlValue *columns);
    void *reader;
} Statement;

typedef struct Database Database;

typedef struct {
    Database *database;
    const MazedStop *stop;
    Problem *problem;
    bool may_create;      /* the file, if there is none */
    size_t payload_bytes; /* of the record on its way, which lengthens the timeout */
    bool is_blocked;      /* see session_block() */
    /* Set by the driver: */
    void *connection;
    size_t row_count;                 /* that the last statement returned or changed */
    bool lacks_table;                 /* that is why the last statement failed */
    char cause[DATABASE_CAUSE_BYTES]; /* of a failure, for the operator alone */
} Session;

/* Where the two differ. A statement is NULL if the database has no need of it. */
typedef struct {
    const char *begin;          /* starts a transaction whose commit is durable */
    const char *begin_snapshot; /* starts one that only reads, and sees a single moment */
    const char *wait_briefly;   /* within one, makes a wait for a lock fail soon */
    const char *lock_schema;    /* within one, keeps others from changing the tables */
    const char *add_store_key;  /* gives mazed_store a primary key, unless it has one */
    /* An expression: 0 on a standby, and else a number that changes in a failover or a restore. */
    const char *history;
    /* One that is quicker to plan: NULL on a standby, and else text that starts with the upper half
     * of that number, in 8 hexadecimal digits. */
    const char *timeline;
    const char *key_type; /* text that sorts by its bytes */
    const char *bytes_type;
    bool is_remote;  /* so that a commit may be made, and its answer lost */
    bool compresses; /* large values, unless told not to */
    size_t max_record_bytes;
} Dialect;

typedef struct {
    /* Borrows a connection. */
    bool (*enter)(Session *session);
    bool (*run)(Session *session, const Statement *statement);
    /* Before a commit that adds data: sets aside the disk space that deleting it will take.
     * May be NULL. */
    bool (*reserve_for_deletes)(Session *session);
    /* Undoes what was not committed, and gives the connection back. */
    void (*leave)(Session *session);
    void (*close)(Database *database);
    Dialect dialect;
} Driver;

struct Database {
    const Driver *driver;
};

/* Neither waits for the database, nor fails because it is out of reach. */
Database *sqlite_open(const char *path, Problem *problem); /* NULL for the default file */
Database *sqlite_open_in_memory(Problem *problem);
Database *postgres_open(const char *url, Problem *problem);

/* Has the thread count as blocked (base/blocking.h) for the rest of the session. A driver calls it
 * before any wait that is not brief, with no mutex held. */
void session_block(Session *session);

bool session_run(Session *session, const Statement *statement);

/* Runs a statement that has no parameters, if it is not NULL, and ignores its rows. */
bool session_do(Session *session, const char *sql);

/* Forgets a failure that the caller can do without. Returns true. */
bool session_forgive(Session *session);

/* Describes a failure of the database: store_full, map_unreadable or store_unavailable. The cause
 * may name hosts and paths, so clients do not see it. Returns false. */
bool session_fail(Session *session, ProblemCode code, const char *cause_format, ...)
    PRINTF_FORMAT(3);

#endif
