/* Data prepared once for a board, which then answers with little or no search of the grid. It is
 * exact, read-only once built, and shared between threads. */
#ifndef MAZED_INDEX_INDEX_H
#define MAZED_INDEX_INDEX_H

#include "solver/solver.h"

typedef struct Index Index;

/* Builds the best index that fits `memory_limit`, counting what the build itself needs.
 * Components are built whatever the limit. `board` must outlive the index. */
MazedStatus index_build(const Board *board, size_t memory_limit, const MazedContext *context,
                        Index **index);

/* What the components take. */
size_t index_least_bytes(const Board *board);

void index_free(Index *index);
size_t index_bytes(const Index *index);

/* Whether two open cells of the board are connected under `rule`, which need not be its own. Unless
 * every move can be reversed, there may still be no route. */
bool index_connects(const Index *index, MazedDiagonal rule, MazedCell from, MazedCell to);

/* False for an index that knows only what is connected. index_solve() needs it to be true. */
bool index_has_routes(const Index *index);

/* False too for an index that only guides a search. index_table() needs it to be true. */
bool index_has_tables(const Index *index);

/* As a Solve function, for the board's own rules. */
MazedStatus index_solve(const Index *index, const Leg *leg, const MazedContext *context,
                        MazedRoute *route);

/* Fills a row of `costs` per source, with INFINITY where there is no route. Cells may be walls,
 * and may repeat. */
MazedStatus index_table(const Index *index, MazedCells sources, MazedCells destinations,
                        const MazedContext *context, double *costs);

#endif
