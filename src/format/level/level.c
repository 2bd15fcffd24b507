#include "format/level/level.h"

#include "base/array.h"
#include "format/level/tmx.h"

#define SHOWN(string) excerpt_of(string, strlen(string)).text

Level level_new(const ReadOptions *options, Problem *problem) {
    return (Level){.options = options, .problem = problem, .meter.stop = options->stop};
}

void level_free(Level *level) {
    Buffer *all[] = {&level->text, &level->layers, &level->chunks, &level->tilesets,
                     &level->properties};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        buffer_free(all[i]);
    }
}

static LevelText keep_text(Level *level, const char *text) {
    LevelText place = level->text.size;
    buffer_append(&level->text, text, strlen(text) + 1);
    return place;
}

static bool add(Level *level, Buffer *array, const void *item, size_t size) {
    buffer_append(array, item, size);
    return array->failed || level->text.failed ? problem_no_memory(level->problem)
                                               : level_go_on(level, 16);
}

static bool is(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

bool level_set_orientation(Level *level, const char *orientation, const char *stagger_axis,
                           const char *stagger_index) {
    level->is_hexagonal = is(orientation, "hexagonal");
    level->shifts_columns = is(stagger_axis, "x");
    level->shifts_even = is(stagger_index, "even");
    if (level->is_hexagonal || !*orientation || is(orientation, "orthogonal") ||
        is(orientation, "isometric") || is(orientation, "oblique")) {
        return true;
    }
    return level_fail(level,
                      "This Tiled map's orientation is \"%s\"%s. It must be orthogonal, isometric "
                      "or hexagonal.",
                      SHOWN(orientation),
                      is(orientation, "staggered")
                          ? ": staggered isometric, where a tile's neighbours are not a grid's"
                          : "");
}

static bool refuse_count(Level *level, const char *things, int most) {
    return problem_fail(level->problem, PROBLEM_TOO_LARGE,
                        "This Tiled map has more than %d %s, which is the limit.", most, things);
}

bool level_add_layer(Level *level, const char *name, LayerKind kind, size_t group) {
    if (LEVEL_COUNT(level, layers, Layer) == LEVEL_MOST_LAYERS) {
        return refuse_count(level, "layers", LEVEL_MOST_LAYERS);
    }
    return add(level, &level->layers, &(Layer){keep_text(level, name), kind, group}, sizeof(Layer));
}

bool level_add_tileset(Level *level, uint32_t first_id, const char *source) {
    if (LEVEL_COUNT(level, tilesets, Tileset) == LEVEL_MOST_TILESETS) {
        return refuse_count(level, "tilesets", LEVEL_MOST_TILESETS);
    }
    Tileset tileset = {.first_id = first_id, .source = keep_text(level, source)};
    return add(level, &level->tilesets, &tileset, sizeof tileset);
}

bool level_add_property(Level *level, size_t tileset, uint32_t local_id, const char *name,
                        const char *value) {
    TileProperty property = {.tileset = tileset, .local_id = local_id};
    property.name = keep_text(level, name);
    property.value = keep_text(level, value);
    return add(level, &level->properties, &property, sizeof property);
}

bool level_begin_chunk(Level *level, Chunk chunk, const char *encoding, const char *compression) {
    chunk.layer = LEVEL_COUNT(level, layers, Layer) - 1;
    chunk.data = level->text.size;
    if (!*encoding || is(encoding, "csv")) {
        chunk.encoding = TILES_CSV;
    } else if (is(encoding, "base64") && !*compression) {
        chunk.encoding = TILES_BASE64;
    } else if (is(encoding, "base64") && (is(compression, "zlib") || is(compression, "gzip"))) {
        chunk.encoding = TILES_DEFLATE;
    } else if (is(encoding, "base64") && is(compression, "zstd")) {
        chunk.encoding = TILES_ZSTD;
    } else {
        return level_fail(
            level,
            "The layer \"%s\" is stored as \"%s\". A layer can be csv, or base64 "
            "with zlib, gzip, zstd or no compression.",
            level_excerpt(level, LEVEL_ITEMS(level, layers, Layer)[chunk.layer].name).text,
            SHOWN(is(encoding, "base64") ? compression : encoding));
    }
    return add(level, &level->chunks, &chunk, sizeof chunk);
}

bool level_end_chunk(Level *level) {
    buffer_append_char(&level->text, '\0');
    return !level->text.failed || problem_no_memory(level->problem);
}

/* Files of one name in two folders are easily sent as one. */
static bool check_distinct(Level *level, const Tileset *tileset) {
    for (const Tileset *other = LEVEL_ITEMS(level, tilesets, Tileset); other < tileset; other++) {
        if (other->file == tileset->file &&
            !is(level_text(level, other->source), level_text(level, tileset->source))) {
            return level_fail(level,
                              "The map names the tilesets \"%s\" and \"%s\", and one file was "
                              "found for both. Supply each under its whole path.",
                              level_excerpt(level, other->source).text,
                              level_excerpt(level, tileset->source).text);
        }
    }
    return true;
}

static bool add_tileset_file(Level *level, size_t index, Span file) {
    const LevelOptions *options = &level->options->level;
    Excerpt name = level_excerpt(level, LEVEL_ITEMS(level, tilesets, Tileset)[index].source);
    span_take(&file, "\xef\xbb\xbf");
    bool is_json = options->add_json_tileset && *span_trim_start(file, " \t\r\n").at == '{';
    if (is_json ? options->add_json_tileset(level, index, file)
                : tmx_add_tileset(level, index, file)) {
        return true;
    }
    Problem cause = *level->problem;
    return problem_fail(level->problem, cause.code, "In \"%s\": %s", name.text, cause.detail);
}

bool level_add_named_tilesets(Level *level) {
    for (size_t i = 0; i < LEVEL_COUNT(level, tilesets, Tileset); i++) {
        Tileset *tileset = &LEVEL_ITEMS(level, tilesets, Tileset)[i];
        const char *source = level_text(level, tileset->source);
        Span file = {0};
        if (*source &&
            !file_finder_find(&level->options->level.finder, source, &file, level->problem)) {
            return false;
        }
        tileset->file = file.at;
        if ((file.at && !(check_distinct(level, tileset) && add_tileset_file(level, i, file))) ||
            !level_go_on(level, STOP_METER_WORK)) {
            return false;
        }
    }
    return true;
}
