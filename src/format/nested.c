/* A matrix as a program prints it or its source spells it, where brackets and not lines end rows:
 *
 *     [[1. 0.]        array([[ True, False],        int maze[2][2] = {{1, 0},
 *      [1. 1.]]              [ True,  True]])                         {1, 1}};
 *
 * Damaged JSON comes this way too and must not pass, so the syntax is strict: brackets balance,
 * commas stand everywhere or nowhere, bare words are values, and nothing follows. */
#include "format/text.h"

typedef enum { COMMAS_UNSEEN, COMMAS_EVERYWHERE, COMMAS_NOWHERE } Commas;

typedef struct {
    Reading *reading;
    Span rest;
    size_t line;
    Commas commas;
    bool building; /* the second pass */
    size_t rows;
    size_t cols;
    size_t first_line;
} Parser;

static const char OPENING[] = "[({";
static const char CLOSING[] = "])}";
static const char WHITE_SPACE[] = " \t\r\n";

/* Passes over "maze =" and "np.array(", where they stand. */
static Span after_prefix(Span line) {
    const char *equals = memchr(line.at, '=', span_size(span_head(line, 200)));
    line = span_trim(equals ? (Span){equals + 1, line.end} : line);
    Span call = span_trim_start(line, "abcdefghijklmnopqrstuvwxyz._");
    return call.at > line.at && span_take(&call, "(") ? span_trim(call) : line;
}

const char *nested_find(const Legend *legend, Lines *lines) {
    const char *end = lines->rest.end;
    while (lines_next(lines) && lines->number <= HEADING_MAX_LINES) {
        Span outer = after_prefix(lines->line);
        if (!span_is_empty(outer) && is_one_of(*outer.at, OPENING)) {
            Span inner = span_trim_start((Span){outer.at + 1, end}, WHITE_SPACE);
            if (!span_is_empty(inner) && is_one_of(*inner.at, OPENING)) {
                return outer.at;
            }
        }
        if (!line_is_void(lines->line) && !heading_is_prose(legend, lines->line)) {
            break;
        }
    }
    return NULL;
}

/* The next byte that is not white space, or 0 at the end. */
static char peek(Parser *parser) {
    Span *rest = &parser->rest;
    for (; rest->at < rest->end && is_white_space(*rest->at); rest->at++) {
        parser->line += *rest->at == '\r' || (*rest->at == '\n' && rest->at[-1] != '\r');
    }
    return (char)(span_is_empty(*rest) ? '\0' : *rest->at);
}

static bool refuse(Parser *parser, const char *expected) {
    if (!peek(parser)) {
        return reading_fail(parser->reading, "The matrix is cut short at line %zu: %s is missing.",
                            parser->line, expected);
    }
    Lines lines = lines_of(span_head(parser->rest, 20), &parser->reading->patience);
    lines_next(&lines);
    bool is_abridged = span_take(&parser->rest, "...");
    return reading_fail(parser->reading, "Line %zu has \"%s\" where %s belongs.%s", parser->line,
                        excerpt_of(lines.line.at, span_size(lines.line)).text, expected,
                        is_abridged ? " Printing has left cells out; use numpy.savetxt." : "");
}

/* Returns the bracket that will close the list. */
static char open_list(Parser *parser) {
    char opening = peek(parser);
    if (!is_one_of(opening, OPENING)) {
        return '\0';
    }
    parser->rest.at++;
    return CLOSING[strchr(OPENING, opening) - OPENING];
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

static bool ends_word(char byte) {
    return is_white_space(byte) || byte == ',' || byte == ']' || byte == ')' || byte == '}';
}

static bool take_cell(Parser *parser, Span *cell) {
    char first = peek(parser);
    Span rest = parser->rest;
    if (first == '"' || first == '\'') {
        const char *closing = memchr(rest.at + 1, first, span_size(rest) - 1);
        *cell = (Span){rest.at + 1, closing ? closing : rest.end};
        if (!closing || span_has(*cell, '\n') || span_has(*cell, '\\') ||
            (closing + 1 < rest.end && !ends_word(closing[1]))) {
            return refuse(parser, "a cell");
        }
        parser->rest.at = closing + 1;
        return true;
    }
    *cell = (Span){rest.at, rest.at};
    while (cell->end < rest.end && !ends_word(*cell->end)) {
        cell->end++;
    }
    bool is_value =
        parser->building || (span_size(*cell) == 1 && is_digit(first)) ||
        cell_value_is_familiar(parser->reading->options->legend, cell_value_of_span(*cell));
    if (span_is_empty(*cell) || !is_value) {
        return refuse(parser, "a cell");
    }
    parser->rest.at = cell->end;
    return true;
}

static bool read_row(Parser *parser) {
    Reading *reading = parser->reading;
    char closing = open_list(parser);
    if (!closing) {
        return refuse(parser, "a row in brackets");
    }
    RowWriter writer = {.builder = &reading->builder, .first = {(int32_t)parser->rows, 0}};
    size_t line = parser->line;
    size_t cols = 0;
    for (bool closed = false; !closed; cols++) {
        Span cell;
        if (!take_cell(parser, &cell) || !reading_go_on(reading, 1)) {
            return false;
        }
        reading->builder.line = parser->line;
        if ((parser->building && !row_writer_put(&writer, cell)) ||
            !end_item(parser, closing, &closed)) {
            return false;
        }
    }
    if (parser->rows++ == 0) {
        parser->cols = cols;
        parser->first_line = line;
    }
    return cols == parser->cols
               ? row_writer_flush(&writer)
               : text_refuse_ragged(reading, line, cols, parser->first_line, parser->cols, NULL);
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

/* What a prefix has opened may be closed: ", dtype=int8)" and ";". */
static bool read_suffix(Parser *parser, Span prefix) {
    Span *rest = &parser->rest;
    if (span_has(prefix, '(')) {
        const char *closing = memchr(rest->at, ')', span_size(span_head(*rest, 80)));
        if (!closing) {
            return refuse(parser, "a closing parenthesis");
        }
        rest->at = closing + 1;
    }
    rest->at += span_has(prefix, '=') && peek(parser) == ';';
    return !peek(parser) || refuse(parser, "the end of the file");
}

bool nested_read(Reading *reading, const Lines *lines, const char *bracket) {
    Parser measuring = {
        .reading = reading, .rest = {bracket, lines->rest.end}, .line = lines->number};
    Parser building = measuring;
    building.building = true;
    return read_rows(&measuring) && read_suffix(&measuring, (Span){lines->line.at, bracket}) &&
           reading_start(reading, measuring.rows, measuring.cols) && read_rows(&building);
}
