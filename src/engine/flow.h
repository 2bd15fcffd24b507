/* A flow is a letter for each cell: the first Way that starts a cheapest route to an origin, `*` on
 * an origin, and `#` where none is reached. */
#ifndef MAZED_ENGINE_FLOW_H
#define MAZED_ENGINE_FLOW_H

#include "solver/search/search.h"

/* Whether a field's costs alone give its flow: the board is plain, and no move is so cheap that it
 * could vanish in the rounding of a route. */
bool flow_follows_from_costs(const Board *board);

MazedStatus flow_from_costs(const Board *board, const double *costs, const MazedContext *context,
                            char *flow);

/* For any board. The search ran toward its origins. */
MazedStatus flow_from_search(const SearchTree *search, const MazedStop *stop, char *flow);

#endif
