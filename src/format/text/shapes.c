/* Tells the shapes apart. The last row is the sample, since titles stand at the top. */
#include "format/text/shapes.h"

#include <unistr.h>

static const char *after_last(Span text, char byte) {
    const char *found = memrchr(text.at, byte, span_size(text));
    return found ? found + 1 : text.at;
}

/* The last line that is not void, whole. It is empty if there is none. */
static Span last_line(Span text) {
    const char *at = span_trim_end(text, " \t,;\"\r\n").end;
    Span line = {at, at};
    if (at > text.at) {
        line.at = after_last((Span){after_last((Span){text.at, at}, '\n'), at}, '\r');
        line.end = span_find((Span){at, text.end}, "\r\n");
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

/* Drops comments below rows of numbers, as numpy.savetxt writes its footer. */
static Span without_comments(const Legend *legend, Span text) {
    Span rows = text;
    Span line = last_line(rows);
    for (int count = 0; count < HEADING_MAX_LINES && span_take(&(Span){line.at, line.end}, "# ") &&
                        heading_is_prose(legend, line);
         count++) {
        rows.end = line.at;
        line = last_line(rows);
    }
    line = span_trim(line);
    return !span_is_empty(line) && is_digit(*line.at) && !span_has(line, '#') ? rows : text;
}

static bool is_mark(const Legend *legend, Span word) {
    return (span_size(word) == 1 && is_one_of(*word.at, "SsEeFGg")) ||
           legend_end_of(legend, cell_value_of_span(word)) != CELL_UNKNOWN;
}

/* A bar is a wall in a drawing, but a separator between numbers. */
static bool bars_separate(const Legend *legend, Span row) {
    enum { ENOUGH_CELLS = 64 };
    size_t count = 0;
    size_t numbers = 0;
    for (Cells cells = cells_of(row, '|'); count < ENOUGH_CELLS && cells_next(&cells); count++) {
        Span cell = cells.text;
        bool is_number = !cell_value_of_span(cell).text;
        if (!is_number && !is_mark(legend, cell)) {
            return false;
        }
        numbers += is_number;
    }
    return count > 1 && numbers > 0;
}

/* A semicolon or a tab outranks a comma, which may then be a decimal one. */
static char punctuation_in(const Legend *legend, Span line) {
    Span row = span_head(line, HEADING_MAX_BYTES);
    if (!legend_names(legend, cell_value_of_text("", 0))) {
        row = span_trim(cells_of(row, ',').rest);
    }
    for (const char *separator = ";\t,"; *separator; separator++) {
        const char *found = memchr(row.at, *separator, span_size(row));
        bool pads_a_comma = found && *found == '\t' && found > row.at && found[-1] == ',';
        if (found && !pads_a_comma && !legend_names(legend, cell_value_of_text(separator, 1))) {
            return *separator;
        }
    }
    return bars_separate(legend, row) && !legend_names(legend, cell_value_of_text("|", 1)) ? '|'
                                                                                           : '\0';
}

/* A last row of one cell has none, so the row before has a say. */
static char find_punctuation(const Legend *legend, Span all, Span last_row) {
    char separator = punctuation_in(legend, last_row);
    Span before = last_line(span_tail((Span){all.at, last_row.at}, HEADING_MAX_BYTES));
    if (separator ||
        span_word_count(cells_of(span_head(last_row, HEADING_MAX_BYTES), ' ').rest) > 1 ||
        heading_is_prose(legend, before)) {
        return separator;
    }
    return punctuation_in(legend, before);
}

/* Whether text could be part of a drawing, such as "#" or "0S1", rather than a mark or a word. */
static bool is_drawn(const Legend *legend, Span word) {
    if (is_mark(legend, word)) {
        return false;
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

/* What lies between the spaces. */
typedef struct {
    size_t count;
    size_t strays;
    size_t lone_values;
    bool space_is_wall;
    bool has_spaces;
    bool has_named; /* a word of several letters that the request names */
    bool has_drawn;
} Words;

static void words_add(Words *words, const Legend *legend, Span word, bool is_quoted) {
    words->count++;
    if (span_size(word) == 1 && (is_digit(*word.at) || is_quoted)) {
        return;
    }
    bool is_lone = is_lone_value(word);
    words->lone_values += is_lone;
    CellValue value = is_lone ? cell_value_of_number(0) : cell_value_of_span(word);
    if (!value.text) {
        return;
    }
    /* Where `open` makes a wall of the space, "X O X" can only be three cells. */
    bool is_symbol = u8_mbsnlen((const uint8_t *)word.at, span_size(word)) == 1;
    if (!is_symbol && legend_names(legend, value)) {
        words->has_named = true;
    } else if (!is_symbol || !words->space_is_wall) {
        words->has_drawn = is_drawn(legend, word);
        words->strays += !cell_value_is_familiar(legend, value);
    }
}

static bool count_words(Reading *reading, Lines rows, Words *words) {
    while (!words->has_drawn && lines_next(&rows)) {
        size_t count_before = words->count;
        for (Cells cells = cells_of(rows.line, ' '); !words->has_drawn && cells_next(&cells);) {
            Span word = span_head(cells.text, HEADING_MAX_BYTES);
            bool is_quoted = word.at > rows.line.at && is_quote(word.at[-1]);
            words_add(words, reading->options->legend, word, is_quoted);
            if (!reading_go_on(reading, 1 + span_size(cells.text))) {
                return false;
            }
        }
        words->has_spaces |= words->count - count_before > 1;
    }
    return true;
}

/* Spaces separate when the words are values. A few strays among them are bad cells, and are left
 * for the builder to name: read as a drawing, they would shift every column. */
static bool spaces_separate(const Words *words) {
    return !words->has_drawn &&
           (words->has_named || (words->has_spaces ? 4 * words->strays <= words->count
                                                   : words->lone_values == words->count));
}

/* Measuring costs far more for a line than for a byte, so too many rows are refused before it. */
static bool check_height(Reading *reading, Span text) {
    size_t most = reading->options->max_cells + (size_t)2 * HEADING_MAX_LINES;
    size_t rows = 0;
    bool may_be_too_many = span_size(text) / 2 > most && span_count(text, "\r\n") > most;
    for (const char *at = text.at; may_be_too_many && at + 1 < text.end; at++) {
        rows += (at[0] == '\n' || at[0] == '\r') && !is_one_of(at[1], "\r\n \t,;\"");
        if (!reading_go_on(reading, 1)) {
            return false;
        }
    }
    return rows <= most ||
           problem_fail(reading->problem, PROBLEM_TOO_LARGE,
                        "The text has more than %zu lines, and the limit is %zu cells "
                        "(--max-cells).",
                        rows, reading->options->max_cells);
}

/* Reads a sheet or a drawing. */
static bool read_rows(Reading *reading, Span all) {
    const Legend *legend = reading->options->legend;
    Text drawing = {.rows = lines_of(all, &reading->deadline), .last_row = last_line(all)};
    if (span_is_empty(drawing.last_row)) {
        return reading_start(reading, 0, 0);
    }
    char punctuation = find_punctuation(legend, all, drawing.last_row);
    Text sheet = drawing;
    sheet.separator = (char)(punctuation ? punctuation : ' ');
    if (!reading_go_on(reading, span_size(all))) {
        return false;
    }
    heading_skip(legend, &sheet);
    Words words = {.space_is_wall =
                       legend_meaning(legend, cell_value_of_text(" ", 1)).kind == CELL_WALL};
    if (!punctuation && !count_words(reading, sheet.rows, &words)) {
        return false;
    }
    if (punctuation || spaces_separate(&words)) {
        return sheet_read(reading, &sheet);
    }
    heading_skip(legend, &drawing);
    return drawing_read(reading, &drawing);
}

/* Text below the maze is taken for its last row, and makes the true rows look ragged. If they can
 * be read without it, the error is changed to name that text. It is not skipped, as it could be a
 * damaged row. A ragged text is refused before the maze is started, so it can be read again. */
static void blame_text_below(Reading *reading, Span all) {
    const Legend *legend = reading->options->legend;
    Span rows = all;
    for (int count = 0; count < HEADING_MAX_LINES && heading_is_prose(legend, last_line(rows));
         count++) {
        rows.end = last_line(rows).at;
    }
    Span last_row = last_line(rows);
    if (rows.end == all.end || span_is_empty(last_row) || heading_is_prose(legend, last_row)) {
        return;
    }
    *reading->problem = (Problem){0};
    if (!read_rows(reading, rows) && reading->problem->code != PROBLEM_BAD_CELL) {
        return;
    }
    Lines below = lines_of(all, &reading->deadline);
    while (lines_next(&below)) {
        if (below.line.at >= rows.end) {
            problem_set(reading->problem, PROBLEM_RAGGED_MAZE,
                        "Line %zu, \"%s\", looks like text below the maze. Remove it and what "
                        "follows; or if it is a row, make it as long as the others.",
                        below.number, excerpt_of(below.line.at, span_size(below.line)).text);
            return;
        }
    }
}

bool text_read_cells(Reading *reading, Span all) {
    const Legend *legend = reading->options->legend;
    all = without_ending(all);
    if (!reading_go_on(reading, span_size(all))) {
        return false;
    }
    all = without_comments(legend, all);
    Lines lines = lines_of(all, &reading->deadline);
    const char *bracket = nested_find(legend, &lines);
    if (bracket) {
        return nested_read(reading, &lines, bracket);
    }
    if (!reading_go_on(reading, span_size(all)) || !check_height(reading, all)) {
        return false;
    }
    if (read_rows(reading, all)) {
        return true;
    }
    if (reading->problem->code == PROBLEM_RAGGED_MAZE) {
        blame_text_below(reading, all);
    }
    return false;
}
