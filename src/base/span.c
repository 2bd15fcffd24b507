#include "base/span.h"

#include <stdint.h>

#include "base/cpu.h"

/* Loops of this fixed length become vector code. Most runs are short, and end before they start. */
enum { BLOCK = 128, SHORT_RUN = 16 };

static size_t count_in_block(const char *block, const char *set) {
    uint8_t count = 0;
    for (; *set && count < BLOCK; set++) {
        for (int i = 0; i < BLOCK; i++) {
            count += block[i] == *set;
        }
    }
    return count;
}

Span span_trim_start(Span span, const char *set) {
    for (size_t run = 1; span.at < span.end && is_one_of(*span.at, set); run++) {
        span.at++;
        while (run == SHORT_RUN && span_size(span) >= BLOCK &&
               count_in_block(span.at, set) == BLOCK) {
            span.at += BLOCK;
        }
    }
    return span;
}

Span span_trim_end(Span span, const char *set) {
    for (size_t run = 1; span.at < span.end && is_one_of(span.end[-1], set); run++) {
        span.end--;
        while (run == SHORT_RUN && span_size(span) >= BLOCK &&
               count_in_block(span.end - BLOCK, set) == BLOCK) {
            span.end -= BLOCK;
        }
    }
    return span;
}

const char *span_find(Span span, const char *set) {
    for (size_t run = 1; span.at < span.end && !is_one_of(*span.at, set); run++) {
        span.at++;
        while (run == SHORT_RUN && span_size(span) >= BLOCK && count_in_block(span.at, set) == 0) {
            span.at += BLOCK;
        }
    }
    return span.at;
}

Span span_trim(Span span) {
    bool is_padded = !span_is_empty(span) && (is_blank(*span.at) || is_blank(span.end[-1]));
    return is_padded ? span_trim_end(span_trim_start(span, " \t"), " \t") : span;
}

static bool may_start_in_block(const char *block, const char *text, size_t size) {
    uint8_t found = 0;
    for (int i = 0; i < BLOCK; i++) {
        found |= (block[i] == text[0]) & (block[i + size - 1] == text[size - 1]);
    }
    return found;
}

/* memmem() alone is slow where the text's first byte is common. */
const char *span_find_text(Span span, const char *text) {
    size_t size = strlen(text);
    span.at = memchr(span.at, *text, span_size(span));
    if (!span.at) {
        return NULL;
    }
    while (span_size(span) >= BLOCK + size && !may_start_in_block(span.at, text, size)) {
        span.at += BLOCK;
    }
    return memmem(span.at, span_size(span), text, size);
}

size_t span_count(Span span, const char *set) {
    size_t count = 0;
    for (; span_size(span) >= BLOCK; span.at += BLOCK) {
        count += count_in_block(span.at, set);
    }
    for (; span.at < span.end; span.at++) {
        count += is_one_of(*span.at, set);
    }
    return count;
}

static inline uint8_t starts_word(const char *at) {
    return ((at[-1] == ' ') | (at[-1] == '\t')) & (at[0] != ' ') & (at[0] != '\t');
}

static inline uint8_t starts_character(const char *at) {
    return (*at & 0xc0) != 0x80;
}

SPECIALISED size_t count_where(Span span, uint8_t (*holds)(const char *at)) {
    size_t total = 0;
    for (; span_size(span) >= BLOCK; span.at += BLOCK) {
        uint8_t count = 0;
        for (int i = 0; i < BLOCK; i++) {
            count += holds(span.at + i);
        }
        total += count;
    }
    for (; span.at < span.end; span.at++) {
        total += holds(span.at);
    }
    return total;
}

size_t span_word_count(Span span) {
    return span_is_empty(span)
               ? 0
               : !is_blank(*span.at) + count_where((Span){span.at + 1, span.end}, starts_word);
}

size_t span_character_count(Span span) {
    return count_where(span, starts_character);
}

bool span_take(Span *span, const char *prefix) {
    size_t size = strlen(prefix);
    bool found = span_size(*span) >= size && memcmp(span->at, prefix, size) == 0;
    span->at += found ? size : 0;
    return found;
}

bool span_take_number(Span *span, size_t *number) {
    const char *first = span->at;
    *number = 0;
    if (span_size(*span) > SHORT_RUN && *first == '0' && first[1] == '0') {
        *span = span_trim_start(*span, "0");
    }
    for (; span->at < span->end && is_digit(*span->at) && *number < SIZE_MAX; span->at++) {
        *number = *number < SIZE_MAX / 10 ? *number * 10 + (size_t)(*span->at - '0') : SIZE_MAX;
    }
    if (*number == SIZE_MAX) {
        *span = span_trim_start(*span, "0123456789");
    }
    return span->at > first;
}

static const char *find_or_end(Span span, char byte) {
    /* A call of memchr() costs more than a line of a narrow maze. */
    for (const char *near = span_head(span, 4).end; span.at < near; span.at++) {
        if (*span.at == byte) {
            return span.at;
        }
    }
    const char *found = span_is_empty(span) ? NULL : memchr(span.at, byte, span_size(span));
    return found ? found : span.end;
}

bool lines_next(Lines *lines) {
    Span *rest = &lines->rest;
    if (span_is_empty(*rest) || !deadline_allows(lines->deadline, 1 + span_size(lines->line))) {
        return false;
    }
    if (!lines->line_feed || lines->line_feed < rest->at) {
        lines->line_feed = find_or_end(*rest, '\n');
    }
    const char *end = find_or_end((Span){rest->at, lines->line_feed}, '\r');
    lines->line = (Span){rest->at, end};
    lines->number++;
    /* Python's csv module, on Windows, ends lines in CR CR LF. */
    bool ends_at_line_feed =
        lines->line_feed - end <= 1 || (lines->line_feed - end == 2 && end[1] == '\r');
    const char *last = ends_at_line_feed ? lines->line_feed : end;
    rest->at = last < rest->end ? last + 1 : rest->end;
    return true;
}
