#include "format/tiled/level.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "format/json/document.h"
#include "format/tile_id.h"
#include "format/tiled/tmx.h"
#include "json/read.h"
#include "json/screen.h"

enum { FILE_MOST_VALUES = 1 << 21 };

/* Far beyond any level, and small enough that no product of a few such numbers overflows. */
#define LARGEST_NUMBER 1e15

typedef struct {
    const char *path;
    const char *bytes; /* these two are NULL if it is missing */
    const cJSON *tree;
    bool is_named_by_map;
} NamedFile;

Level level_new(const ReadOptions *options, Problem *problem) {
    return (Level){.options = options,
                   .problem = problem,
                   .meter.stop = options->stop,
                   .parser = {.stop = options->stop, .max_values = FILE_MOST_VALUES}};
}

void level_free(Level *level) {
    Buffer *all[] = {&level->layers, &level->chunks,  &level->tilesets,
                     &level->tiles,  &level->objects, &level->files};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        buffer_free(all[i]);
    }
    json_parser_clear(&level->parser);
}

bool level_append(Level *level, Buffer *array, const void *item, size_t size) {
    buffer_append(array, item, size);
    level->failed = level->failed || (array->failed && !problem_no_memory(level->problem));
    return level_go_on(level, 4);
}

/* One node may be asked on behalf of many, so the members that are passed count as work. */
const cJSON *level_member(Level *level, const cJSON *node, const char *name) {
    const cJSON *member = node && cJSON_IsObject(node) ? node->child : NULL;
    for (; member && (*member->string != *name || strcmp(member->string, name) != 0);
         member = member->next) {
        level->meter.work++;
    }
    return member;
}

const cJSON *level_first_in(Level *level, const cJSON *node, const char *list_name) {
    const cJSON *list = level_member(level, node, list_name);
    return list ? list->child : NULL;
}

const char *level_text(Level *level, const cJSON *node, const char *name) {
    const char *text = cJSON_GetStringValue(level_member(level, node, name));
    return text ? text : "";
}

double level_number(Level *level, const cJSON *node, const char *name, double fallback) {
    const cJSON *member = level_member(level, node, name);
    const char *text = cJSON_GetStringValue(member);
    if (!member || cJSON_IsNull(member) || (text && !*text)) {
        return fallback;
    }
    char *end = "";
    double number = text ? strtod(text, &end) : cJSON_GetNumberValue(member);
    level->meter.work += text ? (size_t)(end - text) : 0;
    if (*end || !(fabs(number) <= LARGEST_NUMBER)) {
        level_fail(level, "In this Tiled file, \"%s\" is %s, where a number belongs.", name,
                   describe_node(member).text);
        return fallback;
    }
    return number;
}

static int64_t whole_between(Level *level, const cJSON *node, const char *name, int64_t min,
                             int64_t max, int64_t fallback) {
    double number = level_number(level, node, name, (double)fallback);
    if (number < (double)min || number > (double)max || number != floor(number)) {
        level_fail(level,
                   "In this Tiled file, \"%s\" is %.15g, where a whole number from %.0f to %.0f "
                   "belongs.",
                   name, number, (double)min, (double)max);
        return fallback;
    }
    return (int64_t)number;
}

static int32_t whole_from(Level *level, const cJSON *node, const char *name, int32_t min,
                          int32_t fallback) {
    return (int32_t)whole_between(level, node, name, min, INT32_MAX, fallback);
}

static bool check_count(Level *level, size_t count, const char *things, size_t most) {
    return count < most ||
           level_refuse(level, PROBLEM_TOO_LARGE,
                        "This Tiled map has more than %zu %s, which is the limit.", most, things);
}

static const cJSON *parse_file(Level *level, const char *name, Span file) {
    span_take(&file, "\xef\xbb\xbf");
    Problem cause = {0};
    const cJSON *tree = NULL;
    if (is_one_of(*json_skip_space(file.at), "{[")) {
        JsonFault fault = {0};
        tree = json_parse_document(&level->parser, file.at, file.end, &fault);
        if (!tree) {
            json_describe_fault(&level->parser, &fault, file.at, file.end, &cause);
        }
    } else {
        tree = tmx_parse(&level->parser, file, &cause);
    }
    if (!tree) {
        level_refuse(level, cause.code, "In \"%s\": %s", SHOWN(name), cause.detail);
    }
    return tree;
}

/* The tree of a file, which is parsed once. NULL if it is missing. */
static const cJSON *open_file(Level *level, const char *path, bool is_named_by_map) {
    const NamedFile *known = LEVEL_ITEMS(level, files, NamedFile);
    size_t count = LEVEL_COUNT(level, files, NamedFile);
    for (size_t i = 0; i < count && level_go_on(level, 1 + strlen(path) / 16); i++) {
        if (strcmp(known[i].path, path) == 0) {
            return known[i].tree;
        }
    }
    Span bytes = {0};
    level->failed = !check_count(level, count, "files", LEVEL_MOST_FILES) ||
                    !level_go_on(level, STOP_METER_WORK) ||
                    !file_finder_find(&level->options->level.finder, path, &bytes, level->problem);
    NamedFile file = {path, bytes.at, NULL, is_named_by_map};
    for (size_t i = 0; i < count && file.bytes; i++) {
        if (known[i].bytes != file.bytes) {
            continue;
        }
        file.tree = known[i].tree;
        /* Files of one name in two folders are easily sent as one. */
        if (is_named_by_map && known[i].is_named_by_map) {
            level_fail(level,
                       "The map names \"%s\" and \"%s\", and one file was found for both. Supply "
                       "each under its whole path.",
                       SHOWN(known[i].path), SHOWN(path));
        }
    }
    if (file.bytes && !file.tree && !level->failed) {
        file.tree = parse_file(level, path, bytes);
    }
    return level_append(level, &level->files, &file, sizeof file) ? file.tree : NULL;
}

const cJSON *level_project(Level *level) {
    if (!level->has_sought_project) {
        level->project = open_file(level, PROJECT_ENDING, false);
    }
    level->has_sought_project = true;
    return level->project;
}

static int compare_tiles(const void *left, const void *right) {
    uint32_t a = ((const Tile *)left)->local_id;
    uint32_t b = ((const Tile *)right)->local_id;
    return (a > b) - (a < b);
}

/* Before Tiled 1.2, JSON had objects by id in place of lists. */
static uint32_t local_id_of(Level *level, const cJSON *tile) {
    if (tile->string && *tile->string) {
        return (uint32_t)strtoul(tile->string, NULL, 10);
    }
    return (uint32_t)whole_from(level, tile, "id", 0, 0);
}

/* Sorts the tiles from `first`, joins the two entries that an old file may have for one, and
 * returns how many are left. */
static size_t sort_tiles(Level *level, size_t first) {
    size_t count = LEVEL_COUNT(level, tiles, Tile) - first;
    if (count == 0) {
        return 0;
    }
    Tile *tiles = LEVEL_ITEMS(level, tiles, Tile) + first;
    qsort(tiles, count, sizeof *tiles, compare_tiles);
    Tile *last = tiles;
    for (const Tile *tile = tiles + 1; tile < tiles + count; tile++) {
        if (tile->local_id != last->local_id) {
            *++last = *tile;
        }
        last->node = last->node ? last->node : tile->node;
        last->properties = last->properties ? last->properties : tile->properties;
    }
    level->tiles.size = (size_t)((char *)(last + 1) - level->tiles.data);
    return (size_t)(last + 1 - tiles);
}

static bool add_tileset(Level *level, const cJSON *node, const char *source, uint32_t first_id) {
    size_t index = LEVEL_COUNT(level, tilesets, Tileset);
    Tileset tileset = {node, source, first_id, LEVEL_COUNT(level, tiles, Tile), 0};
    if (level_member(level, node, "layers")) {
        return level_fail(level, "\"%s\" is a map, not a tileset.", SHOWN(source));
    }
    for (const cJSON *each = level_first_in(level, node, "tiles"); each && !level->failed;
         each = each->next) {
        Tile tile = {index, local_id_of(level, each), each,
                     level_member(level, each, "properties")};
        level_append(level, &level->tiles, &tile, sizeof tile);
    }
    for (const cJSON *each = level_first_in(level, node, "tileproperties"); each && !level->failed;
         each = each->next) {
        Tile tile = {index, local_id_of(level, each), NULL, each};
        level_append(level, &level->tiles, &tile, sizeof tile);
    }
    tileset.tile_count = sort_tiles(level, tileset.first_tile);
    return check_count(level, index, "tilesets", LEVEL_MOST_TILESETS) &&
           level_append(level, &level->tilesets, &tileset, sizeof tileset);
}

static bool add_tilesets(Level *level) {
    for (const cJSON *each = level_first_in(level, level->map, "tilesets"); each;
         each = each->next) {
        const char *source = level_text(level, each, "source");
        uint32_t first_id = (uint32_t)whole_from(level, each, "firstgid", 0, 1);
        if (!add_tileset(level, *source ? open_file(level, source, true) : each, source,
                         first_id)) {
            return false;
        }
    }
    return true;
}

static Tile tile_in(const Level *level, size_t index, uint32_t local_id) {
    const Tileset *tileset = &LEVEL_ITEMS(level, tilesets, Tileset)[index];
    Tile plain = {.tileset = index, .local_id = local_id};
    const Tile *tile = tileset->tile_count == 0
                           ? NULL
                           : bsearch(&plain, LEVEL_ITEMS(level, tiles, Tile) + tileset->first_tile,
                                     tileset->tile_count, sizeof plain, compare_tiles);
    return tile ? *tile : plain;
}

/* It is in the tileset with the highest first id up to its own. */
Tile level_tile(Level *level, uint32_t id) {
    const Tileset *tilesets = LEVEL_ITEMS(level, tilesets, Tileset);
    size_t count = LEVEL_COUNT(level, tilesets, Tileset);
    size_t best = NO_INDEX;
    id &= TILE_ID_MASK;
    for (size_t i = 0; i < count; i++) {
        if (tilesets[i].first_id <= id &&
            (best == NO_INDEX || tilesets[i].first_id > tilesets[best].first_id)) {
            best = i;
        }
    }
    level->meter.work += count;
    return best == NO_INDEX ? (Tile){.tileset = NO_INDEX}
                            : tile_in(level, best, id - tilesets[best].first_id);
}

/* A template names its tileset from its own folder. */
static const char *path_beside(Level *level, const char *template_path, const char *name) {
    size_t folder_size = *name == '/' ? 0 : (size_t)(path_file_name(template_path) - template_path);
    char *path = json_parser_alloc(&level->parser, folder_size + strlen(name) + 1);
    if (!path) {
        level->failed = level->failed || !problem_check(level->problem, level->parser.status);
        return "";
    }
    memcpy(mempcpy(path, template_path, folder_size), name, strlen(name) + 1);
    return path;
}

/* A template counts its tile in a tileset of its own, which the map may have too. */
static Tile tile_of_template(Level *level, const char *path, const cJSON *template, uint32_t id) {
    const cJSON *named = level_member(level, template, "tileset");
    const char *source = path_beside(level, path, level_text(level, named, "source"));
    const cJSON *node = open_file(level, source, false);
    const Tileset *tilesets = LEVEL_ITEMS(level, tilesets, Tileset);
    size_t count = LEVEL_COUNT(level, tilesets, Tileset);
    size_t index = 0;
    while (index < count &&
           !(node ? tilesets[index].node == node : strcmp(tilesets[index].source, source) == 0)) {
        index++;
    }
    if (!level_go_on(level, count) ||
        (index == count && !add_tileset(level, node, source, UINT32_MAX))) {
        return (Tile){.tileset = NO_INDEX};
    }
    uint32_t first_id = (uint32_t)whole_from(level, named, "firstgid", 0, 1);
    return tile_in(level, index, (id & TILE_ID_MASK) - first_id);
}

static uint32_t tile_id_of(Level *level, const cJSON *object) {
    return (uint32_t)whole_between(level, object, "gid", INT32_MIN, UINT32_MAX, 0);
}

static bool add_object(Level *level, const cJSON *node, size_t layer) {
    const char *path = level_text(level, node, "template");
    const cJSON *template = *path ? open_file(level, path, true) : NULL;
    LevelObject object = {.node = node,
                          .base = level_member(level, template, "object"),
                          .missing_template = *path && !template ? path : NULL,
                          .layer = layer,
                          .id_and_flips = tile_id_of(level, node),
                          .tile.tileset = NO_INDEX};
    if (template && !object.base) {
        return level_fail(level, "\"%s\" is not a template of an object.", SHOWN(path));
    }
    if (object.id_and_flips) {
        object.tile = level_tile(level, object.id_and_flips);
    } else if ((object.id_and_flips = tile_id_of(level, object.base))) {
        object.tile = tile_of_template(level, path, template, object.id_and_flips);
    }
    return level_append(level, &level->objects, &object, sizeof object);
}

static TileEncoding encoding_of(Level *level, const Layer *layer) {
    const char *encoding = level_text(level, layer->node, "encoding");
    const char *compression = level_text(level, layer->node, "compression");
    bool is_base64 = strcmp(encoding, "base64") == 0;
    if (is_base64 && !*compression) {
        return TILES_BASE64;
    }
    if (is_base64 && (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)) {
        return TILES_DEFLATE;
    }
    if (is_base64 && strcmp(compression, "zstd") == 0) {
        return TILES_ZSTD;
    }
    if (*encoding && strcmp(encoding, "csv") != 0) {
        level_fail(level,
                   "The layer \"%s\" is stored as \"%s\". A layer can be csv, or base64 with zlib, "
                   "gzip, zstd or no compression.",
                   SHOWN(layer->name), SHOWN(is_base64 ? compression : encoding));
    }
    return TILES_CSV;
}

/* `node` is the latest layer, or one of its chunks. */
static bool add_chunk(Level *level, const Layer *layer, const cJSON *node) {
    Chunk chunk = {.layer = LEVEL_COUNT(level, layers, Layer) - 1,
                   .x = whole_from(level, node, "x", INT32_MIN, 0),
                   .y = whole_from(level, node, "y", INT32_MIN, 0),
                   .width = whole_from(level, node, "width", 0, level->width),
                   .height = whole_from(level, node, "height", 0, level->height),
                   .encoding = encoding_of(level, layer),
                   .data = level_member(level, node, "data")};
    return level_append(level, &level->chunks, &chunk, sizeof chunk);
}

static bool add_chunks(Level *level, const Layer *layer) {
    const cJSON *chunks = level_member(level, layer->node, "chunks");
    bool has_data = level_member(level, layer->node, "data") != NULL;
    if (chunks && has_data) {
        return level_fail(level, "The layer \"%s\" has chunks, and also tiles in no chunk.",
                          SHOWN(layer->name));
    }
    if (!chunks) {
        return (level->is_infinite && !has_data) || add_chunk(level, layer, layer->node);
    }
    level->is_infinite = true;
    const cJSON *chunk = chunks->child;
    while (chunk && add_chunk(level, layer, chunk)) {
        chunk = chunk->next;
    }
    return !level->failed;
}

static LayerKind kind_of(Level *level, const cJSON *node) {
    if (level_text_is(level, node, "type", "tilelayer") || level_member(level, node, "data") ||
        level_member(level, node, "chunks")) {
        return LAYER_TILES;
    }
    if (level_text_is(level, node, "type", "objectgroup") || level_member(level, node, "objects")) {
        return LAYER_OBJECTS;
    }
    return level_text_is(level, node, "type", "group") || level_member(level, node, "layers")
               ? LAYER_GROUP
               : LAYER_IMAGE;
}

static bool add_layer(Level *level, const cJSON *node, size_t group) {
    size_t index = LEVEL_COUNT(level, layers, Layer);
    Layer outer = group == NO_INDEX ? (Layer){0} : LEVEL_ITEMS(level, layers, Layer)[group];
    Layer layer = {.node = node,
                   .name = level_text(level, node, "name"),
                   .kind = kind_of(level, node),
                   .group = group,
                   .offset_x = outer.offset_x + level_number(level, node, "offsetx", 0),
                   .offset_y = outer.offset_y + level_number(level, node, "offsety", 0)};
    if (!check_count(level, index, "layers", LEVEL_MOST_LAYERS) ||
        !level_append(level, &level->layers, &layer, sizeof layer)) {
        return false;
    }
    const cJSON *object = level_first_in(level, node, "objects");
    while (object && add_object(level, object, index)) {
        object = object->next;
    }
    return !level->failed && (layer.kind != LAYER_TILES || add_chunks(level, &layer));
}

/* In the file's order, which is from the bottom up, with each group before its layers. */
static bool add_layers(Level *level) {
    const cJSON *node = level_first_in(level, level->map, "layers");
    size_t group = NO_INDEX;
    while (node || group != NO_INDEX) {
        if (!node) {
            const Layer *finished = &LEVEL_ITEMS(level, layers, Layer)[group];
            node = finished->node->next;
            group = finished->group;
            continue;
        }
        if (!add_layer(level, node, group)) {
            return false;
        }
        const cJSON *inner = level_first_in(level, node, "layers");
        group = inner ? LEVEL_COUNT(level, layers, Layer) - 1 : group;
        node = inner ? inner : node->next;
    }
    return true;
}

static bool read_orientation(Level *level) {
    static const char *const NAMES[] = {"orthogonal", "isometric", "hexagonal", "oblique"};
    const char *name = level_text(level, level->map, "orientation");
    level->shifts_columns = level_text_is(level, level->map, "staggeraxis", "x");
    level->shifts_even = level_text_is(level, level->map, "staggerindex", "even");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (!*name || strcmp(name, NAMES[i]) == 0) {
            level->orientation = (Orientation)i;
            return true;
        }
    }
    return level_fail(level,
                      "This Tiled map's orientation is \"%s\"%s. It must be orthogonal, isometric "
                      "or hexagonal.",
                      SHOWN(name),
                      strcmp(name, "staggered") == 0
                          ? ": staggered isometric, where a tile's neighbours are not a grid's"
                          : "");
}

bool level_load(Level *level, const cJSON *map) {
    level->map = map;
    if (json_is_ldtk_file(map)) {
        return level_fail(
            level, "This is a file of the LDtk editor, which cannot be read as a maze. "
                   "Turn on its Super Simple Export, and send the CSV of an IntGrid layer; or "
                   "its Tiled export, and send a .tmx.");
    }
    if (!level_member(level, map, "layers") && !level_text_is(level, map, "type", "map")) {
        return level_fail(level, "This is a Tiled %s. Give the map that uses it.",
                          level_text_is(level, map, "type", "template") ? "template" : "tileset");
    }
    level->is_infinite = cJSON_IsTrue(level_member(level, map, "infinite")) ||
                         level_text_is(level, map, "infinite", "1");
    level->width = whole_from(level, map, "width", 0, 0);
    level->height = whole_from(level, map, "height", 0, 0);
    return read_orientation(level) && add_tilesets(level) && add_layers(level) &&
           level_go_on(level, 0);
}
