#ifndef MAZED_GRID_SNAP_H
#define MAZED_GRID_SNAP_H

#include "grid/grid.h"

/* Moves each cell that is a wall to the nearest open one within `distance`, if there is one; of
 * several, to the first in reading order. Distances run between centres, across a wrapped edge too,
 * and neighbouring hexagons are 1 apart. */
MazedStatus snap_cells(const MazedGrid *grid, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop);

#endif
