/* A trip on which turning costs. The best way into a stop depends on the legs after it, so all are
 * searched before any is joined. */
#include "base/stop.h"
#include "engine/trip.h"

MazedStatus trip_start_headings(const Trip *trip, HeadingSearch *search) {
    *search = (HeadingSearch){.board = trip->board,
                              .context = trip->context,
                              .is_guided = trip->result->algorithm == MAZED_ASTAR,
                              .may_jump = trip->query.algorithm == MAZED_AUTO,
                              .turn_cost = trip->query.turn_cost,
                              .limit = trip_limit(trip)};
    return headings_start(search, trip->query.source, trip_heading(trip));
}

static MazedStatus add_leg(Trip *trip, HeadingSearch *search, size_t leg) {
    MazedCell from = trip_leg_start(trip, leg);
    MazedCells ends = trip_leg_ends(trip, leg);
    ends = ends.count ? ends : (MazedCells){&from, 1};
    bool is_hopeless = trip_rules_out(trip, from, ends, search->limit);
    MazedStatus status =
        is_hopeless ? MAZED_OK : trip_find_walled_in(trip, from, ends, &is_hopeless);
    bool found = false;
    if (status == MAZED_OK && !is_hopeless) {
        status = headings_add_leg(search, ends, leg == trip->query.via.count, &found);
    }
    if (!found) {
        trip_fail_at_leg(trip, leg);
    }
    return status == MAZED_OK ? stop_check(trip->context->stop) : status;
}

static MazedStatus take_leg(void *trip, MazedRoute *leg) {
    return trip_append(trip, leg, route_end(leg));
}

MazedStatus trip_walk_with_turn_cost(Trip *trip) {
    HeadingSearch search;
    MazedStatus status = trip_start_headings(trip, &search);
    for (size_t leg = 0; leg <= trip->query.via.count && trip_goes_on(trip, status); leg++) {
        status = add_leg(trip, &search, leg);
    }
    status = trip_goes_on(trip, status) ? headings_trace(&search, take_leg, trip) : status;
    headings_free(&search);
    return status;
}
