/* POST /v1/batch. The queries are cut into parts, which any worker may solve and encode. A part
 * whose turn has come writes straight into the reply; the others keep their text until the end.
 *
 * Text that outgrows the free memory is only measured from then on. If it proves to fit, the batch
 * is answered again into room of that size. So no cached map is evicted for one that is refused. */
#include "base/memory.h"
#include "base/team.h"
#include "engine/map.h"
#include "request/diagnostics.h"
#include "request/map.h"
#include "request/operations/algorithm.h"
#include "request/operations/route_read.h"
#include "request/profiles.h"
#include "request/write.h"

/* A lent worker is free again after one part, so parts are small. */
enum { FEWEST_PARTS = 16, MOST_QUERIES_PER_PART = 16 };
/* From this many on, a view of the whole map pays for itself. */
enum { MANY_QUERIES = 4 };

enum { UNCOUNTED_BYTES = 64 * 1024, ROUNDS = 32 };

/* What the queries of one profile share. The first two are shallow copies. */
typedef struct {
    RequestMap map;
    RoutePlan plan;
    const MazedMap *asked;
} BatchGroup;

/* The group of the queries that name no profile comes after those of the profiles. */
enum { UNNAMED = MAZED_MAX_PROFILES };

typedef struct {
    Itinerary itinerary;
    const BatchGroup *group;
} BatchQuery;

typedef struct {
    RoutePlan plan;
    BatchQuery *queries;
    size_t count;
    BatchGroup *groups[UNNAMED + 1]; /* NULL for those that no query needs */
} BatchQuestion;

typedef struct {
    Call *call;
    const BatchQuestion *question;
    size_t queries_per_part;
    size_t part_count;
    Buffer *texts;               /* by part */
    atomic_size_t parts_replied; /* the part of this number alone may touch the reply */
    size_t first_part;           /* of those being run */
    atomic_size_t text_bytes;    /* written so far, kept or not */
    size_t most_kept;
    size_t most_bytes;
    _Atomic(const char *) unsupported;
} BatchJob;

static bool check_outputs(Call *call, const BatchQuestion *question) {
    const Value *output = &call->fields[FIELD_OUTPUT];
    const MazedGrid *grid = call->map.maze->grid;
    if (question->plan.outputs >> OUTPUT_MAZE & 1) {
        return value_fail(output, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "A batch would repeat `maze` in every result. Ask /v1/solve for it.");
    }
    double matrix_bytes = 2.0 * grid->rows * grid->cols * (double)question->count;
    if (question->plan.outputs >> OUTPUT_MATRIX & 1 && matrix_bytes > (double)memory_budget()) {
        return value_fail(output, call->problem, PROBLEM_TOO_LARGE,
                          "A `matrix` for each query takes %.0f bytes, and the memory budget is "
                          "%zu (--memory). Ask for `corners` or `moves`.",
                          matrix_bytes, memory_budget());
    }
    return true;
}

static bool join_group(Call *call, const Value *query, const BatchGroup **joined) {
    BatchQuestion *question = call->question;
    Value name = value_member(query, "profile");
    const Profile *profile = NULL;
    if (!read_profile_name(call, name.node ? &name : &call->fields[FIELD_PROFILE], &profile)) {
        return false;
    }
    BatchGroup **group = &question->groups[profile ? profile - profile->owner->each : UNNAMED];
    bool is_new = !*group;
    if (is_new && !(*group = memory_zeroed(1, sizeof **group))) {
        return problem_no_memory(call->problem);
    }
    *joined = *group;
    return !is_new || request_map_for_profile(call, profile, &name, &(*group)->map);
}

static bool read_batch(Call *call) {
    BatchQuestion *question = call->question;
    const Value *queries = &call->fields[FIELD_QUERIES];
    if (!queries->node) {
        return value_fail(
            queries, call->problem, PROBLEM_MISSING_FIELD,
            "A batch needs `queries`: [{\"source\": [0,0], \"destination\": [1,1]}].");
    }
    ListLimit limit = {call->front_end->limits.max_queries, "--max-queries"};
    if (!read_list_size(queries, "an array of queries", limit, &question->count, call->problem)) {
        return false;
    }
    bool ends_matter = false;
    for (Value query = value_first(queries); query.node && !ends_matter; value_next(&query)) {
        ends_matter = !value_member(&query, "source").node;
    }
    if (!request_map_read(call, ends_matter) || !read_route_plan(call, &question->plan) ||
        !check_outputs(call, question)) {
        return false;
    }
    question->queries = memory_alloc(question->count, sizeof *question->queries);
    bool ok = question->queries || problem_no_memory(call->problem);
    for (Value query = value_first(queries); ok && query.node; value_next(&query)) {
        BatchQuery *read = &question->queries[query.index];
        ok = read_batch_query(call, &query, &question->plan, &read->itinerary) &&
             join_group(call, &query, &read->group);
    }
    return ok;
}

static MazedStatus answer_query(BatchJob *job, size_t index, const MazedContext *context,
                                MazedResult *result, Buffer *out) {
    const BatchQuery *asked = &job->question->queries[index];
    const RequestMap *map = &asked->group->map;
    const RoutePlan *plan = &asked->group->plan;
    MazedQuery query = route_query(plan, map, &asked->itinerary);
    query.is_one_of_many = job->question->count >= MANY_QUERIES;
    MazedStatus status = mazed_solve(asked->group->asked, &query, context, result);
    if (status == MAZED_UNSUPPORTED) {
        atomic_store(&job->unsupported, result->unsupported);
    }
    if (status != MAZED_OK) {
        return status;
    }
    MissingEnds missing = route_missing_ends(plan, &asked->itinerary, &query);
    MazedQuery used = mazed_snapped_query(&query, result);
    RouteAnswer answer = {.coordinates = &map->coordinates,
                          .asked = &query,
                          .query = &used,
                          .result = result,
                          .outputs = plan->outputs,
                          .snaps = map->snaps,
                          .stop = context->stop};
    status = write_route_answer(out, &answer);
    Hint hint;
    hint_clear(&hint);
    hint_at_no_route(map, missing, &used, result, &hint);
    write_hint(out, &hint);
    buffer_append_text(out, "},");
    return out->failed ? MAZED_NO_MEMORY : status;
}

static MazedStatus count_text(BatchJob *job, Buffer *out, size_t size_before) {
    size_t added = out->size - size_before;
    size_t total = atomic_fetch_add(&job->text_bytes, added) + added;
    if (total > job->most_kept) {
        buffer_free(out);
    }
    return total > job->most_bytes ? MAZED_NO_MEMORY : MAZED_OK;
}

static MazedStatus answer_part(void *data, size_t offset, const MazedContext *context) {
    BatchJob *job = data;
    size_t part = job->first_part + offset;
    bool has_turn = atomic_load(&job->parts_replied) == part;
    Buffer *out = has_turn ? &job->call->reply.body : &job->texts[part];
    size_t index = part * job->queries_per_part;
    size_t end = part + 1 < job->part_count ? index + job->queries_per_part : job->question->count;
    MazedResult result = {0};
    MazedStatus status = MAZED_OK;
    for (size_t counted = out->size; index < end && status == MAZED_OK; index++) {
        status = answer_query(job, index, context, &result, out);
        if (status == MAZED_OK && (index + 1 == end || out->size - counted > UNCOUNTED_BYTES)) {
            status = count_text(job, out, counted);
            counted = out->size;
        }
    }
    mazed_result_free(&result);
    if (has_turn) {
        atomic_store(&job->parts_replied, part + 1);
    }
    return status;
}

static MazedStatus answer_parts(BatchJob *job, size_t first, size_t count,
                                const MazedContext *context) {
    Buffer *body = &job->call->reply.body;
    buffer_append_text(body, first == 0 ? "{\"results\":[" : "");
    job->first_part = first;
    job->parts_replied = first;
    MazedStatus status = team_run(context, answer_part, job, count);
    call_end_phase(job->call, &job->call->reply.solve_ns);
    for (Buffer *text = job->texts + first; text < job->texts + first + count; text++) {
        if (status == MAZED_OK && job->text_bytes <= job->most_kept) {
            buffer_append(body, text->data, text->size);
        }
        buffer_free(text);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return body->failed ? MAZED_NO_MEMORY : MAZED_OK;
}

/* A few parts at a time, since their text stands beside the reply until they are joined. */
static MazedStatus answer_again(BatchJob *job, const MazedContext *context) {
    Buffer *body = &job->call->reply.body;
    buffer_free(body);
    if (!buffer_reserve(body, job->text_bytes + UNCOUNTED_BYTES)) {
        return MAZED_NO_MEMORY;
    }
    job->most_kept = job->most_bytes = SIZE_MAX;
    size_t step = job->part_count / ROUNDS + 1;
    MazedStatus status = MAZED_OK;
    for (size_t first = 0; first < job->part_count && status == MAZED_OK; first += step) {
        size_t left = job->part_count - first;
        status = answer_parts(job, first, left < step ? left : step, context);
    }
    return status;
}

static bool run_job(BatchJob *job, const MazedContext *context) {
    Call *call = job->call;
    /* While it grows and is joined, text takes up to three times its size. */
    size_t unused = memory_unused();
    job->most_bytes = memory_job_room();
    job->most_kept = unused / 4 > job->most_bytes / 32 ? unused / 4 : job->most_bytes / 32;
    MazedStatus status = answer_parts(job, 0, job->part_count, context);
    if (job->text_bytes > job->most_bytes) {
        return problem_fail(call->problem, PROBLEM_TOO_LARGE,
                            "The answers to this batch are too much for the memory budget of %zu "
                            "bytes (--memory). Split it, or ask for `corners` or `moves`.",
                            memory_budget());
    }
    if (status == MAZED_OK && job->text_bytes > job->most_kept) {
        status = answer_again(job, context);
    }
    if (status == MAZED_OK) {
        write_list_end(&call->reply.body, ']');
    }
    return check_engine(call, status, atomic_load(&job->unsupported));
}

static bool make_maps(Call *call) {
    const BatchQuestion *question = call->question;
    for (size_t i = 0; i <= UNNAMED; i++) {
        BatchGroup *group = question->groups[i];
        if (!group) {
            continue;
        }
        group->plan = question->plan;
        group->plan.far_corner = route_far_corner(&group->map);
        group->asked = request_map_make(call, &group->map);
        if (!group->asked) {
            return false;
        }
    }
    return true;
}

static bool answer_batch(Call *call, const MazedContext *context) {
    const BatchQuestion *question = call->question;
    size_t per_part = question->count / FEWEST_PARTS + 1;
    per_part = per_part < MOST_QUERIES_PER_PART ? per_part : MOST_QUERIES_PER_PART;
    BatchJob job = {.call = call,
                    .question = question,
                    .queries_per_part = per_part,
                    .part_count = (question->count + per_part - 1) / per_part};
    if (!make_maps(call)) {
        return false;
    }
    job.texts = memory_zeroed(job.part_count, sizeof *job.texts);
    if (!job.texts) {
        return problem_no_memory(call->problem);
    }
    bool ok = run_job(&job, context);
    memory_free(job.texts);
    return ok;
}

static void release_batch(void *data) {
    BatchQuestion *question = data;
    goal_list_free(&question->plan.goals);
    cell_list_free(&question->plan.blocked);
    memory_free(question->queries);
    for (size_t i = 0; i <= UNNAMED; i++) {
        if (question->groups[i]) {
            request_map_release_asked(&question->groups[i]->map);
            memory_free(question->groups[i]);
        }
    }
}

const Operation BATCH_OPERATION = {sizeof(BatchQuestion), read_batch, answer_batch, release_batch};
