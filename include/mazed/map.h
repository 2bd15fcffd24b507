/* A grid under movement rules, and the questions it answers. Any number of threads may ask one
 * map at once, each with its own context. */
#ifndef MAZED_MAP_H
#define MAZED_MAP_H

#include "mazed/context.h"
#include "mazed/grid.h"
#include "mazed/query.h"
#include "mazed/result.h"
#include "mazed/rules.h"

typedef struct MazedMap MazedMap;

/* `grid` must outlive the map. NULL when out of memory. */
MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked);

/* The grid of `base` under other rules or with cells closed. It uses what was prepared for `base`
 * wherever that stays exact. `base` has no blocked cells, and must outlive the variant. */
MazedMap *mazed_map_variant(const MazedMap *base, MazedRules rules, MazedCells blocked);

void mazed_map_free(MazedMap *map);

/* Builds an index, using at most `memory_limit` bytes. Call it on one thread; others may go on
 * asking meanwhile. */
MazedStatus mazed_map_prepare(MazedMap *map, size_t memory_limit, const MazedContext *context);
bool mazed_map_is_prepared(const MazedMap *map);

/* The memory that the map and its index hold, without the grid. */
size_t mazed_map_bytes(const MazedMap *map);

MazedStatus mazed_solve(const MazedMap *map, const MazedQuery *query, const MazedContext *context,
                        MazedResult *result);
MazedStatus mazed_table(const MazedMap *map, const MazedTableQuery *query,
                        const MazedContext *context, MazedTable *table);
MazedStatus mazed_field(const MazedMap *map, const MazedFieldQuery *query,
                        const MazedContext *context, MazedField *field);

#endif
