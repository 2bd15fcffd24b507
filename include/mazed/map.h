/* A grid under movement rules, and the questions it answers. Any number of threads may ask one
 * map at once, each with its own context. */
#ifndef MAZED_MAP_H
#define MAZED_MAP_H

#include "mazed/context.h"
#include "mazed/grid.h"
#include "mazed/query.h"
#include "mazed/result.h"
#include "mazed/rules.h"
#include "mazed/world.h"

MAZED_BEGIN_DECLS

typedef struct MazedMap MazedMap;

/* These three return NULL when out of memory, or given no grid. A map made with a value out of its
 * range, or with a cell outside the grid, answers every question with MAZED_INVALID_ARGUMENT. */

/* `grid` must outlive the map. */
MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked);

/* The grid of `base` under other rules or with cells closed. It uses what was prepared for `base`
 * wherever that stays exact. `base` has no blocked cells, and must outlive the variant. */
MazedMap *mazed_map_variant(const MazedMap *base, MazedRules rules, MazedCells blocked);

typedef struct {
    const MazedGrid *grid; /* of the base's size, such as an edited overlay; NULL for the base's */
    MazedCells blocked;
    /* Like `blocked`, but a route's own source, stops and destinations stay open to it. */
    MazedCells occupied;
    const MazedStop
        *stop; /* may be NULL. If it fires while a clearance is applied, no map is made */
} MazedChanges;

/* A variant that may differ in anything but its size. The changes' grid must outlive it. With that
 * grid given, `base` may be NULL. */
MazedMap *mazed_map_changed(const MazedMap *base, MazedRules rules, MazedChanges changes);

void mazed_map_free(MazedMap *map);

/* Builds an index, using at most `memory_limit` bytes. Call it on one thread; others may go on
 * asking meanwhile. */
MazedStatus mazed_map_prepare(MazedMap *map, size_t memory_limit, const MazedContext *context);
bool mazed_map_is_prepared(const MazedMap *map);

/* The memory that the map and its index hold, without the grid. */
size_t mazed_map_bytes(const MazedMap *map);

/* Moves each cell on which the mover cannot stand to the nearest within `distance` on which it can,
 * if there is one. `stop` may be NULL. A route's query has `snap` for this. */
MazedStatus mazed_snap(const MazedMap *map, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop);

MazedStatus mazed_solve(const MazedMap *map, const MazedQuery *query, const MazedContext *context,
                        MazedResult *result);
MazedStatus mazed_table(const MazedMap *map, const MazedTableQuery *query,
                        const MazedContext *context, MazedTable *table);
MazedStatus mazed_field(const MazedMap *map, const MazedFieldQuery *query,
                        const MazedContext *context, MazedField *field);

MAZED_END_DECLS

#endif
