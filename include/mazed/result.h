/* Answers. Start each as {0}; it may serve many questions, and keeps its memory until freed. */
#ifndef MAZED_RESULT_H
#define MAZED_RESULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mazed/grid.h"
#include "mazed/query.h"
#include "mazed/world.h"

MAZED_BEGIN_DECLS

/* A growing list of cells, which owns its array. */
typedef struct {
    MazedCell *cells;
    size_t count;
    size_t capacity;
} MazedCellList;

/* A single move, from one cell of a list to the next, by a link or across a wrapped edge. */
typedef struct {
    size_t landing; /* where in the list it ends */
    int32_t link;   /* its number, or -1 across an edge */
    char move;      /* its letter, which is 'J' for a link */
} MazedJump;

typedef struct {
    MazedJump *jumps; /* in the order taken */
    size_t count;
    size_t capacity;
} MazedJumpList;

typedef struct {
    int64_t length; /* in moves; -1 when there is no route */
    double cost;
    /* Both ends, each turn, each stop and both ends of each jump. A straight run of moves leads
     * from each to the next, unless a jump does. A route of no moves has one corner. */
    MazedCellList corners;
    MazedJumpList jumps;
    MazedHex hex; /* the grid's, which says what a straight run is */
} MazedRoute;

/* Spells out a route that has its corners. `cells` has room for length + 1 cells, and `moves` for
 * `length` letters and a NUL. Either may be NULL. */
void mazed_route_steps(const MazedRoute *route, MazedCell *cells, char *moves);

typedef enum {
    MAZED_REACHED,
    MAZED_SOURCE_BLOCKED,
    MAZED_DESTINATION_BLOCKED,
    MAZED_NO_PATH,
    MAZED_VIA_BLOCKED,
    MAZED_VIA_UNREACHABLE,
    MAZED_TOO_FAR, /* no route within max_cost, if there is one at all */
} MazedOutcome;

typedef struct {
    int64_t length;
    double cost;
} MazedLeg;

/* Every whole number up to this is exact as a double. */
#define MAZED_MAX_COUNT (UINT64_C(1) << 53)

typedef struct MazedResult {
    MazedOutcome outcome;
    MazedAlgorithm algorithm; /* the one that ran */
    bool optimal;
    size_t via_index;     /* the bad stop, for the two via outcomes */
    bool has_closest;     /* not reached, and `route` leads to the closest cell instead */
    MazedCell end;        /* where `route` ends */
    MazedRoute route;     /* set when reached or has_closest */
    MazedCellList smooth; /* with want_smooth */
    uint32_t *order;      /* with optimize_order, when reached: an index into via for each stop */
    const char *unsupported;    /* with MAZED_UNSUPPORTED: the option, by its name in the API */
    MazedJumpList smooth_jumps; /* the jumps among the cells of `smooth` */
    double smooth_length;       /* Euclidean, in cells; a link adds nothing */
    MazedLeg *legs;             /* with want_legs, in the order travelled */
    size_t leg_count;
    MazedCellList snapped; /* with snap or areas: the cells of the source, stops and destinations */
    uint64_t count;        /* of the cheapest routes; it stops at MAZED_MAX_COUNT */
    /* Each cell, the ends aside, whose closing alone would leave no route; in the route's order. */
    MazedCellList chokepoints;
    /* The cells in the order in which the textbook form of the algorithm first expands them. */
    MazedCellList visited;
    /* The cheapest routes that enter no cell twice, cheapest first. Each has `route`, `end`, and
     * what want_smooth and want_legs add. */
    struct MazedResult *routes;
    size_t route_count;
} MazedResult;

/* The query with its ends and stops where `snap` moved them, and with the cell that was used in
 * place of each area. It borrows from the result. */
MazedQuery mazed_snapped_query(const MazedQuery *query, const MazedResult *result);

void mazed_result_free(MazedResult *result);

typedef struct {
    double *costs; /* a row per source; INFINITY where unreachable */
    MazedAlgorithm algorithm;
    const char *unsupported;
} MazedTable;

void mazed_table_free(MazedTable *table);

typedef struct {
    MazedCell cell;
    double cost;
} MazedCellCost;

typedef struct {
    double *costs; /* row by row, unless as_list; INFINITY where not reached */
    char *flow;    /* row by row, with want_flow: a move letter, '*' on an origin, or '#' */
    MazedAlgorithm algorithm;
    const char *unsupported;
    MazedCellCost *reached; /* with as_list, in reading order */
    size_t reached_count;
} MazedField;

void mazed_field_free(MazedField *field);

MAZED_END_DECLS

#endif
