#include "format/json/document.h"

#include "json/screen.h"

/* cJSON's parser never sets this flag, so it tells the node of a TextArray from any other. */
enum { TEXT_ARRAY = cJSON_Array | cJSON_IsReference };

typedef struct {
    cJSON node;
    CellArray cells;
} TextArray;

typedef struct {
    JsonParser *parser;
    JsonFault *fault;
    const char *at;
    const char *end;
    cJSON *open[JSON_MAX_DEPTH]; /* the objects and lists around `at` */
    int depth;
    size_t values;
    bool has_maze;
} Walk;

static bool is_key(const char *key, const char *name) {
    return key && strcmp(key, name) == 0;
}

static bool count_values(Walk *walk, size_t count) {
    walk->values += count;
    walk->fault->too_many_values = walk->values > walk->parser->max_values;
    return !walk->fault->too_many_values;
}

static void *new_node(Walk *walk, int type, size_t size) {
    cJSON *node = count_values(walk, 1) ? json_parser_alloc(walk->parser, size) : NULL;
    walk->fault->status = walk->parser->status;
    if (node) {
        *node = (cJSON){.type = type};
    }
    return node;
}

/* Checks the syntax, counts the items, and returns the end of the array or NULL. */
static const char *check_cells(JsonParser *parser, CellArray *cells, bool may_pack,
                               JsonFault *fault) {
    const char *after =
        may_pack ? packed_read(parser, cells->text, cells->text_end, &cells->packed) : NULL;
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
        uint32_t ids[LONGEST_RUN];
        cells->count += cursor_take_run(&cursor, LONGEST_RUN, &run);
        cells->count += cursor_take_ids(&cursor, ids);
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

static cJSON *take_cells(Walk *walk, bool may_pack) {
    TextArray *array = new_node(walk, TEXT_ARRAY, sizeof *array);
    if (!array) {
        return NULL;
    }
    array->cells = (CellArray){.text = walk->at, .text_end = walk->end, .depth = walk->depth};
    walk->at = check_cells(walk->parser, &array->cells, may_pack, walk->fault);
    return walk->at ? &array->node : NULL;
}

static cJSON *open_container(Walk *walk) {
    cJSON *node = new_node(walk, *walk->at == '{' ? cJSON_Object : cJSON_Array, sizeof *node);
    walk->open[walk->depth++] = node;
    walk->at++;
    return node;
}

static cJSON *take_with_cjson(Walk *walk) {
    return json_parse_value(walk->parser, &walk->at, walk->end, walk->depth, walk->fault);
}

/* `key` is NULL for the root, and for an item of a list of layers or chunks. */
static cJSON *take_value(Walk *walk, const char *key) {
    bool is_maze = walk->depth == 1 && is_key(key, "maze") && !walk->has_maze;
    walk->has_maze |= is_maze;
    char first = *walk->at;
    if (walk->depth < JSON_MAX_DEPTH - 2) {
        if (first == '[' && (is_maze || walk->depth == 0 || is_key(key, "data"))) {
            return take_cells(walk, !is_key(key, "data"));
        }
        if (first == '{' ? is_maze || !key
                         : first == '[' && (is_key(key, "layers") || is_key(key, "chunks"))) {
            return open_container(walk);
        }
    }
    cJSON *node = take_with_cjson(walk);
    return node && count_values(walk, walk->fault->values) ? node : NULL;
}

/* The screen may have plainer words for what stands there, such as a single quote. */
static bool refuse_syntax(Walk *walk, const char *start) {
    Screening screening = json_screen_value(start, walk->end, 0, walk->parser->stop);
    bool is_explained = screening.fault && screening.end <= walk->at;
    *walk->fault = (JsonFault){.status = screening.status,
                               .at = is_explained ? screening.end : walk->at,
                               .found = is_explained ? screening.fault : NULL};
    return false;
}

static bool take_mark(Walk *walk, char mark) {
    walk->at = json_skip_space(walk->at);
    bool is_there = *walk->at == mark;
    walk->at = json_skip_space(walk->at + is_there);
    return is_there;
}

/* Reads one member or item of the innermost container, or else its end. */
static bool take_step(Walk *walk, const char *start) {
    cJSON *parent = walk->open[walk->depth - 1];
    bool is_object = parent->type == cJSON_Object;
    if (take_mark(walk, is_object ? '}' : ']')) {
        walk->depth--;
        return true;
    }
    if ((parent->child && !take_mark(walk, ',')) || (is_object && *walk->at != '"')) {
        return refuse_syntax(walk, start);
    }
    const cJSON *key = is_object ? take_with_cjson(walk) : NULL;
    if (is_object && !(key && (take_mark(walk, ':') || refuse_syntax(walk, start)))) {
        return false;
    }
    cJSON *value = take_value(walk, key ? key->valuestring : NULL);
    if (value) {
        value->string = key ? key->valuestring : NULL;
        cJSON_AddItemToArray(parent, value);
    }
    return value != NULL;
}

const cJSON *json_parse_with_cells(JsonParser *parser, const char *text, const char *end,
                                   JsonFault *fault) {
    const char *start = json_skip_space(text);
    Walk walk = {.parser = parser, .fault = fault, .at = start, .end = end};
    *fault = (JsonFault){0};
    const cJSON *root = take_value(&walk, NULL);
    while (root && walk.depth > 0) {
        root = take_step(&walk, start) ? root : NULL;
    }
    return root && json_check_end(walk.at, end, fault) ? root : NULL;
}

CellArray cell_array_of(const cJSON *array) {
    if (array->type == TEXT_ARRAY) {
        return ((const TextArray *)array)->cells;
    }
    return (CellArray){.tree = array, .count = (size_t)cJSON_GetArraySize(array)};
}

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

bool json_is_ldtk_file(const cJSON *node) {
    return cJSON_IsObject(node) && (member(node, "layerInstances") ||
                                    (member(node, "jsonVersion") && member(node, "levels")));
}

bool json_is_level_file(const cJSON *node) {
    if (!cJSON_IsObject(node) || member(node, "maze") || member(node, "map") ||
        member(node, "data")) {
        return false;
    }
    return (member(node, "layers") && (member(node, "width") || member(node, "tilesets"))) ||
           is_key(cJSON_GetStringValue(member(node, "type")), "tileset") ||
           member(node, "tilecount") || json_is_ldtk_file(node);
}
