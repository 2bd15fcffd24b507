/* A trip, leg by leg: from the index where it can be trusted, and otherwise by search. */
#include <string.h>

#include "base/stop.h"
#include "engine/choose.h"
#include "engine/smooth.h"
#include "engine/trip.h"
#include "solver/algorithms.h"
#include "solver/flood.h"
#include "solver/workspace.h"

static const ScratchKey DESTINATION_COSTS = {"destination costs"};

/* The solver for legs that the index does not serve. The result names it from then on. */
static MazedAlgorithm start_searching(Trip *trip) {
    if (trip->result->algorithm == MAZED_INDEX) {
        trip->result->algorithm = choose_solver(trip->board);
    }
    return trip->result->algorithm;
}

static bool route_is_legal(const Board *board, const MazedRoute *route) {
    RouteWalk walk = route_walk(route);
    route_walk_next(&walk);
    for (MazedCell from = walk.cell; route_walk_next(&walk); from = walk.cell) {
        Node node = grid_node(board->grid, from);
        if (!(moves_from(board->grid, board->rules.diagonal, node) >> walk.direction & 1)) {
            return false;
        }
    }
    return true;
}

static MazedStatus stand_still(MazedCell cell, MazedRoute *route) {
    route_clear(route);
    route->length = 0;
    return cell_list_push(&route->corners, cell);
}

/* `holds` says whether the index's answer is the board's too. */
static MazedStatus ask_index(const Trip *trip, MazedCell from, MazedCell to, MazedRoute *route,
                             bool *holds) {
    bool decides = trip->use.trust == INDEX_DECIDES;
    Leg leg = {from, to, trip->query.want_path || !decides};
    MazedStatus status = cell_equal(from, to)
                             ? stand_still(from, route)
                             : index_solve(trip->use.index, &leg, trip->context, route);
    *holds = status == MAZED_OK &&
             (decides || !route_exists(route) || route_is_legal(trip->board, route));
    return status;
}

static MazedStatus solve_leg(Trip *trip, MazedCell from, MazedCell to, MazedRoute *route) {
    if (cell_equal(from, to)) {
        return stand_still(from, route);
    }
    if (trip->use.trust >= INDEX_SUGGESTS) {
        bool holds;
        MazedStatus status = ask_index(trip, from, to, route, &holds);
        if (status != MAZED_OK || holds) {
            return status;
        }
    }
    Leg leg = {from, to, trip->query.want_path};
    return algorithm_info(start_searching(trip))->solve(trip->board, &leg, trip->context, route);
}

/* The first open destination that ties for the least of `costs`. False if all are out of reach. */
static bool pick_cheapest(const Trip *trip, double *costs, MazedCell *end) {
    MazedCells ends = trip->query.destinations;
    double least = INFINITY;
    for (size_t i = 0; i < ends.count; i++) {
        costs[i] = grid_cell_is_open(trip->board->grid, ends.cells[i]) ? costs[i] : INFINITY;
        least = fmin(least, costs[i]);
    }
    for (size_t i = 0; i < ends.count && least < INFINITY; i++) {
        if (costs[i] <= cost_with_ties(least)) {
            *end = ends.cells[i];
            return true;
        }
    }
    return false;
}

static MazedStatus reach_cheapest_by_index(Trip *trip, MazedCell from, double *costs,
                                           MazedRoute *route, MazedCell *end, bool *holds) {
    MazedStatus status = index_table(trip->use.index, (MazedCells){&from, 1},
                                     trip->query.destinations, trip->context, costs);
    *holds = true;
    if (status != MAZED_OK || !pick_cheapest(trip, costs, end)) {
        return status;
    }
    return ask_index(trip, from, *end, route, holds);
}

/* One flood finds the destination. A solver that cannot flood then finds its own way there. */
static MazedStatus reach_cheapest_by_search(Trip *trip, MazedCell from, double *costs,
                                            MazedRoute *route, MazedCell *end) {
    MazedCells ends = trip->query.destinations;
    MazedAlgorithm solver = start_searching(trip);
    FloodPlan plan = {.method = choose_flood(trip->board, solver, true),
                      .origins = {&from, 1},
                      .goals = ends,
                      .nearest_goal = true,
                      .goal_costs_only = true};
    Flood flood;
    MazedStatus status = flood_run(trip->board, &plan, trip->context, &flood);
    if (status != MAZED_OK) {
        return status;
    }
    for (size_t i = 0; i < ends.count; i++) {
        costs[i] = flood_cell_cost(&flood, ends.cells[i]);
    }
    route_clear(route);
    if (!pick_cheapest(trip, costs, end)) {
        return MAZED_OK;
    }
    return plan.method == solver ? flood_trace(&flood, *end, trip->context->stop, route)
                                 : solve_leg(trip, from, *end, route);
}

static MazedStatus reach_cheapest(Trip *trip, MazedCell from, MazedRoute *route, MazedCell *end) {
    MazedCells ends = trip->query.destinations;
    route_clear(route);
    double *costs =
        scratch_get(trip->context->workspace, &DESTINATION_COSTS, ends.count, sizeof *costs);
    MazedStatus status = costs ? MAZED_OK : MAZED_NO_MEMORY;
    bool holds = false;
    if (costs && trip->use.trust >= INDEX_SUGGESTS && index_has_tables(trip->use.index)) {
        status = reach_cheapest_by_index(trip, from, costs, route, end, &holds);
    }
    return status != MAZED_OK || holds ? status
                                       : reach_cheapest_by_search(trip, from, costs, route, end);
}

/* The rest of what a leg adds to the result, once its moves are in. */
static MazedStatus arrive(Trip *trip, const MazedRoute *leg, MazedCell end) {
    trip->result->end = end;
    return trip->query.want_smooth
               ? smooth_append(trip->board->grid, leg, trip->context, &trip->result->smooth)
               : MAZED_OK;
}

MazedStatus trip_append(Trip *trip, const MazedRoute *leg, MazedCell end) {
    MazedRoute *route = &trip->result->route;
    bool is_first = !route_exists(route);
    route->length = (is_first ? 0 : route->length) + leg->length;
    route->cost += leg->cost;
    if (trip->query.want_path) {
        size_t shared = is_first ? 0 : 1;
        size_t added = leg->corners.count - shared;
        if (cell_list_reserve(&route->corners, added) != MAZED_OK) {
            return MAZED_NO_MEMORY;
        }
        memcpy(route->corners.cells + route->corners.count, leg->corners.cells + shared,
               added * sizeof(MazedCell));
        route->corners.count += added;
    }
    return arrive(trip, leg, end);
}

/* The first leg is solved in place, and later ones in `spare`. */
static MazedStatus walk_leg(Trip *trip, size_t leg, MazedRoute *spare) {
    MazedRoute *route = leg == 0 ? &trip->result->route : spare;
    MazedCell from = trip_leg_start(trip, leg);
    MazedCells ends = trip_leg_ends(trip, leg);
    MazedCell end = ends.count ? ends.cells[0] : from;
    MazedStatus status = ends.count > 1 ? reach_cheapest(trip, from, route, &end)
                                        : solve_leg(trip, from, end, route);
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
    cell_list_free(&spare.corners);
    return status;
}
