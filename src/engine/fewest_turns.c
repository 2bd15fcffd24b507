/* fewest_turns over a whole trip. A change of direction at a stop is a turn like any other, so the
 * legs are searched from last to first, each knowing how the next can start, and then joined. */
#include "base/memory.h"
#include "base/stop.h"
#include "engine/line_search.h"
#include "engine/trip.h"

typedef struct {
    Trip *trip;
    Departures *legs; /* one for each leg; a leg of no moves has none */
    Buffer runs;
} Plan;

static MazedStatus plan_leg(Plan *plan, size_t leg, unsigned onward) {
    Trip *trip = plan->trip;
    MazedCell from = trip_leg_start(trip, leg);
    MazedCells ends = trip_leg_ends(trip, leg);
    SearchedLeg searched = {.cost = INFINITY};
    MazedStatus status = MAZED_OK;
    if (ends.count == 0 || !trip_rules_out(trip, from, ends, trip_limit(trip))) {
        status = line_search_prepare(trip->board, trip->result->algorithm, from, ends,
                                     trip_limit(trip), trip->context, &searched);
    }
    if (status == MAZED_OK && isinf(searched.cost)) {
        trip_fail_at_leg(trip, leg);
    }
    return trip_goes_on(trip, status) && searched.has_moves
               ? line_search(&searched, onward, trip->context, &plan->runs, &plan->legs[leg])
               : status;
}

/* After a leg fails, the earlier ones are still tried, since the answer names the first. */
static MazedStatus plan_legs(Plan *plan) {
    Trip *trip = plan->trip;
    unsigned onward = 1U << ANY_HEADING;
    MazedStatus status = MAZED_OK;
    for (size_t leg = trip->query.via.count + 1; leg-- > 0 && status == MAZED_OK;) {
        status = plan_leg(plan, leg, onward);
        onward = plan->legs[leg].headings ? plan->legs[leg].headings : onward;
        if (status == MAZED_OK) {
            status = stop_check(trip->context->stop);
        }
    }
    return status;
}

/* A heading of the leg that is no turn after `way`, or else the one that was found first. */
static unsigned pick_heading(const Departures *leg, Way way) {
    unsigned straight_on = leg->headings & (1U << heading_of(way) | 1U << ANY_HEADING);
    unsigned headings = straight_on && way < WAY_LINK ? straight_on : leg->headings;
    unsigned pick = (unsigned)__builtin_ctz(headings);
    for (; headings; headings &= headings - 1) {
        unsigned heading = (unsigned)__builtin_ctz(headings);
        pick = leg->first_run[heading] < leg->first_run[pick] ? heading : pick;
    }
    return pick;
}

static MazedStatus join_legs(const Plan *plan) {
    Trip *trip = plan->trip;
    const Board *board = trip->board;
    Way way = trip_heading(trip);
    MazedRoute route = {0};
    MazedStatus status = MAZED_OK;
    for (size_t leg = 0; leg <= trip->query.via.count && status == MAZED_OK; leg++) {
        const Departures *departures = &plan->legs[leg];
        status = route_start(&route, board->grid, trip_leg_start(trip, leg));
        if (status == MAZED_OK && departures->headings) {
            status = departure_route(board, &plan->runs, departures, pick_heading(departures, way),
                                     &route, &way);
        }
        if (status == MAZED_OK) {
            route_measure(&route, board->grid, &board->rules);
            status = trip_append(trip, &route, route_end(&route));
        }
    }
    route_free(&route);
    return status;
}

MazedStatus trip_walk_straightest(Trip *trip) {
    bool declined;
    MazedStatus status = trip_jump_straightest(trip, &declined);
    if (!declined) {
        return status;
    }
    Plan plan = {.trip = trip, .legs = memory_zeroed(trip->query.via.count + 1, sizeof *plan.legs)};
    status = plan.legs ? plan_legs(&plan) : MAZED_NO_MEMORY;
    if (trip_goes_on(trip, status)) {
        status = join_legs(&plan);
    }
    memory_free(plan.legs);
    buffer_free(&plan.runs);
    return status;
}
