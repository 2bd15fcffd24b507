/* Lays a level's layers over one another, to find what its tiles and objects make of each cell. */
#ifndef MAZED_FORMAT_TILED_STACK_H
#define MAZED_FORMAT_TILED_STACK_H

#include "format/builder.h"
#include "format/tiled/layers.h"
#include "format/tiled/meanings.h"
#include "format/tiled/properties.h"
#include "format/tiled/shapes.h"
#include "format/tiled/tile_data.h"

typedef struct Footprint Footprint;

/* What profiles_stack_tile() gave lately. */
typedef struct {
    double below;
    uint32_t tile;
    double code;
} RecentStack;

enum { RECENT_STACK_BITS = 9 };

/* Start it as {.level = ...}. */
typedef struct {
    Level *level;
    MazeBuilder builder;
    Bounds bounds;
    size_t cols;
    size_t cell_count;
    uint8_t *flags; /* by cell, of all its tiles */
    /* By cell, the highest of its tiles'; NULL while every tile has cost 1. With profiles, the code
     * of its tiles, or 0 for none. */
    double *costs;
    RecentStack recent[1 << RECENT_STACK_BITS];
    Footprint *footprints; /* NULL until a tile has shapes */
    bool has_shapes;       /* some shape or object is a wall */
    Owner idle_shape;      /* one that covers no centre, if its `kind` is set */
    TileData data;
    Meanings meanings;
    uint8_t roles[LEVEL_MOST_LAYERS];
} Stack;

/* Gives `maze` its size, and no cells yet. The caller frees the stack, after a failure too. */
bool stack_lay_level(Stack *stack, Maze *maze);
void stack_free(Stack *stack);

/* Fails for a tileset or template that is absent. */
bool refuse_missing_file(Level *level, const char *kind, const char *path);

#endif
