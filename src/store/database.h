/* What the store needs of a database: a connection to borrow, and statements to run on it.
 * Statements are in the SQL that SQLite and PostgreSQL share; a driver supplies the few that
 * differ. A Database is thread-safe, and a Session belongs to one thread. */
#ifndef MAZED_STORE_DATABASE_H
#define MAZED_STORE_DATABASE_H

#include <stdint.h>
#include <string.h>

#include "base/problem.h"
#include "mazed/context.h"

enum {
    DATABASE_MAX_VALUES = 6,     /* parameters of a statement, and columns read of a row */
    DATABASE_PATIENCE_MS = 3000, /* how long a database may keep us waiting */
    DATABASE_CAUSE_BYTES = 400,
};

typedef enum { VALUE_NONE, VALUE_INTEGER, VALUE_TEXT, VALUE_BYTES } ValueKind;

typedef struct {
    ValueKind kind;
    int64_t integer;
    const char *bytes; /* borrowed */
    size_t size;
} Value;

static inline Value integer_value(int64_t integer) {
    return (Value){VALUE_INTEGER, .integer = integer};
}

static inline Value text_value(const char *text) {
    return (Value){VALUE_TEXT, .bytes = text, .size = strlen(text)};
}

typedef struct {
    const char *sql;
    Value parameters[DATABASE_MAX_VALUES]; /* $1 and on, which first appear in that order */
    /* Hears of each row, unless NULL. The values last until it returns. */
    void (*read_row)(void *reader, const Value *columns);
    void *reader;
} Statement;

typedef struct Database Database;

typedef struct {
    Database *database;
    const MazedStop *stop;
    Problem *problem;
    bool may_create;      /* the file and the tables, if there are none */
    size_t payload_bytes; /* of the record on its way, which earns more patience */
    /* Set by the driver: */
    void *connection;
    size_t row_count;                 /* of the last statement */
    bool lacks_table;                 /* that is why the last statement failed */
    char cause[DATABASE_CAUSE_BYTES]; /* of a failure, for the operator alone */
} Session;

typedef struct {
    /* Borrows a connection. */
    bool (*enter)(Session *session);
    bool (*run)(Session *session, const Statement *statement);
    /* Undoes what was not committed, and gives the connection back. */
    void (*leave)(Session *session);
    void (*close)(Database *database);
    const char *begin;       /* starts a transaction whose commit is durable */
    const char *lock_schema; /* within one, keeps others from creating tables; may be NULL */
    const char *create_maps;
} Driver;

/* The record comes last, so that SQLite reaches the other columns without reading it. */
#define CREATE_MAPS(id_type, record_type)                                                          \
    "CREATE TABLE IF NOT EXISTS mazed_maps (id " id_type " PRIMARY KEY, name TEXT NOT NULL, "      \
    "height BIGINT NOT NULL, width BIGINT NOT NULL, bytes BIGINT NOT NULL, "                       \
    "record " record_type " NOT NULL)"

struct Database {
    const Driver *driver;
};

/* Neither waits for the database, nor fails because it is out of reach. */
Database *sqlite_open(const char *path, Problem *problem); /* NULL for the default file */
Database *sqlite_open_in_memory(Problem *problem);
Database *postgres_open(const char *url, Problem *problem);

bool session_run(Session *session, const Statement *statement);

/* Runs a statement that has no parameters, and ignores its rows. */
bool session_do(Session *session, const char *sql);

/* Describes a failure of the database: store_full, map_unreadable or store_unavailable. The cause
 * may name hosts and paths, so clients do not see it. Returns false. */
bool session_fail(Session *session, ProblemCode code, const char *cause_format, ...)
    PROBLEM_FORMAT(3);

#endif
