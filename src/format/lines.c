#include "format/lines.h"

#include <stdint.h>

Span span_trim_start(Span span, const char *set) {
    while (span.at < span.end && is_one_of(*span.at, set)) {
        span.at++;
    }
    return span;
}

Span span_trim_end(Span span, const char *set) {
    while (span.at < span.end && is_one_of(span.end[-1], set)) {
        span.end--;
    }
    return span;
}

Span span_trim(Span span) {
    while (span.at < span.end && is_blank(*span.at)) {
        span.at++;
    }
    while (span.at < span.end && is_blank(span.end[-1])) {
        span.end--;
    }
    return span;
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
    for (; span->at < span->end && is_digit(*span->at); span->at++) {
        *number = *number < SIZE_MAX / 10 ? *number * 10 + (size_t)(*span->at - '0') : SIZE_MAX;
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
    if (span_is_empty(*rest) || !patience_lasts(lines->patience, 1 + span_size(lines->line))) {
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
