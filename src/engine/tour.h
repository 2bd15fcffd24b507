/* The cheapest order for stops, given only the costs between them, which need not be symmetric. */
#ifndef MAZED_ENGINE_TOUR_H
#define MAZED_ENGINE_TOUR_H

#include "mazed/context.h"

enum { TOUR_MOST_EXACT_STOPS = 15 };

/* Places 0 to stops - 1 are the stops. Place `stops` is the start when left and the end when
 * entered, which makes the route a closed tour. Some order has a finite cost. */
typedef struct {
    size_t stops;        /* at least 1 */
    const double *costs; /* a row for each of the stops + 1 places */
    bool is_directed;    /* one-way moves make legs quite unlike their reverses */
} Tour;

static inline double tour_cost(const Tour *tour, size_t from, size_t to) {
    return tour->costs[from * (tour->stops + 1) + to];
}

/* The cost from each stop through each set of the others to the end, for up to
 * TOUR_MOST_EXACT_STOPS. It lives in the workspace. */
typedef struct {
    const Tour *tour;
    double *costs;
} TourRest;

MazedStatus tour_measure_rest(const Tour *tour, const MazedContext *context, TourRest *rest);

/* A bit for each stop of the set `left` that comes next on some cheapest way on from `from`. */
unsigned tour_cheapest_next(const TourRest *rest, size_t from, unsigned left);

/* Fills `order` with a first guess for a directed tour, and `prices` with one for entering each
 * place. Taking those off the legs changes all tours alike, and leaves the legs that good tours use
 * the cheapest from their places. Every cost is finite. */
MazedStatus tour_by_assignment(const Tour *tour, const MazedStop *stop, uint32_t *order,
                               double *prices);

/* These two fill `order` with the stops. */

/* The cheapest order; of several, the one that takes earlier stops first. */
MazedStatus tour_solve_exactly(const Tour *tour, const MazedContext *context, uint32_t *order);

/* A good order of at least 14 stops, no more expensive than the one that `order` holds, and the
 * same every time. Every cost is finite. */
MazedStatus tour_search(const Tour *tour, const MazedContext *context, uint32_t *order);

#endif
