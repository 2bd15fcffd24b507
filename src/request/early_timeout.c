#include "request/early_timeout.h"

#include <stdio.h>

#include "request/fields.h"

#define KEY "\"timeout_ms\""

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
            return timeout_in("{" KEY ":", option->value, option->value_size, "}");
        }
    }
    const char *body = request->body;
    const char *end = body + request->body_size;
    size_t size = request->body_size < WINDOW ? request->body_size : WINDOW;
    const char *key = memmem(body, size, KEY, strlen(KEY));
    const char *comma = key ? memchr(key, ',', (size_t)(body + size - key)) : NULL;
    uint64_t timeout_ms = comma ? timeout_in("", body, (size_t)(comma - body), "}") : 0;
    key = timeout_ms ? NULL : memmem(end - size, size, KEY, strlen(KEY));
    return key ? timeout_in("{", key, (size_t)(end - key), "") : timeout_ms;
}
