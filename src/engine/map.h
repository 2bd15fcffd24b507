/* What a map is made of, and how much of an index it may trust. */
#ifndef MAZED_ENGINE_MAP_H
#define MAZED_ENGINE_MAP_H

#include "base/stop.h"
#include "engine/cuts.h"
#include "grid/draft.h"
#include "grid/goal.h"
#include "grid/values.h"
#include "index/repair/repair.h"
#include "mazed/map.h"
#include "solver/difference.h"

typedef struct {
    Pricing pricing; /* what it borrows must outlive the map */
    MazedRules rules;
    MazedClearance clearance;
} ProfileDef;

/* One profile of a map, which owns its parts. */
typedef struct {
    ProfileDef def;
    MazedGrid *cells;   /* the map's values, translated */
    MazedGrid *relaxed; /* NULL unless `map` is of these cheaper cells instead */
    MazedMap *map;
} ProfileMap;

/* A map sees its grid in up to four stages. Where a stage changes nothing, it is the one before. A
 * map with profiles has only its grid and those, and no board. */
struct MazedMap {
    const MazedGrid *grid;   /* as it was given */
    const MazedGrid *vacant; /* less the blocked cells */
    const MazedGrid *ground; /* less the occupied ones too */
    Board own_board;         /* its grid is where the unit can stand on that */
    MazedGrid *own_vacant;   /* each of these is NULL where its stage is borrowed */
    MazedGrid *own_ground;
    MazedGrid *own_standable;
    DraftPool grounds; /* for variants, which differ from the map in few cells */
    DraftPool standables;
    const Board *board;    /* `own_board`, or that of a base from which nothing differs */
    const MazedMap *base;  /* of a variant: the map whose index it may use */
    Difference difference; /* from the board of `base` */
    ProfileMap *profiles;
    size_t profile_count;
    Cuts cuts;
    _Atomic(Index *) index;
    _Atomic(Index *) former_index; /* questions under way may still be reading it */
};

static inline bool map_can_answer(const MazedMap *map, const MazedContext *context) {
    return map && map->board && context && context->workspace;
}

/* The parts of a map are those that answer: the maps of its profiles, or else itself. */

static inline size_t map_part_count(const MazedMap *map) {
    return map->profiles ? map->profile_count : 1;
}

static inline MazedMap *map_part(const MazedMap *map, size_t part) {
    return map->profiles ? map->profiles[part].map : (MazedMap *)map;
}

/* Makes a map without profiles from a valid definition that has its grid. The caller frees it in
 * any case. */
MazedStatus map_make(const MazedMapDef *def, MazedMap **made);

/* create.c: mazed_map_create() for a valid definition without a base, and for profiles that price
 * values as they like. `relaxed` may be NULL, or is a changed copy of the grid: each profile then
 * gets whichever of the two is cheaper for it in each cell, and a variant its own cells again. */
MazedStatus map_create_with_profiles(const MazedMapDef *def, const ProfileDef *profiles,
                                     size_t count, const MazedGrid *relaxed, MazedMap **map,
                                     MazedReason *reason);

/* A grid to change, which starts as the map's. The map must outlive it. NULL when out of memory. */
MazedGrid *map_draft_grid(const MazedMap *map);

/* Lets a new variant be freed after its base, though not be asked then. Its drafts are then its
 * own, and will not go back to the base's pools. */
void map_keep_drafts(MazedMap *map);

/* What one question changes: its unit may stand at these places although they are occupied, unless
 * they are areas, and has blocked cells of its own. */
typedef struct {
    const Goals *places;
    size_t place_count;
    MazedCells blocked;
} Unit;

/* The map as that unit sees it, in time for what it changes. `*own` is left NULL where that is
 * `map` itself, and the caller frees it in any case. */
MazedStatus map_for_unit(const MazedMap *map, Unit unit, const MazedStop *stop, MazedMap **own);

/* Like mazed_map_prepare(), but it finds what is connected whatever the limit, and replaces the
 * index that the map has. A map allows that once. */
MazedStatus map_build_index(MazedMap *map, size_t memory_limit, const MazedContext *context);

typedef enum {
    INDEX_NO_ROUTES,
    INDEX_REPAIRS, /* its routes and costs are those of the map before its changes */
    INDEX_DECIDES, /* they are the map's */
} IndexTrust;

typedef struct {
    const Index *index;
    const Difference *difference; /* from the indexed board */
    IndexTrust trust;
    bool rules_out;   /* cells that it does not connect are not connected, under any rule */
    bool knows_reach; /* and one that it connects to another can reach it */
} IndexUse;

/* A question asks once, so that an index that arrives meanwhile does not change its course.
 * Only `auto` takes routes from an index. */
IndexUse map_index_use(const MazedMap *map, MazedAlgorithm asked);

static inline Repair repair_of(IndexUse use, const Board *board) {
    return (Repair){use.index, board, use.difference};
}

#endif
