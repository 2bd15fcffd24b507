#include "store/store.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/memory.h"
#include "store/record.h"
#include "support/grids.h"
#include "support/stores.h"

enum { RACERS = 4, CHARGE = 56 + STORE_BYTES_PER_MAP /* for a numbered maze */ };

static _Thread_local Problem problem;

static Store *open_store(const char *location, uint64_t quota_bytes) {
    Store *store = store_open(
        &(CatalogOptions){.location = location, .quota_bytes = quota_bytes, .warn = NULL},
        &problem);
    ck_assert_msg(store, "%s", problem.detail);
    return store;
}

static StoreItem item_of(Maze maze, const char *name) {
    StoreItem item = {.facts.rows = mazed_grid_rows(maze.grid),
                      .facts.cols = mazed_grid_cols(maze.grid)};
    snprintf(item.facts.name, sizeof item.facts.name, "%s", name);
    record_write(&maze, mazed_default_rules(), NULL, &item.record);
    record_id(&item.record, NULL, &item.facts.id);
    maze_free(&maze);
    return item;
}

static MapId id_of(int number) {
    StoreItem item = item_of(maze_numbered(number), "");
    buffer_free(&item.record);
    return item.facts.id;
}

/* These return the status that the API would give, or the problem's code. */
enum { OK = 200, CREATED = 201 };

static int put(Store *store, int number, const char *name) {
    StoreItem item = item_of(maze_numbered(number), name);
    bool created = false;
    bool stored = store_put(store, &item, &created, NULL, &problem);
    buffer_free(&item.record);
    return !stored ? (int)problem.code : created ? CREATED : OK;
}

static int get(Store *store, int number) {
    StoreItem item = {.facts.id = id_of(number)};
    bool found = store_get(store, &item, NULL, &problem);
    buffer_free(&item.record);
    return found ? OK : (int)problem.code;
}

static int delete_map(Store *store, int number) {
    MapId id = id_of(number);
    return store_delete(store, &id, NULL, &problem) ? OK : (int)problem.code;
}

static size_t count_maps(Store *store) {
    MapFacts page[100];
    size_t count = 0;
    ck_assert(store_list(store, NULL, COUNT_OF(page), NULL, page, &count, &problem));
    return count;
}

static void replace_record(const char *location, const char *hex) {
    char sql[200];
    snprintf(sql, sizeof sql, "UPDATE mazed_maps SET record = %s%s'",
             strstr(location, "://") ? "'\\x" : "x'", hex);
    run_sql(location, sql);
}

STORE_TEST(keeps_records_and_first_names) {
    static const char NAME[] = "Lager 'Süd'; DROP TABLE mazed_maps; -- $1";
    Random random = {1};
    /* Large enough to fill a socket's buffer many times. */
    Maze maze = {.grid = grid_generated(&random, LAYOUT_NOISE, 1500, 1500, true)};
    StoreItem sent = item_of(maze, NAME);
    bool created;
    Store *store = open_store(location, 0);
    ck_assert(store_put(store, &sent, &created, NULL, &problem) && created);
    strcpy(sent.facts.name, "second");
    ck_assert(store_put(store, &sent, &created, NULL, &problem) && !created);
    ck_assert_str_eq(sent.facts.name, NAME);
    store_close(store);

    store = open_store(location, 0);
    StoreItem got = {.facts.id = sent.facts.id};
    ck_assert(store_get(store, &got, NULL, &problem));
    ck_assert_str_eq(got.facts.name, NAME);
    ck_assert_uint_eq(got.record.size, sent.record.size);
    ck_assert(memcmp(got.record.data, sent.record.data, got.record.size) == 0);
    buffer_free(&sent.record);
    buffer_free(&got.record);
    store_close(store);
}

STORE_TEST(is_empty_until_the_first_write) {
    Store *store = open_store(location, 0);
    ck_assert_int_eq(get(store, 1), PROBLEM_MAP_NOT_FOUND);
    ck_assert_int_eq(delete_map(store, 1), PROBLEM_MAP_NOT_FOUND);
    ck_assert_uint_eq(count_maps(store), 0);
    ck_assert(store_is_up(store));
    ck_assert_int_ne(access(location, F_OK), 0);
    store_close(store);
}

STORE_TEST(lists_pages_in_the_order_of_ids) {
    Store *store = open_store(location, 0);
    for (int number = 0; number < 8; number++) {
        ck_assert_int_eq(put(store, number, "row"), CREATED);
    }
    MapFacts all[9];
    size_t total = 0;
    for (size_t count = 3; count == 3; total += count) {
        const MapId *after = total ? &all[total - 1].id : NULL;
        ck_assert(store_list(store, after, 3, NULL, all + total, &count, &problem));
    }
    ck_assert_uint_eq(total, 8);
    for (size_t i = 1; i < total; i++) {
        ck_assert_str_lt(all[i - 1].id.text, all[i].id.text);
        ck_assert(all[i].rows == 1 && all[i].cols == 32 && strcmp(all[i].name, "row") == 0);
    }
    store_close(store);
}

static void check_quota(const char *location) {
    Store *store = open_store(location, (uint64_t)2 * CHARGE);
    ck_assert_int_eq(put(store, 1, ""), CREATED);
    ck_assert_int_eq(put(store, 2, ""), CREATED);
    ck_assert_int_eq(put(store, 3, ""), PROBLEM_STORE_FULL);
    ck_assert_ptr_nonnull(strstr(problem.detail, "--store-quota"));
    ck_assert_int_eq(put(store, 2, ""), OK);
    ck_assert_int_eq(delete_map(store, 1), OK);
    ck_assert_int_eq(delete_map(store, 1), PROBLEM_MAP_NOT_FOUND);
    ck_assert_int_eq(get(store, 1), PROBLEM_MAP_NOT_FOUND);
    ck_assert_int_eq(put(store, 3, ""), CREATED);
    ck_assert_int_eq(put(store, 4, ""), PROBLEM_STORE_FULL);
    ck_assert_int_eq(get(store, 3), OK);
    store_close(store);
}

STORE_TEST(holds_to_its_quota) {
    check_quota(location);
}

START_TEST(holds_to_its_quota_in_memory) {
    check_quota("memory");
}

START_TEST(in_memory_it_takes_at_most_half_the_budget) {
    memory_set_budget(64000);
    Store *store = open_store("memory", 0);
    size_t before = memory_in_use();
    int stored = 0;
    while (put(store, stored, "") == CREATED) {
        stored++;
    }
    ck_assert_int_eq(problem.code, PROBLEM_STORE_FULL);
    ck_assert_int_eq(stored, 32000 / CHARGE);
    ck_assert_int_eq(delete_map(store, 0), OK);
    ck_assert_uint_eq(memory_in_use() - before, (size_t)(stored - 1) * CHARGE);
    store_close(store);
}

typedef struct {
    pthread_t thread;
    Store *store;
    int first;
    int created;
    int failed;
} Racer;

static void *upload_six(void *argument) {
    Racer *racer = argument;
    for (int number = racer->first; number < racer->first + 6; number++) {
        int status = put(racer->store, number, "");
        racer->created += status == CREATED;
        racer->failed += status != CREATED && status != OK && status != PROBLEM_STORE_FULL;
    }
    return NULL;
}

/* Replicas upload to a database without tables at once. Returns how many maps they created. */
static int race(const char *location, int stride, uint64_t quota_bytes) {
    Racer racers[RACERS];
    for (int i = 0; i < RACERS; i++) {
        racers[i] = (Racer){.store = open_store(location, quota_bytes), .first = i * stride};
    }
    for (int i = 0; i < RACERS; i++) {
        pthread_create(&racers[i].thread, NULL, upload_six, &racers[i]);
    }
    int created = 0;
    for (int i = 0; i < RACERS; i++) {
        pthread_join(racers[i].thread, NULL);
        ck_assert_int_eq(racers[i].failed, 0);
        created += racers[i].created;
    }
    ck_assert_uint_eq(count_maps(racers[0].store), (size_t)created);
    for (int i = 0; i < RACERS; i++) {
        store_close(racers[i].store);
    }
    return created;
}

STORE_TEST(racing_replicas_create_each_map_once) {
    ck_assert_int_eq(race(location, 0, 0), 6);
}

STORE_TEST(racing_replicas_fill_the_quota_exactly) {
    ck_assert_int_eq(race(location, 6, (uint64_t)9 * CHARGE), 9);
}

STORE_TEST(an_upload_heals_a_damaged_record) {
    static const char *const DAMAGE[] = {"", "00", "4d415a4501000000ffff", "58585858ffffffff"};
    Store *store = open_store(location, CHARGE);
    ck_assert_int_eq(put(store, 1, ""), CREATED);
    for (size_t i = 0; i < COUNT_OF(DAMAGE); i++) {
        replace_record(location, DAMAGE[i]);
        ck_assert_int_eq(get(store, 1), PROBLEM_MAP_UNREADABLE);
        ck_assert(strstr(problem.detail, "damaged") && strstr(problem.detail, id_of(1).text));
        ck_assert_int_eq(put(store, 1, ""), OK);
        ck_assert_int_eq(get(store, 1), OK);
    }
    store_close(store);
}

STORE_TEST(a_newer_record_is_neither_read_nor_overwritten) {
    Store *store = open_store(location, 0);
    ck_assert_int_eq(put(store, 1, ""), CREATED);
    replace_record(location, "4d415a4509000000abcd");
    ck_assert_int_eq(put(store, 1, ""), PROBLEM_MAP_UNREADABLE);
    ck_assert_int_eq(get(store, 1), PROBLEM_MAP_UNREADABLE);
    ck_assert_ptr_nonnull(strstr(problem.detail, "format 9, which is newer"));
    ck_assert_int_eq(delete_map(store, 1), OK);
    store_close(store);
}

STORE_TEST(a_newer_schema_is_left_alone) {
    Store *store = open_store(location, 0);
    ck_assert_int_eq(put(store, 1, ""), CREATED);
    run_sql(location, "ALTER TABLE mazed_store DROP COLUMN bytes");
    run_sql(location, "UPDATE mazed_store SET version = 4");
    ck_assert_int_eq(put(store, 2, ""), PROBLEM_MAP_UNREADABLE);
    ck_assert_int_eq(delete_map(store, 1), PROBLEM_MAP_UNREADABLE);
    ck_assert_int_eq(get(store, 1), PROBLEM_MAP_UNREADABLE);
    ck_assert_ptr_nonnull(strstr(problem.detail, "schema 4, which is newer"));
    ck_assert(!store_is_up(store));
    store_close(store);
}

/* pg_dump could not write it. Its pages are never touched, so they take no memory. */
START_TEST(postgres_refuses_a_record_too_large_for_a_backup) {
    Store *store = open_store(new_postgres_location(), 0);
    StoreItem item = {.facts.id = id_of(1), .record.size = 540000000};
    item.record.data = calloc(item.record.size, 1);
    bool created;
    ck_assert(!store_put(store, &item, &created, NULL, &problem));
    ck_assert_int_eq(problem.code, PROBLEM_TOO_LARGE);
    free(item.record.data);
    store_close(store);
}

/* These two stand in for an older SQLite. */
static int library_version = SQLITE_VERSION_NUMBER;

int sqlite3_libversion_number(void) {
    return library_version;
}

static int refuse_returning(unsigned event, void *count, void *statement, void *sql) {
    (void)event;
    (void)statement;
    ck_assert_ptr_null(strstr(sql, "RETURNING"));
    return ++*(int *)count;
}

static int traced_statements;

static int trace_statements(sqlite3 *handle) {
    return sqlite3_trace_v2(handle, SQLITE_TRACE_STMT, refuse_returning, &traced_statements);
}

START_TEST(an_old_sqlite_works_or_is_refused_at_the_start) {
    library_version = 3024000;
    sqlite3_auto_extension((void (*)(void))trace_statements);
    check_quota(new_sqlite_location());
    ck_assert_int_gt(traced_statements, 0);
    library_version = 3023001;
    ck_assert_ptr_null(store_open(&(CatalogOptions){.location = "memory"}, &problem));
    ck_assert_ptr_nonnull(strstr(problem.detail, "3.24"));
    sqlite3_reset_auto_extension();
    library_version = SQLITE_VERSION_NUMBER;
}

static void note_deletion(void *notes, const MapId *id, int64_t number) {
    buffer_printf(notes, "%s %d, ",
                  !id                               ? "all"
                  : strcmp(id->text, id_of(1).text) ? "other"
                                                    : "one",
                  number == INT64_MAX ? -1 : (int)number);
}

static void expect_deletions(Store *store, DeletionFeed *feed, const char *expected) {
    Buffer notes = {0};
    feed->owner = &notes;
    ck_assert(store_follow_deletions(store, feed, NULL, &problem));
    ck_assert_str_eq(buffer_text(&notes), expected);
    feed->owner = NULL;
    buffer_free(&notes);
}

STORE_TEST(reports_each_deletion_once) {
    Store *store = open_store(location, 0);
    DeletionFeed feed = {.forget = note_deletion};
    expect_deletions(store, &feed, "");
    ck_assert(put(store, 1, "") == CREATED && put(store, 2, "") == CREATED);
    ck_assert(delete_map(store, 2) == OK && delete_map(store, 1) == OK);
    expect_deletions(store, &feed, "other 1, one 2, ");
    expect_deletions(store, &feed, "");

    run_sql(location, "UPDATE mazed_store SET deletions = 5000");
    ck_assert(put(store, 1, "") == CREATED && delete_map(store, 1) == OK);
    expect_deletions(store, &feed, "all 5000, one 5001, ");
    expect_deletions(store, &(DeletionFeed){.forget = note_deletion}, "all 5000, one 5001, ");

    run_sql(location, "UPDATE mazed_store SET deletions = 7"); /* as by restoring a backup */
    expect_deletions(store, &feed, "all -1, ");
    store_close(store);
}

START_TEST(malformed_locations_are_refused_without_being_quoted) {
    static const char *const STARTS[] = {
        "postgresql://me:se@cret@/maps?",  "postgresql://me:se/cret@/maps?",
        "postgresql://me:se%zcret@/maps?", "postgresql://me:secret@/maps?colour=red&",
        "mysql://me:secret@/maps?",        "password=secret ",
    };
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        char location[400];
        snprintf(location, sizeof location, "%shost=%s", STARTS[i], new_sqlite_location());
        ck_assert_ptr_null(store_open(&(CatalogOptions){.location = location}, &problem));
        ck_assert(strstr(problem.detail, "--store") && !strstr(problem.detail, "cret"));
    }
}

START_TEST(the_default_file_is_in_the_data_folder) {
    const char *folder = new_sqlite_location();
    char path[300];
    static const char *const HOMES[][2] = {{"HOME", ".local/share/mazed"},
                                           {"XDG_DATA_HOME", "mazed"}};
    unsetenv("XDG_DATA_HOME");
    unsetenv("HOME");
    Store *store = open_store(NULL, 0);
    ck_assert_int_eq(get(store, 1), PROBLEM_MAP_NOT_FOUND);
    ck_assert_int_eq(put(store, 1, ""), PROBLEM_STORE_UNAVAILABLE);
    store_close(store);
    for (size_t i = 0; i < COUNT_OF(HOMES); i++) {
        setenv(HOMES[i][0], folder, true);
        store = open_store(NULL, 0);
        ck_assert_int_eq(put(store, 1, ""), CREATED);
        snprintf(path, sizeof path, "%s/%s/maps.db", folder, HOMES[i][1]);
        ck_assert_int_eq(access(path, F_OK), 0);
        store_close(store);
    }
}

STORE_SUITE(
    "store", ON_BOTH(keeps_records_and_first_names), ON_BOTH(is_empty_until_the_first_write),
    ON_BOTH(lists_pages_in_the_order_of_ids), ON_BOTH(holds_to_its_quota),
    holds_to_its_quota_in_memory, in_memory_it_takes_at_most_half_the_budget,
    ON_BOTH(racing_replicas_create_each_map_once), ON_BOTH(racing_replicas_fill_the_quota_exactly),
    ON_BOTH(an_upload_heals_a_damaged_record),
    ON_BOTH(a_newer_record_is_neither_read_nor_overwritten), ON_BOTH(a_newer_schema_is_left_alone),
    ON_BOTH(reports_each_deletion_once), postgres_refuses_a_record_too_large_for_a_backup,
    an_old_sqlite_works_or_is_refused_at_the_start,
    malformed_locations_are_refused_without_being_quoted, the_default_file_is_in_the_data_folder)
