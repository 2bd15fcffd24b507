#include "format/level/tmx.h"

#include <expat.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/memory.h"

enum { SLICE_BYTES = 1 << 20 };

/* What an element is to us, which depends on where it stands. */
typedef enum {
    IN_UNKNOWN,
    IN_MAP_FILE,
    IN_TILESET_FILE,
    IN_GROUP, /* the map is one too */
    IN_LAYER,
    IN_DATA,
    IN_CHUNK,
    IN_TILESET,
    IN_TILE,
    IN_PROPERTIES,
} Place;

typedef struct {
    Level *level;
    XML_Parser parser;
    bool failed;
    size_t depth;
    struct {
        Place place;
        size_t group;
    } open[LEVEL_MOST_DEPTH];
    const char **attributes; /* of the element being opened */
    Chunk whole_layer;
    char encoding[16];
    char compression[16];
    bool in_tiles; /* a chunk has begun */
    size_t tileset;
    int32_t tile;
} TmxReader;

static const char *attribute(const TmxReader *reader, const char *name) {
    for (const char **pair = reader->attributes; *pair; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return "";
}

static unsigned long line_of(const TmxReader *reader) {
    return XML_GetCurrentLineNumber(reader->parser);
}

/* Leaves `number` alone if the attribute is absent. */
static bool read_number(TmxReader *reader, const char *name, int32_t min, int32_t *number) {
    const char *text = attribute(reader, name);
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*text && (*end || value < min || value > INT32_MAX)) {
        return level_fail(reader->level,
                          "At line %lu, %s is \"%s\", where a whole number from %d belongs.",
                          line_of(reader), name, excerpt_of(text, strlen(text)).text, min);
    }
    *number = *text ? (int32_t)value : *number;
    return true;
}

static bool read_rectangle(TmxReader *reader, Chunk *chunk) {
    return read_number(reader, "x", INT32_MIN, &chunk->x) &&
           read_number(reader, "y", INT32_MIN, &chunk->y) &&
           read_number(reader, "width", 0, &chunk->width) &&
           read_number(reader, "height", 0, &chunk->height);
}

static bool open_map(TmxReader *reader) {
    Level *level = reader->level;
    level->is_infinite = strcmp(attribute(reader, "infinite"), "1") == 0;
    return read_number(reader, "width", 0, &level->width) &&
           read_number(reader, "height", 0, &level->height) &&
           level_set_orientation(level, attribute(reader, "orientation"),
                                 attribute(reader, "staggeraxis"),
                                 attribute(reader, "staggerindex"));
}

static bool add_layer(TmxReader *reader, LayerKind kind) {
    return level_add_layer(reader->level, attribute(reader, "name"), kind,
                           reader->open[reader->depth].group);
}

static bool open_group(TmxReader *reader) {
    bool ok = add_layer(reader, LAYER_GROUP);
    reader->open[reader->depth].group = LEVEL_COUNT(reader->level, layers, Layer) - 1;
    return ok;
}

static bool open_other_layer(TmxReader *reader) {
    return add_layer(reader, LAYER_OTHER);
}

static bool open_layer(TmxReader *reader) {
    reader->whole_layer = (Chunk){.width = reader->level->width, .height = reader->level->height};
    return add_layer(reader, LAYER_TILES) && read_rectangle(reader, &reader->whole_layer);
}

static bool begin_tiles(TmxReader *reader, Chunk chunk) {
    reader->in_tiles = true;
    return level_begin_chunk(reader->level, chunk, reader->encoding, reader->compression);
}

static bool open_data(TmxReader *reader) {
    strncpy(reader->encoding, attribute(reader, "encoding"), sizeof reader->encoding - 1);
    strncpy(reader->compression, attribute(reader, "compression"), sizeof reader->compression - 1);
    return reader->level->is_infinite || begin_tiles(reader, reader->whole_layer);
}

static bool open_chunk(TmxReader *reader) {
    Chunk chunk = {0};
    if (!reader->level->is_infinite) {
        return level_fail(reader->level, "Line %lu has a chunk, but the map is not infinite.",
                          line_of(reader));
    }
    return read_rectangle(reader, &chunk) && begin_tiles(reader, chunk);
}

/* The oldest encoding has an element for each tile. */
static bool open_placed_tile(TmxReader *reader) {
    const char *id = attribute(reader, "gid");
    if (reader->in_tiles) {
        buffer_append_text(&reader->level->text, *id ? id : "0");
        buffer_append_char(&reader->level->text, ',');
    }
    return true;
}

static bool open_tileset(TmxReader *reader) {
    int32_t first_id = 1;
    reader->tileset = LEVEL_COUNT(reader->level, tilesets, Tileset);
    return read_number(reader, "firstgid", 0, &first_id) &&
           level_add_tileset(reader->level, (uint32_t)first_id, attribute(reader, "source"));
}

static bool open_tile(TmxReader *reader) {
    reader->tile = 0;
    return read_number(reader, "id", 0, &reader->tile);
}

static bool open_property(TmxReader *reader) {
    const char *type = attribute(reader, "type");
    bool is_compound = strcmp(type, "class") == 0 || strcmp(type, "list") == 0;
    return level_add_property(reader->level, reader->tileset, (uint32_t)reader->tile,
                              attribute(reader, "name"),
                              is_compound ? COMPOUND_VALUE : attribute(reader, "value"));
}

static const struct {
    const char *name;
    Place parent;
    Place place;
    bool (*open)(TmxReader *reader);
} ELEMENTS[] = {
    {"tile", IN_DATA, IN_UNKNOWN, open_placed_tile},
    {"tile", IN_CHUNK, IN_UNKNOWN, open_placed_tile},
    {"map", IN_MAP_FILE, IN_GROUP, open_map},
    {"group", IN_GROUP, IN_GROUP, open_group},
    {"objectgroup", IN_GROUP, IN_UNKNOWN, open_other_layer},
    {"imagelayer", IN_GROUP, IN_UNKNOWN, open_other_layer},
    {"layer", IN_GROUP, IN_LAYER, open_layer},
    {"data", IN_LAYER, IN_DATA, open_data},
    {"chunk", IN_DATA, IN_CHUNK, open_chunk},
    {"tileset", IN_GROUP, IN_TILESET, open_tileset},
    {"tileset", IN_TILESET_FILE, IN_TILESET, NULL},
    {"tile", IN_TILESET, IN_TILE, open_tile},
    {"properties", IN_TILE, IN_PROPERTIES, NULL},
    {"property", IN_PROPERTIES, IN_UNKNOWN, open_property},
};

static bool open_element(TmxReader *reader, const char *name) {
    if (reader->depth + 1 == COUNT_OF(reader->open)) {
        return level_fail(reader->level, "At line %lu, elements lie more than %zu deep.",
                          line_of(reader), reader->depth);
    }
    Place parent = reader->open[reader->depth].place;
    reader->depth++;
    reader->open[reader->depth] = reader->open[reader->depth - 1];
    reader->open[reader->depth].place = IN_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++) {
        if (ELEMENTS[i].parent == parent && strcmp(ELEMENTS[i].name, name) == 0) {
            reader->open[reader->depth].place = ELEMENTS[i].place;
            return !ELEMENTS[i].open || ELEMENTS[i].open(reader);
        }
    }
    if (parent == IN_MAP_FILE && strcmp(name, "tileset") == 0) {
        return level_refuse_tileset(reader->level);
    }
    return reader->depth > 1 ||
           level_fail(reader->level, "This is XML that opens with <%s>, and so no Tiled %s.",
                      excerpt_of(name, strlen(name)).text,
                      parent == IN_MAP_FILE ? "map" : "tileset");
}

/* The library may still call a handler after it is told to stop. */
static void stop_unless(TmxReader *reader, bool ok) {
    if (!ok) {
        reader->failed = true;
        XML_StopParser(reader->parser, XML_FALSE);
    }
}

static void on_start(void *data, const char *name, const char **attributes) {
    TmxReader *reader = data;
    reader->attributes = attributes;
    stop_unless(reader, !reader->failed && open_element(reader, name));
}

static void on_end(void *data, const char *name) {
    (void)name;
    TmxReader *reader = data;
    if (!reader->failed && reader->open[reader->depth--].place != IN_UNKNOWN && reader->in_tiles) {
        reader->in_tiles = false;
        stop_unless(reader, level_end_chunk(reader->level));
    }
}

static void on_text(void *data, const char *text, int size) {
    TmxReader *reader = data;
    if (reader->in_tiles) {
        buffer_append(&reader->level->text, text, (size_t)size);
    } else if (reader->open[reader->depth].place == IN_DATA && !reader->failed &&
               !span_is_empty(span_trim_start((Span){text, text + size}, " \t\r\n"))) {
        stop_unless(reader, level_fail(reader->level,
                                       "The map is infinite, but line %lu has tiles in no chunk.",
                                       line_of(reader)));
    }
}

/* Old maps name an outer DTD, which is never fetched. Only an inner one could declare entities. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
                       int has_declarations) {
    (void)name, (void)system, (void)public;
    TmxReader *reader = data;
    stop_unless(reader, !has_declarations ||
                            level_fail(reader->level,
                                       "The DOCTYPE of this XML has declarations of its own. No "
                                       "entity is expanded here, and Tiled writes none."));
}

static void *allocate(size_t size) {
    return memory_alloc(size, 1);
}

static void *resize(void *block, size_t size) {
    return memory_resize(block, size, 1);
}

static bool explain_fault(const TmxReader *reader) {
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    if (reader->failed) {
        return false;
    }
    return error == XML_ERROR_NO_MEMORY
               ? problem_no_memory(reader->level->problem)
               : level_fail(reader->level, "This is not valid XML: at line %lu, %s.",
                            line_of(reader), XML_ErrorString(error));
}

static bool parse(Level *level, Place root, size_t tileset, Span text) {
    static const XML_Memory_Handling_Suite MEMORY = {allocate, resize, memory_free};
    TmxReader reader = {.level = level,
                        .parser = XML_ParserCreate_MM(NULL, &MEMORY, NULL),
                        .open = {{root, NO_GROUP}},
                        .tileset = tileset};
    if (!reader.parser) {
        return problem_no_memory(level->problem);
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    text = span_trim_start(text, " \t\r\n");
    bool ok;
    do {
        Span slice = span_head(text, SLICE_BYTES);
        text.at = slice.end;
        ok = XML_Parse(reader.parser, slice.at, (int)span_size(slice), span_is_empty(text))
                 ? level_go_on(level, span_size(slice))
                 : explain_fault(&reader);
    } while (ok && !span_is_empty(text));
    XML_ParserFree(reader.parser);
    return ok;
}

bool tmx_is_tiled(Span text) {
    text = span_trim_start(span_head(text, 4096), " \t\r\n");
    return span_has(span_head(text, 1), '<') &&
           (span_has_text(text, "<map") || span_has_text(text, "<tileset"));
}

bool tmx_add_tileset(Level *level, size_t tileset, Span text) {
    return parse(level, IN_TILESET_FILE, tileset, text);
}

bool tmx_read(Span text, const ReadOptions *options, Maze *maze, Problem *problem) {
    Level level = level_new(options, problem);
    bool ok = parse(&level, IN_MAP_FILE, 0, text) && level_make_maze(&level, maze);
    level_free(&level);
    return ok;
}
