/* Catches what cJSON would let through or choke on, before it runs: invalid UTF-8, control bytes,
 * escapes that cut a string short, deep nesting, and more values than memory should be spent on.
 * The grammar is still cJSON's to judge. Every text here has a NUL at or after its end. */
#ifndef MAZED_JSON_SCREEN_H
#define MAZED_JSON_SCREEN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/stop.h"

enum { JSON_MAX_DEPTH = 64, JSON_LONGEST_NUMBER = 4096 };

typedef struct {
    const char *end;    /* after the value, or at the fault */
    const char *fault;  /* what is wrong, in words; NULL if nothing is */
    size_t values;      /* at least as many as cJSON will make nodes */
    MazedStatus status; /* if not MAZED_OK, the deadline ended it, and `fault` is set too */
} Screening;

/* The one fault that is valid JSON. cJSON would cut the string short there. */
extern const char JSON_NUL_ESCAPE[];

/* Screens the value at `text`, which lies `depth` brackets deep. */
Screening json_screen_value(const char *text, const char *end, int depth, const MazedStop *stop);

/* Skips printable ASCII other than quotes and backslashes. */
const char *json_skip_plain_text(const char *text, const char *end);

static inline bool json_is_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t';
}

static inline const char *json_skip_space(const char *text) {
    if (!json_is_space(*text)) {
        return text;
    }
    return json_is_space(text[1]) ? text + strspn(text, " \n\r\t") : text + 1;
}

#endif
