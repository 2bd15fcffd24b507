/* Every allowance for rounding on which exact answers rest.
 *
 * One addition of doubles is off by at most 2^-53 of its result, so two routes that truly cost the
 * same may have sums that differ. An answer's cost is promised to within COST_TOLERANCE, about
 * 2^-30. A tolerance that is spent at every move adds up along a route, and must be far smaller
 * than that. One that is spent once for a whole route may come nearer. */
#ifndef MAZED_GRID_TOLERANCE_H
#define MAZED_GRID_TOLERANCE_H

/* The promise: costs within this fraction of each other are equal. */
#define COST_TOLERANCE 1e-9

/* The most that still counts as equal to `cost`. */
static inline double cost_with_ties(double cost) {
    return cost * (1 + COST_TOLERANCE);
}

/* Factors that may be spent at every move. */

/* Between two plain sums of moves, a smaller gain is not worth queueing a node again for. */
#define SUM_ROUNDING (1 + 0x1p-50)

/* The same where an estimate, a turn or a potential is part of the sum. Keys this close are ties,
 * so that A* runs down one of many equally good routes instead of widening them all. */
#define MOVE_ROUNDING (1 + 0x1p-44)

/* An index keeps only one of two routes that are this close. */
#define INDEX_ROUNDING (1 + 0x1p-45)

/* Factors that are spent once for a route. */

/* Between a route's cost and a lower bound on it, which adds the same moves in another order. */
#define BOUND_ROUNDING (1 + 0x1p-40)

/* Weights an estimate, so that of equal keys the one nearest the goal comes first. */
#define TIE_BREAK (1 + 0x1p-38)

/* Between two costs of one route that different methods found, such as a table and a search. */
#define ROUTE_ROUNDING (1 + 0x1p-36)

/* Between orders of stops. It is spent once for each stop that is chosen. */
#define ORDER_ROUNDING (1 + 1e-11)

/* A change to a tour that gains less than this fraction of its cost may gain nothing. */
#define LEAST_TOUR_GAIN 1e-10

/* How far a label with flags in its low bits may drift from the true cost. It only keeps more
 * routes in the running, so it may exceed the promise. */
#define LABEL_DRIFT (1 + 0x1p-28)

/* Lengths. */

/* A squared distance this near a whole number is that number: the user wrote a rounded root. */
#define SQUARE_ROUNDING (1 + 1e-12)

/* In cells. Without it 0.15 / 0.05, which is 2.9999999999999996, would fall in the third cell. */
#define EDGE_TOLERANCE 1e-9

/* In cells. It takes in a centre that rounding has moved off a shape's outline. */
#define OUTLINE_TOLERANCE 1e-6

#endif
