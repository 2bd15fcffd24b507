/* A grid together with the ends that were marked on it. Start it as {0}; it owns its parts. */
#ifndef MAZED_GRID_MAZE_H
#define MAZED_GRID_MAZE_H

#include "grid/cell_list.h"
#include "grid/frame.h"

typedef struct {
    MazedGrid *grid;
    Frame frame;
    bool has_source;
    MazedCell source;
    MazedCellList destinations; /* in reading order */
    bool has_zeros;             /* it was read from values, and some were 0 */
} Maze;

static inline void maze_free(Maze *maze) {
    mazed_grid_free(maze->grid);
    cell_list_free(&maze->destinations);
    *maze = (Maze){0};
}

#endif
