/* Held and Karp, "A dynamic programming approach to sequencing problems", 1962. */
#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "engine/tour.h"
#include "grid/tolerance.h"
#include "solver/workspace.h"

static const ScratchKey REST = {"tour rest"};

/* The stops of one set are measured side by side, those within it too, for lack of a branch. */
enum { LANES = TOUR_MOST_EXACT_STOPS + 1 };

static double *rest_at(const TourRest *rest, size_t from, unsigned left) {
    return &rest->costs[(size_t)left * LANES + from];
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

SPECIALISED MazedStatus measure_sets(const TourRest *rest, const MazedStop *stop) {
    size_t stops = rest->tour->stops;
    double to_place[LANES][LANES] = {{0}};
    for (size_t from = 0; from < stops; from++) {
        for (size_t to = 0; to <= stops; to++) {
            to_place[to][from] = tour_cost(rest->tour, from, to);
        }
    }
    memcpy(rest_at(rest, 0, 0), to_place[stops], sizeof *to_place);
    MazedStatus status = MAZED_OK;
    StopMeter meter = {.stop = stop};
    for (unsigned left = 1; left < (1U << stops) - 1 && status == MAZED_OK; left++) {
        double *restrict least = rest_at(rest, 0, left);
        for (size_t from = 0; from < LANES; from++) {
            least[from] = INFINITY;
        }
        for (unsigned untried = left; untried; untried &= untried - 1) {
            unsigned next = (unsigned)__builtin_ctz(untried);
            double onward = *rest_at(rest, next, left ^ 1U << next);
            UNROLL(4)
            for (size_t from = 0; from < LANES; from++) {
                double cost = to_place[next][from] + onward;
                least[from] = cost < least[from] ? cost : least[from];
            }
        }
        status = stop_meter_add(&meter, stops);
    }
    return status;
}

CPU_AVX2 static MazedStatus measure_sets_avx2(const TourRest *rest, const MazedStop *stop) {
    return measure_sets(rest, stop);
}

MazedStatus tour_measure_rest(const Tour *tour, const MazedContext *context, TourRest *rest) {
    size_t sets = (size_t)1 << tour->stops;
    *rest = (TourRest){tour, scratch_get(context->workspace, &REST, sets * LANES, sizeof(double))};
    if (!rest->costs) {
        return MAZED_NO_MEMORY;
    }
    return cpu_uses_avx2() ? measure_sets_avx2(rest, context->stop)
                           : measure_sets(rest, context->stop);
}

unsigned tour_cheapest_next(const TourRest *rest, size_t from, unsigned left) {
    double enough = cheapest_rest(rest, from, left) * ORDER_ROUNDING;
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
