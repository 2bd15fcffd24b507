/* The types that the parts of the store share with each other, and with its users. */
#ifndef MAZED_STORE_TYPES_H
#define MAZED_STORE_TYPES_H

#include "grid/maze.h"
#include "mazed/map.h"

enum { MAP_ID_LENGTH = 64, MAP_NAME_MAX_BYTES = 200 };

/* Lower-case hexadecimal. */
typedef struct {
    char text[MAP_ID_LENGTH + 1];
} MapId;

/* Fails if `text` does not have the form of an id. */
bool map_id_parse(const char *text, MapId *id);

typedef struct {
    MapId id;
    char name[MAP_NAME_MAX_BYTES + 1]; /* UTF-8; empty for none */
    bool prepared;                     /* in this process, just now */
    int32_t rows;
    int32_t cols;
} MapFacts;

/* Read-only, and valid until released, even if the map is deleted or evicted meanwhile. */
typedef struct StoredMap {
    MapId id;
    char name[MAP_NAME_MAX_BYTES + 1];
    Maze maze;
    MazedRules rules;
    MazedMap *map;
    /* NULL unless this is a live map's base whose `map` is of these cells, and not the maze's. */
    MazedGrid *relaxed;
    /* NULL unless this is a view of a live map, laid over that base. It is then never prepared, and
     * whoever holds it holds the base too. */
    const struct StoredMap *base;
} StoredMap;

typedef struct {
    const char *location; /* a path, "memory", a postgresql:// URL, or NULL for the default file */
    uint64_t quota_bytes; /* 0 for none */
    uint64_t max_age_ms;  /* for a question about a live map that does not say */
    /* Hears of failures that an operator should see, on any thread. May be NULL. */
    void (*warn)(const char *message);
} CatalogOptions;

typedef struct {
    size_t cached_maps;
    size_t cached_bytes;
    uint64_t preparations;    /* finished since the start */
    uint64_t evictions;       /* of maps in recent use */
    uint64_t reduced_indexes; /* built with less memory for the sake of other maps */
    bool store_up;            /* false from a failure until such an access works again */
} CatalogStats;

#endif
