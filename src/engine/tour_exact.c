/* Held and Karp, "A dynamic programming approach to sequencing problems", 1962. */
#include <math.h>

#include "base/stop.h"
#include "engine/tour.h"
#include "solver/workspace.h"

static const ScratchKey REST = {"tour rest"};

/* Tight enough that every choice of an order together stays within the tolerance for costs. */
static const double SAME_COST = 1 + 1e-11;

/* rest[left * stops + stop] is the cost from `stop` through the set `left` to the end. */
static double cost_through(const Tour *tour, const double *rest, size_t from, unsigned left,
                           unsigned next) {
    return tour_cost(tour, from, next) + rest[(left ^ 1U << next) * tour->stops + next];
}

static double cheapest_rest(const Tour *tour, const double *rest, size_t from, unsigned left) {
    double least = left ? INFINITY : tour_cost(tour, from, tour->stops);
    for (unsigned untried = left; untried; untried &= untried - 1) {
        double cost = cost_through(tour, rest, from, left, (unsigned)__builtin_ctz(untried));
        least = cost < least ? cost : least;
    }
    return least;
}

MazedStatus tour_solve_exactly(const Tour *tour, const MazedContext *context, uint32_t *order) {
    unsigned all = (1U << tour->stops) - 1;
    double *rest = scratch_get(context->workspace, &REST, all * tour->stops, sizeof *rest);
    MazedStatus status = rest ? MAZED_OK : MAZED_NO_MEMORY;
    StopMeter meter = {.stop = context->stop};
    for (unsigned left = 0; left < all && status == MAZED_OK; left++) {
        for (unsigned done = all ^ left; done; done &= done - 1) {
            size_t from = (size_t)__builtin_ctz(done);
            rest[left * tour->stops + from] = cheapest_rest(tour, rest, from, left);
        }
        status = stop_meter_add(&meter, tour->stops);
    }
    size_t from = tour->stops;
    for (unsigned left = all; left && status == MAZED_OK; left ^= 1U << from) {
        double enough = cheapest_rest(tour, rest, from, left) * SAME_COST;
        unsigned next = 0;
        while (!(left >> next & 1) || cost_through(tour, rest, from, left, next) > enough) {
            next++;
        }
        from = *order++ = next;
    }
    return status;
}
