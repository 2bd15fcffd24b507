#include "request/option_text.h"

#include <math.h>

#include "base/span.h"
#include "format/legend.h"
#include "request/write.h"

typedef void WriteSpan(Buffer *json, Span span);

static CellValue value_of(Span span) {
    span = span_trim(span);
    return cell_value_of_text(span.at, span_size(span));
}

static void write_text(Buffer *json, Span span) {
    Buffer text = {0};
    buffer_append(&text, span.at, span_size(span));
    if (buffer_text(&text)) {
        write_string(json, text.data);
    }
    json->failed |= text.failed;
    buffer_free(&text);
}

/* An item of a list, without the spaces around it, unless it is a space itself. */
static void write_word(Buffer *json, Span span) {
    Span word = span_trim(span);
    write_text(json, span_is_empty(word) ? span_head(span, 1) : word);
}

/* What is no number stays a string, for the field's reader to refuse. */
static void write_number(Buffer *json, Span span) {
    CellValue value = value_of(span);
    if (value.text || !isfinite(value.number)) {
        write_text(json, span);
    } else {
        buffer_printf(json, "%.17g", value.number);
    }
}

static void write_boolean(Buffer *json, Span span) {
    CellValue value = span.at == span.end ? cell_value_of_number(1) : value_of(span);
    if (value.text || (value.number != 0 && value.number != 1)) {
        write_text(json, span);
    } else {
        buffer_append_text(json, value.number == 1 ? "true" : "false");
    }
}

static void write_list(Buffer *json, Span span, char separator, WriteSpan *write_item,
                       const char brackets[2]) {
    buffer_append_char(json, brackets[0]);
    while (span.at < span.end) {
        const char *next = memchr(span.at, separator, span_size(span));
        write_item(json, (Span){span.at, next ? next : span.end});
        buffer_append_char(json, ',');
        span.at = next ? next + 1 : span.end;
    }
    write_list_end(json, brackets[1]);
}

static void write_one_cell(Buffer *json, Span span) {
    write_list(json, span, ',', write_number, "[]");
}

static void write_end(Buffer *json, Span span) {
    if (span_is_empty(span) || (span_size(span) > 1 && span_has(span, ','))) {
        write_one_cell(json, span);
        return;
    }
    buffer_append_text(json, "{\"value\":");
    write_word(json, span);
    buffer_append_char(json, '}');
}

static void write_many_cells(Buffer *json, Span span) {
    write_list(json, span_trim(span), ';', write_one_cell, "[]");
}

static void write_words(Buffer *json, Span span) {
    write_list(json, span, ',', write_word, "[]");
}

static void write_open(Buffer *json, Span span) {
    const char *dots = strstr(span.at, "..");
    if (!dots) {
        write_words(json, span);
        return;
    }
    buffer_append_text(json, "{\"min\":");
    write_number(json, (Span){span.at, dots});
    buffer_append_text(json, ",\"max\":");
    write_number(json, (Span){dots + 2, span.end});
    buffer_append_char(json, '}');
}

static void write_one_cost(Buffer *json, Span span) {
    const char *colon = memrchr(span.at, ':', span_size(span));
    write_word(json, (Span){span.at, colon ? colon : span.end});
    buffer_append_char(json, ':');
    write_number(json, (Span){colon ? colon + 1 : span.end, span.end});
}

static void write_costs(Buffer *json, Span span) {
    if (strchr(span.at, ':')) {
        write_list(json, span, ',', write_one_cost, "{}");
    } else {
        write_text(json, span);
    }
}

/* An object of the number before the first comma, and of the rest if there is any. */
static void write_two_members(Buffer *json, Span span, const char *first, const char *second,
                              WriteSpan *write_rest) {
    const char *comma = memchr(span.at, ',', span_size(span));
    buffer_printf(json, "{\"%s\":", first);
    write_number(json, (Span){span.at, comma ? comma : span.end});
    if (comma) {
        buffer_printf(json, ",\"%s\":", second);
        write_rest(json, (Span){comma + 1, span.end});
    }
    buffer_append_char(json, '}');
}

static void write_frame(Buffer *json, Span span) {
    write_two_members(json, span, "resolution", "origin", write_one_cell);
}

static void write_clearance(Buffer *json, Span span) {
    write_two_members(json, span, "distance", "cost", write_number);
}

static WriteSpan *const WRITERS[] = {
    [SYNTAX_TEXT] = write_text,
    [SYNTAX_NUMBER] = write_number,
    [SYNTAX_BOOLEAN] = write_boolean,
    [SYNTAX_CELL] = write_one_cell,
    [SYNTAX_CELLS] = write_many_cells,
    [SYNTAX_WORDS] = write_words,
    [SYNTAX_END] = write_end,
    [SYNTAX_OPEN] = write_open,
    [SYNTAX_COSTS] = write_costs,
    [SYNTAX_FRAME] = write_frame,
    [SYNTAX_CLEARANCE] = write_clearance,
};

bool option_parse(const char *text, OptionSyntax syntax, JsonParser *parser, Value *field,
                  Problem *problem) {
    Buffer json = {0};
    if (syntax != SYNTAX_TEXT && is_one_of(*text, "[{\"") && text[1]) {
        buffer_append_text(&json, text);
    } else {
        WRITERS[syntax](&json, (Span){text, text + strlen(text)});
    }
    JsonFault fault = {.status = MAZED_NO_MEMORY};
    if (buffer_text(&json)) {
        field->node = json_parse_document(parser, json.data, json.data + json.size, &fault);
    }
    buffer_free(&json);
    if (!field->node && problem_check(problem, fault.status)) {
        return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                          "`%s` in the query string opens as JSON but is not valid: %s",
                          field->name, excerpt_of(text, strlen(text)).text);
    }
    return field->node != NULL;
}
