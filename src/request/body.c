#include "request/body.h"

#include <stdio.h>

#include "base/array.h"
#include "base/span.h"
#include "format/json/document.h"
#include "request/fields.h"
#include "json/screen.h"

static const char *skip_byte_order_mark(const char *body) {
    return strncmp(body, "\xef\xbb\xbf", 3) == 0 ? body + 3 : body;
}

/* Python's has True, False or single quotes from its first cell. numpy's has several cells and not
 * one comma, which no JSON can. */
static bool is_printed_matrix(const char *matrix) {
    const char *cell = matrix + strspn(matrix, "[ \t\r\n");
    if (*cell == '\'' || strncmp(cell, "True", 4) == 0 || strncmp(cell, "False", 5) == 0) {
        return true;
    }
    if (strpbrk(cell, ",\"{")) {
        return false;
    }
    const char *after = cell + strcspn(cell, "] \t\r\n");
    return after[strspn(after, "] \t\r\n")] != '\0';
}

bool body_is_json(const char *body) {
    const char *first = json_skip_space(skip_byte_order_mark(body));
    if (*first != '[' && *first != '{') {
        return false;
    }
    char second = *json_skip_space(first + 1);
    return *first == '{' ? second != '{'
                         : (second == '[' || second == '"') && !is_printed_matrix(first);
}

bool body_is_source_code(const char *body) {
    static const char *const WORDS[] = {"#", "inf", "Inf", "None", "True", "False"};
    if (*json_skip_space(skip_byte_order_mark(body)) != '[') {
        return false;
    }
    bool found = strstr(body, "//") || strstr(body, "/*");
    bool has_strings = strchr(body, '"');
    for (size_t i = 0; i < COUNT_OF(WORDS) && !found && !has_strings; i++) {
        found = strstr(body, WORDS[i]) != NULL;
    }
    return found;
}

const cJSON *json_body_parse(JsonParser *parser, const char *body, size_t size, bool fast_lane,
                             Problem *problem) {
    const char *text = skip_byte_order_mark(body);
    const char *end = body + size;
    JsonFault fault = {0};
    const cJSON *root =
        (fast_lane ? json_parse_with_cells : json_parse_document)(parser, text, end, &fault);
    if (!root) {
        json_describe_fault(parser, &fault, text, end, problem);
    }
    return root;
}

static bool is_form_upload(Span text) {
    return span_take(&text, "--") &&
           span_has_text(span_head(text, 200), "Content-Disposition: form-data");
}

static bool is_file_name(Span text) {
    static const char *const ENDINGS[] = {".txt",  ".csv", ".tsv",  ".map", ".png", ".pgm",
                                          ".json", ".jpg", ".jpeg", ".gif", ".bmp", ".webp",
                                          ".tmx",  ".tmj", ".yaml", ".npy"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        size_t size = strlen(ENDINGS[i]);
        if (span_size(text) > size && memcmp(text.end - size, ENDINGS[i], size) == 0) {
            return !span_has(text, '\n');
        }
    }
    return false;
}

bool check_body_is_content(const CallInput *request, Problem *problem) {
    Span body = {request->body, request->body + request->body_size};
    bool is_name = !span_has(span_head(body, 4096), '\0') && is_file_name(body);
    return !(is_name || is_form_upload(body)) ||
           problem_fail(problem, PROBLEM_UNREADABLE_FILE,
                        "This is %s. Send the file's content as the body, as `curl --data-binary "
                        "@FILE` does.",
                        is_name ? "the name of a file"
                                : "a multipart form without its Content-Type");
}

#define TIMEOUT_KEY "\"timeout_ms\""

enum { WINDOW = 1024, MOST_VALUES = WINDOW };

/* The timeout of the object that these three texts spell together, or 0. */
static uint64_t timeout_in(const char *before, const char *text, size_t size, const char *after) {
    char object[WINDOW + 32];
    int length = snprintf(object, sizeof object, "%s%.*s%s", before, (int)size, text, after);
    JsonParser parser = {.max_values = MOST_VALUES};
    JsonFault fault;
    Value request = {.node = json_parse_document(&parser, object, object + length, &fault)};
    Value timeout = value_member(&request, FIELDS[FIELD_TIMEOUT_MS].name);
    int64_t timeout_ms = 0;
    read_integer(&timeout, 1, INT32_MAX, &timeout_ms, &(Problem){0});
    json_parser_clear(&parser);
    return (uint64_t)timeout_ms;
}

/* The body up to the end of the member, or from its start, is a whole object once it has another
 * brace, unless the member belongs to something inside the request. */
uint64_t early_timeout_ms(const CallInput *request) {
    for (size_t i = 0; i < request->option_count; i++) {
        const TextOption *option = &request->options[i];
        if (strcmp(option->name, FIELDS[FIELD_TIMEOUT_MS].name) == 0 &&
            option->value_size < WINDOW) {
            return timeout_in("{" TIMEOUT_KEY ":", option->value, option->value_size, "}");
        }
    }
    const char *body = request->body;
    const char *end = body + request->body_size;
    size_t size = request->body_size < WINDOW ? request->body_size : WINDOW;
    const char *key = memmem(body, size, TIMEOUT_KEY, strlen(TIMEOUT_KEY));
    const char *comma = key ? memchr(key, ',', (size_t)(body + size - key)) : NULL;
    uint64_t timeout_ms = comma ? timeout_in("", body, (size_t)(comma - body), "}") : 0;
    key = timeout_ms ? NULL : memmem(end - size, size, TIMEOUT_KEY, strlen(TIMEOUT_KEY));
    return key ? timeout_in("{", key, (size_t)(end - key), "") : timeout_ms;
}
