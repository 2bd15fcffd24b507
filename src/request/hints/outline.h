/* Whether a grid looks like a maze within an outer wall. */
#ifndef MAZED_REQUEST_HINTS_OUTLINE_H
#define MAZED_REQUEST_HINTS_OUTLINE_H

#include "request/hints/hints.h"

enum { SMALLEST_SIDE = 5 }; /* of a maze whose looks alone mean anything */

static inline bool has_looks(const MazedGrid *grid) {
    return grid->rows >= SMALLEST_SIDE && grid->cols >= SMALLEST_SIDE;
}

/* Whether the border is a wall with a few gaps, and corridors run along its inside. That tells it
 * from open ground, and from a maze without an outer wall. With `inverted`, walls are open and open
 * cells are walls. Most other grids are turned down after a few cells. */
bool has_outer_wall(const MazedGrid *grid, bool inverted, Gaps *gaps);

/* Whether walls lead from one cell to the other, as they would if they were the floor. It looks
 * only at a grid of up to 64 by 64 cells, such as people type. */
bool walls_join(const MazedGrid *grid, MazedCell from, MazedCell to);

/* Continues a sentence, after `joiner`, with what to do about ends that would fall in the outer
 * wall. */
void advise_on_ends(const RequestMap *map, const Gaps *gaps, MissingEnds missing,
                    const char *joiner, Hint *advice);

#endif
