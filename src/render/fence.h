/* What stands between two cells, as pictures and text show it. */
#ifndef MAZED_RENDER_FENCE_H
#define MAZED_RENDER_FENCE_H

#include "grid/world.h"

typedef enum { FENCE_NONE, FENCE_PASSED_BACK, FENCE_PASSED_FORWARD, FENCE_SHUT } Fence;

/* The side that a move DOWN or RIGHT crosses to enter `cell`, which may be just outside the grid.
 */
static inline Fence fence_before(const MazedGrid *grid, MazedCell cell, Direction forward) {
    Direction back = direction_opposite(forward);
    return (Fence)(grid_is_fenced(grid, grid_node(grid, cell_step(cell, back)), forward) +
                   2 * grid_is_fenced(grid, grid_node(grid, cell), back));
}

#endif
