/* Every move can be reversed, so a trip is possible only if each leg can end in the source's
 * component, whatever the order of the stops. */
#include "engine/choose.h"
#include "engine/trip.h"
#include "solver/flood.h"

static bool might_reach(const Trip *trip, MazedCells ends) {
    bool might = ends.count == 0;
    for (size_t i = 0; i < ends.count && !might; i++) {
        might = grid_cell_is_open(trip->board->grid, ends.cells[i]) &&
                index_connects(trip->use.index, trip->board->rules.diagonal, trip->query.source,
                               ends.cells[i]);
    }
    return might;
}

/* The answer names the first stop out of reach, and the index may have missed an earlier one. */
static MazedStatus look_for_earlier_failure(Trip *trip, size_t failed_leg) {
    FloodPlan plan = {.method = choose_flood(trip->board, MAZED_AUTO, true),
                      .origins = {&trip->query.source, 1},
                      .goals = {trip->query.via.cells, failed_leg},
                      .goal_costs_only = true};
    Flood flood;
    MazedStatus status = flood_run(trip->board, &plan, trip->context, &flood);
    for (size_t leg = failed_leg; status == MAZED_OK && leg-- > 0;) {
        if (isinf(flood_cell_cost(&flood, plan.goals.cells[leg]))) {
            trip_fail_at_leg(trip, leg);
        }
    }
    return status;
}

MazedStatus trip_rule_out(Trip *trip) {
    for (size_t leg = 0; leg <= trip->query.via.count; leg++) {
        if (!might_reach(trip, trip_leg_ends(trip, leg))) {
            trip_fail_at_leg(trip, leg);
            return leg == 0 || trip->use.knows_reach ? MAZED_OK
                                                     : look_for_earlier_failure(trip, leg);
        }
    }
    return MAZED_OK;
}
