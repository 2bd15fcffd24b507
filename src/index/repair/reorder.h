/* On a plain grid, a stretch of a route that keeps to two directions and to one terrain costs the
 * same in any order of its moves. Most closed cells can be passed that way, and need no search:
 *
 *      . . . . . b         . . / - - b
 *      . . . . / .         . / . . . .
 *      a - X - . .         a . X . . .                                                      */
#ifndef MAZED_INDEX_REPAIR_REORDER_H
#define MAZED_INDEX_REPAIR_REORDER_H

#include "index/repair/changes.h"

/* Whether it can work on these boards at all. */
bool reorder_suits(const Repair *repair);

/* Makes a route of the old board, between open cells, one of the changed board at the same cost. If
 * it cannot, the route stays as it was. */
MazedStatus reorder_route(const Changes *changes, MazedWorkspace *workspace, MazedRoute *route,
                          bool *is_mended);

#endif
