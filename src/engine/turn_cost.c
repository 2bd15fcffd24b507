/* A trip on which turning costs. The best way into a stop depends on the legs after it, so all are
 * searched before any is joined. */
#include "base/stop.h"
#include "engine/trip.h"
#include "index/subgoals/stop_maps.h"
#include "solver/search/turn_points.h"

/* On a shorter route, all the turns together cost less than a move, and one outweighs rounding. */
enum { MOST_COUNTED_MOVES = 1 << 20 };

/* Among more corners than this, jumps are so short that a line search is the faster. */
static const double MOST_SUBGOAL_SHARE = 0.12;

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
    if (status != MAZED_OK) {
        return status;
    }
    return stop_check(trip->context->stop);
}

static MazedStatus add_legs(Trip *trip, HeadingSearch *search) {
    MazedStatus status = MAZED_OK;
    for (size_t leg = 0; leg <= trip->query.via.count && trip_goes_on(trip, status); leg++) {
        status = add_leg(trip, search, leg);
    }
    return status;
}

static MazedStatus take_leg(void *trip, MazedRoute *leg) {
    return trip_append(trip, leg, route_end(leg));
}

MazedStatus trip_walk_with_turn_cost(Trip *trip) {
    HeadingSearch search;
    MazedStatus status = trip_start_headings(trip, &search);
    if (status == MAZED_OK) {
        status = add_legs(trip, &search);
    }
    if (trip_goes_on(trip, status)) {
        status = headings_trace(&search, take_leg, trip);
    }
    headings_free(&search);
    return status;
}

static MazedStatus take_leg_without_turns(void *taker, MazedRoute *leg) {
    Trip *trip = taker;
    route_measure(leg, trip->board->grid, &trip->board->rules);
    return take_leg(trip, leg);
}

static bool jumps_count_turns_well(const Trip *trip) {
    return trip->query.algorithm == MAZED_AUTO && board_is(trip->board, BOARD_STRAIGHT_ONLY) &&
           turn_points_serve(trip->board, trip->query.destinations.count) &&
           subgoal_share(trip->board->grid) < MOST_SUBGOAL_SHARE;
}

MazedStatus trip_jump_straightest(Trip *trip, bool *declined) {
    *declined = !jumps_count_turns_well(trip);
    if (*declined) {
        return MAZED_OK;
    }
    double move = trip->board->grid->min_cost;
    HeadingSearch search = {.board = trip->board,
                            .context = trip->context,
                            .is_guided = true,
                            .may_jump = true,
                            .counts_turns = true,
                            .turn_cost = move / MOST_COUNTED_MOVES,
                            .limit = trip_limit(trip) + move};
    MazedStatus status = headings_start(&search, trip->query.source, trip_heading(trip));
    if (status == MAZED_OK) {
        status = add_legs(trip, &search);
    }
    *declined =
        trip_goes_on(trip, status) && headings_tip(&search, 0).cost >= move * MOST_COUNTED_MOVES;
    if (!*declined) {
        trip->result->algorithm = MAZED_ASTAR;
    }
    if (trip_goes_on(trip, status) && !*declined) {
        status = headings_trace(&search, take_leg_without_turns, trip);
    }
    headings_free(&search);
    return status;
}
