/* What people write above a maze: titles, comments and its size. A line is skipped only if it
 * cannot be a row. */
#include <unictype.h>
#include <unistr.h>

#include "format/text.h"

/* Drawings use letters too, but familiar ones, or one at a time. */
static bool has_word(const Legend *legend, Span line) {
    ucs4_t first_stray = 0;
    for (const char *at = line.at; at < line.end;) {
        ucs4_t character;
        size_t size = (size_t)u8_mbtouc(&character, (const uint8_t *)at, (size_t)(line.end - at));
        if (!uc_is_alpha(character)) {
            first_stray = 0;
        } else if (!cell_value_is_familiar(legend, cell_value_of_text(at, size))) {
            if (first_stray && first_stray != character) {
                return true;
            }
            first_stray = character;
        }
        at += size;
    }
    return false;
}

static bool is_fence_or_hint(Span line) {
    line = span_trim_start(line, " \t\"");
    return span_take(&line, "```") || span_take(&line, "sep=");
}

bool heading_is_prose(const Legend *legend, Span line) {
    line = span_trim_end(line, " \t,;");
    return span_size(line) <= HEADING_MAX_BYTES &&
           (is_fence_or_hint(line) || has_word(legend, line));
}

static size_t width_of(const Text *text, Span line) {
    return text->separator ? cells_count(line, text->separator) : drawing_width(line);
}

/* Whether a third of the cells are words that are not values, unlike the first of the sample's. */
static bool holds_words(const Legend *legend, const Text *text, Span line) {
    Span sample = span_head(text->last_row, HEADING_MAX_BYTES);
    size_t count = 0;
    size_t words = 0;
    for (Cells cells = cells_of(line, text->separator); cells_next(&cells);) {
        Span cell = cells.text;
        count += !span_is_empty(cell);
        words += span_size(cell) > 1 && !cell_value_is_familiar(legend, cell_value_of_span(cell)) &&
                 !memmem(sample.at, span_size(sample), cell.at, span_size(cell));
    }
    return words > 0 && 3 * words >= count;
}

static bool blank_line_follows(Lines lines) {
    return lines_next(&lines) && line_is_void(lines.line);
}

typedef enum { LINE_ROW, LINE_HEADING, LINE_AMBIGUOUS } LineKind;

static LineKind judge_title(const Legend *legend, const Text *text, const Lines *lines,
                            size_t width) {
    Span line = lines->line;
    if (is_fence_or_hint(line)) {
        return LINE_HEADING;
    }
    if (!heading_is_prose(legend, line) || (text->separator && !holds_words(legend, text, line))) {
        return LINE_ROW;
    }
    if (width_of(text, line) != width || blank_line_follows(*lines)) {
        return LINE_HEADING;
    }
    /* A sheet's reader knows its labels; a drawing of many letters has words on every line. */
    Span sample = span_head(text->last_row, HEADING_MAX_BYTES);
    return text->separator || has_word(legend, sample) ? LINE_ROW : LINE_AMBIGUOUS;
}

/* "10", "10 20", "10,20" or "10x20". */
static bool parse_size(Span line, SizeLine *size) {
    static const char BETWEEN[] = " \t,;\"x";
    line = span_trim_start(span_trim_end(line, " \t,;\""), " \t\"");
    for (size->side_count = 0; size->side_count < 2 && !span_is_empty(line); size->side_count++) {
        if (*line.at == '0' || !span_take_number(&line, &size->sides[size->side_count])) {
            return false;
        }
        line = span_trim_start(line, BETWEEN);
    }
    return span_is_empty(line);
}

static bool size_fits(const SizeLine *size, size_t rows, size_t cols) {
    size_t first = size->sides[0];
    size_t second = size->sides[1];
    return size->side_count == 1
               ? first == rows || first == cols
               : (first == rows && second == cols) || (first == cols && second == rows);
}

static size_t count_rows(Lines lines) {
    size_t rows = 0;
    while (lines_next(&lines)) {
        rows += !line_is_void(lines.line);
    }
    return rows;
}

/* A line as wide as the rows is a size only if it is the right one, and is no row of 0 and 1. */
static LineKind judge_size(const Legend *legend, Text *text, const Lines *lines, size_t width) {
    SizeLine size = {.line = lines->number};
    Span line = lines->line;
    if (text->size.line || !parse_size(line, &size)) {
        return LINE_ROW;
    }
    if (width_of(text, line) == width) {
        bool is_binary =
            span_is_empty(span_trim_end(line, text->separator ? "1 \t,;\"" : "01 \t,;\""));
        if ((is_binary && !(text->separator && memmem(line.at, span_size(line), "11", 2))) ||
            !size_fits(&size, count_rows(*lines), width)) {
            return LINE_ROW;
        }
        if (!legend_is_default(legend)) {
            return LINE_AMBIGUOUS;
        }
    }
    text->size = size;
    return LINE_HEADING;
}

bool heading_skip(Reading *reading, Text *text) {
    const Legend *legend = reading->options->legend;
    size_t width = width_of(text, text->last_row);
    size_t skipped = 0;
    for (Lines lines = text->rows;
         skipped < HEADING_MAX_LINES && lines_next(&lines) && lines.line.at < text->last_row.at;) {
        if (line_is_void(lines.line)) {
            continue;
        }
        LineKind kind = judge_title(legend, text, &lines, width);
        kind = kind == LINE_ROW ? judge_size(legend, text, &lines, width) : kind;
        if (kind == LINE_AMBIGUOUS) {
            return reading_fail(reading,
                                "Line %zu, \"%s\", could be a heading or a row of cells. Remove it "
                                "if it is a heading; if not, send the maze as JSON.",
                                lines.number,
                                excerpt_of(lines.line.at, span_size(lines.line)).text);
        }
        if (kind == LINE_ROW) {
            break;
        }
        text->rows = lines;
        skipped++;
    }
    return true;
}

bool heading_start_maze(Reading *reading, const Text *text, size_t rows, size_t cols) {
    if (text->size.line && !size_fits(&text->size, rows, cols)) {
        return problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                            "Line %zu is neither a whole row nor the size of the maze below it, "
                            "which is %zu by %zu. Correct or remove it.",
                            text->size.line, rows, cols);
    }
    return reading_start(reading, rows, cols);
}
