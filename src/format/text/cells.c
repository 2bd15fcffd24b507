#include "format/text/cells.h"

static Span inside_brackets(Span line) {
    Span row = span_trim_end(span_trim(line), " \t,;");
    if (span_size(row) < 2 || row.end[-1] != closing_bracket(*row.at)) {
        return line;
    }
    return (Span){row.at + 1, row.end - 1};
}

Cells cells_of(Span line, char separator) {
    Span row = span_trim_end(inside_brackets(line), separator == '|' ? " \t,;|" : " \t,;");
    if (separator == '|') {
        row = span_trim(row);
        span_take(&row, "|");
    }
    return (Cells){.text = {row.at, row.at},
                   .rest = separator == ' ' ? span_trim(row) : row,
                   .separator = separator};
}

static bool separates(char byte, char separator) {
    return byte == separator || (separator == ' ' && byte == '\t');
}

static const char *skip_padding(const char *at, const char *end, char separator) {
    return at < end && is_blank(*at)
               ? span_trim_start((Span){at, end}, separator == '\t' ? " " : " \t").at
               : at;
}

/* Takes a cell in quotes, and returns where its separator is; or NULL if it is no such cell. */
static const char *take_quoted(Cells *cells, const char *quote) {
    const char *end = cells->rest.end;
    const char *closing = memchr(quote + 1, *quote, (size_t)(end - quote - 1));
    if (!closing) {
        return NULL;
    }
    const char *after = closing + 1;
    after = cells->separator == ' ' ? after : skip_padding(after, end, cells->separator);
    Span quoted = {quote + 1, closing};
    cells->text = span_is_empty(span_trim(quoted)) ? quoted : span_trim(quoted);
    return after == end || separates(*after, cells->separator) ? after : NULL;
}

bool cells_next(Cells *cells) {
    const char *end = cells->rest.end;
    char separator = cells->separator;
    const char *at = skip_padding(cells->rest.at, end, separator);
    if (at == end) {
        return false;
    }
    const char *after = is_quote(*at) ? take_quoted(cells, at) : NULL;
    if (!after) {
        const char separators[] = {separator, separator == ' ' ? '\t' : '\0', '\0'};
        bool is_one_byte = end - at > 1 && at[1] == separator && !separates(*at, separator);
        after = is_one_byte ? at + 1 : span_find((Span){at, end}, separators);
        cells->text = span_trim((Span){at, after});
    }
    cells->rest.at = after < end ? after + 1 : end;
    return true;
}

/* Without quotes every separator counts, and the cells need not be taken apart. */
static size_t count_unquoted(Span row, char separator) {
    return separator == ' ' ? span_word_count(row)
                            : !span_is_empty(row) + span_count(row, (char[]){separator, '\0'});
}

size_t cells_count(Span line, char separator, Deadline *deadline) {
    Cells cells = cells_of(line, separator);
    if (!span_has(cells.rest, '"') && !span_has(cells.rest, '\'')) {
        return count_unquoted(cells.rest, separator);
    }
    size_t count = 0;
    size_t seen = 0;
    while (cells_next(&cells) && deadline_allows(deadline, 1 + span_size(cells.text))) {
        seen++;
        count = span_is_empty(cells.text) ? count : seen;
    }
    return count;
}

size_t cells_count_with_empty(Span line, char separator, Deadline *deadline) {
    Cells cells = {.rest = inside_brackets(line), .separator = separator};
    Span row = span_trim_end(cells.rest, " ");
    size_t count = !span_is_empty(row) && row.end[-1] == separator;
    while (cells_next(&cells) && deadline_allows(deadline, 1 + span_size(cells.text))) {
        count++;
    }
    return count;
}

CellValue cell_value_of_span(Span text) {
    size_t size = span_size(text);
    CellValue value = cell_value_of_text(text.at, size);
    char copy[32];
    bool may_be_number = value.text && size > 1 && size <= sizeof copy;
    const char *comma = may_be_number ? memchr(text.at, ',', size) : NULL;
    if (!comma) {
        return value;
    }
    memcpy(copy, text.at, size);
    copy[comma - text.at] = '.';
    CellValue number = cell_value_of_text(copy, size);
    bool may_be_thousands = text.end - comma == 4 && *text.at != '0';
    return number.text || may_be_thousands ? value : number;
}

bool cell_value_is_familiar(const Legend *legend, CellValue value) {
    static const Legend DEFAULT;
    return !value.text || legend_meaning(&DEFAULT, value).kind != CELL_UNKNOWN ||
           legend_names(legend, value);
}

/* Whether the text is 0 or 1, with or without a point and zeros. */
static bool is_bit(Span text) {
    if (span_is_empty(text) || (*text.at & ~1) != '0') {
        return false;
    }
    text.at++;
    return span_is_empty(text) ||
           (span_take(&text, ".") && span_is_empty(span_trim_start(text, "0")));
}

/* Under `open` any word is a wall, so the remains of a syntax that was not understood, such as "[1"
 * or "1 0", would otherwise pass for one. */
static bool is_debris(const Legend *legend, CellValue value) {
    if (!value.text || value.size < 2) {
        return false;
    }
    Span text = {value.text, value.text + value.size};
    return span_find(text, "0123456789") < text.end &&
           span_find(text, "[](){},;|=\"\t \xa0") < text.end && !legend_names(legend, value);
}

static bool refuse_debris(const RowWriter *writer, Span text) {
    return problem_fail(writer->builder->problem, PROBLEM_BAD_CELL,
                        "\"%s\" at %s is not a single value. Write a row "
                        "per line, with the same separator throughout and nothing else.",
                        excerpt_of(text.at, span_size(text)).text,
                        builder_place(writer->builder, writer->first).text);
}

bool row_writer_flush(RowWriter *writer) {
    bool ok = writer->count == 0 || builder_put_bits(writer->builder, writer->first, &writer->bits,
                                                     (size_t)writer->count);
    writer->first.col += writer->count;
    writer->bits = 0;
    writer->count = 0;
    return ok;
}

bool row_writer_put(RowWriter *writer, Span text) {
    if (is_bit(text)) {
        writer->bits |= (uint64_t)(*text.at & 1) << writer->count;
        return ++writer->count < 64 || row_writer_flush(writer);
    }
    CellValue value = cell_value_of_span(text);
    bool ok =
        row_writer_flush(writer) && (is_debris(writer->builder->options->legend, value)
                                         ? refuse_debris(writer, text)
                                         : builder_put(writer->builder, writer->first, value));
    writer->first.col++;
    return ok;
}
