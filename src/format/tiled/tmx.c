#include "format/tiled/tmx.h"

#include <expat.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/memory.h"

enum { SLICE_BYTES = 1 << 18, MOST_DEPTH = 64 };

/* What an element is, which depends on where it stands. */
typedef enum {
    IN_OTHER,
    IN_FILE = 1 << 0,
    IN_GROUP = 1 << 1, /* the map is one too */
    IN_LAYER = 1 << 2,
    IN_DATA = 1 << 3,
    IN_CHUNK = 1 << 4,
    IN_TILESET = 1 << 5,
    IN_TILE = 1 << 6,
    IN_OBJECT_LAYER = 1 << 7,
    IN_OBJECT = 1 << 8,
    IN_TEMPLATE = 1 << 9,
    IN_PROPERTIES = 1 << 10,
} Place;

typedef enum {
    AS_ITEM,   /* a node in the parent's list of this name */
    AS_MEMBER, /* a node of this name */
    AS_PARENT, /* its attributes and children are the parent's */
    AS_POINTS, /* a string of this name */
    AS_TILE,   /* a number in the parent's tiles, in the oldest encoding */
} Mapping;

typedef struct {
    const char *tag;
    unsigned parents;
    Place place;
    Mapping mapping;
    const char *name;
    const char *type; /* the member that JSON has in place of a tag */
} Element;

static const Element ELEMENTS[] = {
    {"tile", IN_DATA | IN_CHUNK, IN_OTHER, AS_TILE, NULL, NULL},
    {"map", IN_FILE, IN_GROUP, AS_PARENT, NULL, "map"},
    {"tileset", IN_FILE, IN_TILESET, AS_PARENT, NULL, "tileset"},
    {"template", IN_FILE, IN_TEMPLATE, AS_PARENT, NULL, "template"},
    {"group", IN_GROUP, IN_GROUP, AS_ITEM, "layers", "group"},
    {"layer", IN_GROUP, IN_LAYER, AS_ITEM, "layers", "tilelayer"},
    {"objectgroup", IN_GROUP, IN_OBJECT_LAYER, AS_ITEM, "layers", "objectgroup"},
    {"imagelayer", IN_GROUP, IN_OTHER, AS_ITEM, "layers", "imagelayer"},
    {"data", IN_LAYER, IN_DATA, AS_PARENT, NULL, NULL},
    {"chunk", IN_DATA, IN_CHUNK, AS_ITEM, "chunks", NULL},
    {"tileset", IN_GROUP, IN_TILESET, AS_ITEM, "tilesets", NULL},
    {"tileset", IN_TEMPLATE, IN_OTHER, AS_MEMBER, "tileset", NULL},
    {"tileoffset", IN_TILESET, IN_OTHER, AS_MEMBER, "tileoffset", NULL},
    {"grid", IN_TILESET, IN_OTHER, AS_MEMBER, "grid", NULL},
    {"tile", IN_TILESET, IN_TILE, AS_ITEM, "tiles", NULL},
    {"image", IN_TILE, IN_OTHER, AS_MEMBER, "image", NULL},
    {"objectgroup", IN_TILE, IN_OBJECT_LAYER, AS_MEMBER, "objectgroup", NULL},
    {"object", IN_OBJECT_LAYER, IN_OBJECT, AS_ITEM, "objects", NULL},
    {"object", IN_TEMPLATE, IN_OBJECT, AS_MEMBER, "object", NULL},
    {"ellipse", IN_OBJECT, IN_OTHER, AS_MEMBER, "ellipse", NULL},
    {"capsule", IN_OBJECT, IN_OTHER, AS_MEMBER, "capsule", NULL},
    {"point", IN_OBJECT, IN_OTHER, AS_MEMBER, "point", NULL},
    {"polygon", IN_OBJECT, IN_OTHER, AS_POINTS, "polygon", NULL},
    {"polyline", IN_OBJECT, IN_OTHER, AS_POINTS, "polyline", NULL},
    {"properties", IN_GROUP | IN_LAYER | IN_TILE | IN_OBJECT_LAYER | IN_OBJECT, IN_PROPERTIES,
     AS_PARENT, NULL, NULL},
    {"property", IN_PROPERTIES, IN_OTHER, AS_ITEM, "properties", NULL},
};

typedef struct {
    Place place;
    cJSON *node;
} OpenElement;

typedef struct {
    JsonParser *nodes;
    XML_Parser xml;
    Problem *problem;
    bool failed;
    size_t depth;
    OpenElement open[MOST_DEPTH];
    Buffer tiles; /* the text so far of the open <data> or <chunk> */
} TmxReader;

#define tmx_fail(reader, ...) problem_fail((reader)->problem, PROBLEM_UNREADABLE_FILE, __VA_ARGS__)

static unsigned long line_of(const TmxReader *reader) {
    return XML_GetCurrentLineNumber(reader->xml);
}

static const char *attribute(const char **attributes, const char *name) {
    for (const char **pair = attributes; *pair; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return "";
}

/* A node with copies of its name and text after it. */
static cJSON *new_node(TmxReader *reader, int type, const char *name, const char *text) {
    size_t name_size = strlen(name) + 1;
    size_t text_size = strlen(text) + 1;
    cJSON *node = json_parser_alloc(reader->nodes, sizeof *node + name_size + text_size);
    if (!node) {
        problem_set_status(reader->problem, reader->nodes->status);
        return NULL;
    }
    char *copies = (char *)(node + 1);
    *node = (cJSON){.type = type,
                    .string = memcpy(copies, name, name_size),
                    .valuestring = memcpy(copies + name_size, text, text_size)};
    return node;
}

/* It goes first, so that a list is found at once however many attributes there are. */
static cJSON *add_member(TmxReader *reader, cJSON *object, int type, const char *name,
                         const char *text) {
    cJSON *member = new_node(reader, type, name, text);
    if (member) {
        member->next = object->child;
        object->child = member;
    }
    return member;
}

static cJSON *add_item(TmxReader *reader, cJSON *object, const char *list_name) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(object, list_name);
    if (!cJSON_IsArray(list)) {
        list = add_member(reader, object, cJSON_Array, list_name, "");
    }
    cJSON *item = list ? new_node(reader, cJSON_Object, "", "") : NULL;
    return item && cJSON_AddItemToArray(list, item) ? item : NULL;
}

static bool add_element(TmxReader *reader, const Element *element, const char **attributes) {
    OpenElement *open = &reader->open[reader->depth];
    open->place = element->place;
    switch (element->mapping) {
    case AS_TILE: {
        const char *id = attribute(attributes, "gid");
        buffer_append_text(&reader->tiles, *id ? id : "0");
        buffer_append_char(&reader->tiles, ',');
        return true;
    }
    case AS_POINTS:
        return add_member(reader, open->node, cJSON_String, element->name,
                          attribute(attributes, "points"));
    case AS_ITEM:
        open->node = add_item(reader, open->node, element->name);
        break;
    case AS_MEMBER:
        open->node = add_member(reader, open->node, cJSON_Object, element->name, "");
        break;
    case AS_PARENT:
        break;
    }
    bool ok = open->node != NULL;
    for (const char **pair = attributes; ok && *pair; pair += 2) {
        ok = add_member(reader, open->node, cJSON_String, pair[0], pair[1]);
    }
    return ok &&
           (!element->type || add_member(reader, open->node, cJSON_String, "type", element->type));
}

static bool open_element(TmxReader *reader, const char *tag, const char **attributes) {
    if (reader->depth + 1 == MOST_DEPTH) {
        return tmx_fail(reader, "At line %lu, elements lie more than %zu deep.", line_of(reader),
                        reader->depth);
    }
    OpenElement parent = reader->open[reader->depth];
    reader->open[++reader->depth] = (OpenElement){IN_OTHER, parent.node};
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++) {
        if (ELEMENTS[i].parents & parent.place && strcmp(ELEMENTS[i].tag, tag) == 0) {
            return add_element(reader, &ELEMENTS[i], attributes);
        }
    }
    return parent.place != IN_FILE ||
           tmx_fail(reader, "This is XML that opens with <%s>, and so no file of Tiled's.",
                    excerpt_of(tag, strlen(tag)).text);
}

static bool close_element(TmxReader *reader) {
    OpenElement closed = reader->open[reader->depth--];
    if (!(closed.place & (IN_DATA | IN_CHUNK))) {
        return true;
    }
    const char *text = buffer_text(&reader->tiles);
    reader->tiles.size = 0;
    if (!text) {
        return problem_no_memory(reader->problem);
    }
    text += strspn(text, " \t\r\n");
    return !*text || add_member(reader, closed.node, cJSON_String, "data", text);
}

/* The library may still call a handler after it is told to stop. */
static void stop_unless(TmxReader *reader, bool ok) {
    if (!ok) {
        reader->failed = true;
        XML_StopParser(reader->xml, XML_FALSE);
    }
}

static void on_start(void *data, const char *tag, const char **attributes) {
    TmxReader *reader = data;
    stop_unless(reader, !reader->failed && open_element(reader, tag, attributes));
}

static void on_end(void *data, const char *tag) {
    (void)tag;
    TmxReader *reader = data;
    stop_unless(reader, !reader->failed && close_element(reader));
}

static void on_text(void *data, const char *text, int size) {
    TmxReader *reader = data;
    if (reader->open[reader->depth].place & (IN_DATA | IN_CHUNK)) {
        buffer_append(&reader->tiles, text, (size_t)size);
    }
}

/* Old maps name an outer DTD, which is never fetched. Only an inner one could declare entities. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
                       int has_declarations) {
    (void)name, (void)system, (void)public;
    TmxReader *reader = data;
    stop_unless(reader,
                !has_declarations ||
                    tmx_fail(reader, "The DOCTYPE of this XML has declarations of its own. No "
                                     "entity is expanded here, and Tiled writes none."));
}

static void *allocate(size_t size) {
    return memory_alloc(size, 1);
}

static void *resize(void *block, size_t size) {
    return memory_resize(block, size, 1);
}

static bool explain_fault(const TmxReader *reader) {
    enum XML_Error error = XML_GetErrorCode(reader->xml);
    if (reader->failed) {
        return false;
    }
    return error == XML_ERROR_NO_MEMORY
               ? problem_no_memory(reader->problem)
               : tmx_fail(reader, "This is not valid XML: at line %lu, %s.", line_of(reader),
                          XML_ErrorString(error));
}

static bool parse_slices(TmxReader *reader, Span text) {
    do {
        Span slice = span_head(text, SLICE_BYTES);
        text.at = slice.end;
        if (!XML_Parse(reader->xml, slice.at, (int)span_size(slice), span_is_empty(text))) {
            return explain_fault(reader);
        }
        if (!problem_check(reader->problem, stop_check(reader->nodes->stop))) {
            return false;
        }
    } while (!span_is_empty(text));
    return true;
}

const cJSON *tmx_parse(JsonParser *parser, Span text, Problem *problem) {
    static const XML_Memory_Handling_Suite MEMORY = {allocate, resize, memory_free};
    TmxReader reader = {.nodes = parser, .problem = problem};
    cJSON *root = new_node(&reader, cJSON_Object, "", "");
    if (!root) {
        return NULL;
    }
    reader.open[0] = (OpenElement){IN_FILE, root};
    reader.xml = XML_ParserCreate_MM(NULL, &MEMORY, NULL);
    if (!reader.xml) {
        problem_no_memory(problem);
        return NULL;
    }
    XML_SetUserData(reader.xml, &reader);
    XML_SetElementHandler(reader.xml, on_start, on_end);
    XML_SetCharacterDataHandler(reader.xml, on_text);
    XML_SetStartDoctypeDeclHandler(reader.xml, on_doctype);
    bool ok = parse_slices(&reader, span_trim_start(text, " \t\r\n"));
    XML_ParserFree(reader.xml);
    buffer_free(&reader.tiles);
    return ok ? root : NULL;
}
