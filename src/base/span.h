/* Borrowed runs of text, and the lines in them. One line may fill the whole body, so whatever walks
 * a span either counts its work against the deadline, or goes at the speed of memory as these do.
 */
#ifndef MAZED_BASE_SPAN_H
#define MAZED_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/stop.h"

typedef struct {
    const char *at;
    const char *end;
} Span;

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline bool is_white_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_one_of(char byte, const char *set) {
    while (*set && *set != byte) {
        set++;
    }
    return *set != '\0';
}

static inline bool is_quote(char byte) {
    return byte == '"' || byte == '\'';
}

/* The bracket that closes this one, or 0 if the byte opens nothing. */
static inline char closing_bracket(char byte) {
    return (char)(byte == '[' ? ']' : byte == '(' ? ')' : byte == '{' ? '}' : '\0');
}

static inline size_t span_size(Span span) {
    return (size_t)(span.end - span.at);
}

static inline bool span_is_empty(Span span) {
    return span.at == span.end;
}

static inline bool span_equal(Span a, Span b) {
    return span_size(a) == span_size(b) && memcmp(a.at, b.at, span_size(a)) == 0;
}

static inline bool span_has(Span span, char byte) {
    return memchr(span.at, byte, span_size(span)) != NULL;
}

/* Where `text`, which is not empty, first stands, or NULL. */
const char *span_find_text(Span span, const char *text);

static inline bool span_has_text(Span span, const char *text) {
    return span_find_text(span, text) != NULL;
}

/* At most the first, or the last, `size` bytes. */
static inline Span span_head(Span span, size_t size) {
    return span_size(span) > size ? (Span){span.at, span.at + size} : span;
}

static inline Span span_tail(Span span, size_t size) {
    return span_size(span) > size ? (Span){span.end - size, span.end} : span;
}

/* Drops the bytes of `set` from one end. */
Span span_trim_start(Span span, const char *set);
Span span_trim_end(Span span, const char *set);

/* How many of the bytes are in `set`. */
size_t span_count(Span span, const char *set);

/* How many runs there are of bytes other than spaces and tabs. */
size_t span_word_count(Span span);

/* How many characters there are, if it is UTF-8. */
size_t span_character_count(Span span);

/* The first byte that is in `set`, or the end. */
const char *span_find(Span span, const char *set);

/* Drops spaces and tabs from both ends. */
Span span_trim(Span span);

/* Drops `prefix`, and returns whether it was there. */
bool span_take(Span *span, const char *prefix);

/* Drops leading digits, and returns whether there were any. The number saturates. */
bool span_take_number(Span *span, size_t *number);

/* Lines end in LF, CRLF or CR, in any mix. A copy keeps its place, for a second pass. They end
 * early at the deadline, so whoever owns it must then discard the result.
 *     for (Lines lines = lines_of(text, deadline); lines_next(&lines);) use(lines.line); */
typedef struct {
    Span line;
    size_t number; /* from 1 */
    Span rest;
    const char *line_feed; /* the next one, remembered so that a file of CRs is read once */
    Deadline *deadline;
} Lines;

static inline Lines lines_of(Span text, Deadline *deadline) {
    return (Lines){.rest = text, .deadline = deadline};
}

bool lines_next(Lines *lines);

#endif
