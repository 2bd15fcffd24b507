#include "request/diagnostics.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

static const struct {
    unsigned status;
    const char *name;
    const char *title;
} CATALOGUE[PROBLEM_CODE_COUNT] = {
    [PROBLEM_INVALID_JSON] = {400, "invalid_json", "Invalid JSON"},
    [PROBLEM_UNREADABLE_FILE] = {400, "unreadable_file", "Unreadable file"},
    [PROBLEM_UNAUTHORIZED] = {401, "unauthorized", "Unauthorized"},
    [PROBLEM_FORBIDDEN] = {403, "forbidden", "Forbidden"},
    [PROBLEM_HOST_NOT_ALLOWED] = {403, "host_not_allowed", "Host not allowed"},
    [PROBLEM_ORIGIN_NOT_ALLOWED] = {403, "origin_not_allowed", "Origin not allowed"},
    [PROBLEM_NOT_FOUND] = {404, "not_found", "Not found"},
    [PROBLEM_MAP_NOT_FOUND] = {404, "map_not_found", "Map not found"},
    [PROBLEM_METHOD_NOT_ALLOWED] = {405, "method_not_allowed", "Method not allowed"},
    [PROBLEM_VERSION_AHEAD] = {409, "version_conflict", "Version conflict"},
    [PROBLEM_VERSION_STALE] = {412, "version_conflict", "Version conflict"},
    [PROBLEM_TOO_LARGE] = {413, "too_large", "Too large"},
    [PROBLEM_UNSUPPORTED_ENCODING] = {415, "unsupported_encoding", "Unsupported encoding"},
    [PROBLEM_MISSING_FIELD] = {422, "missing_field", "Missing field"},
    [PROBLEM_UNKNOWN_FIELD] = {422, "unknown_field", "Unknown field"},
    [PROBLEM_INVALID_FIELD] = {422, "invalid_field", "Invalid field"},
    [PROBLEM_EMPTY_MAZE] = {422, "empty_maze", "Empty maze"},
    [PROBLEM_RAGGED_MAZE] = {422, "ragged_maze", "Ragged maze"},
    [PROBLEM_BAD_CELL] = {422, "bad_cell", "Bad cell"},
    [PROBLEM_OUT_OF_BOUNDS] = {422, "out_of_bounds", "Out of bounds"},
    [PROBLEM_UNSUPPORTED_COMBINATION] = {422, "unsupported_combination", "Unsupported combination"},
    [PROBLEM_MAP_UNREADABLE] = {500, "map_unreadable", "Stored map unreadable"},
    [PROBLEM_OVERLOADED] = {503, "overloaded", "Overloaded"},
    [PROBLEM_DRAINING] = {503, "draining", "Draining"},
    [PROBLEM_STORE_UNAVAILABLE] = {503, "store_unavailable", "Store unavailable"},
    [PROBLEM_DEADLINE_EXCEEDED] = {504, "deadline_exceeded", "Deadline exceeded"},
    [PROBLEM_STORE_FULL] = {507, "store_full", "Store full"},
};

unsigned problem_http_status(ProblemCode code) {
    return CATALOGUE[code].status;
}

const char *problem_code_name(ProblemCode code) {
    return CATALOGUE[code].name;
}

static cJSON text_member(const char *name, const char *text, cJSON *next) {
    return (cJSON){
        .type = cJSON_String, .string = (char *)name, .valuestring = (char *)text, .next = next};
}

/* Room for the members that hold a message's values, so that nothing is allocated. */
typedef struct {
    cJSON options;
    cJSON named;
    cJSON codes;
    cJSON code_strings[MESSAGE_MOST_CODES];
    cJSON lists[MESSAGE_MOST_VALUES];
    cJSON strings[MESSAGE_MOST_VALUES];
    char texts[MESSAGE_TEXT_ROOM + MESSAGE_MOST_VALUES];
} ValueNodes;

static void add_child(cJSON *parent, cJSON *child) {
    cJSON **link = &parent->child;
    while (*link) {
        link = &(*link)->next;
    }
    *link = child;
}

/* Puts a member before `rest`, unless it is empty. */
static cJSON *chain(cJSON *member, cJSON *rest) {
    member->next = rest;
    return member->child ? member : rest;
}

/* `hint_options`, `hint_codes` and `hint_values`, as far as the message has any. May be NULL. */
static cJSON *value_members(const char *text, const MessageValues *values, ValueNodes *nodes) {
    nodes->named = (cJSON){.type = cJSON_Object, .string = "hint_values"};
    nodes->options = (cJSON){.type = cJSON_Object, .string = "hint_options"};
    char *copy = nodes->texts;
    for (size_t i = 0; i < values->count; i++) {
        const MessageValue *value = &values->each[i];
        nodes->strings[i] = text_member(value->name, copy, NULL);
        memcpy(copy, text + value->start, value->size);
        copy += value->size;
        *copy++ = '\0';
        cJSON *parent = value->is_option
                            ? &nodes->options
                            : cJSON_GetObjectItemCaseSensitive(&nodes->named, value->name);
        if (!parent) {
            parent = &nodes->lists[i];
            *parent = (cJSON){.type = cJSON_Array, .string = (char *)value->name};
            add_child(&nodes->named, parent);
        }
        add_child(parent, &nodes->strings[i]);
    }
    nodes->codes = (cJSON){.type = cJSON_Array, .string = "hint_codes"};
    for (size_t i = 0; i < values->code_count; i++) {
        nodes->code_strings[i] = text_member(NULL, values->codes[i], NULL);
        add_child(&nodes->codes, &nodes->code_strings[i]);
    }
    return chain(&nodes->options, chain(&nodes->codes, chain(&nodes->named, NULL)));
}

void write_hint(Buffer *out, const Hint *hint) {
    if (!hint->text[0]) {
        return;
    }
    ValueNodes nodes;
    cJSON text = text_member("hint", hint->text, value_members(hint->text, &hint->values, &nodes));
    for (cJSON *member = &text; member; member = member->next) {
        char json[PROBLEM_JSON_ROOM];
        cJSON_PrintPreallocated(member, json, sizeof json, false);
        buffer_printf(out, ",\"%s\":%s", member->string, json);
    }
}

/* The nodes live on the stack, so that a lack of memory can be reported too. */
size_t problem_json(const Problem *problem, char out[PROBLEM_JSON_ROOM]) {
    ValueNodes nodes;
    cJSON *options = value_members(problem->detail, &problem->values, &nodes);
    cJSON pointer = text_member("pointer", problem->pointer, options);
    cJSON detail = text_member("detail", problem->detail, problem->pointer[0] ? &pointer : options);
    cJSON code = text_member("code", problem_code_name(problem->code), &detail);
    cJSON status = {.type = cJSON_Number, .string = "status", .next = &code};
    cJSON_SetNumberHelper(&status, problem_http_status(problem->code));
    cJSON title = text_member("title", CATALOGUE[problem->code].title, &status);
    char urn[64];
    snprintf(urn, sizeof urn, "urn:mazed:problem:%s", code.valuestring);
    cJSON type = text_member("type", urn, &title);
    cJSON document = {.type = cJSON_Object, .child = &type};
    cJSON_PrintPreallocated(&document, out, PROBLEM_JSON_ROOM - 1, false);
    return (size_t)(stpcpy(out + strlen(out), "\n") - out);
}
