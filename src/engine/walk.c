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

/* The cost of going straight from one cell to another, or INFINITY once it passes `limit`. */
static double straight_cost(const Board *board, MazedCell from, MazedCell to, double limit) {
    Direction direction = direction_between(from, to);
    Node node = grid_node(board->grid, from);
    double cost = 0;
    for (int32_t left = moves_between(from, to); left > 0; left--) {
        Expansion moves;
        const Move *move = find_move(&moves, board, node, false, direction);
        if (!move || (cost += move->cost) > limit) {
            return INFINITY;
        }
        node = move->node;
    }
    return cost;
}

/* Where turns count, a leg's best route depends on the other legs, and a link may save a turn. */
static bool may_straighten(const Trip *trip, const MazedRoute *leg) {
    const MazedQuery *query = &trip->query;
    bool is_straight = leg->corners.count == 2 && leg->jumps.count == 0;
    bool saves_turn = query->fewest_turns && query->heading && leg->jumps.count > 0;
    return query->algorithm == MAZED_AUTO && !is_straight && !saves_turn &&
           (query->via.count == 0 || (query->turn_cost == 0 && !query->fewest_turns));
}

/* Makes the leg the straight line along a row or a column, if that is as cheap. */
static MazedStatus straighten(const Trip *trip, MazedRoute *leg, MazedCell from, MazedCell to) {
    const Board *board = trip->board;
    if ((from.row == to.row) == (from.col == to.col) || !may_straighten(trip, leg)) {
        return MAZED_OK;
    }
    double turn =
        turning_cost(trip->query.turn_cost, trip_heading(trip), direction_between(from, to));
    if (isinf(straight_cost(board, from, to, leg->cost * ROUTE_ROUNDING - turn))) {
        return MAZED_OK;
    }
    if (route_start(leg, board->grid, from) != MAZED_OK || route_add_run(leg, to) != MAZED_OK) {
        return MAZED_NO_MEMORY;
    }
    route_measure(leg, board->grid, &board->rules);
    leg->cost += turn;
    return MAZED_OK;
}

/* What a leg adds to the result, but for its moves. */
static MazedStatus arrive(Trip *trip, MazedRoute *leg, MazedCell end) {
    const Board *board = trip->board;
    MazedStatus status = straighten(trip, leg, trip->result->end, end);
    trip->result->end = end;
    if (status == MAZED_OK && trip->query.want_legs) {
        status = record_leg(trip, leg);
    }
    if (status != MAZED_OK || !trip->query.want_smooth) {
        return status;
    }
    /* What a large unit pays is not the cost of the cell that names it. */
    const MazedGrid *terrain = board->rules.agent_size > 1 ? board->grid : trip->map->grid;
    return smooth_leg(board, terrain, leg, smooth_freedom(trip), trip->context, trip->result);
}

MazedStatus trip_append(Trip *trip, MazedRoute *leg, MazedCell end) {
    MazedRoute *route = &trip->result->route;
    MazedStatus status =
        route_exists(route) ? MAZED_OK : route_start(route, trip->board->grid, trip->query.source);
    if (status == MAZED_OK) {
        status = arrive(trip, leg, end);
    }
    route->length += leg->length;
    route->cost += leg->cost;
    if (status != MAZED_OK) {
        return status;
    }
    return trip->query.want_path ? route_append(route, leg) : MAZED_OK;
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
        if (status == MAZED_OK) {
            status = walk_leg(trip, leg, &spare);
        }
    }
    route_free(&spare);
    return status;
}
