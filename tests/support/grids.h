/* Grids for tests. The caller frees each with mazed_grid_free(). */
#ifndef MAZED_TESTS_GRIDS_H
#define MAZED_TESTS_GRIDS_H

#include "mazed/grid.h"
#include "mazed/rules.h"
#include "support/random.h"

/* Rows separated by '/': '#' is a wall, a digit is its own cost, anything else costs 1. */
MazedGrid *grid_drawn(const char *drawing);

typedef enum {
    LAYOUT_OPEN,
    LAYOUT_NOISE,
    LAYOUT_BLOCKS,
    LAYOUT_ROOMS,
    LAYOUT_MAZE, /* corridors 1 to 3 wide, sometimes with loops */
    LAYOUT_SERPENTINE,
    LAYOUT_COUNT,
} Layout;

/* With `weighted`, open cells cost from 0.1 to 9, in patches or one by one. */
MazedGrid *grid_generated(Random *random, Layout layout, int32_t rows, int32_t cols, bool weighted);

/* Any layout, with sides from 1 to `max_side`. */
MazedGrid *grid_random(Random *random, int32_t max_side, bool weighted);

MazedCell random_cell(Random *random, const MazedGrid *grid);

/* An open cell, unless many tries find none. */
MazedCell random_open_cell(Random *random, const MazedGrid *grid);

/* Any diagonal rule and cost, for a unit of one cell. */
MazedRules random_rules(Random *random);

#endif
