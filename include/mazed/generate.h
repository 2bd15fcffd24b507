/* Makes mazes. One definition gives one maze, on every machine. */
#ifndef MAZED_GENERATE_H
#define MAZED_GENERATE_H

#include "mazed/context.h"
#include "mazed/result.h"

MAZED_BEGIN_DECLS

typedef enum {
    /* Perfect mazes of `rows` by `cols` rooms: one way leads from any room to any other. */
    MAZED_KIND_BACKTRACKER, /* long, winding corridors */
    MAZED_KIND_PRIM,        /* many short dead ends */
    MAZED_KIND_WILSON,      /* every perfect maze is equally likely */
    /* Maps of `rows` by `cols` cells, each at least MAZED_MIN_MAP_SIDE. */
    MAZED_KIND_BRAIDED,    /* a maze with a tenth of its walls taken out */
    MAZED_KIND_THIN_WALLS, /* the same, with fences for walls */
    MAZED_KIND_TWO_FLOORS, /* two of them side by side, joined only by links */
    MAZED_KIND_ROOMS,      /* large rooms with doors */
    MAZED_KIND_CAVES,
    MAZED_KIND_LANDSCAPE, /* rocks, mud that costs 3, and water that costs 9 */
    MAZED_KIND_SCATTER,   /* walls at random */
    MAZED_KIND_WAREHOUSE, /* shelves between one-way aisles */
    MAZED_KIND_EMPTY,
} MazedKind;

#define MAZED_MIN_MAP_SIDE 5

/* The most rooms along a side under MAZED_KIND_WILSON, whose time grows as the square of that. */
#define MAZED_MAX_WILSON_SIDE 20000

typedef enum {
    MAZED_STYLE_CELLS,  /* a wall is a cell, so the maze is 2 * rows + 1 cells high */
    MAZED_STYLE_FENCES, /* a room is a cell, and a wall is a fence */
} MazedStyle;

/* A field left at zero takes its default. `style` and `loops` are for perfect mazes only. */
typedef struct {
    MazedKind kind;
    int32_t rows;
    int32_t cols;
    MazedStyle style;
    double loops; /* the share of the dead ends that are opened, from 0 to 1 */
    uint64_t seed;
} MazedPuzzleDef;

/* Every open cell can be reached from the source. It owns its grid, which the caller may change. */
typedef struct {
    MazedGrid *grid;
    MazedCell source;      /* in the top left corner */
    MazedCell destination; /* in the bottom right corner */
    MazedResult solution;  /* a cheapest route by straight moves */
    int64_t decisions;     /* its cells with more than one way on, the destination aside */
    int64_t dead_ends;     /* open cells with one neighbour, the two ends aside */
} MazedPuzzle;

/* Overwrites `*puzzle`, which is all zeros after a failure. */
MazedStatus mazed_generate(const MazedPuzzleDef *def, const MazedContext *context,
                           MazedPuzzle *puzzle);

void mazed_puzzle_free(MazedPuzzle *puzzle);

MAZED_END_DECLS

#endif
