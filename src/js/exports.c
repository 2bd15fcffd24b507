#include "js/exports.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/memory.h"
#include "js/memory_map.h"
#include "request/diagnostics.h"
#include "json/parser.h"
#include "json/read.h"

/* A buffer for bodies up to this size is kept between calls. */
enum { KEPT_BODY_BYTES = 64 * 1024, DEFAULT_MEMORY = 1 << 30 };

static const struct {
    const char *name;
    OperationKind operation;
} QUESTIONS[] = {
    {"solve", OP_SOLVE},       {"batch", OP_BATCH}, {"table", OP_TABLE},
    {"field", OP_FIELD},       {"fleet", OP_FLEET}, {"fleetNext", OP_FLEET_NEXT},
    {"generate", OP_GENERATE},
};

static struct {
    RequestLimits limits;
    MazedWorkspace *workspace;
    MazedFleetCache *fleet_cache;
    Buffer body;
    TypedCells cells;
    Buffer answer;
    char problem[PROBLEM_JSON_ROOM]; /* empty unless the last call failed */
} module;

static void release_input(void) {
    memory_free((void *)module.cells.bytes);
    memory_free((void *)module.cells.numbers);
    module.cells = (TypedCells){0};
    if (module.body.capacity > KEPT_BODY_BYTES || module.body.failed) {
        buffer_free(&module.body);
    }
}

/* Returns whether anything was kept. */
static bool drop_what_is_kept(void) {
    size_t before = memory_in_use();
    mazed_workspace_trim(module.workspace);
    while (mazed_fleet_cache_trim(module.fleet_cache)) {
    }
    return memory_in_use() < before;
}

static bool refuse(const Problem *problem) {
    problem_json(problem, module.problem);
    release_input();
    return false;
}

static void *refuse_for_memory(void) {
    Problem problem;
    problem_no_memory(&problem);
    refuse(&problem);
    return NULL;
}

char *js_body(size_t size) {
    buffer_free(&module.answer);
    module.problem[0] = '\0';
    release_input();
    if (module.workspace && size > module.limits.max_body) {
        Problem problem;
        problem_set(&problem, PROBLEM_TOO_LARGE,
                    "The body has %zu bytes, and the limit is %" PRIu64 " (--max-body).", size,
                    module.limits.max_body);
        refuse(&problem);
        return NULL;
    }
    if (size > memory_unused() / 2) {
        drop_what_is_kept();
    }
    char *body = buffer_reserve(&module.body, size + 1);
    return body ? body : refuse_for_memory();
}

void *js_cells(size_t count, bool are_bytes) {
    size_t item_size = are_bytes ? 1 : sizeof(double);
    if (count > memory_unused() / item_size) {
        drop_what_is_kept();
    }
    void *cells = memory_alloc(count, item_size);
    module.cells =
        are_bytes ? (TypedCells){count, .bytes = cells} : (TypedCells){count, .numbers = cells};
    return cells ? cells : refuse_for_memory();
}

static bool read_limits(const Value *limits, Problem *problem) {
    const char *names[LIMIT_COUNT + 1] = {[LIMIT_COUNT] = "memory"};
    int64_t memory = DEFAULT_MEMORY;
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        names[i] = LIMITS[i].name;
        uint64_t *limit = limit_in(&module.limits, &LIMITS[i]);
        int64_t number = (int64_t)*limit;
        Value value = value_member(limits, names[i]);
        value.parent = NULL;
        if (!read_integer(&value, 0, INT32_MAX, &number, problem)) {
            return false;
        }
        *limit = (uint64_t)number;
    }
    Value budget = value_member(limits, "memory");
    budget.parent = NULL;
    if (!check_members(limits, names, COUNT_OF(names), problem) ||
        !read_integer(&budget, 1 << 20, INT32_MAX, &memory, problem)) {
        return false;
    }
    memory_set_budget((size_t)memory);
    return true;
}

bool js_start(size_t body_size) {
    request_init();
    module.limits = request_default_limits();
    module.workspace = mazed_workspace_new();
    module.fleet_cache = mazed_fleet_cache_new();
    if (!module.workspace || !module.fleet_cache) {
        return refuse_for_memory();
    }
    char *body = module.body.data;
    body[body_size] = '\0';
    JsonParser parser = {.max_values = KEPT_BODY_BYTES};
    JsonFault fault;
    Problem problem;
    Value limits = {json_parse_document(&parser, body, body + body_size, &fault), .name = "limits"};
    bool ok = cJSON_IsObject(limits.node) ? read_limits(&limits, &problem)
                                          : value_refuse(&limits, "an object", &problem);
    json_parser_clear(&parser);
    return ok || refuse(&problem);
}

static void run_once(const FrontEnd *front_end, const CallInput *input, Problem *problem) {
    Call *call = call_new(front_end, input);
    if (!call) {
        problem_no_memory(problem);
        return;
    }
    call_run(call, module.workspace, NULL);
    Reply *reply = call_reply(call);
    problem->code = reply->problem.code;
    if (problem->code != PROBLEM_NONE) {
        *problem = reply->problem;
    }
    module.answer = reply->body;
    reply->body = (Buffer){0};
    call_free(call);
}

static bool run(OperationKind operation, MemoryMap *map, const TextOption *option,
                size_t body_size) {
    module.body.data[body_size] = '\0';
    FrontEnd front_end = {.limits = module.limits, .fleet_cache = module.fleet_cache};
    if (map) {
        memory_map_attach(map, &front_end);
    }
    CallInput input = {.operation = operation,
                       .body = module.body.data,
                       .body_size = body_size,
                       .typed_cells = module.cells,
                       .options = option,
                       .option_count = option != NULL,
                       .received_ns = clock_now_ns()};
    Problem problem;
    run_once(&front_end, &input, &problem);
    /* What earlier calls left may have been in the way. A call that fails changes nothing. */
    if (problem.code == PROBLEM_TOO_LARGE && drop_what_is_kept()) {
        run_once(&front_end, &input, &problem);
    }
    release_input();
    return problem.code == PROBLEM_NONE || refuse(&problem);
}

const char *js_question_name(size_t question) {
    return question < COUNT_OF(QUESTIONS) ? QUESTIONS[question].name : NULL;
}

bool js_ask(size_t question, MemoryMap *map, size_t body_size) {
    static const TextOption THIS_MAP = {"map", 3, "this", 4};
    return run(QUESTIONS[question].operation, map, map ? &THIS_MAP : NULL, body_size);
}

MemoryMap *js_map_new(size_t body_size) {
    MemoryMap *map = memory_map_new();
    if (!map) {
        return refuse_for_memory();
    }
    if (!run(OP_PUT_LIVE, map, NULL, body_size)) {
        memory_map_free(map);
        return NULL;
    }
    return map;
}

bool js_map_patch(MemoryMap *map, size_t body_size) {
    return run(OP_PATCH_LIVE, map, NULL, body_size);
}

bool js_map_prepare(MemoryMap *map, size_t body_size) {
    return run(OP_GET_LIVE, map, NULL, body_size);
}

void js_map_free(MemoryMap *map) {
    memory_map_free(map);
}

bool js_refuse_freed_map(void) {
    Problem problem;
    problem_set(&problem, PROBLEM_MAP_NOT_FOUND, "This map has been freed.");
    return refuse(&problem);
}

const char *js_reply(void) {
    return module.problem[0] ? module.problem : module.answer.data;
}

size_t js_reply_size(void) {
    return module.problem[0] ? strlen(module.problem) : module.answer.size;
}
