/* Grids that keep each cell's value, so that several profiles can share them.
 *
 * Such a grid is like any other, except that a cell's cost may be a *code*: a number above
 * MAZED_MAX_COST that stands for a value. So edits, overlays and records need to know nothing of
 * values. A wall or a true cost holds for every profile. No search runs on the grid itself: each
 * profile translates it into a grid of true costs, which shares its classes.
 *
 * Codes are stored, so their meanings never change:
 *
 *     2^336 and up    a text that its map lists (format/value_table.h)
 *     2^349           the number 0
 *     2^350 and up    a positive number, times 2^500
 *     2^660 and up    a negative number, times -2^810
 *     2^970 and up    a short text (format/value_table.h) */
#ifndef MAZED_GRID_VALUES_H
#define MAZED_GRID_VALUES_H

#include <float.h>

#include "grid/grid.h"

#define CODE_FIRST_LISTED_TEXT 0x1p336
#define CODE_FIRST_SHORT_TEXT 0x1p970

static inline bool is_code(double cost) {
    return cost > MAZED_MAX_COST && cost <= DBL_MAX;
}

/* What an edit may give a cell: a wall, a cost or a value. */
static inline bool edit_cost_is_valid(double cost) {
    return cost == 0 || cost_is_valid(cost) || is_code(cost);
}

static inline bool grid_has_values(const MazedGrid *grid) {
    return is_code(grid->max_cost);
}

/* 0 unless the number is 0, or its size is from 2^-150 to below 2^150. */
double code_of_number(double number);

/* False for the code of a text. */
bool code_to_number(double code, double *number);

/* What each value costs one profile. Any thread may ask. */
typedef struct Pricing {
    double (*cost)(const struct Pricing *pricing, double code); /* 0 for a wall */
    const void *data;
    size_t count; /* for `cost` to use */
} Pricing;

/* Sets `grid` to the cells as the profile meets them, with the world of `values`, which must
 * outlive it. The caller frees it in any case. */
MazedStatus values_translate(const MazedGrid *values, const Pricing *pricing, const MazedStop *stop,
                             MazedGrid **grid);

typedef enum { TRANSLATE_ALL, TRANSLATE_IF_CHEAPER } Translating;

/* Changes `grid`, a translation of `old`, in the cells in which `values` differs from that. It gets
 * the world of `values`, but keeps its clearance. */
MazedStatus values_translate_changes(const MazedGrid *old, const MazedGrid *values,
                                     const Pricing *pricing, Translating which,
                                     const MazedStop *stop, MazedGrid *grid);

#endif
