/* Joins the legs of a trip into its result. */
#include "base/memory.h"
#include "base/stop.h"
#include "engine/smooth.h"
#include "engine/trip.h"

/* Only `auto` may trade one cheapest route for another, and only if turns do not count. */
static SmoothFreedom smooth_freedom(const Trip *trip) {
    const MazedQuery *query = &trip->query;
    if (query->algorithm == MAZED_RAT || query->fewest_turns || query->turn_cost > 0) {
        return SMOOTH_ALONG_ROUTE;
    }
    return query->algorithm == MAZED_AUTO ? SMOOTH_REROUTES : SMOOTH_LEAVES_ROUTE;
}

/* A trip without destinations ends at its last stop, so no leg follows that. */
static MazedStatus record_leg(const Trip *trip, const MazedRoute *leg) {
    MazedResult *result = trip->result;
    size_t count = trip->query.via.count + (trip->query.destinations.count > 0);
    if (memory_size(result->legs) < count * sizeof *result->legs) {
        MazedLeg *legs = memory_resize(result->legs, count, sizeof *legs);
        if (!legs) {
            return MAZED_NO_MEMORY;
        }
        result->legs = legs;
    }
    if (result->leg_count < count) {
        result->legs[result->leg_count++] = (MazedLeg){leg->length, leg->cost};
    }
    return MAZED_OK;
}

/* What a leg adds to the result, but for its moves. */
static MazedStatus arrive(Trip *trip, MazedRoute *leg, MazedCell end) {
    trip->result->end = end;
    MazedStatus status = trip->query.want_legs ? record_leg(trip, leg) : MAZED_OK;
    return status == MAZED_OK && trip->query.want_smooth
               ? smooth_leg(trip->board, trip->map->grid, leg, smooth_freedom(trip), trip->context,
                            trip->result)
               : status;
}

MazedStatus trip_append(Trip *trip, MazedRoute *leg, MazedCell end) {
    MazedRoute *route = &trip->result->route;
    MazedStatus status =
        route_exists(route) ? MAZED_OK : route_start(route, trip->board->grid, trip->query.source);
    status = status == MAZED_OK ? arrive(trip, leg, end) : status;
    route->length += leg->length;
    route->cost += leg->cost;
    return status == MAZED_OK && trip->query.want_path ? route_append(route, leg) : status;
}

/* The first leg is solved in place, and later ones in `spare`. */
static MazedStatus walk_leg(Trip *trip, size_t leg, MazedRoute *spare) {
    MazedRoute *route = leg == 0 ? &trip->result->route : spare;
    double limit = trip_limit(trip) - trip->result->route.cost;
    MazedCell end;
    MazedStatus status = trip_solve_leg(trip, trip_leg_start(trip, leg), trip_leg_ends(trip, leg),
                                        limit, route, &end);
    if (status != MAZED_OK) {
        return status;
    }
    if (!route_exists(route)) {
        trip_fail_at_leg(trip, leg);
        return MAZED_OK;
    }
    return leg == 0 ? arrive(trip, route, end) : trip_append(trip, route, end);
}

MazedStatus trip_walk(Trip *trip) {
    MazedRoute spare = {0};
    MazedStatus status = walk_leg(trip, 0, &spare);
    for (size_t leg = 1; leg <= trip->query.via.count && trip_goes_on(trip, status); leg++) {
        status = stop_check(trip->context->stop);
        status = status == MAZED_OK ? walk_leg(trip, leg, &spare) : status;
    }
    route_free(&spare);
    return status;
}
