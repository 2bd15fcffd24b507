/* Opening, closing and re-costing the cells of a grid. A later edit wins over an earlier one. */
#ifndef MAZED_GRID_EDIT_H
#define MAZED_GRID_EDIT_H

#include "grid/maze.h"
#include "mazed/context.h"

/* The edits are valid. An overlay copies its base's costs only if one of them must change.
 * After a failure the grid may hold some of the edits. */
MazedStatus grid_edit(MazedGrid *grid, const MazedEdit *edits, size_t count, const MazedStop *stop);

/* Makes the bounds on the costs exact, and the grid uniform if its open cells have one cost. */
MazedStatus grid_tighten_costs(MazedGrid *grid, const MazedStop *stop);

/* These make a changed maze, whose marks stay where they are, even under a new wall. The caller
 * frees `edited` in any case. */

/* It takes `grid` over, which is NULL if memory ran out. */
MazedStatus maze_with_grid(const Maze *maze, MazedGrid *grid, Maze *derived);

/* Its grid is an overlay, so `maze` must outlive it. */
MazedStatus maze_overlay(const Maze *maze, const MazedEdit *edits, size_t count,
                         const MazedStop *stop, Maze *edited);

/* It shares no cells, and is the very maze that reading the result would give. */
MazedStatus maze_edit(const Maze *maze, const MazedEdit *edits, size_t count, const MazedStop *stop,
                      Maze *edited);

#endif
