/* Finds the last of many overlapping edits on each cell, in time that grows with the grid and the
 * number of edits, but not with their areas. */
#ifndef MAZED_GRID_OVERLAP_H
#define MAZED_GRID_OVERLAP_H

#include "mazed/context.h"
#include "mazed/grid.h"

typedef MazedStatus EditVisitor(void *owner, const MazedEdit *edit);

/* Visits edits that do not overlap, and together do what the given ones do in order. */
MazedStatus overlap_resolve(const MazedGrid *grid, const MazedEdit *edits, size_t count,
                            const MazedStop *stop, EditVisitor *visit, void *owner);

#endif
