#include "format/level/tiled_json.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "json/read.h"
#include "json/screen.h"

enum { TILESET_MOST_VALUES = 1 << 21 };

/* Returns where to look next. */
static char *quote_tiles(char *after_key) {
    char *colon = (char *)json_skip_space(after_key);
    char *first = *colon == ':' ? (char *)json_skip_space(colon + 1) : colon;
    if (*colon != ':' || *first != '[') {
        return first;
    }
    char *last = first + 1 + strspn(first + 1, "0123456789, \t\r\n");
    if (*last == ']') {
        *first = *last = '"';
        for (char *at = first; at < last; at++) {
            *at = (char)(*at < ' ' ? ' ' : *at);
        }
    }
    return last;
}

/* The copy keeps every offset, so a fault can be shown in the original. */
const cJSON *tiled_json_parse(JsonParser *parser, const char *text, const char *end,
                              JsonFault *fault) {
    static const char KEY[] = "\"data\"";
    size_t size = (size_t)(end - text);
    char *copy = memory_alloc(size + 1, 1);
    if (!copy) {
        *fault = (JsonFault){.status = MAZED_NO_MEMORY};
        return NULL;
    }
    memcpy(copy, text, size + 1);
    for (char *at = copy; (at = strstr(at, KEY));) {
        at = quote_tiles(at + strlen(KEY));
    }
    const cJSON *root = json_parse_document(parser, copy, copy + size, fault);
    fault->at = text + (fault->at - copy);
    memory_free(copy);
    return root;
}

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

static const cJSON *first_in(const cJSON *object, const char *name) {
    const cJSON *list = member(object, name);
    return list ? list->child : NULL;
}

/* "" unless it is a string. */
static const char *text_in(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(member(object, name));
    return text ? text : "";
}

static bool is_of_type(const cJSON *object, const char *type) {
    return strcmp(text_in(object, "type"), type) == 0;
}

static bool is_whole_between(const cJSON *node, double min, double max) {
    return cJSON_IsNumber(node) && node->valuedouble >= min && node->valuedouble <= max &&
           node->valuedouble == floor(node->valuedouble);
}

/* Leaves `number` alone if the member is absent. */
static bool read_member(Level *level, const cJSON *object, const char *name, int32_t min,
                        int32_t *number) {
    const cJSON *node = member(object, name);
    if (node && !is_whole_between(node, min, INT32_MAX)) {
        return level_fail(level,
                          "In this Tiled file, \"%s\" is %s, where a whole number from %d belongs.",
                          name, describe_node(node).text, min);
    }
    *number = node ? (int32_t)node->valuedouble : *number;
    return true;
}

static bool add_property(Level *level, size_t tileset, int32_t tile, const char *name,
                         const cJSON *value) {
    char number[DECIMAL_ROOM];
    const char *text = cJSON_IsBool(value) ? (cJSON_IsTrue(value) ? "true" : "false")
                       : cJSON_IsObject(value) || cJSON_IsArray(value)
                           ? COMPOUND_VALUE
                           : cJSON_GetStringValue(value);
    if (cJSON_IsNumber(value)) {
        snprintf(number, sizeof number, "%.17g", value->valuedouble);
        text = number;
    }
    return level_add_property(level, tileset, (uint32_t)tile, name, text ? text : "");
}

/* Before Tiled 1.2 they were an object, by name. */
static bool add_properties(Level *level, size_t tileset, int32_t tile, const cJSON *first) {
    for (const cJSON *each = first; each; each = each->next) {
        if (!add_property(level, tileset, tile, each->string ? each->string : text_in(each, "name"),
                          each->string ? each : member(each, "value"))) {
            return false;
        }
    }
    return true;
}

static bool add_tiles(Level *level, size_t tileset, const cJSON *object) {
    bool ok = true;
    for (const cJSON *tile = first_in(object, "tiles"); ok && tile; tile = tile->next) {
        int32_t id = 0;
        ok = read_member(level, tile, "id", 0, &id) &&
             add_properties(level, tileset, id, first_in(tile, "properties"));
    }
    for (const cJSON *tile = first_in(object, "tileproperties"); ok && tile; tile = tile->next) {
        unsigned long id = tile->string ? strtoul(tile->string, NULL, 10) : ULONG_MAX;
        ok = id > TILE_ID_MASK || add_properties(level, tileset, (int32_t)id, tile->child);
    }
    return ok;
}

static bool add_tilesets(Level *level, const cJSON *map) {
    size_t index = 0;
    for (const cJSON *tileset = first_in(map, "tilesets"); tileset; tileset = tileset->next) {
        int32_t first_id = 1;
        if (!read_member(level, tileset, "firstgid", 0, &first_id) ||
            !level_add_tileset(level, (uint32_t)first_id, text_in(tileset, "source")) ||
            !add_tiles(level, index++, tileset)) {
            return false;
        }
    }
    return true;
}

/* `object` is the layer itself, or one of its chunks. */
static bool add_chunk(Level *level, const cJSON *layer, const cJSON *object) {
    Chunk chunk = {.width = level->width, .height = level->height};
    if (!read_member(level, object, "x", INT32_MIN, &chunk.x) ||
        !read_member(level, object, "y", INT32_MIN, &chunk.y) ||
        !read_member(level, object, "width", 0, &chunk.width) ||
        !read_member(level, object, "height", 0, &chunk.height) ||
        !level_begin_chunk(level, chunk, text_in(layer, "encoding"),
                           text_in(layer, "compression"))) {
        return false;
    }
    buffer_append_text(&level->text, text_in(object, "data"));
    for (const cJSON *tile = first_in(object, "data"); tile; tile = tile->next) {
        if (!is_whole_between(tile, INT32_MIN, UINT32_MAX)) {
            return level_fail(level, "A layer has %s where a tile's number belongs.",
                              describe_node(tile).text);
        }
        buffer_append_int(&level->text, (int64_t)tile->valuedouble);
        buffer_append_char(&level->text, ',');
    }
    return level_end_chunk(level);
}

static bool add_chunks(Level *level, const cJSON *layer) {
    if (!member(layer, "chunks") && (member(layer, "data") || !level->is_infinite)) {
        return add_chunk(level, layer, layer);
    }
    level->is_infinite = true;
    for (const cJSON *chunk = first_in(layer, "chunks"); chunk; chunk = chunk->next) {
        if (!add_chunk(level, layer, chunk)) {
            return false;
        }
    }
    return true;
}

static LayerKind kind_of(const cJSON *layer) {
    if (is_of_type(layer, "tilelayer") || member(layer, "data") || member(layer, "chunks")) {
        return LAYER_TILES;
    }
    return member(layer, "layers") ? LAYER_GROUP : LAYER_OTHER;
}

static bool add_layers(Level *level, const cJSON *map) {
    struct {
        const cJSON *next;
        size_t group;
    } open[JSON_MAX_DEPTH] = {{first_in(map, "layers"), NO_GROUP}};
    for (size_t depth = 1; depth > 0;) {
        const cJSON *layer = open[depth - 1].next;
        if (!layer) {
            depth--;
            continue;
        }
        open[depth - 1].next = layer->next;
        LayerKind kind = kind_of(layer);
        if (!level_add_layer(level, text_in(layer, "name"), kind, open[depth - 1].group) ||
            (kind == LAYER_TILES && !add_chunks(level, layer))) {
            return false;
        }
        if (kind == LAYER_GROUP) {
            open[depth].next = first_in(layer, "layers");
            open[depth++].group = LEVEL_COUNT(level, layers, Layer) - 1;
        }
    }
    return true;
}

static bool is_tileset(const cJSON *node) {
    return is_of_type(node, "tileset") || member(node, "tilecount");
}

bool tiled_json_is_file(const cJSON *node) {
    return !member(node, "maze") && !member(node, "map") && !member(node, "data") &&
           ((member(node, "layers") && (member(node, "width") || member(node, "tilesets"))) ||
            is_tileset(node));
}

bool tiled_json_read(const cJSON *map, const ReadOptions *options, Maze *maze, Problem *problem) {
    Level level = level_new(options, problem);
    level.is_infinite = cJSON_IsTrue(member(map, "infinite"));
    bool ok = (member(map, "layers") || level_refuse_tileset(&level)) &&
              read_member(&level, map, "width", 0, &level.width) &&
              read_member(&level, map, "height", 0, &level.height) &&
              level_set_orientation(&level, text_in(map, "orientation"),
                                    text_in(map, "staggeraxis"), text_in(map, "staggerindex")) &&
              add_tilesets(&level, map) && add_layers(&level, map) && level_make_maze(&level, maze);
    level_free(&level);
    return ok;
}

bool tiled_json_add_tileset(Level *level, size_t tileset, Span text) {
    JsonParser parser = {.stop = level->options->stop, .max_values = TILESET_MOST_VALUES};
    JsonFault fault = {0};
    const cJSON *root = json_parse_document(&parser, text.at, text.end, &fault);
    if (!root) {
        json_describe_fault(&parser, &fault, text.at, text.end, level->problem);
    }
    bool ok = root &&
              (!member(root, "layers") || level_fail(level, "This is a map, not a tileset.")) &&
              add_tiles(level, tileset, root);
    json_parser_clear(&parser);
    return ok;
}
