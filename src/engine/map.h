/* What a map is made of, and how much of an index it may trust. */
#ifndef MAZED_ENGINE_MAP_H
#define MAZED_ENGINE_MAP_H

#include "base/stop.h"
#include "engine/cuts.h"
#include "index/repair/repair.h"
#include "mazed/map.h"
#include "solver/difference.h"

struct MazedMap {
    const MazedGrid *grid;   /* as it was given */
    bool is_valid;           /* if not, nothing below is set */
    bool has_only_clearance; /* nothing else tells the board's grid from `grid` */
    MazedGrid *standable;    /* owned; NULL when the board's grid is borrowed */
    const Board *board;      /* `own_board`, or that of a base from which nothing differs */
    Board own_board;
    /* Owned, and NULL unless cells are occupied: `grid` less the blocked ones, and less those too.
     */
    MazedGrid *vacant;
    MazedGrid *crowded;
    const MazedMap *base;  /* of a variant: the map whose index it may use */
    Difference difference; /* from the board of `base` */
    Cuts cuts;
    _Atomic(Index *) index;
    _Atomic(Index *) former_index; /* questions under way may still be reading it */
};

static inline bool map_can_answer(const MazedMap *map, const MazedContext *context) {
    return map && map->is_valid && context && context->workspace;
}

/* For a NULL from mazed_map_changed(). */
static inline MazedStatus why_no_map(const MazedStop *stop) {
    MazedStatus status = stop_check(stop);
    return status == MAZED_OK ? MAZED_NO_MEMORY : status;
}

/* The map as one route sees it, with its own cells vacated. `*own` is left NULL where that is `map`
 * itself, and is otherwise for the caller to free. */
MazedStatus map_vacate(const MazedMap *map, const MazedQuery *query, const MazedStop *stop,
                       MazedMap **own);

/* Like mazed_map_prepare(), but it replaces the index that the map has. A map allows that once. */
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
