/* The calls of rows.h that change a live map. */
#include "store/live/live_transaction.h"
#include "store/live/log_format.h"
#include "store/record.h"

enum {
    /* The recent edits are paid for at the start, so a door moves even when the quota is spent. */
    BYTES_PER_MAP = STORE_BYTES_PER_MAP + LIVE_RECENT_EDITS * LOG_ENTRY_BYTES,
    /* These balance the cost of rewriting `older` against that of rewriting the record. */
    FEWEST_EDITS_TO_FOLD = 512,
    RECORD_BYTES_PER_OLDER_EDIT = 1024,
    CELLS_WORTH_AN_EDIT = 4096, /* in the time that it takes to load a map */
    SPARE_OVERLAY_BYTES = 1024, /* so that a few small overlays are not merged at every patch */
    TOMBSTONES_KEPT = 1024,
};

static int64_t bytes_of(const EditLog *log) {
    return (int64_t)(log->count * LOG_ENTRY_BYTES);
}

static bool run_sql(LiveTransaction *transaction, const char *sql) {
    return live_run(transaction, (Statement){.sql = sql});
}

/* The version stays 0 if there is no such map. SQLite has no SELECT FOR UPDATE. */
static bool lock_head(LiveTransaction *transaction, LiveHead *head, EditLog *recent) {
    *head = (LiveHead){0};
    return transaction_write(&transaction->base) &&
           run_sql(transaction, "UPDATE mazed_live SET stamp = stamp WHERE name = $1") &&
           (transaction->base.session.row_count == 0 ||
            live_select_head(transaction, head, recent));
}

static bool holds(Precondition precondition, int64_t version, Problem *problem) {
    return !precondition.check || precondition.check(precondition.owner, version, problem);
}

static bool lock_existing(LiveTransaction *transaction, Precondition precondition, LiveHead *head,
                          EditLog *recent) {
    if (has_live_tables(transaction) && !lock_head(transaction, head, recent)) {
        return false;
    }
    if (head->version.number == 0) {
        return refuse_unknown_live_map(transaction->access);
    }
    return holds(precondition, head->version.number, transaction->access->problem);
}

/* `statement` has the name and the bytes for its first parameters. Frees the bytes. */
static bool write_bytes(LiveTransaction *transaction, Statement statement, Buffer *bytes) {
    statement.parameters[1] = bytes_value(bytes);
    bool ok = bytes->failed ? problem_no_memory(transaction->access->problem)
                            : live_run(transaction, statement);
    buffer_free(bytes);
    return ok;
}

static bool write_older(LiveTransaction *transaction, const EditLog *older) {
    Statement upsert = {.sql = "INSERT INTO mazed_live_edits VALUES ($1, $2) "
                               "ON CONFLICT (name) DO UPDATE SET older = excluded.older"};
    Buffer bytes = {0};
    log_write_edits(older, &bytes);
    return write_bytes(transaction, upsert, &bytes);
}

/* Deleting first lets SQLite use the same pages again. */
static bool write_record(LiveTransaction *transaction, const LiveRows *rows, int64_t added_bytes) {
    Statement insert = {
        "INSERT INTO mazed_live_records VALUES ($1, $2, $3)",
        .parameters = {[1] = text_value(rows->hash.text), bytes_value(&rows->record)}};
    return transaction_admit(&transaction->base, rows->record.size, added_bytes) &&
           run_sql(transaction, "DELETE FROM mazed_live_records WHERE name = $1") &&
           live_run(transaction, insert);
}

static bool write_head(LiveTransaction *transaction, const LiveHead *head, const EditLog *recent) {
    Statement update = {
        "UPDATE mazed_live SET recent = $2, version = $3, stamp = $4, height = $5, width = $6, "
        "bytes = $7, record_version = $8, older_version = $9 WHERE name = $1",
        .parameters = {[2] = integer_value(head->version.number),
                       integer_value(head->version.stamp),
                       integer_value(head->size.row),
                       integer_value(head->size.col),
                       integer_value(head->bytes),
                       integer_value(head->record_version),
                       integer_value(head->older_version)}};
    Buffer bytes = {0};
    log_write_edits(recent, &bytes);
    return write_bytes(transaction, update, &bytes);
}

static bool commit(LiveTransaction *transaction, int64_t added_bytes) {
    return transaction_charge(&transaction->base, added_bytes) &&
           transaction_commit(&transaction->base);
}

static bool delete_overlays(LiveTransaction *transaction) {
    return run_sql(transaction, "DELETE FROM mazed_live_overlays WHERE name = $1");
}

bool live_rows_encode(const LiveAccess *access, Maze *maze, MazedRules rules, LiveRows *rows) {
    rows->head.size = (MazedCell){mazed_grid_rows(maze->grid), mazed_grid_cols(maze->grid)};
    MazedStatus status = record_write(maze, rules, access->stop, &rows->record);
    maze_free(maze);
    return problem_check(access->problem, status) &&
           problem_check(access->problem, record_id(&rows->record, access->stop, &rows->hash));
}

/* A name that has no map gets a tombstone to lock. `head` then has only the version to count on
 * from. */
static bool lock_or_create(LiveTransaction *transaction, LiveHead *head, bool *created) {
    Statement last = {"SELECT version FROM mazed_live WHERE name = $1 UNION ALL "
                      "SELECT retired_version FROM mazed_store ORDER BY 1 DESC LIMIT 1",
                      .read_row = read_first_integer, .reader = &head->version.number};
    if (!transaction_write(&transaction->base) ||
        !run_sql(transaction, "INSERT INTO mazed_live VALUES ($1, 0, 0, 0, 0, 0, 0, 0, '') "
                              "ON CONFLICT (name) DO UPDATE SET stamp = mazed_live.stamp") ||
        !live_select_head(transaction, head, NULL)) {
        return false;
    }
    *created = head->version.number == 0;
    return !*created || live_run(transaction, last);
}

static bool put(LiveTransaction *transaction, Precondition precondition, LiveRows *rows,
                bool *created) {
    LiveHead *head = &rows->head;
    LiveHead old;
    if (!transaction_carry(&transaction->base, rows->record.size) ||
        !lock_or_create(transaction, &old, created) ||
        !holds(precondition, *created ? 0 : old.version.number, transaction->access->problem)) {
        return false;
    }
    head->version = (VersionTag){old.version.number + 1, live_new_stamp()};
    head->record_version = head->older_version = head->version.number;
    head->bytes = BYTES_PER_MAP + (int64_t)rows->record.size;
    return delete_overlays(transaction) &&
           write_record(transaction, rows, head->bytes - old.bytes) &&
           write_older(transaction, &rows->edits) && write_head(transaction, head, &rows->edits) &&
           commit(transaction, head->bytes - old.bytes);
}

bool live_rows_put(const LiveAccess *access, Precondition precondition, LiveRows *rows,
                   bool *created) {
    LiveTransaction transaction;
    bool ok = live_transaction_begin(&transaction, access, ACCESS_WRITE, SCHEMA_LATEST) &&
              put(&transaction, precondition, rows, created);
    return live_transaction_end(&transaction, ok);
}

bool live_patch_fits(const Patch *patch, MazedCell size, Problem *problem) {
    MazedOverlay edits = {.edits = patch->edits, .edit_count = patch->edit_count};
    bool fits = overlay_is_valid(&edits, size);
    for (size_t i = 0; i < patch->overlays.count && fits; i++) {
        fits = overlay_is_valid(&patch->overlays.items[i]->changes, size);
    }
    return fits || problem_fail(problem, PROBLEM_OUT_OF_BOUNDS,
                                "The patch reaches outside the map, which was just replaced by one "
                                "of %d rows and %d columns.",
                                size.row, size.col);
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

/* Moves the recent edits to the older ones. */
static bool overflow(LiveTransaction *transaction, EditLog *recent, LivePatched *patched) {
    LiveHead *head = &patched->head;
    EditLog older = {0};
    bool ok = live_select_older(transaction, head->size, &older);
    int64_t other_bytes = head->bytes - bytes_of(&older);
    ok = ok &&
         (edit_log_extend(&older, recent) || problem_no_memory(transaction->access->problem)) &&
         transaction_carry(&transaction->base, (size_t)bytes_of(&older)) &&
         write_older(transaction, &older);
    head->bytes = other_bytes + bytes_of(&older);
    head->older_version = head->version.number;
    patched->wants_fold = ok && is_worth_folding(&older, other_bytes - BYTES_PER_MAP);
    recent->count = 0;
    edit_log_free(&older);
    return ok;
}

/* `earlier_bytes` is what the map's other rows of overlays take. With none, this one is whole. */
static bool insert_overlays(LiveTransaction *transaction, const MazedOverlays *overlays,
                            int64_t earlier_bytes, LiveHead *head) {
    int64_t size = (int64_t)log_overlay_bytes(overlays);
    Statement insert = {"INSERT INTO mazed_live_overlays (name, changes, version, is_whole, "
                        "total_bytes) VALUES ($1, $2, $3, $4, $5)",
                        .parameters = {[2] = integer_value(head->version.number),
                                       integer_value(earlier_bytes == 0),
                                       integer_value(earlier_bytes + size)}};
    if (!transaction_carry(&transaction->base, (size_t)size)) {
        return false;
    }
    Buffer bytes = {0};
    log_write_overlays(overlays, &bytes);
    head->bytes += size;
    return write_bytes(transaction, insert, &bytes);
}

/* Replaces the rows of overlays by one, which has this patch too. */
static bool merge_overlays(LiveTransaction *transaction, const MazedOverlays *patch,
                           int64_t stored_bytes, LiveHead *head) {
    Problem *problem = transaction->access->problem;
    LiveRows rows = {.head = *head};
    MazedOverlays before = {0};
    MazedOverlays after = {0};
    head->bytes -= stored_bytes;
    bool ok =
        transaction_carry(&transaction->base, (size_t)stored_bytes) &&
        live_select_overlays(transaction, 0, &rows) &&
        problem_check(problem, overlays_patch(&(MazedOverlays){0}, &rows.overlays, &before)) &&
        problem_check(problem, overlays_patch(&before, patch, &after)) &&
        delete_overlays(transaction) && insert_overlays(transaction, &after, 0, head);
    overlays_clear(&after);
    overlays_clear(&before);
    live_rows_free(&rows);
    return ok;
}

static bool write_overlays(LiveTransaction *transaction, const MazedOverlays *patch,
                           size_t needed_bytes, LiveHead *head) {
    int64_t stored_bytes = 0;
    Statement select = {"SELECT total_bytes FROM mazed_live_overlays WHERE name = $1 "
                        "ORDER BY version DESC LIMIT 1",
                        .read_row = read_first_integer, .reader = &stored_bytes};
    if (!live_run(transaction, select)) {
        return false;
    }
    if ((size_t)stored_bytes + log_overlay_bytes(patch) > 2 * needed_bytes + SPARE_OVERLAY_BYTES) {
        return merge_overlays(transaction, patch, stored_bytes, head);
    }
    return insert_overlays(transaction, patch, stored_bytes, head);
}

static bool only_removes(const Patch *patch) {
    bool removes = patch->edit_count == 0;
    for (size_t i = 0; i < patch->overlays.count; i++) {
        removes &= patch->overlays.items[i]->is_removal;
    }
    return removes;
}

/* Another replica's patch may have come between, and two must not overstep a limit together. */
static bool recheck_limits(LiveTransaction *transaction, const Patch *patch,
                           const PatchBasis *basis, const LiveHead *head) {
    if (head->version.stamp == basis->version.stamp || patch->overlays.count == 0) {
        return true;
    }
    Problem *problem = transaction->access->problem;
    int64_t since = head->record_version <= basis->version.number ? basis->version.number : 0;
    LiveRows rows = {.head = *head, .has_all_overlays = since == 0};
    MazedOverlays before = {0};
    MazedOverlays after = {0};
    bool ok = live_select_overlays(transaction, since, &rows) &&
              problem_check(problem, overlays_patch(rows.has_all_overlays ? &(MazedOverlays){0}
                                                                          : basis->overlays,
                                                    &rows.overlays, &before)) &&
              problem_check(problem, overlays_patch(&before, &patch->overlays, &after)) &&
              overlays_check_limits(&before, &after, problem);
    overlays_clear(&after);
    overlays_clear(&before);
    live_rows_free(&rows);
    return ok;
}

/* A replica of schema 2 would overlook overlays, so the first one locks those out. */
static bool require_schema_with_overlays(LiveTransaction *transaction) {
    return transaction->base.state.version >= SCHEMA_WITH_OVERLAYS ||
           session_do(&transaction->base.session,
                      "UPDATE mazed_store SET version = 3 WHERE version < 3");
}

/* The map is locked, and `patched` has its head. */
static bool write_patch(LiveTransaction *transaction, const Patch *patch, size_t overlay_bytes,
                        EditLog *recent, LivePatched *patched) {
    LiveHead *head = &patched->head;
    int64_t old_bytes = head->bytes;
    bool has_overlays = patch->overlays.count > 0;
    patched->previous_stamp = head->version.stamp;
    head->version = (VersionTag){head->version.number + 1, live_new_stamp()};
    if (!edit_log_add(recent, patch->edits, patch->edit_count, head->version.number)) {
        return problem_no_memory(transaction->access->problem);
    }
    if ((recent->count > LIVE_RECENT_EDITS && !overflow(transaction, recent, patched)) ||
        (has_overlays && !write_overlays(transaction, &patch->overlays, overlay_bytes, head)) ||
        !write_head(transaction, head, recent) ||
        (has_overlays && !require_schema_with_overlays(transaction))) {
        return false;
    }
    if (only_removes(patch)) {
        return transaction_overcharge(&transaction->base, head->bytes - old_bytes) &&
               transaction_commit(&transaction->base);
    }
    return commit(transaction, head->bytes - old_bytes);
}

bool live_rows_patch(const LiveAccess *access, Precondition precondition, const Patch *patch,
                     const PatchBasis *basis, LivePatched *patched) {
    LiveTransaction transaction;
    EditLog recent = {0};
    *patched = (LivePatched){0};
    bool ok = live_transaction_begin(&transaction, access, ACCESS_WRITE, 0) &&
              lock_existing(&transaction, precondition, &patched->head, &recent) &&
              live_patch_fits(patch, patched->head.size, access->problem) &&
              recheck_limits(&transaction, patch, basis, &patched->head) &&
              write_patch(&transaction, patch, basis->patched_bytes, &recent, patched);
    edit_log_free(&recent);
    return live_transaction_end(&transaction, ok);
}

/* Drops tombstones past the number kept, lowest versions first. Only two go at a time, so that a
 * delete needs little of a full disk. */
static bool retire_tombstones(Session *session) {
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

static bool erase(LiveTransaction *transaction, const LiveHead *head) {
    return run_sql(transaction, "DELETE FROM mazed_live_records WHERE name = $1") &&
           run_sql(transaction, "DELETE FROM mazed_live_edits WHERE name = $1") &&
           delete_overlays(transaction) &&
           run_sql(transaction, "UPDATE mazed_live SET bytes = 0, recent = '' WHERE name = $1") &&
           retire_tombstones(&transaction->base.session) && commit(transaction, -head->bytes);
}

bool live_rows_delete(const LiveAccess *access, Precondition precondition) {
    LiveTransaction transaction;
    LiveHead head = {0};
    bool ok = live_transaction_begin(&transaction, access, ACCESS_WRITE, 0) &&
              lock_existing(&transaction, precondition, &head, NULL) && erase(&transaction, &head);
    return live_transaction_end(&transaction, ok) || explain_failed_delete(access->problem);
}

typedef struct {
    LiveRows rows; /* the new record and its version */
    int64_t old_version;
    size_t old_size; /* these two are of the record that it was made from */
    EditLog recent;
} Fold;

static bool swap_record(LiveTransaction *transaction, Fold *fold) {
    EditLog *older = &fold->rows.edits;
    LiveHead head;
    if (!transaction_carry(&transaction->base, fold->rows.record.size) ||
        !lock_head(transaction, &head, &fold->recent)) {
        return false;
    }
    if (head.record_version != fold->old_version) {
        return true;
    }
    if (!live_select_older(transaction, head.size, older)) {
        return false;
    }
    int64_t added = -(int64_t)fold->old_size - bytes_of(older);
    head.record_version = fold->rows.head.record_version;
    edit_log_drop_until(older, head.record_version);
    added += (int64_t)fold->rows.record.size + bytes_of(older);
    head.bytes += added;
    return write_record(transaction, &fold->rows, added) && write_older(transaction, older) &&
           write_head(transaction, &head, &fold->recent) && commit(transaction, added);
}

static bool store_fold(const LiveAccess *access, Fold *fold) {
    LiveTransaction transaction;
    bool ok = live_transaction_begin(&transaction, access, ACCESS_WRITE, SCHEMA_LATEST) &&
              swap_record(&transaction, fold);
    return live_transaction_end(&transaction, ok);
}

bool live_rows_fold(const LiveAccess *access, int64_t version) {
    LiveRows old = {0};
    bool ok = live_rows_read(access, 0, &old);
    if (ok && old.head.record_version < version && version <= old.head.older_version) {
        StoredMap map = {0};
        Fold fold = {.rows.head.record_version = version,
                     .old_version = old.head.record_version,
                     .old_size = old.record.size};
        ok = live_rows_decode(access, &old, version, &map) &&
             live_rows_encode(access, &map.maze, map.rules, &fold.rows) &&
             store_fold(access, &fold);
        maze_free(&map.maze);
        edit_log_free(&fold.recent);
        live_rows_free(&fold.rows);
    }
    live_rows_free(&old);
    return ok;
}
