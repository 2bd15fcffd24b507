/* The costs of jump point search, and its lower bound on the way to the goal. */
#ifndef MAZED_SOLVER_JPS_ESTIMATE_H
#define MAZED_SOLVER_JPS_ESTIMATE_H

#include "grid/moves.h"

/* Costs are fixed-point, so that equal paths tie exactly. */
typedef int64_t FixedCost;
#define STRAIGHT_COST (INT64_C(1) << 32)

enum { MOST_SHORTCUTS = 8 };

/* The entrance of a link that leads nearer the goal, and the least that it costs from there. */
typedef struct {
    MazedCell cell;
    FixedCost cost;
} Shortcut;

typedef struct {
    MazedCell goal;
    FixedCost diagonal_cost;
    MazedCell periods; /* of wrapped rows and columns, or else too large to matter */
    Shortcut shortcuts[MOST_SHORTCUTS];
    int shortcut_count;
    FixedCost by_other_links; /* no way to the goal by a shortcut that is not listed costs less */
} Estimate;

Estimate estimate_for(const MazedGrid *grid, double diagonal_cost, MazedCell goal);

FixedCost fixed_move_cost(const Estimate *estimate, const MazedGrid *grid, Way way, double cost);

/* Across open ground, to a cell so many rows and columns away. */
static inline FixedCost octile_cost(const Estimate *estimate, FixedCost rows, FixedCost cols) {
    return (rows + cols) * STRAIGHT_COST -
           (rows < cols ? rows : cols) * (2 * STRAIGHT_COST - estimate->diagonal_cost);
}

/* To the goal across open ground, with no link and no wrapped edge. */
static inline FixedCost direct_cost(const Estimate *estimate, MazedCell from) {
    return octile_cost(estimate, abs(from.row - estimate->goal.row),
                       abs(from.col - estimate->goal.col));
}

/* The same by any way. No move lowers it by more than the move costs. */
FixedCost least_cost(const Estimate *estimate, MazedCell from);

#endif
