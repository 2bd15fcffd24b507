/* A changed copy of a maze. */
#ifndef MAZED_GRID_EDIT_H
#define MAZED_GRID_EDIT_H

#include "grid/maze.h"
#include "mazed/context.h"

typedef struct {
    MazedCell first; /* the top left and bottom right cells, both included */
    MazedCell last;
    double cost; /* 0 for walls */
} Edit;

/* A later edit wins over an earlier one. Marks stay where they are, even under a new wall.
 * The caller frees `edited` in any case. */
MazedStatus maze_edit(const Maze *maze, const Edit *edits, size_t count, const MazedStop *stop,
                      Maze *edited);

#endif
