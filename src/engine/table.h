#ifndef MAZED_ENGINE_TABLE_H
#define MAZED_ENGINE_TABLE_H

#include "engine/map.h"

/* What fills a table when `asked` is asked for: MAZED_INDEX or a method of flooding. */
MazedAlgorithm table_method(const Board *board, IndexUse use, MazedAlgorithm asked);

/* Fills a row of `costs` per source. The query's algorithm is one that table_method() gave. */
MazedStatus table_fill(const Board *board, IndexUse use, const MazedTableQuery *query,
                       const MazedContext *context, double *costs);

#endif
