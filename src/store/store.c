#include "store/store.h"

#include "base/memory.h"
#include "store/transaction.h"

static Database *open_database(const char *location, Problem *problem) {
    if (!location || !location[0]) {
        return sqlite_open(NULL, problem);
    }
    if (strcmp(location, "memory") == 0) {
        return sqlite_open_in_memory(problem);
    }
    if (strstr(location, "postgresql://") == location ||
        strstr(location, "postgres://") == location) {
        return postgres_open(location, problem);
    }
    /* Taken for a path, it would show its password in the log. */
    if (strstr(location, "://") || strstr(location, "password=")) {
        problem_set(problem, PROBLEM_INVALID_FIELD,
                    "--store takes a file's path, \"memory\" or a postgresql:// URL.");
        return NULL;
    }
    return sqlite_open(location, problem);
}

Store *store_open(const CatalogOptions *options, Problem *problem) {
    Store *store = memory_zeroed(1, sizeof *store);
    if (!store) {
        problem_no_memory(problem);
        return NULL;
    }
    store->database = open_database(options->location, problem);
    if (!store->database) {
        memory_free(store);
        return NULL;
    }
    store->in_memory = options->location && strcmp(options->location, "memory") == 0;
    uint64_t most = store->in_memory ? memory_budget() / 2 : INT64_MAX;
    uint64_t quota = options->quota_bytes;
    store->quota_bytes = (int64_t)(quota > 0 && quota < most ? quota : most);
    health_init(&store->health, options->warn);
    return store;
}

void store_close(Store *store) {
    store->database->driver->close(store->database);
    memory_release(atomic_load(&store->held_bytes));
    health_destroy(&store->health);
    memory_free(store);
}

bool store_is_up(Store *store) {
    return store->health.failing == ACCESS_NONE;
}

/* A read, or as much of an upload as can be done without leaving a trace. */
static bool probe(Transaction *transaction) {
    Session *session = &transaction->session;
    const Dialect *dialect = &session->database->driver->dialect;
    bool writes = transaction->access == ACCESS_WRITE;
    if (!session_do(session, writes ? dialect->begin : "BEGIN") ||
        !session_do(session, dialect->wait_briefly) ||
        !session_do(session, "SELECT id FROM mazed_maps LIMIT 1") ||
        (transaction->state.revision >= SCHEMA_WITH_LIVE_MAPS &&
         !session_do(session, "SELECT name FROM mazed_live LIMIT 1"))) {
        return false;
    }
    return (!writes ||
            (session_do(session, "INSERT INTO mazed_maps VALUES ('', '', 0, 0, 0, '')") &&
             session_do(session, "DELETE FROM mazed_maps WHERE id = ''") &&
             session_do(session, "UPDATE mazed_store SET bytes = bytes"))) &&
           transaction_commit(transaction);
}

void store_probe(Store *store, const MazedStop *stop) {
    Access access = store->health.failing;
    if (access >= ACCESS_READ) {
        Problem problem;
        Transaction transaction = transaction_of(store, access, stop, &problem);
        int64_t needed = access == ACCESS_WRITE ? SCHEMA_WITH_MAPS : 0;
        transaction_end(&transaction, transaction_begin(&transaction, needed) &&
                                          (transaction.state.revision == 0 || probe(&transaction)));
    }
}
