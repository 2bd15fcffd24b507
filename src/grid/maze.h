/* A grid together with the ends that were marked on it. Start it as {0}; it owns its parts. */
#ifndef MAZED_GRID_MAZE_H
#define MAZED_GRID_MAZE_H

#include "base/shared.h"
#include "grid/cell_list.h"
#include "grid/frame.h"

/* The text whose rooms became the cells, so that it can be drawn alike. It is not stored. */
typedef struct {
    enum { LINES_NONE, LINES_DASHES, LINES_UNDERSCORES, LINES_BOX } kind;
    uint8_t room_width; /* in characters, between two lines */
    char post;          /* where dashes meet, such as + or o */
} LineStyle;

typedef struct {
    MazedGrid *grid;
    Shared *profiles; /* NULL unless the grid keeps its values for those of format/profiles.h */
    Frame frame;
    bool has_source;
    MazedCell source;
    MazedCellList destinations; /* in reading order */
    bool lacks_default_ends;    /* its corners mean nothing, so a route must be given its ends */
    /* A bit for each MazedDiagonal under which a route could make a move that the maze's file bars,
     * but that no fence stands for. */
    uint8_t unsound_diagonals;
    bool has_zeros; /* it was read from values, and some were 0 */
    LineStyle lines;
} Maze;

static inline void maze_free(Maze *maze) {
    mazed_grid_free(maze->grid);
    shared_release(maze->profiles);
    cell_list_free(&maze->destinations);
    *maze = (Maze){0};
}

#endif
