#include "store/transaction.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistr.h>

#include "base/blocking.h"
#include "base/clock.h"
#include "base/memory.h"
#include "store/record.h"

enum {
    LIBRARY_COPIES = 2, /* of a record, which either library holds in passing */
    MIGRATION_PAUSE_SECONDS = 10,
};

Transaction transaction_of(Store *store, Access access, const MazedStop *stop, Problem *problem) {
    return (Transaction){
        .store = store,
        .access = access,
        .session = {.database = store->database, .stop = stop, .problem = problem}};
}

static void leave(Transaction *transaction) {
    if (transaction->session.connection) {
        transaction->store->database->driver->leave(&transaction->session);
        transaction->session.connection = NULL;
    }
}

/* Stored maps work on the old tables too. So a migration that cannot be made now, for want of a
 * privilege, a lock or disk space, is only warned of and tried again later. */
static bool try_migration(Transaction *transaction) {
    Store *store = transaction->store;
    Session *session = &transaction->session;
    if (clock_now_ns() < store->next_migration_ns || schema_upgrade(session, &transaction->state)) {
        return true;
    }
    store->next_migration_ns = clock_now_ns() + MIGRATION_PAUSE_SECONDS * NS_PER_SECOND;
    leave(transaction);
    char cause[sizeof session->cause];
    memcpy(cause, session->cause, sizeof cause);
    if (cause[0]) {
        session_fail(session, PROBLEM_STORE_UNAVAILABLE, "cannot migrate to schema %d yet: %s",
                     SCHEMA_LATEST, cause);
        health_note(&store->health, session, ACCESS_NONE, false);
    }
    return session_forgive(session) && store->database->driver->enter(session) &&
           schema_read(session, &transaction->state);
}

bool transaction_connect(Transaction *transaction) {
    return transaction->store->database->driver->enter(&transaction->session);
}

bool transaction_begin(Transaction *transaction, int64_t needed) {
    transaction->session.may_create = needed > 0;
    session_block(&transaction->session);
    if (!transaction_connect(transaction) ||
        !schema_read(&transaction->session, &transaction->state)) {
        return false;
    }
    int64_t revision = transaction->state.revision;
    if (revision < needed) {
        return schema_upgrade(&transaction->session, &transaction->state);
    }
    return revision == 0 || revision >= SCHEMA_LATEST || try_migration(transaction);
}

bool transaction_carry(Transaction *transaction, size_t record_bytes) {
    if (!memory_reserve(LIBRARY_COPIES * record_bytes)) {
        return problem_no_memory(transaction->session.problem);
    }
    transaction->session.payload_bytes += record_bytes;
    return true;
}

bool transaction_end(Transaction *transaction, bool succeeded) {
    leave(transaction);
    memory_release(LIBRARY_COPIES * transaction->session.payload_bytes);
    health_note(&transaction->store->health, &transaction->session, transaction->access, succeeded);
    if (transaction->session.is_blocked) {
        blocking_end();
    }
    return succeeded;
}

void value_copy_text(char *out, size_t capacity, const SqlValue *value) {
    snprintf(out, capacity, "%.*s", (int)value->size, value->size ? value->bytes : "");
    const uint8_t *invalid = u8_check((const uint8_t *)out, strlen(out));
    if (invalid) {
        out[invalid - (const uint8_t *)out] = '\0';
    }
}

bool value_copy_id(MapId *id, const SqlValue *value) {
    char text[sizeof id->text + 1];
    value_copy_text(text, sizeof text, value);
    return map_id_parse(text, id);
}

void read_first_integer(void *integer, const SqlValue *columns) {
    *(int64_t *)integer = columns[0].integer;
}

bool explain_failed_delete(Problem *problem) {
    return problem->code == PROBLEM_STORE_FULL &&
           problem_fail(problem, PROBLEM_STORE_FULL,
                        "The disk of the map store is too full even for a delete. Free 200 kB on "
                        "it by other means.");
}

bool transaction_write(Transaction *transaction) {
    return session_do(&transaction->session, transaction->store->database->driver->dialect.begin);
}

static bool refuse_over_quota(const Transaction *transaction, int64_t added_bytes) {
    const Store *store = transaction->store;
    return problem_fail(transaction->session.problem, PROBLEM_STORE_FULL,
                        "This takes %" PRId64 " bytes, which would bring the store over its quota "
                        "of %" PRId64 ". Delete maps, or raise --store-quota%s.",
                        added_bytes, store->quota_bytes,
                        store->in_memory ? " and --memory, of which it may take half" : "");
}

bool transaction_admit(Transaction *transaction, size_t record_bytes, int64_t added_bytes) {
    const Store *store = transaction->store;
    size_t most = store->database->driver->dialect.max_record_bytes;
    if (record_bytes > most) {
        return problem_fail(transaction->session.problem, PROBLEM_TOO_LARGE,
                            "This map takes %zu bytes, and one in this store may take %zu. Use at "
                            "most %d distinct costs, or fewer cells.",
                            record_bytes, most, RECORD_PALETTE_MAX);
    }
    return added_bytes <= 0 || transaction->state.bytes <= store->quota_bytes - added_bytes ||
           refuse_over_quota(transaction, added_bytes);
}

static bool charge(Transaction *transaction, int64_t added_bytes, int64_t most) {
    Statement update = {"UPDATE mazed_store SET bytes = bytes + $1 WHERE bytes + $1 <= $2",
                        .parameters = {integer_value(added_bytes), integer_value(most)}};
    transaction->charged_bytes += added_bytes;
    return added_bytes == 0 ||
           (session_run(&transaction->session, &update) &&
            (transaction->session.row_count > 0 || refuse_over_quota(transaction, added_bytes)));
}

bool transaction_charge(Transaction *transaction, int64_t added_bytes) {
    return charge(transaction, added_bytes,
                  added_bytes > 0 ? transaction->store->quota_bytes : INT64_MAX);
}

bool transaction_overcharge(Transaction *transaction, int64_t added_bytes) {
    return charge(transaction, added_bytes, INT64_MAX);
}

/* What a database in memory is charged for counts against the memory budget too. */
bool transaction_commit(Transaction *transaction) {
    Store *store = transaction->store;
    const Driver *driver = store->database->driver;
    int64_t added_bytes = transaction->charged_bytes;
    if (added_bytes > 0 && driver->reserve_for_deletes &&
        !driver->reserve_for_deletes(&transaction->session)) {
        return false;
    }
    size_t added = store->in_memory && added_bytes > 0 ? (size_t)added_bytes : 0;
    size_t removed = store->in_memory && added_bytes < 0 ? (size_t)-added_bytes : 0;
    if (!memory_reserve(added)) {
        return problem_no_memory(transaction->session.problem);
    }
    bool committed = session_do(&transaction->session, "COMMIT");
    transaction->is_in_doubt = !committed && driver->dialect.is_remote &&
                               transaction->session.problem->code != PROBLEM_STORE_FULL;
    memory_release(committed ? removed : added);
    atomic_fetch_add(&store->held_bytes, committed ? added - removed : 0);
    return committed;
}
