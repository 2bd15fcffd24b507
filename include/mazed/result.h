/* Answers. Start each as {0}; it may serve many questions, and keeps its memory until freed. */
#ifndef MAZED_RESULT_H
#define MAZED_RESULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "mazed/grid.h"
#include "mazed/query.h"

/* A growing list of cells, which owns its array. */
typedef struct {
    MazedCell *cells;
    size_t count;
    size_t capacity;
} MazedCellList;

typedef struct {
    int64_t length; /* in moves; -1 when there is no route */
    double cost;
    /* Both ends, each turn and each stop. Neighbours in the list differ, and share a row, a
     * column or a diagonal. A route of no moves has one corner. */
    MazedCellList corners;
} MazedRoute;

typedef enum {
    MAZED_REACHED,
    MAZED_SOURCE_BLOCKED,
    MAZED_DESTINATION_BLOCKED,
    MAZED_NO_PATH,
    MAZED_VIA_BLOCKED,
    MAZED_VIA_UNREACHABLE,
} MazedOutcome;

typedef struct {
    MazedOutcome outcome;
    MazedAlgorithm algorithm; /* the one that ran */
    bool optimal;
    size_t via_index;     /* the bad stop, for the two via outcomes */
    bool has_closest;     /* not reached, and `route` leads to the closest cell instead */
    MazedCell end;        /* where `route` ends */
    MazedRoute route;     /* set when reached or has_closest */
    MazedCellList smooth; /* with want_smooth */
    uint32_t *order;      /* with optimize_order, when reached: an index into via for each stop */
    const char *unsupported; /* with MAZED_UNSUPPORTED: the option, by its name in the API */
} MazedResult;

void mazed_result_free(MazedResult *result);

typedef struct {
    double *costs; /* a row per source; INFINITY where unreachable */
    MazedAlgorithm algorithm;
    const char *unsupported;
} MazedTable;

void mazed_table_free(MazedTable *table);

typedef struct {
    double *costs; /* row by row; INFINITY where not reached */
    char *flow;    /* row by row, with want_flow: a move letter, '*' on an origin, or '#' */
    MazedAlgorithm algorithm;
    const char *unsupported;
} MazedField;

void mazed_field_free(MazedField *field);

#endif
