#include <sodium.h>

#include "store/live/rows_shared.h"

enum {
    /* The recent edits are paid for at the start, so a door moves even when the quota is spent. */
    BYTES_PER_MAP = STORE_BYTES_PER_MAP + LIVE_RECENT_EDITS * EDIT_LOG_ENTRY_BYTES,
    /* These balance the cost of rewriting `older` against that of rewriting the record. */
    FEWEST_EDITS_TO_FOLD = 512,
    RECORD_BYTES_PER_OLDER_EDIT = 1024,
    CELLS_WORTH_AN_EDIT = 4096, /* in the time that it takes to load a map */
    TOMBSTONES_KEPT = 1024,
};

static int64_t bytes_of(const EditLog *log) {
    return (int64_t)(log->count * EDIT_LOG_ENTRY_BYTES);
}

static int64_t new_stamp(void) {
    int64_t stamp;
    randombytes_buf(&stamp, sizeof stamp);
    return stamp;
}

static bool run_on_name(Transaction *transaction, const char *sql, const LiveName *name) {
    return session_run(&transaction->session,
                       &(Statement){sql, .parameters = {text_value(name->text)}});
}

/* The version stays 0 if there is no such map. SQLite has no SELECT FOR UPDATE. */
static bool lock_head(Transaction *transaction, const LiveName *name, LiveHead *head,
                      EditLog *recent) {
    *head = (LiveHead){0};
    return run_on_name(transaction, "UPDATE mazed_live SET stamp = stamp WHERE name = $1", name) &&
           (transaction->session.row_count == 0 ||
            live_select_head(transaction, name, head, recent));
}

static bool check_precondition(const LiveWrite *write, int64_t version) {
    const Precondition *precondition = &write->precondition;
    return !precondition->check ||
           precondition->check(precondition->owner, version, write->problem);
}

static bool lock_existing(Transaction *transaction, const LiveWrite *write, LiveHead *head,
                          EditLog *recent) {
    const LiveName *name = &write->facts.name;
    *head = (LiveHead){0};
    return transaction_begin(transaction, 0) &&
           (transaction->state.revision < SCHEMA_WITH_LIVE_MAPS ||
            (transaction_write(transaction) && lock_head(transaction, name, head, recent))) &&
           (head->version > 0 || refuse_unknown_live_map(name, write->problem)) &&
           check_precondition(write, head->version);
}

/* `statement` has the log for its first parameter. */
static bool write_log(Transaction *transaction, Statement statement, const EditLog *log) {
    Buffer bytes = {0};
    edit_log_write(log, &bytes);
    statement.parameters[0] = bytes_value(&bytes);
    bool ok = bytes.failed ? problem_no_memory(transaction->session.problem)
                           : session_run(&transaction->session, &statement);
    buffer_free(&bytes);
    return ok;
}

static bool write_older(Transaction *transaction, const LiveName *name, const EditLog *older) {
    Statement upsert = {"INSERT INTO mazed_live_edits (older, name) VALUES ($1, $2) "
                        "ON CONFLICT (name) DO UPDATE SET older = excluded.older",
                        .parameters = {[1] = text_value(name->text)}};
    return write_log(transaction, upsert, older);
}

/* Deleting first lets SQLite use the same pages again. */
static bool write_record(Transaction *transaction, const LiveName *name, const LiveRows *rows,
                         int64_t added_bytes) {
    Statement insert = {"INSERT INTO mazed_live_records VALUES ($1, $2, $3)",
                        .parameters = {text_value(name->text), text_value(rows->hash.text),
                                       bytes_value(&rows->record)}};
    return transaction_admit(transaction, rows->record.size, added_bytes) &&
           run_on_name(transaction, "DELETE FROM mazed_live_records WHERE name = $1", name) &&
           session_run(&transaction->session, &insert);
}

static bool commit_head(Transaction *transaction, const LiveName *name, const LiveHead *head,
                        const EditLog *recent, int64_t added_bytes) {
    Statement update = {
        "UPDATE mazed_live SET recent = $1, version = $2, stamp = $3, height = $4, width = $5, "
        "bytes = $6, record_version = $7, older_version = $8 WHERE name = $9",
        .parameters = {[1] = integer_value(head->version),
                       integer_value(head->stamp),
                       integer_value(head->size.row),
                       integer_value(head->size.col),
                       integer_value(head->bytes),
                       integer_value(head->record_version),
                       integer_value(head->older_version),
                       text_value(name->text)}};
    return write_log(transaction, update, recent) && transaction_charge(transaction, added_bytes) &&
           transaction_commit(transaction);
}

bool live_rows_encode(Maze *maze, MazedRules rules, const MazedStop *stop, LiveRows *rows,
                      Problem *problem) {
    rows->head.size = (MazedCell){mazed_grid_rows(maze->grid), mazed_grid_cols(maze->grid)};
    MazedStatus status = record_write(maze, rules, stop, &rows->record);
    maze_free(maze);
    return problem_check(problem, status) &&
           problem_check(problem, record_id(&rows->record, stop, &rows->hash));
}

/* A name that has no map gets a tombstone to lock. `head` then has only the version to count on
 * from. */
static bool lock_or_create(Transaction *transaction, const LiveName *name, LiveHead *head,
                           bool *created) {
    Statement last = {"SELECT version FROM mazed_live WHERE name = $1 UNION ALL "
                      "SELECT retired_version FROM mazed_store ORDER BY 1 DESC LIMIT 1",
                      {text_value(name->text)},
                      read_first_integer,
                      &head->version};
    if (!run_on_name(transaction,
                     "INSERT INTO mazed_live VALUES ($1, 0, 0, 0, 0, 0, 0, 0, '') "
                     "ON CONFLICT (name) DO UPDATE SET stamp = mazed_live.stamp",
                     name) ||
        !live_select_head(transaction, name, head, NULL)) {
        return false;
    }
    *created = head->version == 0;
    return !*created || session_run(&transaction->session, &last);
}

static bool put(Transaction *transaction, const LiveWrite *write, LiveRows *rows, bool *created) {
    const LiveName *name = &write->facts.name;
    LiveHead *head = &rows->head;
    LiveHead old;
    if (!transaction_begin(transaction, SCHEMA_WITH_LIVE_MAPS) ||
        !transaction_carry(transaction, rows->record.size) || !transaction_write(transaction) ||
        !lock_or_create(transaction, name, &old, created) ||
        !check_precondition(write, *created ? 0 : old.version)) {
        return false;
    }
    head->version = head->record_version = head->older_version = old.version + 1;
    head->stamp = new_stamp();
    head->bytes = BYTES_PER_MAP + (int64_t)rows->record.size;
    return write_record(transaction, name, rows, head->bytes - old.bytes) &&
           write_older(transaction, name, &rows->edits) &&
           commit_head(transaction, name, head, &rows->edits, head->bytes - old.bytes);
}

bool live_rows_put(Store *store, const LiveWrite *write, LiveRows *rows, bool *created) {
    Transaction transaction = transaction_of(store, ACCESS_WRITE, write->stop, write->problem);
    return live_transaction_end(&transaction, put(&transaction, write, rows, created));
}

static bool check_bounds(const MazedEdit *edits, size_t count, MazedCell size, Problem *problem) {
    for (size_t i = 0; i < count; i++) {
        if (edits[i].area.high.row >= size.row || edits[i].area.high.col >= size.col) {
            problem_set(problem, PROBLEM_OUT_OF_BOUNDS,
                        "This edit is outside the map, which was just replaced by one of %d rows "
                        "and %d columns.",
                        size.row, size.col);
            problem_point_at(problem, "/edits/%zu", i);
            return false;
        }
    }
    return true;
}

static bool is_worth_folding(const EditLog *older, int64_t record_bytes) {
    int64_t weight = 0;
    for (size_t i = 0; i < older->count; i++) {
        const MazedEdit *edit = &older->entries[i].edit;
        weight += 1 + (edit->area.high.row - edit->area.low.row + 1) *
                          (edit->area.high.col - edit->area.low.col + 1) / CELLS_WORTH_AN_EDIT;
    }
    return weight >= FEWEST_EDITS_TO_FOLD + record_bytes / RECORD_BYTES_PER_OLDER_EDIT;
}

static bool overflow(Transaction *transaction, const LiveName *name, EditLog *recent,
                     LivePatched *patched) {
    LiveHead *head = &patched->head;
    EditLog older = {0};
    bool ok = live_select_older(transaction, name, head, &older);
    int64_t record_bytes = head->bytes - BYTES_PER_MAP - bytes_of(&older);
    ok = ok &&
         (edit_log_extend(&older, recent) || problem_no_memory(transaction->session.problem)) &&
         transaction_carry(transaction, (size_t)bytes_of(&older)) &&
         write_older(transaction, name, &older);
    head->bytes = BYTES_PER_MAP + record_bytes + bytes_of(&older);
    head->older_version = head->version;
    patched->wants_fold = ok && is_worth_folding(&older, record_bytes);
    recent->count = 0;
    edit_log_free(&older);
    return ok;
}

static bool patch(Transaction *transaction, const LiveName *name, EditLog *recent,
                  LivePatched *patched) {
    LiveHead *head = &patched->head;
    int64_t old_bytes = head->bytes;
    patched->previous_stamp = head->stamp;
    head->stamp = new_stamp();
    return (recent->count <= LIVE_RECENT_EDITS || overflow(transaction, name, recent, patched)) &&
           commit_head(transaction, name, head, recent, head->bytes - old_bytes);
}

bool live_rows_patch(Store *store, const LiveWrite *write, const MazedEdit *edits, size_t count,
                     LivePatched *patched) {
    Transaction transaction = transaction_of(store, ACCESS_WRITE, write->stop, write->problem);
    LiveHead *head = &patched->head;
    EditLog recent = {0};
    *patched = (LivePatched){0};
    bool ok = lock_existing(&transaction, write, head, &recent) &&
              check_bounds(edits, count, head->size, write->problem) &&
              (edit_log_add(&recent, edits, count, ++head->version) ||
               problem_no_memory(write->problem)) &&
              patch(&transaction, &write->facts.name, &recent, patched);
    edit_log_free(&recent);
    return live_transaction_end(&transaction, ok);
}

/* Drops tombstones past the number kept, lowest versions first. Only two go at a time, so that a
 * delete needs little of a full disk. */
static bool retire_tombstones(Transaction *transaction) {
    Session *session = &transaction->session;
    int64_t version = 0;
    Statement select = {"SELECT version FROM mazed_live WHERE bytes = 0 "
                        "ORDER BY version DESC LIMIT 1 OFFSET $1",
                        {integer_value(TOMBSTONES_KEPT)},
                        read_first_integer,
                        &version};
    if (!session_run(session, &select)) {
        return false;
    }
    Statement drop = {"DELETE FROM mazed_live WHERE bytes = 0 AND version <= $1 AND name IN "
                      "(SELECT name FROM mazed_live WHERE bytes = 0 AND version <= $1 LIMIT 2)",
                      .parameters = {integer_value(version)}};
    Statement retire = {"UPDATE mazed_store SET retired_version = $1 WHERE retired_version < $1",
                        .parameters = {integer_value(version)}};
    return version == 0 || (session_run(session, &drop) && session_run(session, &retire));
}

static bool erase(Transaction *transaction, const LiveName *name, const LiveHead *head) {
    return run_on_name(transaction, "DELETE FROM mazed_live_records WHERE name = $1", name) &&
           run_on_name(transaction, "DELETE FROM mazed_live_edits WHERE name = $1", name) &&
           run_on_name(transaction, "UPDATE mazed_live SET bytes = 0, recent = '' WHERE name = $1",
                       name) &&
           retire_tombstones(transaction) && transaction_charge(transaction, -head->bytes) &&
           transaction_commit(transaction);
}

bool live_rows_delete(Store *store, const LiveWrite *write) {
    Transaction transaction = transaction_of(store, ACCESS_WRITE, write->stop, write->problem);
    LiveHead head;
    return live_transaction_end(&transaction, lock_existing(&transaction, write, &head, NULL) &&
                                                  erase(&transaction, &write->facts.name, &head)) ||
           explain_failed_delete(write->problem);
}

/* `folded` has the new record and its version, and was made from the record of `replaced`. */
static bool swap_record(Transaction *transaction, const LiveName *name, LiveRows *folded,
                        int64_t replaced, EditLog *recent) {
    EditLog *older = &folded->edits;
    LiveHead head;
    if (!transaction_begin(transaction, SCHEMA_WITH_LIVE_MAPS) ||
        !transaction_carry(transaction, folded->record.size) || !transaction_write(transaction) ||
        !lock_head(transaction, name, &head, recent)) {
        return false;
    }
    if (head.record_version != replaced) {
        return transaction_commit(transaction);
    }
    if (!live_select_older(transaction, name, &head, older)) {
        return false;
    }
    head.record_version = folded->head.record_version;
    edit_log_drop_until(older, head.record_version);
    int64_t added = BYTES_PER_MAP + (int64_t)folded->record.size + bytes_of(older) - head.bytes;
    head.bytes += added;
    return write_record(transaction, name, folded, added) &&
           write_older(transaction, name, older) &&
           commit_head(transaction, name, &head, recent, added);
}

bool live_rows_fold(Store *store, const LiveName *name, int64_t version, const MazedStop *stop,
                    Problem *problem) {
    LiveRows old = {0};
    LiveRows folded = {.head.record_version = version};
    StoredMap map = {0};
    EditLog recent = {0};
    bool ok = live_rows_read(store, name, 0, stop, &old, problem);
    if (ok && old.head.record_version < version && version <= old.head.older_version) {
        Transaction transaction = transaction_of(store, ACCESS_WRITE, stop, problem);
        ok = live_rows_decode(&old, name, version, stop, &map, problem) &&
             live_rows_encode(&map.maze, map.rules, stop, &folded, problem) &&
             live_transaction_end(&transaction, swap_record(&transaction, name, &folded,
                                                            old.head.record_version, &recent));
    }
    maze_free(&map.maze);
    edit_log_free(&recent);
    live_rows_free(&folded);
    live_rows_free(&old);
    return ok;
}
