/* Held and Karp, "A dynamic programming approach to sequencing problems", 1962. */
#include <math.h>

#include "base/stop.h"
#include "engine/tour.h"
#include "solver/workspace.h"

static const ScratchKey REST = {"tour rest"};

/* Tight enough that every choice of an order together stays within the tolerance for costs. */
static const double SAME_COST = 1 + 1e-11;

static double *rest_at(const TourRest *rest, size_t from, unsigned left) {
    return &rest->costs[left * rest->tour->stops + from];
}

static double cost_through(const TourRest *rest, size_t from, unsigned left, unsigned next) {
    return tour_cost(rest->tour, from, next) + *rest_at(rest, next, left ^ 1U << next);
}

static double cheapest_rest(const TourRest *rest, size_t from, unsigned left) {
    double least = left ? INFINITY : tour_cost(rest->tour, from, rest->tour->stops);
    for (unsigned untried = left; untried; untried &= untried - 1) {
        double cost = cost_through(rest, from, left, (unsigned)__builtin_ctz(untried));
        least = cost < least ? cost : least;
    }
    return least;
}

MazedStatus tour_measure_rest(const Tour *tour, const MazedContext *context, TourRest *rest) {
    unsigned all = (1U << tour->stops) - 1;
    *rest =
        (TourRest){tour, scratch_get(context->workspace, &REST, all * tour->stops, sizeof(double))};
    MazedStatus status = rest->costs ? MAZED_OK : MAZED_NO_MEMORY;
    StopMeter meter = {.stop = context->stop};
    for (unsigned left = 0; left < all && status == MAZED_OK; left++) {
        for (unsigned done = all ^ left; done; done &= done - 1) {
            size_t from = (size_t)__builtin_ctz(done);
            *rest_at(rest, from, left) = cheapest_rest(rest, from, left);
        }
        status = stop_meter_add(&meter, tour->stops);
    }
    return status;
}

unsigned tour_cheapest_next(const TourRest *rest, size_t from, unsigned left) {
    double enough = cheapest_rest(rest, from, left) * SAME_COST;
    unsigned cheapest = 0;
    for (unsigned untried = left; untried; untried &= untried - 1) {
        unsigned next = (unsigned)__builtin_ctz(untried);
        cheapest |= (unsigned)(cost_through(rest, from, left, next) <= enough) << next;
    }
    return cheapest;
}

MazedStatus tour_solve_exactly(const Tour *tour, const MazedContext *context, uint32_t *order) {
    TourRest rest;
    MazedStatus status = tour_measure_rest(tour, context, &rest);
    size_t from = tour->stops;
    for (unsigned left = (1U << tour->stops) - 1; left && status == MAZED_OK; left ^= 1U << from) {
        from = *order++ = (uint32_t)__builtin_ctz(tour_cheapest_next(&rest, from, left));
    }
    return status;
}
