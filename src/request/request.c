#include "request/request.h"

#include "base/array.h"
#include "base/memory.h"
#include "format/json/document.h"
#include "request/body.h"
#include "request/call.h"
#include "request/diagnostics.h"
#include "request/frame_read.h"
#include "request/map.h"

/* JSON of this size decodes in about a tenth of a millisecond at worst. */
enum { QUICK_BODY_BYTES = 8192 };

/* A query is at most this many JSON values besides its lists, and a request has three lists of
 * cells at most, a cell being three values. */
enum { VALUES_PER_QUERY = 8, VALUES_PER_LIST_ENTRY = 9, OTHER_VALUES = 10000 };

static const Operation *const QUESTIONS[OP_COUNT] = {
    [OP_SOLVE] = &SOLVE_OPERATION,       [OP_BATCH] = &BATCH_OPERATION,
    [OP_TABLE] = &TABLE_OPERATION,       [OP_FIELD] = &FIELD_OPERATION,
    [OP_FLEET] = &FLEET_OPERATION,       [OP_FLEET_NEXT] = &FLEET_NEXT_OPERATION,
    [OP_GENERATE] = &GENERATE_OPERATION,
};

#define LIMIT(name)                                                                                \
    { #name, offsetof(RequestLimits, name) }

const LimitSpec LIMITS[] = {
    LIMIT(timeout_ms),      LIMIT(max_body),  LIMIT(max_cells),  LIMIT(max_queries),
    LIMIT(max_table_cells), LIMIT(max_stops), LIMIT(max_agents), LIMIT(max_list),
};

_Static_assert(COUNT_OF(LIMITS) == LIMIT_COUNT, "each limit needs a row");

RequestLimits request_default_limits(void) {
    return (RequestLimits){.timeout_ms = 10000,
                           .max_body = UINT64_C(64) << 20,
                           .max_cells = UINT64_C(4096) * 4096,
                           .max_queries = 100000,
                           .max_table_cells = 1000000,
                           .max_stops = 500,
                           .max_agents = 10000,
                           .max_list = 100000};
}

void request_init(void) {
    json_install_hooks();
}

static void limit_time(Call *call, uint64_t timeout_ms) {
    uint64_t deadline_ns = call->request.received_ns + timeout_ms * NS_PER_MS;
    if (timeout_ms > 0 && (!call->stop.deadline_ns || deadline_ns < call->stop.deadline_ns)) {
        call->stop.deadline_ns = deadline_ns;
    }
}

Call *call_new(const FrontEnd *front_end, const CallInput *request) {
    const RequestLimits *limits = &front_end->limits;
    const Operation *operation = QUESTIONS[request->operation]
                                     ? QUESTIONS[request->operation]
                                     : front_end->map_operations[request->operation];
    Call *call = memory_zeroed(1, sizeof *call + operation->question_size);
    if (!call) {
        return NULL;
    }
    call->front_end = front_end;
    call->operation = operation;
    call->request = *request;
    call->problem = &call->reply.problem;
    call->fast_lane = true;
    call->question = call + 1;
    call->parser.stop = &call->stop;
    call->parser.max_values =
        limits->max_queries * VALUES_PER_QUERY + OTHER_VALUES +
        (limits->max_list + limits->max_stops + limits->max_agents) * VALUES_PER_LIST_ENTRY;
    limit_time(call, limits->timeout_ms);
    if (request->body_size > QUICK_BODY_BYTES) {
        limit_time(call, early_timeout_ms(request));
    }
    return call;
}

/* Frees all but the reply, which a slow client may keep for long. It can be called again. */
static void release_work(Call *call) {
    if (call->question && call->operation->release) {
        call->operation->release(call->question);
    }
    call->question = NULL;
    request_map_release(call);
    json_parser_clear(&call->parser);
}

void call_free(Call *call) {
    if (call) {
        release_work(call);
        buffer_free(&call->reply.body);
        memory_free(call);
    }
}

static bool has_body(const CallInput *request) {
    return request->body_size > 0 &&
           (field_applies(FIELD_MAZE, request->operation) ||
            field_applies(FIELD_EDITS, request->operation) || request->operation == OP_GENERATE);
}

static bool has_file(const CallInput *request) {
    return has_body(request) && !body_is_json(request->body);
}

/* A small file may hold a large picture. */
bool call_is_quick_to_decode(const Call *call) {
    return call->request.body_size <= QUICK_BODY_BYTES && !call->request.unpacker.unpack &&
           !has_file(&call->request);
}

static bool unpack(Call *call) {
    BodyUnpacker unpacker = call->request.unpacker;
    if (!unpacker.unpack(unpacker.context, &call->request, &call->stop, call->problem)) {
        return false;
    }
    limit_time(call, early_timeout_ms(&call->request));
    return true;
}

static bool parse(Call *call) {
    const CallInput *request = &call->request;
    call->is_parsed = true;
    if (request->unpacker.unpack && !unpack(call)) {
        return false;
    }
    call->body_is_file = has_file(request);
    bool is_json = has_body(request) && !call->body_is_file;
    const cJSON *root = is_json ? json_body_parse(&call->parser, request->body, request->body_size,
                                                  call->fast_lane, call->problem)
                                : NULL;
    if (is_json && !root) {
        if (call->problem->code != PROBLEM_INVALID_JSON || !body_is_source_code(request->body)) {
            return false;
        }
        call->body_is_file = true;
        *call->problem = (Problem){0};
    }
    if (!fields_decode(request, root, &call->parser, call->fields, &call->options, call->problem)) {
        return false;
    }
    int64_t timeout_ms = call->options.timeout_ms;
    limit_time(call, timeout_ms < INT32_MAX ? (uint64_t)timeout_ms : INT32_MAX);
    return true;
}

/* The question copies what it needs, so the tree can go before the search begins. */
static bool read_question(Call *call) {
    call->is_read = true;
    bool ok = call->operation->read(call);
    hint_at_units(call);
    json_parser_clear(&call->parser);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        call->fields[field].node = NULL;
    }
    return ok;
}

/* A request that names a map is read on the worker, which may wait for the map. So is a
 * Tiled map, whose layers may inflate. */
bool call_decode(Call *call) {
    call->phase_began_ns = clock_now_ns();
    bool ok =
        parse(call) && (call->options.map || call->request.map_id ||
                        json_is_level_file(call->fields[FIELD_MAZE].node) || read_question(call));
    call_end_phase(call, &call->reply.decode_ns);
    return ok;
}

static bool finish_decoding(Call *call) {
    bool ok = (call->is_parsed || parse(call)) && (call->is_read || read_question(call));
    call_end_phase(call, &call->reply.decode_ns);
    return ok;
}

static void end_object(Reply *reply) {
    if (reply->map_version) {
        buffer_append_text(&reply->body, ",\"version\":");
        buffer_append_int(&reply->body, reply->map_version);
    }
    write_hint(&reply->body, &reply->hint);
    buffer_append_text(&reply->body, "}\n");
}

static void answer(Call *call, const MazedContext *context) {
    static const char JSON[] = "application/json";
    Reply *reply = &call->reply;
    reply->status = 200;
    reply->content_type = JSON;
    if (call->operation->answer(call, context)) {
        reply->map_version = QUESTIONS[call->request.operation] ? call->map.kept.version : 0;
        if (reply->content_type == JSON) {
            end_object(reply);
        }
        problem_check(call->problem, reply->body.failed ? MAZED_NO_MEMORY : MAZED_OK);
    }
    call_end_phase(call, &reply->encode_ns);
}

void call_run(Call *call, MazedWorkspace *workspace, const MazedTeam *team) {
    call->phase_began_ns = clock_now_ns();
    if (problem_check(call->problem, stop_check(&call->stop)) && finish_decoding(call) &&
        problem_check(call->problem, stop_check(&call->stop))) {
        answer(call, &(MazedContext){workspace, &call->stop, team});
    }
    if (call->problem->code != PROBLEM_NONE) {
        buffer_free(&call->reply.body);
    }
    release_work(call);
}

MazedStop *call_stop(Call *call) {
    return &call->stop;
}

Reply *call_reply(Call *call) {
    return &call->reply;
}
