/* Deadlines, failed allocations and threads. */
#include <pthread.h>
#include <string.h>

#include "base/team.h"
#include "support/faults.h"
#include "support/grids.h"
#include "support/suite.h"
#include "support/trials.h"

typedef struct {
    MazedResult result;
    MazedTable table;
    MazedField field;
} Answers;

static void answers_free(Answers *answers) {
    mazed_result_free(&answers->result);
    mazed_table_free(&answers->table);
    mazed_field_free(&answers->field);
}

/* Asks all three kinds of question about the cells of `query`, on a variant of its own. */
static MazedStatus ask_all(const Trial *trial, const MazedQuery *query, const MazedContext *context,
                           Answers *answers) {
    MazedMap *map = variant_of(trial->base ? trial->base : trial->map, trial->reference.rules,
                               trial->reference.blocked);
    MazedTableQuery table = {query->via, query->destinations, MAZED_AUTO,
                             query->destination_extents, query->snap};
    MazedFieldQuery field = {.origins = query->via,
                             .toward_origins = true,
                             .want_flow = true,
                             .origin_extents = query->via_extents,
                             .snap = query->snap};
    MazedStatus status = map ? mazed_solve(map, query, context, &answers->result) : MAZED_NO_MEMORY;
    status = status == MAZED_OK ? mazed_table(map, &table, context, &answers->table) : status;
    status = status == MAZED_OK ? mazed_field(map, &field, context, &answers->field) : status;
    mazed_map_free(map);
    return status;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool same_list(MazedCellList a, MazedCellList b) {
    return a.count == b.count && same_bytes(a.cells, b.cells, a.count * sizeof *a.cells);
}

static bool same_answers(const Trial *trial, const MazedQuery *query, const Answers *a,
                         const Answers *b) {
    size_t cells = (size_t)mazed_grid_rows(trial->grid) * (size_t)mazed_grid_cols(trial->grid);
    size_t entries = query->via.count * query->destinations.count;
    return a->result.outcome == b->result.outcome && a->result.route.cost == b->result.route.cost &&
           (!query->want_path || same_list(a->result.route.corners, b->result.route.corners)) &&
           same_list(a->result.smooth, b->result.smooth) &&
           same_bytes(a->table.costs, b->table.costs, entries * sizeof(double)) &&
           same_bytes(a->field.costs, b->field.costs, cells * sizeof(double)) &&
           same_bytes(a->field.flow, b->field.flow, cells);
}

START_TEST(each_allocation_may_fail) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        Trial trial;
        (seed % 3 ? trial_open_world : trial_open)(&trial, seed, 14);
        MazedQuery query = trial_world_query(&trial, seed % 10 ? 4 : TRIAL_MOST_CELLS);
        static const MazedExtent DISCS[TRIAL_MOST_CELLS] = {
            {.within = 1}, {.within = 4}, {.within = 2}};
        if (seed % 4 == 0) {
            query.via_extents = query.destination_extents = DISCS;
        }
        query.snap = seed % 8 < 2 ? 2 : 0;
        Answers wanted = {0};
        REQUIRE(ask_all(&trial, &query, &trial.context, &wanted) == MAZED_OK, "status");
        for (long successes = 0, failed = true; failed; successes++) {
            Answers answers = {0};
            mazed_workspace_trim(trial.context.workspace);
            faults_fail_allocation(successes);
            MazedStatus status = ask_all(&trial, &query, &trial.context, &answers);
            failed = faults_disarm();
            if (failed && status == MAZED_NO_MEMORY) { /* everything stays fit for another try */
                status = ask_all(&trial, &query, &trial.context, &answers);
            }
            REQUIRE(status == MAZED_OK && same_answers(&trial, &query, &answers, &wanted),
                    "seed %d, allocation %ld", (int)seed, successes);
            answers_free(&answers);
        }
        answers_free(&wanted);
        trial_close(&trial);
    }
}
END_TEST

static void require_stops(Trial *trial, MazedAlgorithm algorithm, MazedStatus reason) {
    MazedCell ends[] = {{298, 299}, {298, 298}};
    MazedQuery query = {.destinations = {ends, 1}, .algorithm = algorithm};
    Answers answers = {0};
    ck_assert_int_eq(mazed_solve(trial->map, &query, &trial->context, &answers.result), reason);
    query.fewest_turns = true;
    ck_assert_int_eq(mazed_solve(trial->map, &query, &trial->context, &answers.result), reason);
    query = (MazedQuery){.via = {ends, 2}, .optimize_order = true, .algorithm = algorithm};
    ck_assert_int_eq(mazed_solve(trial->map, &query, &trial->context, &answers.result), reason);
    query = (MazedQuery){.destinations = {&(MazedCell){297, 1}, 1}, .closest = true};
    ck_assert_int_eq(mazed_solve(trial->map, &query, &trial->context, &answers.result), reason);
    MazedTableQuery table = {{ends, 2}, {ends, 2}, .algorithm = algorithm};
    ck_assert_int_eq(mazed_table(trial->map, &table, &trial->context, &answers.table), reason);
    MazedFieldQuery field = {.origins = {ends, 2}};
    ck_assert_int_eq(mazed_field(trial->map, &field, &trial->context, &answers.field), reason);
    answers_free(&answers);
}

START_TEST(every_question_stops_when_told) {
    static const MazedAlgorithm METHODS[] = {MAZED_BFS, MAZED_DIJKSTRA, MAZED_ASTAR};
    for (int i = 0; i < 3; i++) {
        Trial trial;
        trial_open_on(&trial, grid_generated(&(Random){1}, LAYOUT_SERPENTINE, 299, 300, i > 0),
                      mazed_default_rules());
        MazedStop stop = {.deadline_ns = 1};
        trial.context.stop = &stop;
        require_stops(&trial, METHODS[i], MAZED_TIMED_OUT);
        atomic_store(&stop.abandoned, true);
        require_stops(&trial, METHODS[i], MAZED_ABANDONED);
        trial_close(&trial);
    }
}
END_TEST

typedef struct {
    MazedTask *task;
    void *job;
    atomic_long parts_left;
    atomic_int failure;
} Shift;

/* Takes the parts from last to first, unlike a caller without a team. */
static void *work_shift(void *argument) {
    Shift *shift = argument;
    MazedContext context = {.workspace = mazed_workspace_new()};
    for (long part; (part = atomic_fetch_sub(&shift->parts_left, 1)) > 0;) {
        MazedStatus status = shift->task(shift->job, (size_t)part - 1, &context);
        if (status != MAZED_OK) {
            atomic_store(&shift->failure, (int)status);
        }
    }
    mazed_workspace_free(context.workspace);
    return NULL;
}

static MazedStatus run_on_two_threads(const MazedTeam *team, MazedTask *task, void *job,
                                      size_t count, const MazedContext *caller) {
    (void)team;
    (void)caller;
    Shift shift = {task, job, (long)count, MAZED_OK};
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, work_shift, &shift) == 0, "no thread");
    work_shift(&shift);
    pthread_join(other, NULL);
    return (MazedStatus)atomic_load(&shift.failure);
}

typedef struct {
    const Trial *trial;
    const MazedQuery *query;
    Answers answers[2];
} Race;

static MazedStatus ask_with_a_team(void *job, size_t part, const MazedContext *context) {
    static const MazedTeam TEAM = {run_on_two_threads};
    Race *race = job;
    MazedContext with_team = {.workspace = context->workspace, .team = &TEAM};
    return ask_all(race->trial, race->query, &with_team, &race->answers[part]);
}

START_TEST(threads_give_the_same_bytes) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        Trial trial;
        trial_open(&trial, seed, 50);
        MazedQuery query = trial_query(&trial, TRIAL_MOST_CELLS);
        Race race = {.trial = &trial, .query = &query};
        Answers alone = {0};
        ck_assert_int_eq(run_on_two_threads(NULL, ask_with_a_team, &race, 2, NULL), MAZED_OK);
        ck_assert_int_eq(ask_all(&trial, &query, &trial.context, &alone), MAZED_OK);
        for (int i = 0; i < 2; i++) {
            REQUIRE(same_answers(&trial, &query, &race.answers[i], &alone), "seed %d", (int)seed);
            answers_free(&race.answers[i]);
        }
        answers_free(&alone);
        trial_close(&trial);
    }
}
END_TEST

SUITE("engine/limits", each_allocation_may_fail, every_question_stops_when_told,
      threads_give_the_same_bytes)
