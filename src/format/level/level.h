/* A map of the Tiled editor, as its XML and its JSON both describe it. A parser fills it in the
 * file's order, and level_make_maze() gives it its meaning. Tiles stay encoded until then.
 * The formats: https://doc.mapeditor.org/en/stable/reference/tmx-map-format/ */
#ifndef MAZED_FORMAT_LEVEL_LEVEL_H
#define MAZED_FORMAT_LEVEL_LEVEL_H

#include "format/builder.h"

/* The top four bits of a global tile id say how the tile is flipped. */
#define TILE_ID_MASK UINT32_C(0x0fffffff)

#define NO_GROUP SIZE_MAX

/* Stands for the value of a property that is a class or a list. */
#define COMPOUND_VALUE "{...}"

enum { LEVEL_MOST_LAYERS = 4096, LEVEL_MOST_TILESETS = 4096, LEVEL_MOST_DEPTH = 64 };

/* A place in Level.text, where a string with a NUL after it begins. */
typedef size_t LevelText;

typedef enum { LAYER_TILES, LAYER_GROUP, LAYER_OTHER } LayerKind;

typedef struct {
    LevelText name;
    LayerKind kind;
    size_t group; /* an earlier layer, or NO_GROUP */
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
    LevelText data;
} Chunk;

typedef struct {
    uint32_t first_id;
    LevelText source; /* empty for one inside the map */
    const char *file; /* the bytes found for `source`, or NULL */
} Tileset;

typedef struct {
    size_t tileset;
    uint32_t local_id;
    LevelText name;
    LevelText value;
} TileProperty;

struct Level {
    const ReadOptions *options;
    Problem *problem;
    StopMeter meter;
    int32_t width;
    int32_t height;
    bool is_infinite;
    bool is_hexagonal;
    bool shifts_columns; /* else rows */
    bool shifts_even;    /* else the odd ones */
    Buffer text;
    Buffer layers; /* these four are arrays of the types above */
    Buffer chunks;
    Buffer tilesets;
    Buffer properties;
};

#define LEVEL_ITEMS(level, array, Type) ((Type *)(level)->array.data)
#define LEVEL_COUNT(level, array, Type) ((level)->array.size / sizeof(Type))

#define level_fail(level, ...) problem_fail((level)->problem, PROBLEM_UNREADABLE_FILE, __VA_ARGS__)

static inline bool level_refuse_tileset(Level *level) {
    return level_fail(level, "This is a Tiled tileset. Give the map that uses it.");
}

static inline const char *level_text(const Level *level, LevelText text) {
    return level->text.data + text;
}

static inline Excerpt level_excerpt(const Level *level, LevelText text) {
    return excerpt_of(level_text(level, text), strlen(level_text(level, text)));
}

static inline bool level_go_on(Level *level, size_t work) {
    return problem_check(level->problem, stop_meter_add(&level->meter, work));
}

Level level_new(const ReadOptions *options, Problem *problem);
void level_free(Level *level);

/* Texts are as the file spells them, and "" where it is silent. */
bool level_set_orientation(Level *level, const char *orientation, const char *stagger_axis,
                           const char *stagger_index);
bool level_add_layer(Level *level, const char *name, LayerKind kind, size_t group);
bool level_add_tileset(Level *level, uint32_t first_id, const char *source);
bool level_add_property(Level *level, size_t tileset, uint32_t local_id, const char *name,
                        const char *value);

/* Adds a chunk to the latest layer, of which only the rectangle is given. Its data is whatever is
 * appended to `text` between the two calls. */
bool level_begin_chunk(Level *level, Chunk chunk, const char *encoding, const char *compression);
bool level_end_chunk(Level *level);

/* Reads the tilesets that the map names, as far as they can be found. */
bool level_add_named_tilesets(Level *level);

/* The caller frees `maze`, after a failure too. */
bool level_make_maze(Level *level, Maze *maze);

#endif
