/* What the operations of the store share: one use of the database, from its checks to its report.
 * Reads take a statement each; a writer calls transaction_write() and transaction_commit().
 *
 * A writer locks the row of its map first and the row of mazed_store last. So writers never
 * deadlock, the quota is exact, and deletions commit in the order of their numbers. */
#ifndef MAZED_STORE_TRANSACTION_H
#define MAZED_STORE_TRANSACTION_H

#include "store/health.h"
#include "store/schema.h"
#include "store/types.h"

enum { STORE_BYTES_PER_MAP = 256 }; /* charged against the quota beside the record */

typedef struct {
    Database *database;
    Health health;
    int64_t quota_bytes;
    bool in_memory;
    atomic_size_t held_bytes;           /* of the memory budget, by a database in memory */
    _Atomic uint64_t next_migration_ns; /* after one that failed */
    _Atomic int64_t history; /* the last one for which live maps were checked (live/rows.h) */
} Store;

typedef struct {
    Store *store;
    Session session;
    Access access;
    SchemaState state;
    int64_t charged_bytes; /* what it has done to the quota in use */
    bool is_in_doubt;      /* its commit failed, and may have been made all the same */
} Transaction;

Transaction transaction_of(Store *store, Access access, const MazedStop *stop, Problem *problem);

/* Borrows a connection, and brings the tables to the schema `needed`; with 0 there may be none.
 * Call transaction_end() even if it fails. */
bool transaction_begin(Transaction *transaction, int64_t needed);

/* Only borrows the connection, for a quick statement that is harmless whatever the schema. The
 * thread keeps its place among the workers unless it has to wait. */
bool transaction_connect(Transaction *transaction);

/* Counts the memory that the database's library will take for a record. */
bool transaction_carry(Transaction *transaction, size_t record_bytes);

bool transaction_write(Transaction *transaction);

/* Refuses a new record that the database cannot keep, or that is sure to exceed the quota when
 * `added_bytes` are charged. That spares a large write which would be undone. */
bool transaction_admit(Transaction *transaction, size_t record_bytes, int64_t added_bytes);

/* Adds to the quota in use, or takes from it. */
bool transaction_charge(Transaction *transaction, int64_t added_bytes);

/* For a change that must work even when the quota is spent. */
bool transaction_overcharge(Transaction *transaction, int64_t added_bytes);

bool transaction_commit(Transaction *transaction);

/* Returns `succeeded`. */
bool transaction_end(Transaction *transaction, bool succeeded);

/* Keeps what fits, and is valid UTF-8. */
void value_copy_text(char *out, size_t capacity, const SqlValue *value);
bool value_copy_id(MapId *id, const SqlValue *value);

/* A Statement's read_row, for one int64_t. */
void read_first_integer(void *integer, const SqlValue *columns);

/* Replaces the advice to delete maps, if that is what a full disk has refused. Returns false. */
bool explain_failed_delete(Problem *problem);

#endif
