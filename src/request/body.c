#include "request/body.h"

#include "base/array.h"
#include "format/json/document.h"
#include "json/screen.h"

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

const cJSON *json_body_parse(JsonParser *parser, const char *body, size_t size, bool fast_lane,
                             Problem *problem) {
    const char *text = skip_byte_order_mark(body);
    const char *end = body + size;
    JsonFault fault = {0};
    const cJSON *root =
        (fast_lane ? json_parse_with_cells : json_parse_document)(parser, text, end, &fault);
    if (!root) {
        json_describe_fault(parser, &fault, text, end, problem);
    }
    return root;
}
