#include "request/fields.h"

#include <float.h>

#include "base/array.h"
#include "base/utf8.h"
#include "format/builder.h"
#include "format/json/document.h"
#include "generate/kinds.h"
#include "grid/world.h"
#include "request/coordinates.h"
#include "json/suggest.h"

#define ON(operation) (1U << (operation))
#define LARGEST_EXACT_INTEGER 9007199254740992.0

enum {
    ROUTE_OPS = ON(OP_SOLVE) | ON(OP_BATCH),
    COST_OPS = ROUTE_OPS | ON(OP_TABLE) | ON(OP_FIELD),
    FLEET_OPS = ON(OP_FLEET) | ON(OP_FLEET_NEXT),
    QUESTION_OPS = COST_OPS | FLEET_OPS,
    UPLOAD_OPS = ON(OP_CREATE_MAP) | ON(OP_PUT_LIVE),
    WITH_MAZE = QUESTION_OPS | UPLOAD_OPS,
    LIST_OPS = ON(OP_LIST_MAPS) | ON(OP_LIST_LIVE),
    ALL_OPS = ON(OP_COUNT) - 1,
};

const char *const OUTPUT_NAMES[OUTPUT_COUNT] = {"path",        "moves",  "corners", "smooth",
                                                "legs",        "matrix", "maze",    "count",
                                                "chokepoints", "visited"};
static const char *const FIELD_OUTPUT_NAMES[] = {
    [SHOW_COSTS] = "costs", [SHOW_CELLS] = "cells", [SHOW_FLOW] = "flow"};
static const char *const PLAN_OUTPUT_NAMES[] = {[PLAN_MOVES] = "moves", [PLAN_PATH] = "path"};
static const char *const NEXT_OUTPUT_NAMES[] = {
    [PLAN_MOVES] = "moves", [PLAN_PATH] = "path", [PLAN_AFTER] = "after"};
static const char *const INCLUDE_NAMES[] = {
    [INCLUDE_MAZE] = "maze", [INCLUDE_OVERLAYS] = "overlays"};
static const char *const STYLE_NAMES[] = {
    [MAZED_STYLE_CELLS] = "cells", [MAZED_STYLE_FENCES] = "fences"};
static const char *const READ_NAMES[] = {[READ_CELLS] = "cells", [READ_MAZE] = "maze"};
static const char *const NOTATION_NAMES[NOTATION_COUNT] = {"row_col", "xy", "world"};
static const char *const HEADING_NAMES[] = {NULL, "U", "D", "L", "R", "Q", "E", "Z", "C"};
static const char *const DIAGONAL_NAMES[] = {[MAZED_DIAGONAL_NEVER] = "never",
                                             [MAZED_DIAGONAL_NO_CORNER_CUTTING] =
                                                 "no_corner_cutting",
                                             [MAZED_DIAGONAL_CORNER_CUTTING] = "corner_cutting",
                                             [MAZED_DIAGONAL_ALWAYS] = "always"};
static const char *const ALGORITHM_NAMES[MAZED_INDEX] = {
    [MAZED_AUTO] = "auto",         [MAZED_BACKTRACKING] = "backtracking",
    [MAZED_RAT] = "rat",           [MAZED_BFS] = "bfs",
    [MAZED_BITBOARD] = "bitboard", [MAZED_DIJKSTRA] = "dijkstra",
    [MAZED_ASTAR] = "astar",       [MAZED_JPS] = "jps"};

#define FIELD(id, field_name, field_type, ...) {field_name, field_type, .operations = __VA_ARGS__},
#define TYPED(type, syntax, member) type, syntax, offsetof(Options, member)
#define NAMED(names) .choices = (names), .choice_count = COUNT_OF(names)
#define BOOLEAN(member) TYPED(TYPE_BOOLEAN, SYNTAX_BOOLEAN, member)
#define INTEGER(member, min, max, preset)                                                          \
    TYPED(TYPE_INTEGER, SYNTAX_NUMBER, member), min, max, preset
#define NUMBER(member, min, max) TYPED(TYPE_NUMBER, SYNTAX_NUMBER, member), min, max
#define TEXT(member) TYPED(TYPE_TEXT, SYNTAX_TEXT, member)
#define CHOICE(member, names, first)                                                               \
    TYPED(TYPE_CHOICE, SYNTAX_TEXT, member), .preset = (first), NAMED(names)
#define CHOICES(member, names, bits)                                                               \
    TYPED(TYPE_CHOICES, SYNTAX_WORDS, member), .preset = (bits), NAMED(names)
#define COMPOUND(syntax) TYPE_COMPOUND, syntax

const FieldSpec FIELDS[FIELD_COUNT] = {
#include "request/fields.def"
};

const Value *field_with_trait(const Value *fields, unsigned trait) {
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (fields[field].node && FIELDS[field].traits & trait) {
            return &fields[field];
        }
    }
    return NULL;
}

typedef struct {
    const CallInput *request;
    const cJSON *body;
    const char *names[FIELD_COUNT]; /* NULL for those that the operation lacks */
    bool seen[FIELD_COUNT];         /* in the body, or in the query string */
    Value *fields;
    Problem *problem;
} Gathering;

static bool has_option(const CallInput *request, const char *name) {
    for (size_t i = 0; i < request->option_count; i++) {
        if (strcmp(request->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void refuse_field(const Gathering *gathering, const char *name) {
    bool is_given[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++) {
        is_given[field] = gathering->fields[field].node ||
                          has_member(gathering->body, FIELDS[field].name) ||
                          has_option(gathering->request, FIELDS[field].name);
    }
    refuse_name(name, gathering->names, is_given, FIELD_COUNT, gathering->problem);
    value_point_at(&(Value){.name = name}, gathering->problem);
}

/* NULL if the name is refused. */
static Value *claim(Gathering *gathering, const char *name) {
    size_t field = name_index(name, gathering->names, FIELD_COUNT);
    if (field == FIELD_COUNT || gathering->seen[field]) {
        refuse_field(gathering, name);
        return NULL;
    }
    gathering->seen[field] = true;
    return &gathering->fields[field];
}

/* A program may add its question to the map that it has loaded: {...level, source: [0, 1]}. */
static bool is_field_in_level(const Gathering *gathering, const char *name) {
    size_t field = name_index(name, gathering->names, FIELD_COUNT);
    return field != FIELD_COUNT && field != FIELD_LAYERS && field != FIELD_NAME;
}

static bool gather_body(Gathering *gathering) {
    const cJSON *body = gathering->body;
    bool is_level = json_is_level_file(body);
    if (is_level || !cJSON_IsObject(body)) {
        gathering->fields[FIELD_MAZE].node = body;
    }
    for (const cJSON *member = cJSON_IsObject(body) ? body->child : NULL; member;
         member = member->next) {
        if (is_level && !is_field_in_level(gathering, member->string)) {
            continue;
        }
        Value *field = claim(gathering, member->string);
        if (!field) {
            return false;
        }
        field->node = cJSON_IsNull(member) ? NULL : member;
    }
    return true;
}

static bool is_text(const char *bytes, size_t size) {
    return strlen(bytes) == size && utf8_valid_size(bytes, size) == size;
}

static bool gather_option(Gathering *gathering, const TextOption *option, JsonParser *parser) {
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

static bool gather_options(Gathering *gathering, JsonParser *parser) {
    memset(gathering->seen, 0, sizeof gathering->seen);
    for (size_t i = 0; i < gathering->request->option_count; i++) {
        const TextOption *option = &gathering->request->options[i];
        bool is_stray_ampersand = option->name_size == 0 && option->value_size == 0;
        if (!is_stray_ampersand && !gather_option(gathering, option, parser)) {
            return false;
        }
    }
    return true;
}

static bool decode_choices(const FieldSpec *spec, const Value *value, unsigned *bits,
                           Problem *problem) {
    if (!(spec->traits & TAKES_ONE_NAME) || cJSON_IsArray(value->node)) {
        return read_choices(value, spec->choices, spec->choice_count, bits, problem);
    }
    size_t only = 0;
    bool ok = read_choice(value, spec->choices, spec->choice_count, &only, problem);
    *bits = 1U << only;
    return ok;
}

static bool decode(const FieldSpec *spec, const Value *value, void *member, Problem *problem) {
    switch (spec->type) {
    case TYPE_BOOLEAN:
        return read_boolean(value, member, problem);
    case TYPE_INTEGER:
        return read_integer(value, (int64_t)spec->min, (int64_t)spec->max, member, problem);
    case TYPE_NUMBER:
        return read_number(value, spec->min, spec->max, member, problem);
    case TYPE_TEXT:
        *(const char **)member = cJSON_GetStringValue(value->node);
        return cJSON_IsString(value->node) ||
               value_refuse(value, spec->expected ? spec->expected : "a string", problem);
    case TYPE_CHOICE:
        return read_choice(value, spec->choices, spec->choice_count, member, problem);
    case TYPE_CHOICES:
        return decode_choices(spec, value, member, problem);
    default:
        return true;
    }
}

static void set_default(const FieldSpec *spec, void *member) {
    if (spec->type == TYPE_INTEGER) {
        *(int64_t *)member = (int64_t)spec->preset;
    } else if (spec->type == TYPE_CHOICE) {
        *(size_t *)member = (size_t)spec->preset;
    } else if (spec->type == TYPE_CHOICES) {
        *(unsigned *)member = (unsigned)spec->preset;
    }
}

bool fields_decode(const CallInput *request, const cJSON *body, JsonParser *parser,
                   Value fields[FIELD_COUNT], Options *options, Problem *problem) {
    Gathering gathering = {request, body, .fields = fields, .problem = problem};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        bool applies = field_applies(field, request->operation);
        gathering.names[field] = applies ? FIELDS[field].name : NULL;
        fields[field] = (Value){.name = FIELDS[field].name};
    }
    if (!gather_body(&gathering) || !gather_options(&gathering, parser)) {
        return false;
    }
    *options = (Options){0};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const FieldSpec *spec = &FIELDS[field];
        void *member = (char *)options + spec->offset;
        if (!fields[field].node) {
            set_default(spec, member);
        } else if (!decode(spec, &fields[field], member, problem)) {
            return false;
        }
    }
    return true;
}
