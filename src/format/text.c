/* Tells the shapes of text.h apart. The last row is the sample, since titles stand at the top. */
#include "format/text.h"

bool text_refuse_ragged(Reading *reading, size_t line, size_t width, size_t other_line,
                        size_t other_width, const char *advice) {
    return problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                        "The row on line %zu has %zu %s, but the row on line %zu has %zu. %s", line,
                        width, width == 1 ? "cell" : "cells", other_line, other_width,
                        advice ? advice : "Make every row the same length.");
}

/* The last line that is not void, whole. It is empty if there is none. */
static Span last_line(Span text) {
    const char *at = span_trim_end(text, " \t,;\"\r\n").end;
    Span line = {at, at};
    if (at > text.at) {
        while (line.at > text.at && line.at[-1] != '\n' && line.at[-1] != '\r') {
            line.at--;
        }
        while (line.end < text.end && *line.end != '\n' && *line.end != '\r') {
            line.end++;
        }
    }
    return line;
}

/* Drops the end-of-file byte of DOS, and the fence that closes a block of Markdown. */
static Span without_ending(Span text) {
    text = span_trim_end(text, "\x1a");
    Span line = last_line(text);
    Span fence = span_trim(line);
    return span_take(&fence, "```") && span_is_empty(fence) ? (Span){text.at, line.at} : text;
}

/* A semicolon or a tab outranks a comma, which may then be a decimal one. */
static char punctuation_in(const Legend *legend, Span line) {
    Span row = span_trim(cells_of(span_head(line, HEADING_MAX_BYTES), ',').rest);
    for (const char *separator = ";\t,"; *separator; separator++) {
        const char *found = memchr(row.at, *separator, span_size(row));
        bool pads_a_comma = found && *found == '\t' && found > row.at && found[-1] == ',';
        if (found && !pads_a_comma && !legend_names(legend, cell_value_of_text(separator, 1))) {
            return *separator;
        }
    }
    return '\0';
}

/* A last row of one cell has none, so the row before has a say. */
static char find_punctuation(const Legend *legend, Span all, Span last_row) {
    char separator = punctuation_in(legend, last_row);
    Span before = last_line((Span){all.at, last_row.at});
    if (separator || cells_count(span_head(last_row, HEADING_MAX_BYTES), ' ') > 1 ||
        heading_is_prose(legend, before)) {
        return separator;
    }
    return punctuation_in(legend, before);
}

/* Whether a word could be part of a drawing, such as "#" or "0S1", rather than one value. */
static bool is_drawn(const Legend *legend, Span word) {
    CellValue value = cell_value_of_span(word);
    if (!value.text || (span_size(word) > 1 && legend_names(legend, value))) {
        return false;
    }
    if (span_size(word) == 1) {
        return legend_meaning(legend, value).kind < CELL_SOURCE &&
               cell_value_is_familiar(legend, value) && !is_one_of(*word.at, "SsEeFGg");
    }
    for (const char *at = word.at; at < word.end; at++) {
        if ((uint8_t)*at < 128 && !cell_value_is_familiar(legend, cell_value_of_text(at, 1))) {
            return false;
        }
    }
    return true;
}

/* Whether a row of one word is one value, such as "1.0" or "TRUE", rather than a few cells. */
static bool is_lone_value(Span word) {
    size_t whole;
    Span rest = word;
    bool is_decimal = span_take_number(&rest, &whole) && rest.at == word.at + 1 &&
                      span_take(&rest, ".") && span_take_number(&rest, &whole);
    bool is_boolean = span_size(word) > 1 && is_one_of(*word.at, "tTfF");
    return (is_decimal || is_boolean) && !cell_value_of_span(word).text;
}

/* Spaces separate when the words are values. A few strays among them are bad cells, and are left
 * for the builder to name: read as a drawing, they would go unnoticed under `open`. */
static bool spaces_separate(Reading *reading, Lines rows) {
    const Legend *legend = reading->options->legend;
    size_t words = 0;
    size_t strays = 0;
    bool has_spaces = false;
    bool all_lone_values = true;
    while (lines_next(&rows) && reading_go_on(reading, 1 + span_size(rows.line))) {
        size_t words_before = words;
        for (Cells cells = cells_of(rows.line, ' '); cells_next(&cells); words++) {
            if (span_size(cells.text) == 1 && is_digit(*cells.text.at)) {
                all_lone_values = false;
                continue;
            }
            bool is_quoted = cells.text.at > rows.line.at && is_one_of(cells.text.at[-1], "'\"");
            if (is_drawn(legend, cells.text) && !(is_quoted && span_size(cells.text) == 1)) {
                return false;
            }
            strays += !cell_value_is_familiar(legend, cell_value_of_span(cells.text));
            all_lone_values = all_lone_values && is_lone_value(cells.text);
        }
        has_spaces |= words - words_before > 1;
    }
    return has_spaces ? 4 * strays <= words : all_lone_values;
}

bool text_read(Reading *reading, Span all) {
    const Legend *legend = reading->options->legend;
    all = without_ending(all);
    Lines lines = lines_of(all);
    const char *bracket = nested_find(legend, &lines);
    if (bracket) {
        return nested_read(reading, &lines, bracket);
    }
    Text whole = {.rows = lines_of(all), .last_row = last_line(all)};
    if (span_is_empty(whole.last_row)) {
        return reading_start(reading, 0, 0);
    }
    Text sheet = whole;
    sheet.separator = find_punctuation(legend, all, whole.last_row);
    if (sheet.separator) {
        return heading_skip(reading, &sheet) && sheet_read(reading, &sheet);
    }
    sheet.separator = ' ';
    Lines sample = lines_of(span_head(whole.last_row, HEADING_MAX_BYTES));
    bool has_heading_fault = !heading_skip(reading, &sheet);
    if (spaces_separate(reading, has_heading_fault ? sample : sheet.rows)) {
        return !has_heading_fault && sheet_read(reading, &sheet);
    }
    *reading->problem = (Problem){0};
    return heading_skip(reading, &whole) && drawing_read(reading, &whole);
}
