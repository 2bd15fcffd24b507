/* What a grid may have besides its cells. Like them, it is set by one thread before any map is made
 * of the grid, and in any order. */
#ifndef MAZED_WORLD_H
#define MAZED_WORLD_H

#include <stdbool.h>
#include <stddef.h>

#include "mazed/grid.h"

MAZED_BEGIN_DECLS

/* A side of a cell, or the straight move that leaves by it. Sides combine with `|`. */
typedef enum {
    MAZED_DOWN = 1,
    MAZED_RIGHT = 2,
    MAZED_UP = 4,
    MAZED_LEFT = 8,
} MazedSide;

typedef enum {
    MAZED_BLOCKS_BOTH,
    MAZED_BLOCKS_IN, /* a ledge: a cell can be left there, but not entered */
    MAZED_BLOCKS_OUT,
} MazedBlocks;

/* No straight move crosses these sides of any cell of the area. */
MazedStatus mazed_grid_fence(MazedGrid *grid, MazedArea area, unsigned sides, MazedBlocks blocks);

/* No straight move that starts or ends in the area goes against `direction`. */
MazedStatus mazed_grid_one_way(MazedGrid *grid, MazedArea area, MazedSide direction);

/* Stairs, a lift or a teleporter: a single move between two cells. */
typedef struct {
    MazedCell from;
    MazedCell to;
    bool one_way;
    bool has_cost; /* without one, it costs the cell that it enters */
    double cost;   /* 0, or from MAZED_MIN_COST to MAZED_MAX_COST */
} MazedLink;

/* Links are numbered from 0, in the order added. A call takes time for all that the grid has, so
 * add many at once. */
MazedStatus mazed_grid_link(MazedGrid *grid, const MazedLink *links, size_t count);

/* Which edges join. */
typedef enum {
    MAZED_WRAP_NONE,
    MAZED_WRAP_HORIZONTAL,
    MAZED_WRAP_VERTICAL,
    MAZED_WRAP_BOTH,
} MazedWrap;

MazedStatus mazed_grid_set_wrap(MazedGrid *grid, MazedWrap wrap);

/* Hexagons: the odd or even rows are shifted right by half a cell, or the columns down. They go
 * with links and costs, but not with fences, one-way areas, wrap, diagonals or a large unit. */
typedef enum {
    MAZED_HEX_NONE,
    MAZED_HEX_ODD_R,
    MAZED_HEX_EVEN_R,
    MAZED_HEX_ODD_Q,
    MAZED_HEX_EVEN_Q,
} MazedHex;

MazedStatus mazed_grid_set_hex(MazedGrid *grid, MazedHex hex);

/* How a robot keeps away from walls. Distances run between the centres of cells, and the grid's
 * edge is no wall. For another robot on the same cells, set it on an overlay. */
typedef struct {
    double radius;   /* it cannot stand within this distance of a wall, inclusive */
    double distance; /* a cell at d < distance costs 1 + cost * (1 - d / distance) times as much */
    double cost;
} MazedClearance;

MazedStatus mazed_grid_set_clearance(MazedGrid *grid, MazedClearance clearance);

MAZED_END_DECLS

#endif
