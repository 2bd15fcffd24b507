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

#define MAZED_MAX_PROFILES 32

/* One kind of unit, on a grid that keeps its values. */
typedef struct {
    const double *costs; /* by value, with 0 for a wall. They must outlive the map */
    size_t cost_count;   /* all higher values are walls */
    MazedRules rules;
    MazedClearance clearance;
} MazedProfile;

/* Start it from mazed_default_map_def(). `grid` and `base` must outlive the map; the rest is only
 * read while it is made. */
typedef struct {
    const MazedGrid *grid; /* NULL for that of `base` */
    /* May be NULL. The map is then a variant of this one, of the same size: it takes time only for
     * what differs, and uses what was prepared for `base` wherever that stays exact. It does not
     * inherit the rules, nor the blocked and occupied cells. */
    const MazedMap *base;
    MazedRules rules;
    MazedCells blocked;
    /* Like `blocked`, but a route's own source, stops and destinations, and a field's origins, stay
     * open to it, with all that the unit covers there. */
    MazedCells occupied;
    const MazedStop *stop; /* may be NULL */
    /* With these, `rules` and the grid's clearance are not used, and the map answers only through
     * mazed_map_profile(). Its variants have the same profiles, and give none. */
    const MazedProfile *profiles;
    size_t profile_count;
} MazedMapDef;

/* The default rules, and nothing else. */
MazedMapDef mazed_default_map_def(void);

/* Why a call was refused, in English: "rules.diagonal_cost is not from 1 to 2". */
typedef struct {
    char text[128];
} MazedReason;

/* Sets `*map`, which is NULL after a failure. `reason` may be NULL. MAZED_UNSUPPORTED is for rules
 * that do not go with the grid's world. */
MazedStatus mazed_map_create(const MazedMapDef *def, MazedMap **map, MazedReason *reason);

/* Short for mazed_map_create() with these three. NULL after any failure. */
MazedMap *mazed_map_new(const MazedGrid *grid, MazedRules rules, MazedCells blocked);

/* The map that one profile sees, which belongs to `map`. NULL if it has no such profile. */
const MazedMap *mazed_map_profile(const MazedMap *map, size_t profile);

void mazed_map_free(MazedMap *map);

/* Builds an index, using at most `memory_limit` bytes, which profiles share. If not even the
 * smallest fits, it returns MAZED_NO_MEMORY, and the map answers by searching. Call it on one
 * thread; others may go on asking meanwhile. */
MazedStatus mazed_map_prepare(MazedMap *map, size_t memory_limit, const MazedContext *context);
bool mazed_map_is_prepared(const MazedMap *map);

/* The memory that the map and its index hold, without the grid. */
size_t mazed_map_bytes(const MazedMap *map);

/* Moves each cell on which the unit cannot stand to the nearest within `distance` on which it can,
 * if there is one; of several, to the first in reading order. `stop` may be NULL. Queries have
 * their own `snap`, which takes the cheapest. */
MazedStatus mazed_snap(const MazedMap *map, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop);

/* The same for cells with their extents, which may be NULL. An area moves only if the unit can
 * stand nowhere in it, and then becomes one cell. */
MazedStatus mazed_snap_areas(const MazedMap *map, double distance, MazedCell *cells,
                             MazedExtent *extents, size_t count, const MazedStop *stop);

MazedStatus mazed_solve(const MazedMap *map, const MazedQuery *query, const MazedContext *context,
                        MazedResult *result);
MazedStatus mazed_table(const MazedMap *map, const MazedTableQuery *query,
                        const MazedContext *context, MazedTable *table);
MazedStatus mazed_field(const MazedMap *map, const MazedFieldQuery *query,
                        const MazedContext *context, MazedField *field);

MAZED_END_DECLS

#endif
