#include "store/transaction.h"

/* `kept` entries of the log stay. With none, replicas drop every map that they have cached. */
static bool log_deletion(Session *session, const MapId *id, int64_t kept) {
    Statement trim = {"DELETE FROM mazed_deletions "
                      "WHERE number <= (SELECT deletions - $1 FROM mazed_store)",
                      .parameters = {integer_value(kept)}};
    Statement append = {"INSERT INTO mazed_deletions SELECT deletions, $1 FROM mazed_store",
                        .parameters = {text_value(id->text)}};
    /* Without a condition, SQLite frees the pages and has no need to journal each. */
    return session_do(session, "UPDATE mazed_store SET deletions = deletions + 1") &&
           (kept ? session_run(session, &trim)
                 : session_do(session, "DELETE FROM mazed_deletions")) &&
           session_run(session, &append);
}

static bool erase(Transaction *transaction, const MapId *id, int64_t kept) {
    Session *session = &transaction->session;
    int64_t bytes = 0;
    Statement select = {"SELECT bytes FROM mazed_maps WHERE id = $1",
                        {text_value(id->text)},
                        read_first_integer,
                        &bytes};
    Statement delete = {"DELETE FROM mazed_maps WHERE id = $1",
                        .parameters = {text_value(id->text)}};
    if (transaction->state.revision == 0) {
        return refuse_unknown_map(id, session->problem);
    }
    if (!transaction_write(transaction) || !session_run(session, &select) ||
        (session->row_count > 0 && !session_run(session, &delete))) {
        return false;
    }
    if (session->row_count == 0) {
        return refuse_unknown_map(id, session->problem);
    }
    return transaction_charge(transaction, -bytes) && log_deletion(session, id, kept) &&
           transaction_commit(transaction);
}

static bool delete_and_keep(Store *store, const MapId *id, int64_t kept, const MazedStop *stop,
                            Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_WRITE, stop, problem);
    return transaction_end(&transaction,
                           transaction_begin(&transaction, 0) && erase(&transaction, id, kept));
}

/* On a full disk, the log may need a page more than a small map frees. The log then gives way. */
bool store_delete(Store *store, const MapId *id, const MazedStop *stop, Problem *problem) {
    bool deleted = delete_and_keep(store, id, STORE_DELETIONS_KEPT, stop, problem);
    if (!deleted && problem->code == PROBLEM_STORE_FULL) {
        problem->code = PROBLEM_NONE;
        deleted = delete_and_keep(store, id, 0, stop, problem);
    }
    return deleted || explain_failed_delete(problem);
}

static void read_deletion(void *reader, const SqlValue *columns) {
    DeletionFeed *feed = reader;
    int64_t number = columns[0].integer;
    if (number > feed->seen + 1) { /* the log was trimmed past our place */
        feed->forget(feed->owner, NULL, number - 1);
    }
    MapId id;
    feed->forget(feed->owner, value_copy_id(&id, &columns[1]) ? &id : NULL, number);
    feed->seen = number;
}

static bool follow(Transaction *transaction, DeletionFeed *feed) {
    if (transaction->state.deletions < feed->seen) { /* the database was replaced by an older one */
        feed->forget(feed->owner, NULL, INT64_MAX);
        feed->seen = transaction->state.deletions;
    }
    Statement select = {"SELECT number, id FROM mazed_deletions WHERE number > $1 ORDER BY number",
                        {integer_value(feed->seen)},
                        read_deletion,
                        feed};
    return transaction->state.deletions == feed->seen ||
           session_run(&transaction->session, &select);
}

bool store_follow_deletions(Store *store, DeletionFeed *feed, const MazedStop *stop,
                            Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_POLL, stop, problem);
    return transaction_end(&transaction,
                           transaction_begin(&transaction, 0) && follow(&transaction, feed));
}
