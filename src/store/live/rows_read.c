/* The calls of rows.h that only read. */
#include <stdio.h>

#include "store/live/live_transaction.h"
#include "store/record.h"

bool live_name_parse(const char *text, LiveName *name) {
    if (!name_is_valid(text)) {
        return false;
    }
    *name = (LiveName){{0}};
    memcpy(name->text, text, strlen(text));
    return true;
}

void live_rows_free(LiveRows *rows) {
    buffer_free(&rows->record);
    edit_log_free(&rows->edits);
    overlays_clear(&rows->overlays);
}

static void read_record(void *reader, const SqlValue *columns) {
    LiveRows *rows = reader;
    value_copy_id(&rows->hash, &columns[0]);
    buffer_append(&rows->record, columns[1].bytes, columns[1].size);
}

static bool select_record(LiveTransaction *transaction, LiveRows *rows) {
    Statement select = {"SELECT hash, record FROM mazed_live_records WHERE name = $1",
                        .read_row = read_record, .reader = rows};
    return transaction_carry(&transaction->base, (size_t)rows->head.bytes) &&
           live_run(transaction, select) &&
           (!rows->record.failed || problem_no_memory(transaction->access->problem));
}

static bool select_rest(LiveTransaction *transaction, int64_t since, const EditLog *recent,
                        LiveRows *rows) {
    const LiveHead *head = &rows->head;
    if (since > 0 && (since < head->record_version || since >= head->version.number)) {
        return true;
    }
    if ((since == 0 && !select_record(transaction, rows)) ||
        (since < head->older_version &&
         !live_select_older(transaction, head->size, &rows->edits))) {
        return false;
    }
    if (!edit_log_extend(&rows->edits, recent)) {
        return problem_no_memory(transaction->access->problem);
    }
    edit_log_drop_until(&rows->edits, since);
    return live_select_overlays(transaction, since, rows);
}

static bool select_since(LiveTransaction *transaction, int64_t since, LiveRows *rows) {
    Session *session = &transaction->base.session;
    EditLog recent = {0};
    bool ok = session_do(session, session->database->driver->dialect.begin_snapshot) &&
              live_select_head(transaction, &rows->head, &recent) &&
              (rows->head.version.number == 0 || select_rest(transaction, since, &recent, rows));
    edit_log_free(&recent);
    return ok;
}

/* The record's own words would name its hash, which means nothing to the client. */
static bool reword_damage(const LiveAccess *access) {
    return access->problem->code == PROBLEM_MAP_UNREADABLE && refuse_damaged_live_map(access);
}

static bool verify_record(const LiveAccess *access, const LiveRows *rows) {
    const Buffer *record = &rows->record;
    MapId label = {{0}};
    memcpy(label.text, access->name->text, sizeof access->name->text);
    return record_check_version(record->data, record->size, &label, access->problem) &&
           (record_verify(record, &rows->hash, access->stop, access->problem) ||
            reword_damage(access));
}

bool live_rows_read(const LiveAccess *access, int64_t since, LiveRows *rows) {
    LiveTransaction transaction;
    bool ok = live_transaction_begin(&transaction, access, ACCESS_READ, 0) &&
              (!has_live_tables(&transaction) || select_since(&transaction, since, rows));
    return live_transaction_end(&transaction, ok) &&
           (rows->head.version.number > 0 || refuse_unknown_live_map(access)) &&
           (since > 0 || verify_record(access, rows));
}

bool live_rows_decode(const LiveAccess *access, LiveRows *rows, int64_t version, StoredMap *map) {
    bool ok = record_read(&rows->record, access->stop, map, access->problem);
    buffer_free(&rows->record);
    if (!ok) {
        return reword_damage(access);
    }
    MazedGrid *grid = map->maze.grid;
    if (mazed_grid_rows(grid) != rows->head.size.row ||
        mazed_grid_cols(grid) != rows->head.size.col) {
        return refuse_damaged_live_map(access);
    }
    return problem_check(access->problem,
                         edit_log_apply(&rows->edits, version, grid, access->stop));
}

typedef struct {
    StampReader *read;
    void *owner;
    char timeline[9];
} StampListener;

static void read_stamp(void *reader, const SqlValue *columns) {
    const StampListener *listener = reader;
    LiveName name = {{0}};
    char timeline[sizeof listener->timeline];
    value_copy_text(name.text, sizeof name.text, &columns[0]);
    value_copy_text(timeline, sizeof timeline, &columns[3]);
    if (columns[2].integer > 0 && strcmp(timeline, listener->timeline) == 0) {
        listener->read(listener->owner, &name, columns[1].integer);
    }
}

/* Planning the statement is most of its cost, so it leaves all it can to read_stamp(). The names go
 * into it as they are, since none can hold a quote. */
bool live_rows_read_stamps(Store *store, const LiveName *names, size_t count, StampReader *read,
                           void *owner, const MazedStop *stop, Problem *problem) {
    char sql[256 + LIVE_MOST_NAMES * (sizeof(LiveName) + 2)];
    char *end = sql + snprintf(sql, sizeof sql, "SELECT name, stamp, bytes, %s FROM mazed_live",
                               store->database->driver->dialect.timeline);
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(stpcpy(end, i == 0 ? " WHERE name IN ('" : "','"), names[i].text);
    }
    stpcpy(end, count > 0 ? "')" : "");
    StampListener listener = {.read = read, .owner = owner};
    snprintf(listener.timeline, sizeof listener.timeline, "%08X", (unsigned)(store->history >> 32));
    Statement select = {sql, .read_row = read_stamp, .reader = &listener};
    LiveTransaction transaction = {.base = transaction_of(store, ACCESS_READ, stop, problem)};
    Session *session = &transaction.base.session;
    bool ok = transaction_connect(&transaction.base) &&
              (session_run(session, &select) || (session->lacks_table && session_forgive(session)));
    return live_transaction_end(&transaction, ok);
}

static void read_facts(void *reader, const SqlValue *columns) {
    LiveFacts *facts = (*(LiveFacts **)reader)++;
    *facts = (LiveFacts){.version = columns[1].integer,
                         .rows = (int32_t)columns[2].integer,
                         .cols = (int32_t)columns[3].integer};
    value_copy_text(facts->name.text, sizeof facts->name.text, &columns[0]);
}

bool live_rows_list(const LiveAccess *access, size_t limit, LiveFacts *page, size_t *count) {
    LiveFacts *next = page;
    Statement select = {"SELECT name, version, height, width FROM mazed_live WHERE name > $1 "
                        "AND bytes > 0 ORDER BY name LIMIT $2",
                        {[1] = integer_value((int64_t)limit)},
                        read_facts,
                        &next};
    LiveTransaction transaction;
    bool ok = live_transaction_begin(&transaction, access, ACCESS_READ, 0) &&
              (!has_live_tables(&transaction) || live_run(&transaction, select));
    *count = (size_t)(next - page);
    return live_transaction_end(&transaction, ok);
}
