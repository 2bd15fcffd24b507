/* The cells of a set that are nearest, in a straight line, to any of some targets. */
#ifndef MAZED_ENGINE_NEAREST_H
#define MAZED_ENGINE_NEAREST_H

#include "grid/cell_list.h"
#include "grid/grid.h"

/* Both list them in `nearest`, which starts empty: by target, then from the left, then the top. */

/* For a set that is dear to list. It looks outward from the targets, and gives up, leaving the list
 * empty, after about `most_tests` tests. */
MazedStatus nearest_by_testing(const MazedGrid *grid, MazedCells targets,
                               bool (*holds)(void *set, MazedCell cell), void *set,
                               int64_t most_tests, const MazedStop *stop, MazedCellList *nearest);

/* For a plane with some bit set. It takes time for the box around those bits. */
MazedStatus nearest_in_plane(const MazedGrid *grid, MazedCells targets, const uint64_t *plane,
                             const MazedContext *context, MazedCellList *nearest);

#endif
