/* A writer locks the row of its map first and the row of mazed_store last. So writers never
 * deadlock, the quota is exact, and deletions commit in the order of their numbers. */
#include "store/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistr.h>

#include "base/memory.h"
#include "store/health.h"
#include "store/record.h"
#include "store/schema.h"

enum {
    MAX_RECORD_BYTES = 900 * 1000 * 1000, /* both databases end at about 1 GB */
    LIBRARY_COPIES = 2,                   /* of a record, which either library holds in passing */
};

struct Store {
    Database *database;
    Health health;
    int64_t quota_bytes;
    bool in_memory;
    atomic_size_t held_bytes; /* of the memory budget, by a database in memory */
};

/* One use of the database, from visit_begin() to visit_end(). */
typedef struct {
    Store *store;
    Session session;
    SchemaState state;
} Visit;

/* What is known of a stored map without its record. */
typedef struct {
    bool exists;
    char name[MAP_NAME_MAX_BYTES + 1];
    size_t record_bytes;
    char prefix[RECORD_PREFIX_BYTES];
} Summary;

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
    return !atomic_load(&store->health.is_down);
}

static Visit visit_of(Store *store, const MazedStop *stop, Problem *problem) {
    return (Visit){store, .session = {store->database, stop, problem}};
}

static bool visit_begin(Visit *visit) {
    return visit->store->database->driver->enter(&visit->session) &&
           schema_check(&visit->session, &visit->state);
}

/* Counts the memory that the database's library will take for a record. */
static bool visit_carry(Visit *visit, size_t record_bytes) {
    if (!memory_reserve(LIBRARY_COPIES * record_bytes)) {
        return problem_no_memory(visit->session.problem);
    }
    visit->session.payload_bytes = record_bytes;
    return true;
}

static bool visit_end(Visit *visit, bool succeeded) {
    if (visit->session.connection) {
        visit->store->database->driver->leave(&visit->session);
    }
    memory_release(LIBRARY_COPIES * visit->session.payload_bytes);
    health_note(&visit->store->health, &visit->session, succeeded);
    return succeeded;
}

/* Keeps what fits, and is valid UTF-8. */
static void copy_text(char *out, size_t room, const Value *value) {
    snprintf(out, room, "%.*s", (int)value->size, value->size ? value->bytes : "");
    const uint8_t *invalid = u8_check((const uint8_t *)out, strlen(out));
    if (invalid) {
        out[invalid - (const uint8_t *)out] = '\0';
    }
}

static bool copy_id(MapId *id, const Value *value) {
    char text[sizeof id->text + 1];
    copy_text(text, sizeof text, value);
    return map_id_parse(text, id);
}

static bool refuse_unknown(const MapId *id, Problem *problem) {
    return problem_fail(problem, PROBLEM_MAP_NOT_FOUND,
                        "There is no map %s. It was deleted or never stored; POST it to /v1/maps.",
                        id->text);
}

static void read_summary(void *reader, const Value *columns) {
    Summary *summary = reader;
    summary->exists = true;
    copy_text(summary->name, sizeof summary->name, &columns[0]);
    summary->record_bytes = (size_t)columns[1].integer;
    if (columns[2].size == sizeof summary->prefix) {
        memcpy(summary->prefix, columns[2].bytes, sizeof summary->prefix);
    }
}

/* Sets the item's date and, if the map exists, its name. */
static bool look_up(Visit *visit, StoreItem *item, Summary *summary) {
    MapFacts *facts = &item->facts;
    *summary = (Summary){0};
    item->as_of = visit->state.deletions;
    Statement select = {"SELECT name, CAST(length(record) AS BIGINT), substr(record, 1, 8) "
                        "FROM mazed_maps WHERE id = $1",
                        {text_value(facts->id.text)},
                        read_summary,
                        summary};
    if (visit->state.version != 0 && !session_run(&visit->session, &select)) {
        return false;
    }
    if (summary->exists) {
        memcpy(facts->name, summary->name, sizeof facts->name);
    }
    return record_check_version(summary->prefix, sizeof summary->prefix, &facts->id,
                                visit->session.problem);
}

static int64_t charge_for(const StoreItem *item) {
    return (int64_t)item->record.size + STORE_BYTES_PER_MAP;
}

static bool refuse_over_quota(const Visit *visit, const StoreItem *item) {
    const Store *store = visit->store;
    return problem_fail(visit->session.problem, PROBLEM_STORE_FULL,
                        "This map takes %" PRId64 " bytes, which would bring the store over its "
                        "quota of %" PRId64 ". Delete maps, or raise --store-quota%s.",
                        charge_for(item), store->quota_bytes,
                        store->in_memory ? " and --memory, of which it may take half" : "");
}

/* Runs `sql` on the item's id, height, width and record, then its name and charge if `is_new`. */
static bool write_item(Visit *visit, const char *sql, const StoreItem *item, bool is_new) {
    Statement write = {sql,
                       .parameters = {
                           integer_value(item->facts.rows),
                           integer_value(item->facts.cols),
                           {VALUE_BYTES, .bytes = item->record.data, .size = item->record.size},
                           text_value(item->facts.id.text),
                       }};
    if (is_new) {
        write.parameters[4] = text_value(item->facts.name);
        write.parameters[5] = integer_value(charge_for(item));
    }
    return session_run(&visit->session, &write);
}

static bool charge(Visit *visit, const StoreItem *item) {
    Statement update = {
        "UPDATE mazed_store SET bytes = bytes + $1 WHERE bytes + $1 <= $2 "
        "RETURNING bytes",
        .parameters = {integer_value(charge_for(item)), integer_value(visit->store->quota_bytes)}};
    return session_run(&visit->session, &update) &&
           (visit->session.row_count > 0 || refuse_over_quota(visit, item));
}

static bool insert_or_repair(Visit *visit, StoreItem *item, bool *created) {
    static const char REPAIR[] = "UPDATE mazed_maps SET height = $1, width = $2, record = $3 WHERE "
                                 "id = $4 AND (height <> $1 OR width <> $2 OR record <> $3)";
    static const char INSERT[] = "INSERT INTO mazed_maps (height, width, record, id, name, bytes) "
                                 "VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING "
                                 "RETURNING bytes";
    /* It goes round again if another replica inserts the same map first. */
    for (*created = false; !*created; *created = visit->session.row_count > 0) {
        Summary summary;
        if (!look_up(visit, item, &summary)) {
            return false;
        }
        if (summary.exists) {
            return write_item(visit, REPAIR, item, false);
        }
        /* charge() decides; this only spares the database a write that is sure to be undone. */
        if (visit->state.bytes > visit->store->quota_bytes - charge_for(item)) {
            return refuse_over_quota(visit, item);
        }
        if (!write_item(visit, INSERT, item, true)) {
            return false;
        }
    }
    return charge(visit, item);
}

/* A database in memory keeps what it is charged for out of the budget. */
static bool commit(Visit *visit, int64_t added_bytes) {
    Store *store = visit->store;
    size_t added = store->in_memory && added_bytes > 0 ? (size_t)added_bytes : 0;
    size_t removed = store->in_memory && added_bytes < 0 ? (size_t)-added_bytes : 0;
    if (!memory_reserve(added)) {
        return problem_no_memory(visit->session.problem);
    }
    bool committed = session_do(&visit->session, "COMMIT");
    memory_release(committed ? removed : added);
    atomic_fetch_add(&store->held_bytes, committed ? added - removed : 0);
    return committed;
}

bool store_put(Store *store, StoreItem *item, bool *created, const MazedStop *stop,
               Problem *problem) {
    if (item->record.size > MAX_RECORD_BYTES) {
        return problem_fail(problem, PROBLEM_TOO_LARGE,
                            "This map takes %zu bytes, and a stored one may take %d. Use at most "
                            "%d distinct costs, or fewer cells.",
                            item->record.size, MAX_RECORD_BYTES, RECORD_PALETTE_MAX);
    }
    Visit visit = visit_of(store, stop, problem);
    visit.session.may_create = true;
    return visit_end(&visit, visit_begin(&visit) && visit_carry(&visit, item->record.size) &&
                                 session_do(&visit.session, store->database->driver->begin) &&
                                 insert_or_repair(&visit, item, created) &&
                                 commit(&visit, *created ? charge_for(item) : 0));
}

static void read_record(void *record, const Value *columns) {
    buffer_append(record, columns[0].bytes, columns[0].size);
}

static bool fetch(Visit *visit, StoreItem *item) {
    Session *session = &visit->session;
    const MapId *id = &item->facts.id;
    Statement select = {"SELECT record FROM mazed_maps WHERE id = $1",
                        {text_value(id->text)},
                        read_record,
                        &item->record};
    Summary summary;
    return look_up(visit, item, &summary) &&
           (summary.exists || refuse_unknown(id, session->problem)) &&
           visit_carry(visit, summary.record_bytes) && session_run(session, &select) &&
           (session->row_count > 0 || refuse_unknown(id, session->problem)) &&
           (!item->record.failed || problem_no_memory(session->problem)) &&
           record_verify(&item->record, id, session->stop, session->problem);
}

bool store_get(Store *store, StoreItem *item, const MazedStop *stop, Problem *problem) {
    Visit visit = visit_of(store, stop, problem);
    return visit_end(&visit, visit_begin(&visit) && fetch(&visit, item));
}

typedef struct {
    MapFacts *next;
    bool has_bad_id;
} PageReader;

static void read_facts(void *reader, const Value *columns) {
    PageReader *page = reader;
    MapFacts *facts = page->next++;
    *facts = (MapFacts){.rows = (int32_t)columns[2].integer, .cols = (int32_t)columns[3].integer};
    page->has_bad_id |= !copy_id(&facts->id, &columns[0]);
    copy_text(facts->name, sizeof facts->name, &columns[1]);
}

bool store_list(Store *store, const MapId *after, size_t limit, const MazedStop *stop,
                MapFacts *page, size_t *count, Problem *problem) {
    PageReader reader = {.next = page};
    Statement select = {
        "SELECT id, name, height, width FROM mazed_maps WHERE id > $1 ORDER BY id LIMIT $2",
        {text_value(after ? after->text : ""), integer_value((int64_t)limit)},
        read_facts,
        &reader};
    Visit visit = visit_of(store, stop, problem);
    bool listed = visit_begin(&visit) &&
                  (visit.state.version == 0 || session_run(&visit.session, &select)) &&
                  (!reader.has_bad_id || session_fail(&visit.session, PROBLEM_MAP_UNREADABLE,
                                                      "a row of mazed_maps has a malformed id"));
    *count = (size_t)(reader.next - page);
    return visit_end(&visit, listed);
}

static void read_integer(void *integer, const Value *columns) {
    *(int64_t *)integer = columns[0].integer;
}

static bool log_deletion(Session *session, const MapId *id, int64_t bytes) {
    Statement count = {"UPDATE mazed_store SET bytes = bytes - $1, deletions = deletions + 1",
                       .parameters = {integer_value(bytes)}};
    Statement trim = {"DELETE FROM mazed_deletions "
                      "WHERE number <= (SELECT deletions - $1 FROM mazed_store)",
                      .parameters = {integer_value(STORE_DELETIONS_KEPT)}};
    Statement append = {"INSERT INTO mazed_deletions SELECT deletions, $1 FROM mazed_store",
                        .parameters = {text_value(id->text)}};
    return session_run(session, &count) && session_run(session, &trim) &&
           session_run(session, &append);
}

static bool erase(Visit *visit, const MapId *id) {
    Session *session = &visit->session;
    int64_t bytes = 0;
    Statement delete = {"DELETE FROM mazed_maps WHERE id = $1 RETURNING bytes",
                        {text_value(id->text)},
                        read_integer,
                        &bytes};
    if (visit->state.version == 0) {
        return refuse_unknown(id, session->problem);
    }
    if (!session_do(session, session->database->driver->begin) || !session_run(session, &delete)) {
        return false;
    }
    if (session->row_count == 0) {
        return session_do(session, "COMMIT") && refuse_unknown(id, session->problem);
    }
    return log_deletion(session, id, bytes) && commit(visit, -bytes);
}

bool store_delete(Store *store, const MapId *id, const MazedStop *stop, Problem *problem) {
    Visit visit = visit_of(store, stop, problem);
    return visit_end(&visit, visit_begin(&visit) && erase(&visit, id));
}

static void read_deletion(void *reader, const Value *columns) {
    DeletionFeed *feed = reader;
    int64_t number = columns[0].integer;
    if (number > feed->seen + 1) { /* the log was trimmed past our place */
        feed->forget(feed->owner, NULL, number - 1);
    }
    MapId id;
    feed->forget(feed->owner, copy_id(&id, &columns[1]) ? &id : NULL, number);
    feed->seen = number;
}

static bool follow(Visit *visit, DeletionFeed *feed) {
    if (visit->state.deletions < feed->seen) { /* the database was replaced by an older one */
        feed->forget(feed->owner, NULL, INT64_MAX);
        feed->seen = visit->state.deletions;
    }
    Statement select = {"SELECT number, id FROM mazed_deletions WHERE number > $1 ORDER BY number",
                        {integer_value(feed->seen)},
                        read_deletion,
                        feed};
    return visit->state.deletions == feed->seen || session_run(&visit->session, &select);
}

bool store_follow_deletions(Store *store, DeletionFeed *feed, const MazedStop *stop,
                            Problem *problem) {
    Visit visit = visit_of(store, stop, problem);
    return visit_end(&visit, visit_begin(&visit) && follow(&visit, feed));
}
