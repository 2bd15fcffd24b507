#ifndef MAZED_ENGINE_TABLE_H
#define MAZED_ENGINE_TABLE_H

#include "engine/map.h"

/* Fills a row of `costs` per source. The query's algorithm is replaced by the one that
 * ran: MAZED_INDEX if no line had to be searched. */
MazedStatus table_fill(const Board *board, IndexUse use, MazedTableQuery *query,
                       const MazedContext *context, double *costs);

#endif
