/* The one definition of `blocked` and `agent_size`. Both become walls before any search starts,
 * so solvers know only movers of one cell. */
#ifndef MAZED_GRID_FOOTPRINT_H
#define MAZED_GRID_FOOTPRINT_H

#include "mazed/query.h"

/* An overlay of `grid` that is open where the whole mover can stand. NULL when out of memory. */
MazedGrid *footprint_apply(const MazedGrid *grid, MazedCells blocked, int32_t agent_size);

#endif
