/* Where a unit can stand, and what it pays there. Its size and the grid's clearance become walls
 * and costs before any search starts, so solvers know only units of one cell.
 *
 * A unit is named by its top left cell, from which its radius is measured too. It pays the highest
 * cost among the cells that it covers, each with what clearance adds to it. */
#ifndef MAZED_GRID_STANDABLE_H
#define MAZED_GRID_STANDABLE_H

#include "grid/clearance.h"
#include "grid/draft.h"

/* Whether the unit meets the grid just as it is. */
static inline bool unit_is_a_point(const MazedGrid *grid, int32_t size) {
    return size == 1 && !grid_has_clearance(grid);
}

/* Both set `standable`, which the caller frees in any case. `ground` must outlive it. */

MazedStatus standable_make(const MazedGrid *ground, int32_t size, const MazedStop *stop,
                           MazedGrid **standable);

/* The same, by working only around the `changed` nodes. The pool's original was made for the same
 * unit, from a grid that differs from `ground` in no other cells. */
MazedStatus standable_update(const MazedGrid *ground, int32_t size, DraftPool *pool,
                             const Node *changed, size_t count, const MazedStop *stop,
                             MazedGrid **standable);

#endif
