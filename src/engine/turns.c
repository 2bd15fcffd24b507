/* fewest_turns over a whole trip. A change of direction at a stop is a turn like any other, so the
 * legs are searched from last to first, each knowing how the next can start, and then joined. */
#include "base/memory.h"
#include "base/stop.h"
#include "engine/rays.h"
#include "engine/trip.h"

typedef struct {
    Trip *trip;
    Departures *legs; /* one for each leg; a leg of no moves has none */
    MazedCellList corners;
} Plan;

static MazedStatus plan_leg(Plan *plan, size_t leg, const Departures *onward) {
    Trip *trip = plan->trip;
    FloodedLeg flooded;
    MazedStatus status = rays_flood(trip->board, trip->result->algorithm, trip_leg_start(trip, leg),
                                    trip_leg_ends(trip, leg), trip->context, &flooded);
    if (status == MAZED_OK && isinf(flooded.cost)) {
        trip_fail_at_leg(trip, leg);
    }
    return trip_goes_on(trip, status) && flooded.cost > 0
               ? rays_find(&flooded, onward, trip->context, &plan->corners, &plan->legs[leg])
               : status;
}

/* After a leg fails, the earlier ones are still tried, since the answer names the first. */
static MazedStatus plan_legs(Plan *plan) {
    Trip *trip = plan->trip;
    const Departures *onward = &(const Departures){0};
    MazedStatus status = MAZED_OK;
    for (size_t leg = trip->query.via.count + 1; leg-- > 0 && status == MAZED_OK;) {
        status = plan_leg(plan, leg, onward);
        onward = plan->legs[leg].count ? &plan->legs[leg] : onward;
        status = status == MAZED_OK ? stop_check(trip->context->stop) : status;
    }
    return status;
}

/* The leg's route that keeps `heading`, or else its first. It borrows the plan's corners. */
static MazedCellList pick_departure(const Plan *plan, const Departures *leg, int heading) {
    int pick = leg->count - 1;
    while (pick > 0 && leg->ways[pick] != heading) {
        pick--;
    }
    return (MazedCellList){.cells = plan->corners.cells + leg->first_corner[pick],
                           .count = leg->first_corner[pick + 1] - leg->first_corner[pick]};
}

static MazedStatus join_legs(const Plan *plan) {
    Trip *trip = plan->trip;
    int heading = -1;
    MazedStatus status = MAZED_OK;
    for (size_t leg = 0; leg <= trip->query.via.count && status == MAZED_OK; leg++) {
        MazedCell start = trip_leg_start(trip, leg);
        MazedRoute route = {.corners = {.cells = &start, .count = 1}};
        if (plan->legs[leg].count > 0) {
            route.corners = pick_departure(plan, &plan->legs[leg], heading);
            const MazedCell *last = &route.corners.cells[route.corners.count - 1];
            heading = (int)direction_between(last[-1], *last);
            route_measure(&route, trip->board->grid, &trip->board->rules);
        }
        status = trip_append(trip, &route, route.corners.cells[route.corners.count - 1]);
    }
    return status;
}

MazedStatus trip_walk_straightest(Trip *trip) {
    Plan plan = {.trip = trip, .legs = memory_zeroed(trip->query.via.count + 1, sizeof *plan.legs)};
    MazedStatus status = plan.legs ? plan_legs(&plan) : MAZED_NO_MEMORY;
    if (trip_goes_on(trip, status)) {
        status = join_legs(&plan);
    }
    memory_free(plan.legs);
    cell_list_free(&plan.corners);
    return status;
}
