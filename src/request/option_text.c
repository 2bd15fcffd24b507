#include "request/option_text.h"

#include <math.h>

#include "base/span.h"
#include "format/legend.h"

typedef struct {
    JsonParser *parser;
    size_t nodes_left;
} Tree;

/* Each returns NULL once the parser or the tree has no room left. */
typedef cJSON *ParseSpan(Tree *tree, Span span);

static cJSON *new_node(Tree *tree, int type) {
    cJSON *node = tree->nodes_left ? json_parser_alloc(tree->parser, sizeof *node) : NULL;
    if (node) {
        tree->nodes_left--;
        *node = (cJSON){.type = type};
    }
    return node;
}

static char *copy_text(Tree *tree, Span span) {
    char *text = json_parser_alloc(tree->parser, span_size(span) + 1);
    if (text) {
        memcpy(text, span.at, span_size(span));
        text[span_size(span)] = '\0';
    }
    return text;
}

static cJSON *named(const char *name, cJSON *node) {
    if (!name || !node) {
        return NULL;
    }
    node->string = (char *)name;
    return node;
}

/* An object of one member, or of two that are the same. */
static cJSON *new_object(Tree *tree, cJSON *first, cJSON *last) {
    cJSON *object = first && last ? new_node(tree, cJSON_Object) : NULL;
    if (object) {
        object->child = first;
        first->next = first == last ? NULL : last;
    }
    return object;
}

static CellValue value_of(Span span) {
    span = span_trim(span);
    return cell_value_of_text(span.at, span_size(span));
}

/* An item of a list, without the spaces around it, unless it is a space itself. */
static Span word_of(Span span) {
    Span word = span_trim(span);
    return span_is_empty(word) ? span_head(span, 1) : word;
}

static cJSON *parse_text(Tree *tree, Span span) {
    cJSON *node = new_node(tree, cJSON_String);
    return node && (node->valuestring = copy_text(tree, span)) ? node : NULL;
}

static cJSON *parse_word(Tree *tree, Span span) {
    return parse_text(tree, word_of(span));
}

/* What is no number stays a string, for the field's reader to refuse. */
static cJSON *parse_number(Tree *tree, Span span) {
    CellValue value = value_of(span);
    if (value.text || !isfinite(value.number)) {
        return parse_text(tree, span);
    }
    cJSON *node = new_node(tree, cJSON_Number);
    if (node) {
        node->valuedouble = value.number;
    }
    return node;
}

static cJSON *parse_boolean(Tree *tree, Span span) {
    CellValue value = span_is_empty(span) ? cell_value_of_number(1) : value_of(span);
    if (value.text || (value.number != 0 && value.number != 1)) {
        return parse_text(tree, span);
    }
    return new_node(tree, value.number == 1 ? cJSON_True : cJSON_False);
}

static cJSON *parse_list(Tree *tree, Span span, char separator, ParseSpan *parse_item, int type) {
    cJSON *list = new_node(tree, type);
    for (cJSON **link = list ? &list->child : NULL; link && !span_is_empty(span);) {
        const char *next = memchr(span.at, separator, span_size(span));
        *link = parse_item(tree, (Span){span.at, next ? next : span.end});
        if (!*link) {
            return NULL;
        }
        link = &(*link)->next;
        span.at = next ? next + 1 : span.end;
    }
    return list;
}

static cJSON *parse_cell(Tree *tree, Span span) {
    return parse_list(tree, span, ',', parse_number, cJSON_Array);
}

/* A cell, the rectangle R,C..R,C, or the cells R,C~D around one. */
static cJSON *parse_place(Tree *tree, Span span) {
    const char *tilde = memchr(span.at, '~', span_size(span));
    if (tilde) {
        cJSON *cell = named("cell", parse_cell(tree, (Span){span.at, tilde}));
        return new_object(tree, cell,
                          named("within", parse_number(tree, (Span){tilde + 1, span.end})));
    }
    const char *dots = span_find_text(span, "..");
    if (!dots) {
        return parse_cell(tree, span);
    }
    cJSON *rect = named("rect", parse_cell(tree, (Span){span.at, dots}));
    cJSON *last = parse_cell(tree, (Span){dots + 2, span.end});
    if (!rect || !last) {
        return NULL;
    }
    if (cJSON_GetArraySize(rect) == 2) {
        rect->child->next->next = last->child;
    }
    return new_object(tree, rect, rect);
}

static cJSON *parse_end(Tree *tree, Span span) {
    if (span_is_empty(span) || (span_size(span) > 1 && span_has(span, ','))) {
        return parse_place(tree, span);
    }
    cJSON *value = named("value", parse_word(tree, span));
    return new_object(tree, value, value);
}

static cJSON *parse_cells(Tree *tree, Span span) {
    return parse_list(tree, span_trim(span), ';', parse_place, cJSON_Array);
}

static cJSON *parse_words(Tree *tree, Span span) {
    return parse_list(tree, span, ',', parse_word, cJSON_Array);
}

static cJSON *parse_open(Tree *tree, Span span) {
    const char *dots = span_find_text(span, "..");
    if (!dots) {
        return parse_words(tree, span);
    }
    cJSON *min = named("min", parse_number(tree, (Span){span.at, dots}));
    return new_object(tree, min, named("max", parse_number(tree, (Span){dots + 2, span.end})));
}

static cJSON *parse_cost(Tree *tree, Span span) {
    const char *colon = memrchr(span.at, ':', span_size(span));
    const char *value = copy_text(tree, word_of((Span){span.at, colon ? colon : span.end}));
    return named(value, parse_number(tree, (Span){colon ? colon + 1 : span.end, span.end}));
}

static cJSON *parse_costs(Tree *tree, Span span) {
    return span_has(span, ':') ? parse_list(tree, span, ',', parse_cost, cJSON_Object)
                               : parse_text(tree, span);
}

/* An object of the number before the first comma, and of the rest if there is any. */
static cJSON *parse_two_members(Tree *tree, Span span, const char *first_name,
                                const char *rest_name, ParseSpan *parse_rest) {
    const char *comma = memchr(span.at, ',', span_size(span));
    cJSON *first = named(first_name, parse_number(tree, (Span){span.at, comma ? comma : span.end}));
    return new_object(tree, first,
                      comma ? named(rest_name, parse_rest(tree, (Span){comma + 1, span.end}))
                            : first);
}

static cJSON *parse_frame(Tree *tree, Span span) {
    static const char Y_DOWN[] = ",y_down";
    bool y_down = span_has_text(span_tail(span, strlen(Y_DOWN)), Y_DOWN);
    span.end -= y_down ? strlen(Y_DOWN) : 0;
    cJSON *frame = parse_two_members(tree, span, "resolution", "origin", parse_cell);
    cJSON *flag = named("y_down", new_node(tree, y_down ? cJSON_True : cJSON_False));
    if (!frame || !flag) {
        return NULL;
    }
    flag->next = frame->child;
    frame->child = flag;
    return frame;
}

static cJSON *parse_clearance(Tree *tree, Span span) {
    return parse_two_members(tree, span, "distance", "cost", parse_number);
}

static ParseSpan *const PARSERS[] = {
    [SYNTAX_TEXT] = parse_text,
    [SYNTAX_NUMBER] = parse_number,
    [SYNTAX_BOOLEAN] = parse_boolean,
    [SYNTAX_CELL] = parse_cell,
    [SYNTAX_CELLS] = parse_cells,
    [SYNTAX_WORDS] = parse_words,
    [SYNTAX_END] = parse_end,
    [SYNTAX_OPEN] = parse_open,
    [SYNTAX_COSTS] = parse_costs,
    [SYNTAX_FRAME] = parse_frame,
    [SYNTAX_CLEARANCE] = parse_clearance,
};

bool option_parse(const char *text, OptionSyntax syntax, JsonParser *parser, Value *field,
                  Problem *problem) {
    Span span = {text, text + strlen(text)};
    JsonFault fault;
    if (syntax != SYNTAX_TEXT && is_one_of(*text, "[{\"") && text[1]) {
        field->node = json_parse_document(parser, span.at, span.end, &fault);
    } else {
        Tree tree = {parser, parser->max_values};
        field->node = PARSERS[syntax](&tree, span);
        fault = (JsonFault){.status = parser->status, .too_many_values = tree.nodes_left == 0};
    }
    if (field->node) {
        return true;
    }
    if (fault.status != MAZED_OK || fault.too_many_values) {
        json_describe_fault(parser, &fault, span.at, span.end, problem);
        return false;
    }
    return value_fail(field, problem, PROBLEM_INVALID_FIELD,
                      "`%s` in the query string opens as JSON but is not valid: %s", field->name,
                      excerpt_of(text, span_size(span)).text);
}
