#include <stdio.h>

#include "store/live/rows_shared.h"

#define HEAD_COLUMNS "version, stamp, height, width, bytes, record_version, older_version, recent"

enum { RECENT_COLUMN = 7, OLDER_COLUMN, HASH_COLUMN, RECORD_COLUMN };

bool live_name_parse(const char *text, LiveName *name) {
    size_t length =
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-");
    if (length == 0 || length > LIVE_NAME_MAX_LENGTH || text[length] != '\0') {
        return false;
    }
    *name = (LiveName){{0}};
    memcpy(name->text, text, length);
    return true;
}

bool refuse_unknown_live_map(const LiveName *name, Problem *problem) {
    return problem_fail(
        problem, PROBLEM_MAP_NOT_FOUND,
        "There is no live map \"%s\". PUT one at /v1/live/%s, or give a stored map's "
        "id: the %d hexadecimal digits that POST /v1/maps answers with.",
        name->text, name->text, MAP_ID_LENGTH);
}

static bool refuse_damaged(const LiveName *name, Problem *problem) {
    return problem_fail(problem, PROBLEM_MAP_UNREADABLE,
                        "The live map \"%s\" is damaged in the store. PUT it again, or delete it.",
                        name->text);
}

void live_rows_free(LiveRows *rows) {
    buffer_free(&rows->record);
    edit_log_free(&rows->edits);
}

typedef struct {
    LiveHead *head;
    EditLog *edits;
    LiveRows *whole; /* for the record */
    bool failed;
    bool damaged;
} Reading;

static void read_edits(void *reader, const SqlValue *column) {
    Reading *reading = reader;
    reading->failed =
        reading->failed ||
        (reading->edits && !edit_log_read(column->bytes, column->size, reading->head->size,
                                          reading->edits, &reading->damaged));
}

/* A statement selects as many of the columns as it needs. */
static void read_map(void *reader, const SqlValue *columns) {
    Reading *reading = reader;
    *reading->head = (LiveHead){.version = columns[0].integer,
                                .stamp = columns[1].integer,
                                .size = {(int32_t)columns[2].integer, (int32_t)columns[3].integer},
                                .bytes = columns[4].integer,
                                .record_version = columns[5].integer,
                                .older_version = columns[6].integer};
    if (columns[OLDER_COLUMN].kind != VALUE_NONE) {
        read_edits(reading, &columns[OLDER_COLUMN]);
    }
    read_edits(reading, &columns[RECENT_COLUMN]);
    if (reading->whole) {
        const SqlValue *record = &columns[RECORD_COLUMN];
        value_copy_id(&reading->whole->hash, &columns[HASH_COLUMN]);
        buffer_append(&reading->whole->record, record->bytes, record->size);
        reading->failed |= reading->whole->record.failed;
    }
}

static bool select_into(Transaction *transaction, const LiveName *name, Statement statement,
                        Reading reading) {
    Problem *problem = transaction->session.problem;
    statement.parameters[0] = text_value(name->text);
    statement.reader = &reading;
    return session_run(&transaction->session, &statement) &&
           (!reading.damaged || refuse_damaged(name, problem)) &&
           (!reading.failed || problem_no_memory(problem));
}

bool live_select_head(Transaction *transaction, const LiveName *name, LiveHead *head,
                      EditLog *edits) {
    Statement select = {"SELECT " HEAD_COLUMNS " FROM mazed_live WHERE name = $1 AND bytes > 0",
                        .read_row = read_map};
    *head = (LiveHead){0};
    return transaction->state.revision < SCHEMA_WITH_LIVE_MAPS ||
           select_into(transaction, name, select, (Reading){.head = head, .edits = edits});
}

bool live_select_older(Transaction *transaction, const LiveName *name, const LiveHead *head,
                       EditLog *edits) {
    Statement select = {"SELECT older FROM mazed_live_edits WHERE name = $1",
                        .read_row = read_edits};
    LiveHead copy = *head;
    return select_into(transaction, name, select, (Reading){.head = &copy, .edits = edits}) &&
           (transaction->session.row_count > 0 ||
            refuse_damaged(name, transaction->session.problem));
}

/* One statement reads all the rows, the main one again too, so that they are of one version. */
static bool select_rest(Transaction *transaction, const LiveName *name, bool with_record,
                        LiveRows *rows) {
    Statement select = {
        with_record ? "SELECT " HEAD_COLUMNS ", older, hash, record FROM mazed_live LEFT JOIN "
                      "mazed_live_edits USING (name) LEFT JOIN mazed_live_records USING (name) "
                      "WHERE name = $1 AND bytes > 0"
                    : "SELECT " HEAD_COLUMNS ", older FROM mazed_live LEFT JOIN "
                      "mazed_live_edits USING (name) WHERE name = $1 AND bytes > 0",
        .read_row = read_map};
    Reading reading = {&rows->head, &rows->edits, .whole = with_record ? rows : NULL};
    size_t bytes = (size_t)rows->head.bytes;
    rows->head.version = 0;
    rows->edits.count = 0;
    return (!with_record || transaction_carry(transaction, bytes)) &&
           select_into(transaction, name, select, reading);
}

static bool select_since(Transaction *transaction, const LiveName *name, int64_t since,
                         LiveRows *rows) {
    const LiveHead *head = &rows->head;
    if (!live_select_head(transaction, name, &rows->head, &rows->edits)) {
        return false;
    }
    bool needs_more = since == 0 || (since >= head->record_version && since < head->older_version);
    if (head->version > 0 && needs_more && !select_rest(transaction, name, since == 0, rows)) {
        return false;
    }
    edit_log_drop_until(&rows->edits, since);
    return true;
}

/* The record's own words would name its hash, which means nothing to the client. */
static bool reword_damage(const LiveName *name, Problem *problem) {
    return problem->code == PROBLEM_MAP_UNREADABLE && refuse_damaged(name, problem);
}

bool live_rows_read(Store *store, const LiveName *name, int64_t since, const MazedStop *stop,
                    LiveRows *rows, Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_READ, stop, problem);
    const Buffer *record = &rows->record;
    MapId label = {{0}};
    memcpy(label.text, name->text, sizeof name->text);
    return live_transaction_end(&transaction, transaction_begin(&transaction, 0) &&
                                                  select_since(&transaction, name, since, rows)) &&
           (rows->head.version > 0 || refuse_unknown_live_map(name, problem)) &&
           (since > 0 ||
            (record_check_version(record->data, record->size, &label, problem) &&
             (record_verify(record, &rows->hash, stop, problem) || reword_damage(name, problem))));
}

bool live_rows_decode(LiveRows *rows, const LiveName *name, int64_t version, const MazedStop *stop,
                      StoredMap *map, Problem *problem) {
    bool ok = record_read(&rows->record, stop, map, problem) || reword_damage(name, problem);
    buffer_free(&rows->record);
    if (ok && (mazed_grid_rows(map->maze.grid) != rows->head.size.row ||
               mazed_grid_cols(map->maze.grid) != rows->head.size.col)) {
        return refuse_damaged(name, problem);
    }
    size_t count = edit_log_count_until(&rows->edits, version);
    if (ok && count > 0) {
        Maze edited;
        ok = problem_check(problem, edit_log_apply(&rows->edits, count, &map->maze, stop, &edited));
        maze_free(&map->maze);
        map->maze = edited;
    }
    return ok;
}

static bool select_all(Store *store, const Statement *select, const MazedStop *stop,
                       Problem *problem) {
    Transaction transaction = transaction_of(store, ACCESS_READ, stop, problem);
    return live_transaction_end(&transaction,
                                transaction_begin(&transaction, 0) &&
                                    (transaction.state.revision < SCHEMA_WITH_LIVE_MAPS ||
                                     session_run(&transaction.session, select)));
}

typedef struct {
    StampReader *read;
    void *owner;
} StampReading;

static void read_stamp(void *reader, const SqlValue *columns) {
    const StampReading *reading = reader;
    LiveName name = {{0}};
    value_copy_text(name.text, sizeof name.text, &columns[0]);
    reading->read(reading->owner, &name, columns[1].integer);
}

bool live_rows_read_stamps(Store *store, StampReader *read, void *owner, const MazedStop *stop,
                           Problem *problem) {
    Statement select = {"SELECT name, stamp FROM mazed_live WHERE bytes > 0",
                        .read_row = read_stamp, .reader = &(StampReading){read, owner}};
    return select_all(store, &select, stop, problem);
}

static void read_facts(void *reader, const SqlValue *columns) {
    LiveFacts *facts = (*(LiveFacts **)reader)++;
    *facts = (LiveFacts){.version = columns[1].integer,
                         .rows = (int32_t)columns[2].integer,
                         .cols = (int32_t)columns[3].integer};
    value_copy_text(facts->name.text, sizeof facts->name.text, &columns[0]);
}

bool live_rows_list(Store *store, const LiveName *after, size_t limit, const MazedStop *stop,
                    LiveFacts *page, size_t *count, Problem *problem) {
    LiveFacts *next = page;
    Statement select = {"SELECT name, version, height, width FROM mazed_live WHERE name > $1 "
                        "AND bytes > 0 ORDER BY name LIMIT $2",
                        {text_value(after->text), integer_value((int64_t)limit)},
                        read_facts,
                        &next};
    bool listed = select_all(store, &select, stop, problem);
    *count = (size_t)(next - page);
    return listed;
}
