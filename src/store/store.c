#include "store/store.h"

#include "base/memory.h"
#include "store/record.h"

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

/* What is known of a stored map without its record. */
typedef struct {
    bool exists;
    char name[MAP_NAME_MAX_BYTES + 1];
    size_t record_bytes;
    char prefix[RECORD_PREFIX_BYTES];
} Summary;

static bool refuse_unknown_map(const MapId *id, Problem *problem) {
    return problem_fail(problem, PROBLEM_MAP_NOT_FOUND,
                        "There is no map %s. It was deleted or never stored; POST it to /v1/maps.",
                        id->text);
}

static void read_summary(void *reader, const SqlValue *columns) {
    Summary *summary = reader;
    summary->exists = true;
    value_copy_text(summary->name, sizeof summary->name, &columns[0]);
    summary->record_bytes = (size_t)columns[1].integer;
    if (columns[2].size == sizeof summary->prefix) {
        memcpy(summary->prefix, columns[2].bytes, sizeof summary->prefix);
    }
}

/* Sets the item's date and, if the map exists, its name. It refuses a newer record. */
static bool look_up(Transaction *transaction, StoreItem *item, Summary *summary) {
    MapFacts *facts = &item->facts;
    *summary = (Summary){0};
    item->as_of = transaction->state.deletions;
    Statement select = {"SELECT name, CAST(length(record) AS BIGINT), substr(record, 1, 8) "
                        "FROM mazed_maps WHERE id = $1",
                        {text_value(facts->id.text)},
                        read_summary,
                        summary};
    if (transaction->state.revision != 0 && !session_run(&transaction->session, &select)) {
        return false;
    }
    if (summary->exists) {
        memcpy(facts->name, summary->name, sizeof facts->name);
    }
    return record_check_version(summary->prefix, sizeof summary->prefix, &facts->id,
                                transaction->session.problem);
}

static int64_t charge_for(const StoreItem *item) {
    return (int64_t)item->record.size + STORE_BYTES_PER_MAP;
}

/* Runs `sql` on the item's height, width, record and id, then its name and charge if `is_new`. */
static bool write_item(Transaction *transaction, const char *sql, const StoreItem *item,
                       bool is_new) {
    Statement write = {sql, .parameters = {
                                integer_value(item->facts.rows),
                                integer_value(item->facts.cols),
                                bytes_value(&item->record),
                                text_value(item->facts.id.text),
                            }};
    if (is_new) {
        write.parameters[4] = text_value(item->facts.name);
        write.parameters[5] = integer_value(charge_for(item));
    }
    return session_run(&transaction->session, &write);
}

static bool insert_or_repair(Transaction *transaction, StoreItem *item, bool *created) {
    static const char REPAIR[] = "UPDATE mazed_maps SET height = $1, width = $2, record = $3 WHERE "
                                 "id = $4 AND (height <> $1 OR width <> $2 OR record <> $3)";
    static const char INSERT[] = "INSERT INTO mazed_maps (height, width, record, id, name, bytes) "
                                 "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING";
    /* It goes round again if another replica inserts the same map first. */
    for (*created = false; !*created; *created = transaction->session.row_count > 0) {
        Summary summary;
        if (!look_up(transaction, item, &summary)) {
            return false;
        }
        if (summary.exists) {
            /* An upload that was given up may be committed here and not yet on a synchronous
             * standby. Only a transaction that writes waits for that. */
            return write_item(transaction, REPAIR, item, false) &&
                   session_do(&transaction->session, "UPDATE mazed_store SET bytes = bytes");
        }
        if (!transaction_admit(transaction, item->record.size, charge_for(item)) ||
            !write_item(transaction, INSERT, item, true)) {
            return false;
        }
    }
    return transaction_charge(transaction, charge_for(item));
}

bool store_put(Store *store, StoreItem *item, bool *created, const MazedStop *stop,
               Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_WRITE, stop, problem);
    return transaction_end(&transaction, transaction_begin(&transaction, SCHEMA_WITH_MAPS) &&
                                             transaction_carry(&transaction, item->record.size) &&
                                             transaction_write(&transaction) &&
                                             insert_or_repair(&transaction, item, created) &&
                                             transaction_commit(&transaction));
}

static void read_record(void *record, const SqlValue *columns) {
    buffer_append(record, columns[0].bytes, columns[0].size);
}

static bool fetch(Transaction *transaction, StoreItem *item) {
    Session *session = &transaction->session;
    const MapId *id = &item->facts.id;
    Statement select = {"SELECT record FROM mazed_maps WHERE id = $1",
                        {text_value(id->text)},
                        read_record,
                        &item->record};
    Summary summary;
    return look_up(transaction, item, &summary) &&
           (summary.exists || refuse_unknown_map(id, session->problem)) &&
           transaction_carry(transaction, summary.record_bytes) && session_run(session, &select) &&
           (session->row_count > 0 || refuse_unknown_map(id, session->problem)) &&
           (!item->record.failed || problem_no_memory(session->problem)) &&
           record_verify(&item->record, id, session->stop, session->problem);
}

bool store_get(Store *store, StoreItem *item, const MazedStop *stop, Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_READ, stop, problem);
    return transaction_end(&transaction,
                           transaction_begin(&transaction, 0) && fetch(&transaction, item));
}

typedef struct {
    MapFacts *next;
    bool has_bad_id;
} PageReader;

static void read_facts(void *reader, const SqlValue *columns) {
    PageReader *page = reader;
    MapFacts *facts = page->next++;
    *facts = (MapFacts){.rows = (int32_t)columns[2].integer, .cols = (int32_t)columns[3].integer};
    page->has_bad_id |= !value_copy_id(&facts->id, &columns[0]);
    value_copy_text(facts->name, sizeof facts->name, &columns[1]);
}

bool store_list(Store *store, const MapId *after, size_t limit, const MazedStop *stop,
                MapFacts *page, size_t *count, Problem *problem) {
    PageReader reader = {.next = page};
    Statement select = {
        "SELECT id, name, height, width FROM mazed_maps WHERE id > $1 ORDER BY id LIMIT $2",
        {text_value(after ? after->text : ""), integer_value((int64_t)limit)},
        read_facts,
        &reader};
    Transaction transaction = transaction_of(store, ACCESS_READ, stop, problem);
    bool listed = transaction_begin(&transaction, 0) &&
                  (transaction.state.revision == 0 || session_run(&transaction.session, &select)) &&
                  (!reader.has_bad_id || session_fail(&transaction.session, PROBLEM_MAP_UNREADABLE,
                                                      "a row of mazed_maps has a malformed id"));
    *count = (size_t)(reader.next - page);
    return transaction_end(&transaction, listed);
}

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
