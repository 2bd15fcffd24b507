/* Finds lanes for a crowd, from the map alone: a weight for each move that rises with the traffic
 * coming the other way, and with the traffic on the cell that it enters. */
#ifndef MAZED_FLEET_SHIFT_LANES_H
#define MAZED_FLEET_SHIFT_LANES_H

#include "fleet/shift/roadmap.h"

/* A sparse fleet does better on shortest routes. This also bounds the lanes' size by the fleet's.
 */
bool lanes_are_wanted(const MazedGrid *grid, size_t agent_count, bool rotates);

/* `lanes` has an item for each cell. The same board and count always give the same lanes. */
MazedStatus lanes_find(const Board *board, size_t agent_count, bool rotates, const MazedStop *stop,
                       CellLanes *lanes);

/* Whether lanes that were found earlier still describe most of the grid. */
bool lanes_suit(const CellLanes *lanes, const MazedGrid *grid);

#endif
