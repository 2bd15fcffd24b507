/* A Tiled map and the files that it names, as trees, with flat lists of what is in them. Nothing
 * here has a meaning yet, and tiles stay encoded.
 *
 * The first fault is kept. The readers of members return a fallback after one, so a caller may
 * read many and then ask level_go_on() once. */
#ifndef MAZED_FORMAT_TILED_LEVEL_H
#define MAZED_FORMAT_TILED_LEVEL_H

#include "format/builder.h"
#include "json/parser.h"

#define NO_INDEX SIZE_MAX

enum { LEVEL_MOST_LAYERS = 4096, LEVEL_MOST_TILESETS = 4096, LEVEL_MOST_FILES = 8192 };

typedef enum { ORTHOGONAL, ISOMETRIC, HEXAGONAL, OBLIQUE } Orientation;

typedef enum { LAYER_TILES, LAYER_OBJECTS, LAYER_GROUP, LAYER_IMAGE } LayerKind;

typedef struct {
    const cJSON *node;
    const char *name;
    LayerKind kind;
    size_t group;    /* an earlier layer, or NO_INDEX */
    double offset_x; /* in pixels, with those of its groups */
    double offset_y;
} Layer;

typedef enum { TILES_CSV, TILES_BASE64, TILES_DEFLATE, TILES_ZSTD } TileEncoding;

/* A rectangle of one layer's tiles. Each layer of a finite map is one. */
typedef struct {
    size_t layer;
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
    TileEncoding encoding;
    const cJSON *data; /* a string, an array or NULL */
} Chunk;

typedef struct {
    const cJSON *node;  /* NULL if its file is missing */
    const char *source; /* empty for one inside the map */
    uint32_t first_id;  /* above any id if only a template uses it */
    size_t first_tile;  /* its part of Level.tiles, in the order of their ids */
    size_t tile_count;
} Tileset;

typedef struct {
    size_t tileset; /* or NO_INDEX */
    uint32_t local_id;
    const cJSON *node; /* these two are NULL if the tileset says nothing of the tile */
    const cJSON *properties;
} Tile;

typedef struct {
    const cJSON *node;
    const cJSON *base;            /* the object of its template, or NULL */
    const char *missing_template; /* or NULL */
    size_t layer;
    uint32_t id_and_flips; /* 0 unless it shows a tile */
    Tile tile;
} LevelObject;

typedef struct {
    const ReadOptions *options;
    Problem *problem;
    bool failed;
    StopMeter meter;
    JsonParser parser; /* owns every tree but that of a JSON map */
    const cJSON *map;
    int32_t width;
    int32_t height;
    bool is_infinite;
    Orientation orientation;
    bool shifts_columns; /* of hexagons; else rows */
    bool shifts_even;    /* else the odd ones */
    Buffer layers;       /* these five are arrays of the types above */
    Buffer chunks;
    Buffer tilesets;
    Buffer tiles;
    Buffer objects;
    Buffer files;
    bool has_sought_project;
    const cJSON *project; /* NULL if there is none */
} Level;

#define LEVEL_ITEMS(level, array, Type) ((Type *)(level)->array.data)
#define LEVEL_COUNT(level, array, Type) ((level)->array.size / sizeof(Type))

/* A text of the level's, for a message. */
#define SHOWN(string) excerpt_of(string, strlen(string)).text

#define level_refuse(level, ...)                                                                   \
    ((level)->failed ? (void)0 : problem_set((level)->problem, __VA_ARGS__),                       \
     (level)->failed = true, problem_failed())
#define level_fail(level, ...) level_refuse(level, PROBLEM_UNREADABLE_FILE, __VA_ARGS__)

/* Counts work, and returns false after any fault or at the deadline. */
static inline bool level_go_on(Level *level, size_t work) {
    level->failed =
        level->failed || !problem_check(level->problem, stop_meter_add(&level->meter, work));
    return !level->failed;
}

Level level_new(const ReadOptions *options, Problem *problem);
void level_free(Level *level);

/* Fills the lists from the map, and from the tilesets and templates that can be found. */
bool level_load(Level *level, const cJSON *map);

/* The tile with this global id, flipped or not. */
Tile level_tile(Level *level, uint32_t id);

/* The tree of the project's file, which is sought the first time. NULL if there is none. */
const cJSON *level_project(Level *level);

/* Appends to one of the level's arrays, or to another whose failure should end the reading. */
bool level_append(Level *level, Buffer *array, const void *item, size_t size);

/* Members of a node, which may be NULL. */

const cJSON *level_member(Level *level, const cJSON *node, const char *name);
const cJSON *level_first_in(Level *level, const cJSON *node, const char *list_name);
const char *level_text(Level *level, const cJSON *node, const char *name); /* "" if absent */
double level_number(Level *level, const cJSON *node, const char *name, double fallback);

static inline bool level_text_is(Level *level, const cJSON *node, const char *name,
                                 const char *word) {
    return strcmp(level_text(level, node, name), word) == 0;
}

#endif
