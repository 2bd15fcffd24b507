/* The cells of a set that are nearest, in a straight line, to any of some targets. Distances run
 * between centres, across a wrapped edge too, and neighbouring hexagons are 1 apart. */
#ifndef MAZED_GRID_NEAREST_H
#define MAZED_GRID_NEAREST_H

#include "grid/cell_list.h"
#include "grid/raster.h"

/* It crosses no edge. Between hexagons it is multiplied by 4, so that it stays whole. */
int64_t squared_distance_between(MazedHex hex, MazedCell from, MazedCell to);

/* The first in reading order of the set cells nearest to `target`. False if there is none. */
bool nearest_in_raster(const Raster *raster, MazedCell target, MazedCell *nearest);

/* The others add them all to `nearest`: by target, then from the left, then from the top. */

/* Among the cells of a plane that are within `distance`, which may be INFINITY. */
MazedStatus nearest_in_plane(const MazedGrid *grid, const uint64_t *plane, MazedCells targets,
                             double distance, StopMeter *meter, MazedCellList *nearest);

typedef bool CellTest(void *set, MazedCell cell);

/* For a set that is expensive to list. It looks outward from the targets, and gives up, adding
 * nothing, after about `most_tests` tests. */
MazedStatus nearest_by_testing(const MazedGrid *grid, CellTest *holds, void *set,
                               MazedCells targets, int64_t most_tests, StopMeter *meter,
                               MazedCellList *nearest);

#endif
