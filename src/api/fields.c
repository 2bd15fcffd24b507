#include "api/fields.h"

#include <unistr.h>

#include "api/json/suggest.h"
#include "api/option_text.h"

enum {
    ROUTES = 1 << API_SOLVE | 1 << API_BATCH,
    QUESTIONS = ROUTES | 1 << API_TABLE | 1 << API_FIELD,
    WITH_MAZE = QUESTIONS | 1 << API_CREATE_MAP,
    EVERYWHERE = WITH_MAZE | 1 << API_LIST_MAPS | 1 << API_GET_MAP | 1 << API_DELETE_MAP,
};

static const struct {
    const char *name;
    unsigned operations;
    OptionSyntax syntax;
} FIELDS[FIELD_COUNT] = {
    [FIELD_MAZE] = {"maze", WITH_MAZE, SYNTAX_WORDS},
    [FIELD_MAP] = {"map", WITH_MAZE, SYNTAX_TEXT},
    [FIELD_OPEN] = {"open", WITH_MAZE, SYNTAX_OPEN},
    [FIELD_COSTS] = {"costs", WITH_MAZE, SYNTAX_COSTS},
    [FIELD_THRESHOLD] = {"threshold", WITH_MAZE, SYNTAX_NUMBER},
    [FIELD_DIAGONAL] = {"diagonal", WITH_MAZE, SYNTAX_TEXT},
    [FIELD_DIAGONAL_COST] = {"diagonal_cost", WITH_MAZE, SYNTAX_NUMBER},
    [FIELD_AGENT_SIZE] = {"agent_size", WITH_MAZE, SYNTAX_NUMBER},
    [FIELD_BLOCKED] = {"blocked", QUESTIONS, SYNTAX_CELLS},
    [FIELD_SOURCE] = {"source", ROUTES, SYNTAX_CELL},
    [FIELD_DESTINATION] = {"destination", ROUTES, SYNTAX_CELL},
    [FIELD_SOURCES] = {"sources", QUESTIONS & ~ROUTES, SYNTAX_CELLS},
    [FIELD_DESTINATIONS] = {"destinations", QUESTIONS, SYNTAX_CELLS},
    [FIELD_VIA] = {"via", ROUTES, SYNTAX_CELLS},
    [FIELD_OPTIMIZE_ORDER] = {"optimize_order", ROUTES, SYNTAX_BOOLEAN},
    [FIELD_CLOSEST] = {"closest", ROUTES, SYNTAX_BOOLEAN},
    [FIELD_FEWEST_TURNS] = {"fewest_turns", ROUTES, SYNTAX_BOOLEAN},
    [FIELD_QUERIES] = {"queries", 1 << API_BATCH, SYNTAX_WORDS},
    [FIELD_MAX_COST] = {"max_cost", 1 << API_FIELD, SYNTAX_NUMBER},
    [FIELD_ALGORITHM] = {"algorithm", QUESTIONS, SYNTAX_TEXT},
    [FIELD_OUTPUT] = {"output", ROUTES | 1 << API_FIELD, SYNTAX_WORDS},
    [FIELD_NAME] = {"name", 1 << API_CREATE_MAP, SYNTAX_TEXT},
    [FIELD_EDITS] = {"edits", 1 << API_CREATE_MAP, SYNTAX_WORDS},
    [FIELD_LIMIT] = {"limit", 1 << API_LIST_MAPS, SYNTAX_NUMBER},
    [FIELD_AFTER] = {"after", 1 << API_LIST_MAPS, SYNTAX_TEXT},
    [FIELD_INCLUDE] = {"include", 1 << API_GET_MAP, SYNTAX_WORDS},
    [FIELD_TIMEOUT_MS] = {"timeout_ms", EVERYWHERE, SYNTAX_NUMBER},
};

typedef struct {
    const char *names[FIELD_COUNT]; /* NULL for those that the operation lacks */
    uint64_t seen;                  /* in the body, or in the query string */
    Value *fields;
    Problem *problem;
} Gathering;

/* NULL if the name is refused. */
static Value *claim(Gathering *gathering, const char *name) {
    size_t field = name_index(name, gathering->names, FIELD_COUNT);
    if (field == FIELD_COUNT || gathering->seen >> field & 1) {
        refuse_name(name, gathering->names, FIELD_COUNT, gathering->problem);
        value_point_at(&(Value){.name = name}, gathering->problem);
        return NULL;
    }
    gathering->seen |= UINT64_C(1) << field;
    return &gathering->fields[field];
}

static bool gather_body(Gathering *gathering, const cJSON *body) {
    if (!cJSON_IsObject(body)) {
        gathering->fields[FIELD_MAZE].node = body;
        return true;
    }
    for (const cJSON *member = body->child; member; member = member->next) {
        Value *field = claim(gathering, member->string);
        if (!field) {
            return false;
        }
        field->node = cJSON_IsNull(member) ? NULL : member;
    }
    return true;
}

static bool is_text(const char *bytes, size_t size) {
    return strlen(bytes) == size && !u8_check((const uint8_t *)bytes, size);
}

static bool gather_option(Gathering *gathering, const ApiOption *option, JsonParser *parser) {
    Problem *problem = gathering->problem;
    if (!is_text(option->name, option->name_size)) {
        return problem_fail(problem, PROBLEM_UNKNOWN_FIELD,
                            "An option's name in the query string holds a NUL or is not UTF-8.");
    }
    Value *field = claim(gathering, option->name);
    if (!field) {
        return false;
    }
    if (field->node) {
        return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                          "`%s` is given in both the body and the query string. Keep one.",
                          field->name);
    }
    if (!is_text(option->value, option->value_size)) {
        return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                          "`%s` in the query string holds a NUL or is not UTF-8.", field->name);
    }
    return option_parse(option->value, FIELDS[field - gathering->fields].syntax, parser, field,
                        problem);
}

bool fields_gather(const ApiRequest *request, const cJSON *body, JsonParser *parser,
                   Value fields[FIELD_COUNT], Problem *problem) {
    Gathering gathering = {.fields = fields, .problem = problem};
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        bool applies = FIELDS[field].operations >> request->operation & 1;
        gathering.names[field] = applies ? FIELDS[field].name : NULL;
        fields[field] = (Value){.name = FIELDS[field].name};
    }
    if (!gather_body(&gathering, body)) {
        return false;
    }
    gathering.seen = 0;
    for (size_t i = 0; i < request->option_count; i++) {
        const ApiOption *option = &request->options[i];
        bool is_stray_ampersand = option->name_size == 0 && option->value_size == 0;
        if (!is_stray_ampersand && !gather_option(&gathering, option, parser)) {
            return false;
        }
    }
    return true;
}
