#include "request/body.h"

#include "base/array.h"
#include "format/level/tiled_json.h"
#include "json/screen.h"

static const char STAND_IN[] = "[]";

static const char *skip_byte_order_mark(const char *body) {
    return strncmp(body, "\xef\xbb\xbf", 3) == 0 ? body + 3 : body;
}

/* Python's has True, False or single quotes from its first cell. numpy's has several cells and not
 * one comma, which no JSON can. */
static bool is_printed_matrix(const char *matrix) {
    const char *cell = matrix + strspn(matrix, "[ \t\r\n");
    if (*cell == '\'' || strncmp(cell, "True", 4) == 0 || strncmp(cell, "False", 5) == 0) {
        return true;
    }
    if (strpbrk(cell, ",\"{")) {
        return false;
    }
    const char *after = cell + strcspn(cell, "] \t\r\n");
    return after[strspn(after, "] \t\r\n")] != '\0';
}

bool body_is_json(const char *body) {
    const char *first = json_skip_space(skip_byte_order_mark(body));
    if (*first != '[' && *first != '{') {
        return false;
    }
    char second = *json_skip_space(first + 1);
    return *first == '{' ? second != '{'
                         : (second == '[' || second == '"') && !is_printed_matrix(first);
}

bool body_is_source_code(const char *body) {
    static const char *const WORDS[] = {"#", "inf", "Inf", "None", "True", "False"};
    if (*json_skip_space(skip_byte_order_mark(body)) != '[') {
        return false;
    }
    bool found = strstr(body, "//") || strstr(body, "/*");
    bool has_strings = strchr(body, '"');
    for (size_t i = 0; i < COUNT_OF(WORDS) && !found && !has_strings; i++) {
        found = strstr(body, WORDS[i]) != NULL;
    }
    return found;
}

/* The value of the object's first member of that name. NULL if there is none, or if anything odd
 * comes before it: cJSON then gets the whole body. */
static const char *find_member(const char *object, const char *end, const char *name,
                               const MazedStop *stop) {
    size_t name_size = strlen(name);
    for (const char *at = object; *at == (at == object ? '{' : ',');) {
        const char *key = json_skip_space(at + 1);
        const char *key_end = *key == '"' ? json_skip_plain_text(key + 1, end) : key;
        const char *colon = *key_end == '"' ? json_skip_space(key_end + 1) : NULL;
        if (!colon || *colon != ':') {
            return NULL;
        }
        const char *value = json_skip_space(colon + 1);
        if ((size_t)(key_end - key - 1) == name_size && memcmp(key + 1, name, name_size) == 0) {
            return value;
        }
        Screening screening = json_screen_value(value, end, 0, stop);
        if (screening.fault) {
            return NULL;
        }
        at = json_skip_space(screening.end);
    }
    return NULL;
}

static CellArray find_cells(const char *text, const char *end, const MazedStop *stop) {
    static const char *const NAMES[] = {"maze", "data"};
    CellArray cells = {.text = json_skip_space(text), .text_end = end};
    if (*cells.text == '{' && !strstr(text, "\"maze\"")) {
        return (CellArray){0}; /* which spares a batch on a stored map a second screening */
    }
    for (; cells.text && *cells.text == '{' && cells.depth < 2; cells.depth++) {
        cells.text = find_member(cells.text, end, NAMES[cells.depth], stop);
    }
    return cells.text && *cells.text == '[' ? cells : (CellArray){0};
}

/* Checks the syntax, counts the items, and returns the end of the array or NULL. */
static const char *check_cells(JsonParser *parser, CellArray *cells, JsonFault *fault) {
    const char *after = packed_read(parser, cells->text, cells->text_end, &cells->packed);
    if (after || parser->status != MAZED_OK) {
        cells->count = cells->packed.rows;
        fault->status = parser->status;
        return after;
    }
    CellCursor cursor;
    cursor_start(&cursor, cells, parser);
    for (cursor_enter(&cursor); cursor_more(&cursor); cells->count++) {
        CellRun run;
        CursorItem item;
        cells->count += cursor_take_run(&cursor, LONGEST_RUN, &run);
        if (cursor_at_array(&cursor)) {
            cursor_enter(&cursor);
            cursor_skip_rest(&cursor);
        } else {
            cursor_take_item(&cursor, &item);
        }
    }
    *fault = cursor.fault;
    cursor_finish(&cursor);
    return cursor.failed ? NULL : cursor.at;
}

static const cJSON *parse_around_cells(JsonParser *parser, const char *text, CellArray *cells,
                                       JsonFault *fault) {
    const char *after = check_cells(parser, cells, fault);
    if (!after) {
        return NULL;
    }
    size_t size_before = (size_t)(cells->text - text);
    Buffer rest = {0};
    buffer_append(&rest, text, size_before);
    buffer_append_text(&rest, STAND_IN);
    buffer_append(&rest, after, (size_t)(cells->text_end - after));
    const cJSON *root = NULL;
    if (buffer_text(&rest)) {
        root = json_parse_document(parser, rest.data, rest.data + rest.size, fault);
        size_t offset = (size_t)(fault->at - rest.data);
        size_t resumes = size_before + strlen(STAND_IN);
        fault->at = offset < resumes ? text + offset : after + (offset - resumes);
    } else {
        fault->status = MAZED_NO_MEMORY;
    }
    buffer_free(&rest);
    return root;
}

bool json_body_parse(JsonParser *parser, const char *body, size_t size, bool fast_lane,
                     JsonBody *json, Problem *problem) {
    const char *text = skip_byte_order_mark(body);
    const char *end = body + size;
    JsonFault fault = {0};
    json->cells = fast_lane ? find_cells(text, end, parser->stop) : (CellArray){0};
    json->root = json->cells.text ? parse_around_cells(parser, text, &json->cells, &fault)
                 : fast_lane && strstr(text, "\"tilesets\"")
                     ? tiled_json_parse(parser, text, end, &fault)
                     : json_parse_document(parser, text, end, &fault);
    if (!json->root) {
        json_describe_fault(parser, &fault, text, end, problem);
    }
    return json->root != NULL;
}
