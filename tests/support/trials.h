/* A random map under random rules, with a reference for it and a random question to ask. */
#ifndef MAZED_TESTS_TRIALS_H
#define MAZED_TESTS_TRIALS_H

#include "mazed/map.h"
#include "support/random.h"
#include "support/worlds.h"

enum { TRIAL_MOST_CELLS = 24 };

/* It points into itself, so it is never copied. */
typedef struct {
    Random random;
    MazedGrid *grid;
    MazedMap *base; /* NULL unless `map` is a variant */
    MazedMap *map;
    Reference reference;
    MazedContext context;
    ReferenceWorld world;
    MazedGrid *base_grid; /* NULL unless `grid` is an overlay */
    MazedCell blocked[3];
    MazedCell stops[TRIAL_MOST_CELLS];
    MazedCell ends[TRIAL_MOST_CELLS];
} Trial;

/* The map is plain, prepared, or a variant of one that may be prepared for other rules. */
void trial_open(Trial *trial, uint64_t seed, int32_t max_side);

/* The same with a random world. A variant may have edits, and more of a world, as well. */
void trial_open_world(Trial *trial, uint64_t seed, int32_t max_side);

/* A plain map. The trial takes the grid over. */
void trial_open_on(Trial *trial, MazedGrid *grid, MazedRules rules);
void trial_close(Trial *trial);

/* NULL after a failure. */
MazedMap *variant_of(const MazedMap *base, MazedRules rules, MazedCells blocked);

/* Fills `cells` with cells that are mostly open, and now and then repeat. */
MazedCells trial_cells(Trial *trial, MazedCell *cells, int32_t count);

/* Any mix of questions, under `auto`. It lasts until the next one. */
MazedQuery trial_query(Trial *trial, int32_t most_stops);

/* The same with max_cost, turn_cost and heading, which the reference is told of. */
MazedQuery trial_world_query(Trial *trial, int32_t most_stops);

/* Solves into `result`, failing the test unless the status is MAZED_OK. */
void trial_solve(Trial *trial, const MazedQuery *query, MazedResult *result);

/* Between two centres, in half cells. */
double trial_squared_distance(const Trial *trial, MazedCell from, MazedCell to);

/* Steps to the next order in lexicographic sequence. False after the last. */
bool next_order(uint32_t *order, size_t count);

#endif
