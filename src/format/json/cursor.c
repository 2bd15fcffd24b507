#include "format/json/cursor.h"

#include "json/screen.h"

/* Up to here, digits and a power of ten are both exact, and their quotient is strtod()'s. */
enum { EXACT_DIGITS = 15 };

const CellValue NULL_CELL = {"null", 4, 0};

void cursor_start(CellCursor *cursor, const CellArray *array, const JsonParser *like) {
    *cursor = (CellCursor){.at = array->text,
                           .end = array->text_end,
                           .next = {array->tree},
                           .outer_depth = array->depth,
                           .parser = {.stop = like->stop, .max_values = like->max_values},
                           .meter = {.stop = like->stop}};
}

void cursor_finish(CellCursor *cursor) {
    json_parser_clear(&cursor->parser);
}

static bool fail(CellCursor *cursor, JsonFault fault) {
    cursor->failed = true;
    cursor->fault = fault;
    return false;
}

bool cursor_at_array(const CellCursor *cursor) {
    return cursor->at ? *cursor->at == '[' : cJSON_IsArray(cursor->next[cursor->level]);
}

static const cJSON *take_node(CellCursor *cursor) {
    const cJSON *node = cursor->next[cursor->level];
    cursor->next[cursor->level] = node->next;
    return node;
}

void cursor_enter(CellCursor *cursor) {
    if (cursor->at) {
        cursor->at++;
        cursor->at_first = true;
    } else {
        cursor->next[cursor->level + 1] = take_node(cursor)->child;
    }
    cursor->level++;
}

static bool more_text(CellCursor *cursor) {
    const char *at = json_skip_space(cursor->at);
    bool at_first = cursor->at_first;
    cursor->at_first = false;
    if (*at == ']') {
        cursor->at = at + 1;
        return false;
    }
    if (!at_first && *at != ',') {
        return fail(cursor, (JsonFault){.at = at});
    }
    const char *before = cursor->at;
    cursor->at = at_first ? at : json_skip_space(at + 1);
    MazedStatus status = stop_meter_add(&cursor->meter, 1 + (size_t)(cursor->at - before) / 16);
    return status == MAZED_OK || fail(cursor, (JsonFault){.status = status});
}

bool cursor_more(CellCursor *cursor) {
    bool more =
        !cursor->failed && (cursor->at ? more_text(cursor) : cursor->next[cursor->level] != NULL);
    cursor->level -= !more;
    return more;
}

size_t cursor_take_run(CellCursor *cursor, size_t max, CellRun *run) {
    run->bit_count = run->digit_count = 0;
    if (!cursor->at) {
        return 0;
    }
    max = max < LONGEST_RUN ? max : LONGEST_RUN;
    run->bit_count = bit_run_read(&cursor->spelling, &cursor->at, cursor->end, max, run->bits);
    const char *at = json_skip_space(cursor->at);
    size_t digits = 0;
    for (max -= run->bit_count; digits < max && *at >= '0' && *at <= '9' && at[1] == ',';) {
        run->digits[digits++] = *at;
        at = json_skip_space(at + 2);
    }
    run->digit_count = digits;
    cursor->meter.work += (size_t)(at - cursor->at) / 16 + run->bit_count / 16 + digits;
    cursor->at = at;
    return run->bit_count + digits;
}

size_t cursor_take_ids(CellCursor *cursor, uint32_t ids[LONGEST_RUN]) {
    enum { MOST_DIGITS = 9 };
    const char *at = cursor->at;
    size_t count = 0;
    while (at && count < LONGEST_RUN) {
        const char *end = at;
        uint32_t id = 0;
        for (; *end >= '0' && *end <= '9' && end - at < MOST_DIGITS; end++) {
            id = id * 10 + (uint32_t)(*end - '0');
        }
        if (end == at || *end != ',') {
            break;
        }
        ids[count++] = id;
        const char *next = json_skip_space(end + 1);
        cursor->meter.work += 1 + (size_t)(next - at) / 16;
        cursor->at = at = next;
    }
    return count;
}

static const char *read_digits(const char *text, uint64_t *number) {
    for (int count = 0; count <= EXACT_DIGITS && *text >= '0' && *text <= '9'; count++, text++) {
        *number = *number * 10 + (uint64_t)(*text - '0');
    }
    return text;
}

/* This and the next return the end of what they read, or NULL to leave the item to cJSON. */
static const char *read_plain_number(const char *text, double *number) {
    const char *first = text + (*text == '-');
    uint64_t digits = 0;
    const char *point = read_digits(first, &digits);
    const char *end = *point == '.' ? read_digits(point + 1, &digits) : point;
    if (point == first || end == point + 1 || end - first > EXACT_DIGITS) {
        return NULL;
    }
    double scale = *text == '-' ? -1 : 1;
    for (const char *place = point + 1; place < end; place++) {
        scale *= 10;
    }
    *number = (double)(int64_t)digits / scale;
    return end;
}

static const char *read_plain_item(const char *text, const char *end, CellValue *value) {
    if (*text == '"') {
        const char *last = json_skip_plain_text(text + 1, end);
        *value = (CellValue){.text = text + 1, .size = (size_t)(last - text - 1)};
        return *last == '"' ? last + 1 : NULL;
    }
    if (*text == 'n') {
        *value = NULL_CELL;
        return strncmp(text, NULL_CELL.text, NULL_CELL.size) == 0 ? text + NULL_CELL.size : NULL;
    }
    *value = cell_value_of_number(*text == 't');
    if (*text == 't' || *text == 'f') {
        const char *word = *text == 't' ? "true" : "false";
        return strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
    }
    return read_plain_number(text, &value->number);
}

static CursorItem item_of_node(const cJSON *node) {
    if (cJSON_IsString(node)) {
        return (CursorItem){.value = {node->valuestring, strlen(node->valuestring), 0}};
    }
    if (cJSON_IsNumber(node) || cJSON_IsBool(node)) {
        return (CursorItem){.value.number = cJSON_IsTrue(node) ? 1 : node->valuedouble};
    }
    return cJSON_IsNull(node) ? (CursorItem){.value = NULL_CELL} : (CursorItem){.other = node};
}

bool cursor_take_item(CellCursor *cursor, CursorItem *item) {
    if (!cursor->at) {
        *item = item_of_node(take_node(cursor));
        return true;
    }
    const char *after = read_plain_item(cursor->at, cursor->end, &item->value);
    if (after && (*after == ',' || *after == ']' || json_is_space(*after))) {
        cursor->meter.work += (size_t)(after - cursor->at) / 16;
        cursor->at = after;
        item->other = NULL;
        item->is_ascii = true;
        return true;
    }
    json_parser_clear(&cursor->parser);
    const char *start = cursor->at;
    JsonFault fault;
    const cJSON *node = json_parse_value(&cursor->parser, &cursor->at, cursor->end,
                                         cursor->outer_depth + cursor->level, &fault);
    if (!node) {
        return fail(cursor, fault);
    }
    cursor->meter.work += (size_t)(cursor->at - start);
    *item = item_of_node(node);
    return true;
}

size_t cursor_skip_rest(CellCursor *cursor) {
    size_t count = 0;
    for (; cursor_more(cursor); count++) {
        CellRun run;
        CursorItem item;
        count += cursor_take_run(cursor, LONGEST_RUN, &run);
        cursor_take_item(cursor, &item);
    }
    return count;
}
