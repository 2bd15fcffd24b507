/* What the shapes of text share: their rows, and the faults that a row may have. */
#ifndef MAZED_FORMAT_TEXT_ROWS_H
#define MAZED_FORMAT_TEXT_ROWS_H

#include "format/readers.h"

/* Whether a line holds nothing but spaces, separators and empty quotes. */
static inline bool line_is_void(Span line) {
    return span_is_empty(span_trim_end(line, " \t,;\""));
}

/* Drops what a list in source code or a column of a spreadsheet puts around a row of characters. */
Span row_unwrapped(Span line);

/* Checks text that holds a character per cell. */
bool row_check_characters(Reading *reading, Span row, size_t line);

/* `advice` may be NULL. */
bool row_refuse_ragged(Reading *reading, size_t line, size_t width, size_t other_line,
                       size_t other_width, const char *advice);

#endif
