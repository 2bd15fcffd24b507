/* A matrix as a program prints it or its source spells it, with one bracket around it all:
 *
 *     [[1. 0.]        array([[ True, False],        int maze[2][2] = {{1, 0},
 *      [1. 1.]]              [ True,  True]])                         {1, 1}};
 *
 *     maze = ['S.#', '#.E']        maze = [1 0; 1 1];
 *
 * Damaged JSON comes this way too and must not pass, so the syntax is strict: brackets balance,
 * commas stand everywhere or nowhere, bare words are values, and only comments follow. */
#include <unistr.h>

#include "format/text/shapes.h"

typedef enum {
    ROWS_NONE,
    ROWS_IN_BRACKETS,
    ROWS_IN_QUOTES, /* a character per cell */
    ROWS_BARE,      /* as in MATLAB, where a semicolon or the end of the line ends a row */
} RowStyle;

typedef enum { COMMAS_UNSEEN, COMMAS_EVERYWHERE, COMMAS_NOWHERE } Commas;

typedef struct {
    Reading *reading;
    Span rest;
    size_t line;
    RowStyle style;
    Commas commas;
    bool building; /* the second pass */
    size_t rows;
    size_t cols;
    size_t first_line;
    bool is_in_row;
} Parser;

static const char WHITE_SPACE[] = " \t\r\n";

/* What follows the comment that `text` opens with, if it does. The signs that start one in Python
 * and MATLAB may also be cells, so the caller says which of them count. */
static Span after_comment(Span text, const char *signs) {
    if (span_take(&text, "/*")) {
        const char *closing = span_find_text(text, "*/");
        text.at = closing ? closing + 2 : text.end;
    } else if (span_take(&text, "//") || (!span_is_empty(text) && is_one_of(*text.at, signs))) {
        text.at = span_find(text, "\r\n");
    }
    return text;
}

static Span after_comments(Span text, const char *signs) {
    for (int count = 0; count < HEADING_MAX_LINES; count++) {
        text = span_trim_start(text, WHITE_SPACE);
        Span after = after_comment(text, signs);
        if (after.at == text.at) {
            break;
        }
        text = after;
    }
    return text;
}

/* If it does, a sign on it is a cell. */
static bool line_closes_list(Span text) {
    text = span_head(text, HEADING_MAX_BYTES);
    Span line = span_trim_end((Span){text.at, span_find(text, "\r\n")}, " \t,;");
    return !span_is_empty(line) && is_one_of(line.end[-1], "])}") &&
           span_find(line, "[({") == line.end;
}

/* Passes over "maze =", "new int[][]" and "np.array(", where they stand. */
static Span after_prefix(Span line) {
    const char *equals = memchr(line.at, '=', span_size(span_head(line, 200)));
    line = span_trim(equals ? (Span){equals + 1, line.end} : line);
    const char *brace = memchr(line.at, '{', span_size(span_head(line, 200)));
    if (brace && span_take(&line, "new ")) {
        return (Span){brace, line.end};
    }
    Span call = span_trim_start(line, "abcdefghijklmnopqrstuvwxyz._");
    return call.at > line.at && span_take(&call, "(") ? span_trim(call) : line;
}

/* Whether a list opens with a string that is more than one cell. */
static bool opens_with_string(Span items) {
    items = span_head(items, 8); /* room for two quotes around any one character */
    const char *closing = memchr(items.at + 1, *items.at, span_size(items) - 1);
    return is_quote(*items.at) &&
           (!closing || u8_mbsnlen((const uint8_t *)items.at, (size_t)(closing - items.at)) > 2);
}

/* Whether a list opens with a row of several cells, and goes on after it. */
static bool opens_with_bare_row(Span items) {
    Span row = {items.at, span_find(items, ";\r\n")};
    bool goes_on = !span_is_empty(span_trim_start((Span){row.end, items.end}, "; \t\r\n"));
    return goes_on && (span_word_count(row) > 1 || span_has(span_trim_end(row, " \t,"), ','));
}

/* `text` runs from a bracket to the end of the file. If a like one opens after it has closed, it
 * stands around a row of a sheet. */
static RowStyle row_style(Span text) {
    Span items = span_trim_start((Span){text.at + 1, text.end}, WHITE_SPACE);
    Span first = after_comments(items, line_closes_list(items) ? "" : "#%");
    if (!span_is_empty(first) && closing_bracket(*first.at)) {
        return ROWS_IN_BRACKETS;
    }
    items = !span_is_empty(first) && is_quote(*first.at) ? first : items;
    items.end = memchr(items.at, closing_bracket(*text.at), span_size(items));
    if (!items.end || span_is_empty(items) || span_has((Span){items.end, text.end}, *text.at)) {
        return ROWS_NONE;
    }
    if (opens_with_string(items)) {
        return ROWS_IN_QUOTES;
    }
    return *text.at == '[' && opens_with_bare_row(items) ? ROWS_BARE : ROWS_NONE;
}

const char *nested_find(const Legend *legend, Lines *lines) {
    const char *end = lines->rest.end;
    const char *code = after_comments(lines->rest, "").at;
    while (lines_next(lines) && lines->number <= HEADING_MAX_LINES) {
        if (lines->line.end <= code) {
            continue;
        }
        lines->line.at = lines->line.at < code ? code : lines->line.at;
        Span outer = after_prefix(lines->line);
        if (!span_is_empty(outer) && closing_bracket(*outer.at) &&
            row_style((Span){outer.at, end}) != ROWS_NONE) {
            return outer.at;
        }
        if (!line_is_void(lines->line) && !heading_is_prose(legend, lines->line)) {
            break;
        }
    }
    return NULL;
}

/* Between rows no sign is a cell. Within one, "#" is a cell if a comma or the row's end follows. */
static const char *comment_signs(const Parser *parser) {
    if (parser->style == ROWS_BARE) {
        return legend_names(parser->reading->options->legend, cell_value_of_text("%", 1)) ? ""
                                                                                          : "%";
    }
    if (!parser->is_in_row) {
        return "#%";
    }
    Span after = span_trim_start((Span){parser->rest.at + 1, parser->rest.end}, WHITE_SPACE);
    bool is_cell =
        parser->commas != COMMAS_EVERYWHERE || span_is_empty(after) || is_one_of(*after.at, ",])}");
    return is_cell ? "" : "#";
}

/* The next byte that is no white space or comment, or 0 at the end or the deadline. */
static char peek(Parser *parser) {
    Span *rest = &parser->rest;
    const char *comment_end = rest->at;
    for (; rest->at < rest->end; rest->at++) {
        if (rest->at >= comment_end && !is_white_space(*rest->at)) {
            comment_end = is_one_of(*rest->at, "/#%")
                              ? after_comment(*rest, comment_signs(parser)).at
                              : rest->at;
            if (comment_end == rest->at) {
                return *rest->at;
            }
        }
        parser->line += *rest->at == '\r' || (*rest->at == '\n' && rest->at[-1] != '\r');
        if (!reading_go_on(parser->reading, 1)) {
            break;
        }
    }
    return '\0';
}

static bool refuse(Parser *parser, const char *expected) {
    if (!peek(parser)) {
        return reading_fail(parser->reading, "The matrix is cut short at line %zu: %s is missing.",
                            parser->line, expected);
    }
    Lines lines = lines_of(span_head(parser->rest, 20), &parser->reading->deadline);
    lines_next(&lines);
    bool is_abridged = span_take(&parser->rest, "...");
    return reading_fail(parser->reading, "Line %zu has \"%s\" where %s belongs.%s", parser->line,
                        excerpt_of(lines.line.at, span_size(lines.line)).text, expected,
                        is_abridged ? " Printing has left cells out; use numpy.savetxt." : "");
}

/* Returns the bracket that will close the list. */
static char open_list(Parser *parser) {
    char closing = closing_bracket(peek(parser));
    parser->rest.at += closing != '\0';
    return closing;
}

/* Passes what follows an item: a comma, the end of the list, or both. */
static bool end_item(Parser *parser, char closing, bool *closed) {
    bool has_comma = peek(parser) == ',' && parser->commas != COMMAS_NOWHERE;
    parser->rest.at += has_comma;
    char next = peek(parser);
    *closed = next == closing;
    if (*closed) {
        parser->rest.at++;
        return true;
    }
    if (!next || (!has_comma && parser->commas == COMMAS_EVERYWHERE)) {
        return refuse(parser, has_comma || !next ? "a closing bracket" : "a comma");
    }
    parser->commas = has_comma ? COMMAS_EVERYWHERE : COMMAS_NOWHERE;
    return true;
}

/* Passes the comma or semicolon after a cell, and returns whether the row ends there. */
static bool end_bare_cell(Parser *parser) {
    Span *rest = &parser->rest;
    *rest = span_trim_start(*rest, " \t");
    if (span_take(rest, ",")) {
        *rest = span_trim_start(*rest, " \t");
    }
    return span_take(rest, ";") || span_is_empty(*rest) || is_one_of(*rest->at, "]\r\n") ||
           is_one_of(*rest->at, comment_signs(parser));
}

static bool ends_word(char byte) {
    return is_white_space(byte) || byte == ',' || byte == ';' || byte == ']' || byte == ')' ||
           byte == '}' || byte == '/';
}

static bool take_cell(Parser *parser, Span *cell) {
    char first = peek(parser);
    Span rest = parser->rest;
    if (is_quote(first)) {
        const char *closing = memchr(rest.at + 1, first, span_size(rest) - 1);
        *cell = (Span){rest.at + 1, closing ? closing : rest.end};
        if (!closing || span_has(*cell, '\n') || span_has(*cell, '\\') ||
            (closing + 1 < rest.end && !ends_word(closing[1]))) {
            return refuse(parser, "a cell");
        }
        parser->rest.at = closing + 1;
        return true;
    }
    *cell = (Span){rest.at, rest.at + (first == '/')};
    const char *limit = span_head(rest, HEADING_MAX_BYTES).end;
    while (cell->end < limit && !ends_word(*cell->end)) {
        cell->end++;
    }
    bool is_value =
        parser->building || (span_size(*cell) == 1 && is_digit(first)) ||
        cell_value_is_familiar(parser->reading->options->legend, cell_value_of_span(*cell));
    if (span_is_empty(*cell) || span_size(*cell) == HEADING_MAX_BYTES || !is_value) {
        return refuse(parser, "a cell");
    }
    parser->rest.at = cell->end;
    return true;
}

static bool read_string(Parser *parser, size_t *cols) {
    Reading *reading = parser->reading;
    Span row;
    if (!is_quote(peek(parser))) {
        return refuse(parser, "a row in quotes");
    }
    if (!take_cell(parser, &row) || !row_check_characters(reading, row, parser->line) ||
        !reading_go_on(reading, 1 + span_size(row))) {
        return false;
    }
    *cols = span_character_count(row);
    reading->builder.line = parser->line;
    MazedCell first = {(int32_t)parser->rows, 0};
    return !parser->building ||
           builder_put_characters(&reading->builder, first, row.at, span_size(row));
}

static bool read_cells(Parser *parser, size_t *cols) {
    Reading *reading = parser->reading;
    bool is_bare = parser->style == ROWS_BARE;
    char closing = (char)(is_bare ? ']' : open_list(parser));
    if (!closing) {
        return refuse(parser, "a row in brackets");
    }
    RowWriter writer = {.builder = &reading->builder, .first = {(int32_t)parser->rows, 0}};
    for (bool closed = false; !closed; ++*cols) {
        Span cell;
        parser->is_in_row = true;
        if (!take_cell(parser, &cell) || !reading_go_on(reading, 1 + span_size(cell))) {
            return false;
        }
        reading->builder.line = parser->line;
        if (parser->building && !row_writer_put(&writer, cell)) {
            return false;
        }
        if (is_bare) {
            closed = end_bare_cell(parser);
        } else if (!end_item(parser, closing, &closed)) {
            return false;
        }
    }
    parser->is_in_row = false;
    return row_writer_flush(&writer);
}

static bool read_row(Parser *parser) {
    peek(parser);
    size_t line = parser->line;
    size_t cols = 0;
    if (!(parser->style == ROWS_IN_QUOTES ? read_string : read_cells)(parser, &cols)) {
        return false;
    }
    if (parser->rows++ == 0) {
        parser->cols = cols;
        parser->first_line = line;
    }
    return cols == parser->cols ||
           row_refuse_ragged(parser->reading, line, cols, parser->first_line, parser->cols, NULL);
}

static bool read_rows(Parser *parser) {
    char closing = open_list(parser);
    for (bool closed = false; !closed;) {
        if (!read_row(parser) || !end_item(parser, closing, &closed)) {
            return false;
        }
    }
    return true;
}

/* Passes ", dtype=int8)" if the prefix has opened a call, and the ";" that ends a statement. */
static bool read_suffix(Parser *parser, Span prefix) {
    Span *rest = &parser->rest;
    if (span_has(prefix, '(')) {
        const char *closing = memchr(rest->at, ')', span_size(span_head(*rest, 80)));
        if (!closing) {
            return refuse(parser, "a closing parenthesis");
        }
        rest->at = closing + 1;
    }
    rest->at += peek(parser) == ';';
    return !peek(parser) || refuse(parser, "the end of the file");
}

bool nested_read(Reading *reading, const Lines *lines, const char *bracket) {
    Span text = {bracket, lines->rest.end};
    Parser measuring = {
        .reading = reading, .rest = text, .line = lines->number, .style = row_style(text)};
    Parser building = measuring;
    building.building = true;
    return read_rows(&measuring) && read_suffix(&measuring, (Span){lines->line.at, bracket}) &&
           reading_start(reading, measuring.rows, measuring.cols) && read_rows(&building);
}
