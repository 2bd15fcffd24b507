/* A line is skipped only if it cannot be a row. */
#include "format/text/heading.h"

#include <unictype.h>
#include <unistr.h>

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

static Span sample_of(const Text *text) {
    return span_head(text->last_row, HEADING_MAX_BYTES);
}

static size_t width_of(const Text *text, Span line) {
    return text->separator ? cells_count(line, text->separator, text->rows.deadline)
                           : span_character_count(span_trim(row_unwrapped(line)));
}

/* The share of a sheet's cells on this line that are words: no values, and not in the sample. */
static double share_of_words(const Legend *legend, const Text *text, Span line, bool *has_number) {
    Span sample = sample_of(text);
    line = span_head(line, HEADING_MAX_BYTES);
    size_t count = 0;
    size_t words = 0;
    for (Cells cells = cells_of(line, text->separator); cells_next(&cells);) {
        Span cell = cells.text;
        CellValue value = cell_value_of_span(cell);
        count += !span_is_empty(cell);
        *has_number |= !value.text;
        words += !span_is_empty(cell) && !cell_value_is_familiar(legend, value) &&
                 !memmem(sample.at, span_size(sample), cell.at, span_size(cell));
    }
    return words ? (double)words / (double)count : 0;
}

static bool blank_line_follows(Lines lines) {
    return lines_next(&lines) && line_is_void(lines.line);
}

typedef enum { LINE_ROW, LINE_HEADING, LINE_AMBIGUOUS } LineKind;

/* Words as wide as the rows are left to the sheet's reader if they may be labels or bad cells. */
static LineKind judge_words_in_sheet(const Legend *legend, const Text *text, Span line,
                                     bool is_as_wide) {
    bool has_number = false;
    double share = share_of_words(legend, text, line, &has_number);
    if (!is_as_wide) {
        return share > 0.3 ? LINE_HEADING : LINE_ROW;
    }
    return share > 0.5 && has_number ? LINE_AMBIGUOUS : LINE_ROW;
}

/* A line of dashes could be a wall in a drawing, but no row of a sheet. */
static bool is_underline(const Text *text, Span line) {
    line = span_trim(line);
    return span_size(line) >= 3 && span_is_empty(span_trim_end(line, text->separator ? "-=" : "="));
}

static LineKind judge_title(const Legend *legend, const Text *text, const Lines *lines,
                            size_t width) {
    Span line = lines->line;
    if (!heading_is_prose(legend, line)) {
        bool follows_title = text->rows.number > 0 && heading_is_prose(legend, text->rows.line);
        return follows_title && is_underline(text, line) ? LINE_HEADING : LINE_ROW;
    }
    Span comment = line;
    if (is_fence_or_hint(line) ||
        (text->separator && span_take(&comment, "# ") && !span_has(sample_of(text), '#'))) {
        return LINE_HEADING;
    }
    bool is_as_wide = width_of(text, line) == width;
    LineKind kind = is_as_wide ? LINE_AMBIGUOUS : LINE_HEADING;
    if (text->separator) {
        kind = judge_words_in_sheet(legend, text, line, is_as_wide);
    } else if (is_as_wide && has_word(legend, sample_of(text))) {
        kind = LINE_ROW; /* a drawing of many letters has words on every line */
    }
    return kind == LINE_AMBIGUOUS && blank_line_follows(*lines) ? LINE_HEADING : kind;
}

/* "10", "10 20", "10,20", "10x20", "(10, 20)" or "# 10 20". */
static bool parse_size(Span line, SizeLine *size) {
    static const char BETWEEN[] = " \t,;\"xX×";
    line = span_trim_start(span_trim_end(line, " \t,;\")"), " \t\"(");
    span_take(&line, "# ");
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

/* Whether a line that reads as a size also reads as cells of 0 and 1. */
static bool is_binary(const Text *text, const SizeLine *size, Span line) {
    if (text->separator) {
        return size->sides[0] == 1 && size->sides[size->side_count - 1] == 1;
    }
    return span_is_empty(span_trim_end(line, "01# \t,;\""));
}

/* The rows and the columns may stand on a line each. */
static void take_second_side(const Text *text, Lines *lines, size_t width, SizeLine *size) {
    Lines next = *lines;
    SizeLine second;
    if (lines_next(&next) && parse_size(next.line, &second) && second.side_count == 1 &&
        width_of(text, next.line) != width) {
        SizeLine both = {size->line, {size->sides[0], second.sides[0]}, 2};
        if (size_fits(&both, count_rows(next), width)) {
            *size = both;
            *lines = next;
        }
    }
}

/* One number, or a line as wide as the rows, is a size only if it is the right one. */
static LineKind judge_size(const Legend *legend, Text *text, Lines *lines, size_t width) {
    SizeLine size = {.line = lines->number};
    if (text->size.line || !parse_size(lines->line, &size)) {
        return LINE_ROW;
    }
    bool is_as_wide = width_of(text, lines->line) == width;
    if (is_as_wide && is_binary(text, &size, lines->line)) {
        return LINE_ROW;
    }
    if (!is_as_wide && size.side_count == 1) {
        take_second_side(text, lines, width, &size);
    }
    if ((is_as_wide || size.side_count == 1) && !size_fits(&size, count_rows(*lines), width)) {
        return LINE_ROW;
    }
    if (is_as_wide && !legend_is_default(legend)) {
        return LINE_AMBIGUOUS;
    }
    text->size = size;
    return LINE_HEADING;
}

/* Words as wide as a sheet's rows may be the names of its columns, but not above its size. If that
 * size could also be a row, words between commas or tabs are still taken for names. */
static bool is_title_above_size(const Legend *legend, Text text, Lines lines, size_t width) {
    bool has_number = false;
    if (!text.separator || share_of_words(legend, &text, lines.line, &has_number) <= 0.3) {
        return false;
    }
    while (lines_next(&lines) && lines.line.at < text.last_row.at) {
        if (!line_is_void(lines.line) && !is_underline(&text, lines.line)) {
            LineKind kind = judge_size(legend, &text, &lines, width);
            return kind == LINE_HEADING || (kind == LINE_AMBIGUOUS && text.separator == ' ');
        }
    }
    return false;
}

/* A first line of another width than the drawing's, with characters that the drawing does not use.
 * One that could be a damaged row is no title: it has the only mark of its kind, or else only
 * familiar values of which the drawing has some. */
static bool is_foreign_to_drawing(const Legend *legend, const Text *text, const Lines *lines,
                                  size_t width) {
    enum { LONGEST_TITLE = 200 };
    Span line = span_trim(row_unwrapped(lines->line));
    Lines next = *lines;
    if (text->separator || span_size(line) > LONGEST_TITLE || width_of(text, line) == width ||
        !lines_next(&next) || width_of(text, line) == width_of(text, next.line)) {
        return false;
    }
    bool has_unused = false;
    bool has_used = false;
    bool has_stray = false;
    for (size_t size; !span_is_empty(line = span_trim(line)); line.at += size) {
        ucs4_t character;
        size = (size_t)u8_mbtouc(&character, (const uint8_t *)line.at, span_size(line));
        CellValue value = cell_value_of_text(line.at, size);
        bool is_used = memmem(lines->rest.at, span_size(lines->rest), line.at, size) != NULL;
        if (!deadline_allows(lines->deadline, span_size(lines->rest) / 16) ||
            (!is_used && legend_meaning(legend, value).kind >= CELL_SOURCE)) {
            return false;
        }
        has_used |= is_used;
        has_unused |= !is_used;
        has_stray |= !is_used && !cell_value_is_familiar(legend, value);
    }
    return has_stray || (has_unused && !has_used);
}

void heading_skip(const Legend *legend, Text *text) {
    size_t width = width_of(text, text->last_row);
    size_t skipped = 0;
    for (Lines lines = text->rows;
         skipped < HEADING_MAX_LINES && lines_next(&lines) && lines.line.at < text->last_row.at;) {
        if (line_is_void(lines.line)) {
            continue;
        }
        LineKind kind = judge_title(legend, text, &lines, width);
        kind = kind == LINE_ROW ? judge_size(legend, text, &lines, width) : kind;
        if (kind != LINE_HEADING && is_title_above_size(legend, *text, lines, width)) {
            kind = LINE_HEADING;
        }
        if (kind == LINE_ROW &&
            !(skipped == 0 && is_foreign_to_drawing(legend, text, &lines, width))) {
            break;
        }
        if (kind == LINE_AMBIGUOUS && !text->doubtful.number) {
            text->doubtful = lines;
        }
        text->rows = lines;
        skipped++;
    }
}

bool heading_start_maze(Reading *reading, const Text *text, size_t rows, size_t cols) {
    Span doubtful = text->doubtful.line;
    if (text->doubtful.number) {
        return reading_fail(reading,
                            "Line %zu, \"%s\", could be a heading or a row of cells. Remove it if "
                            "it is a heading; if not, send the maze as JSON.",
                            text->doubtful.number,
                            excerpt_of(doubtful.at, span_size(doubtful)).text);
    }
    if (text->size.line && !size_fits(&text->size, rows, cols)) {
        return problem_fail(reading->problem, PROBLEM_RAGGED_MAZE,
                            "Line %zu is neither a whole row nor the size of the maze below it, "
                            "which is %zu by %zu. Correct or remove it.",
                            text->size.line, rows, cols);
    }
    return reading_start(reading, rows, cols);
}
