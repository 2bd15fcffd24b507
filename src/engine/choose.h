/* What `auto` means where no index answers. A choice depends on the board alone, so that the same
 * request always gives the same bytes. */
#ifndef MAZED_ENGINE_CHOOSE_H
#define MAZED_ENGINE_CHOOSE_H

#include "mazed/query.h"
#include "solver/board.h"

/* The solver for routes from one cell to another. */
MazedAlgorithm choose_solver(const Board *board);

/* The solver for costs from one cell to many. */
MazedAlgorithm choose_for_table(const Board *board);

/* The method for a search: `asked` if that is one, and otherwise the fastest. `aimed` says that the
 * search runs from one cell to the nearest of some others. */
MazedAlgorithm choose_search(const Board *board, MazedAlgorithm asked, bool aimed);

#endif
