/* What each tile of a level means, by its properties and by the request's legend. */
#ifndef MAZED_FORMAT_LEVEL_TILE_MEANINGS_H
#define MAZED_FORMAT_LEVEL_TILE_MEANINGS_H

#include "format/level/level.h"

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
    double cost;
} TileMeaning;

enum { TILE_CACHE_SIZE = 1024 };

typedef struct {
    Level *level;
    Buffer facts;           /* from the properties, by id */
    bool has_wall_property; /* on some tile, placed or not */
    bool has_wall_value;    /* else such properties are blank, and mark walls by being there */
    bool has_cost_property;
    bool has_cost_by_direction; /* which is not read */
    bool met_unnamed;           /* a tile that the legend does not name */
    const Tileset *met_missing; /* a tileset of a placed tile that was not found */
    TileMeaning cache[TILE_CACHE_SIZE];
} TileMeanings;

/* Call tile_meanings_free() in any case. */
bool tile_meanings_start(TileMeanings *meanings, Level *level);
void tile_meanings_free(TileMeanings *meanings);

bool tile_meanings_learn(TileMeanings *meanings, uint32_t id, TileMeaning *meaning);

/* `id` is not 0. NULL on failure. */
static inline const TileMeaning *tile_meaning(TileMeanings *meanings, uint32_t id) {
    TileMeaning *meaning = &meanings->cache[id % TILE_CACHE_SIZE];
    return meaning->id == id || tile_meanings_learn(meanings, id, meaning) ? meaning : NULL;
}

#endif
