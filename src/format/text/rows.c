#include "format/text/rows.h"

#include <unistr.h>

Span row_unwrapped(Span line) {
    Span visible = span_trim(line);
    Span row = span_trim_end(visible, " \t,;");
    if (span_size(row) > 2 &&
        ((is_quote(*row.at) && row.end[-1] == *row.at) || (*row.at == '[' && row.end[-1] == ']'))) {
        return (Span){row.at + 1, row.end - 1};
    }
    return span_is_empty(row) || row.end == visible.end ? line : (Span){line.at, row.end};
}

bool row_refuse_ragged(Reading *reading, size_t line, size_t width, size_t other_line,
                       size_t other_width, const char *advice) {
    return problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                        "The row on line %zu has %zu %s, but the row on line %zu has %zu. %s", line,
                        width, width == 1 ? "cell" : "cells", other_line, other_width,
                        advice ? advice : "Make every row the same length.");
}

static bool is_utf8(Reading *reading, Span text) {
    enum { PIECE = 1 << 16, LONGEST_CHARACTER = 4 };
    for (Span piece; piece = span_head(text, PIECE), !span_is_empty(piece);) {
        if (!reading_go_on(reading, span_size(piece))) {
            return false;
        }
        const char *invalid = (const char *)u8_check((const uint8_t *)piece.at, span_size(piece));
        if (invalid && (piece.end == text.end || piece.end - invalid >= LONGEST_CHARACTER)) {
            return false;
        }
        text.at = invalid ? invalid : piece.end;
    }
    return true;
}

bool row_check_characters(Reading *reading, Span row, size_t line) {
    static const char NO_BREAK_SPACE[] = "\xc2\xa0";
    if (!is_utf8(reading, row)) {
        return reading_fail(reading, "Line %zu is not UTF-8 text. Save the file as UTF-8.", line);
    }
    return !span_has_text(row, NO_BREAK_SPACE) ||
           legend_names(reading->options->legend, cell_value_of_text(NO_BREAK_SPACE, 2)) ||
           problem_fail(reading->problem, PROBLEM_BAD_CELL,
                        "Line %zu has a no-break space, as text from a web page may. Replace "
                        "those with plain spaces.",
                        line);
}
