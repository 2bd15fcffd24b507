/* What each tile and object of a level means, by its properties and by the request's legend. */
#ifndef MAZED_FORMAT_TILED_MEANINGS_H
#define MAZED_FORMAT_TILED_MEANINGS_H

#include "format/tiled/level.h"

enum {
    TILE_FENCES = 15, /* the MazedSides through which it cannot be entered */
    TILE_WALL = 1 << 4,
    TILE_PRESENT = 1 << 5,
    TILE_SOURCE = 1 << 6,
    TILE_DESTINATION = 1 << 7,
};

typedef struct {
    uint32_t id;
    uint8_t flags;
    bool has_shapes;
    bool is_settled; /* it is a wall, or the request names it */
    double cost;
} TileMeaning;

enum { TILE_CACHE_SIZE = 1024 };

typedef struct {
    Level *level;
    /* Of all tiles, placed or not: */
    bool has_wall_property; /* or it has made a wall of an object */
    bool has_wall_value;    /* else such properties are blank, and mark walls by being there */
    bool has_cost_property;
    bool has_cost_by_direction; /* which is not read */
    /* Names of classes, with no project to give their defaults, in which something sets the wall
     * property to false or the cost to 1. Tiled saves only what differs from the default. */
    Buffer walled_classes;
    Buffer costly_classes;
    /* Of those that were asked about: */
    bool met_unnamed;         /* a tile that the legend does not name */
    const char *missing_file; /* a tileset or template that was not found, or NULL */
    const char *missing_kind;
    uint8_t unsound_diagonals; /* as in Maze */
    TileMeaning cache[TILE_CACHE_SIZE];
} Meanings;

/* Call meanings_free() in any case. */
bool meanings_start(Meanings *meanings, Level *level);
void meanings_free(Meanings *meanings);

bool meanings_learn_tile(Meanings *meanings, uint32_t id, TileMeaning *meaning);

/* `id` is not 0, and has no flips. NULL on failure. */
static inline const TileMeaning *meaning_of_tile(Meanings *meanings, uint32_t id) {
    TileMeaning *meaning = &meanings->cache[id % TILE_CACHE_SIZE];
    return meaning->id == id || meanings_learn_tile(meanings, id, meaning) ? meaning : NULL;
}

/* Whether the wall property is true on it. Ask level_go_on() afterwards. */
bool object_is_wall(Meanings *meanings, const LevelObject *object);

#endif
