#include "request/problem_json.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

#include "request/hints/write.h"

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

/* The nodes live on the stack, so that a lack of memory can be reported too. */
size_t problem_json(const Problem *problem, char out[PROBLEM_JSON_ROOM]) {
    ProposedOptions room;
    bool may_quote_client = problem->code == PROBLEM_UNKNOWN_FIELD; /* in backquotes */
    cJSON *options = may_quote_client ? NULL : proposed_options(problem->detail, &room);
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
