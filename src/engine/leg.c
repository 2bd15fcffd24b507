/* One leg of a trip: from the index where it can be trusted, and otherwise by search. */
#include "engine/choose.h"
#include "engine/trip.h"
#include "solver/algorithms.h"
#include "solver/workspace.h"

static const ScratchKey DESTINATION_COSTS = {"destination costs"};

/* A search that stops at a limit beats a faster solver while the cells within the limit are fewer
 * than one in this many. */
enum { CELLS_PER_CELL_IN_RANGE = 16 };

typedef struct {
    Trip *trip;
    MazedCell from;
    MazedCells ends;
    double limit;
    double *costs; /* room for one for each end, if there are several */
    MazedRoute *route;
    MazedCell *end;
} LegTask;

/* The solver for legs that the index does not serve. The result names it from then on. */
static MazedAlgorithm start_searching(const LegTask *task) {
    Trip *trip = task->trip;
    const MazedGrid *grid = trip->board->grid;
    double across = 2 * task->limit / grid->min_cost;
    if (trip->query.algorithm == MAZED_AUTO &&
        across * across * CELLS_PER_CELL_IN_RANGE < grid->node_count) {
        trip->result->algorithm = choose_search(trip->board, MAZED_AUTO, true);
    } else if (trip->result->algorithm == MAZED_INDEX) {
        trip->result->algorithm = choose_solver(trip->board);
    }
    return trip->result->algorithm;
}

/* The first open end that ties for the least of the costs. False if all are out of reach. */
static bool pick_cheapest(const LegTask *task) {
    MazedCells ends = task->ends;
    double *costs = task->costs;
    double least = INFINITY;
    for (size_t i = 0; i < ends.count; i++) {
        costs[i] = grid_cell_is_open(task->trip->board->grid, ends.cells[i]) ? costs[i] : INFINITY;
        least = fmin(least, costs[i]);
    }
    for (size_t i = 0; i < ends.count && least < INFINITY; i++) {
        if (costs[i] <= cost_with_ties(least)) {
            *task->end = ends.cells[i];
            return true;
        }
    }
    return false;
}

/* Whether a cheapest route of the indexed board is one of this board, at the same cost. */
static bool survives_changes(const Trip *trip, MazedRoute *route) {
    double cost = route->cost;
    if (!board_allows_route(trip->board, route)) {
        return false;
    }
    if (trip->map->difference.raises_costs) {
        route_measure(route, trip->board->grid, &trip->board->rules);
    }
    return route->cost <= cost * (1 + 0x1p-40);
}

/* `holds` says whether the index's answer is the board's too. */
static MazedStatus ask_index(const LegTask *task, bool *holds) {
    const Trip *trip = task->trip;
    MazedStatus status = MAZED_OK;
    *holds = true;
    if (task->ends.count > 1) {
        status = index_table(trip->use.index, (MazedCells){&task->from, 1}, task->ends,
                             trip->context, task->costs);
        if (status != MAZED_OK || !pick_cheapest(task)) {
            return status;
        }
    }
    if (cell_equal(task->from, *task->end)) {
        return route_start(task->route, trip->board->grid, task->from);
    }
    bool decides = trip->use.trust == INDEX_DECIDES;
    Leg leg = {task->from, *task->end, trip->query.want_path || !decides};
    status = index_solve(trip->use.index, &leg, trip->context, task->route);
    *holds = status != MAZED_OK || decides || !route_exists(task->route) ||
             task->route->cost > task->limit || survives_changes(trip, task->route);
    return status;
}

static MazedStatus run_solver(const LegTask *task, MazedAlgorithm solver) {
    const Trip *trip = task->trip;
    Leg leg = {task->from, *task->end, trip->query.want_path};
    return cell_equal(leg.source, leg.destination)
               ? route_start(task->route, trip->board->grid, task->from)
               : algorithm_info(solver)->solve(trip->board, &leg, trip->context, task->route);
}

/* One search finds the end. A solver that is no method of search then finds its own way there. */
static MazedStatus search_for_cheapest(const LegTask *task, MazedAlgorithm solver) {
    const Trip *trip = task->trip;
    SearchPlan plan = {.method = choose_search(trip->board, solver, true),
                       .origins = {&task->from, 1},
                       .goals = task->ends,
                       .nearest_goal = true,
                       .goal_costs_only = true,
                       .has_max_cost = task->limit < INFINITY,
                       .max_cost = task->limit};
    Search search;
    MazedStatus status = search_run(trip->board, &plan, trip->context, &search);
    for (size_t i = 0; i < task->ends.count && status == MAZED_OK; i++) {
        task->costs[i] = search_cell_cost(&search, task->ends.cells[i]);
    }
    if (status != MAZED_OK || !pick_cheapest(task)) {
        return status;
    }
    return plan.method == solver
               ? search_trace(&search, *task->end, trip->context->stop, task->route)
               : run_solver(task, solver);
}

static MazedStatus search_leg(const LegTask *task) {
    const Trip *trip = task->trip;
    bool is_walled_in;
    route_clear(task->route);
    MazedStatus status = trip_find_walled_in(trip, task->from, task->ends, &is_walled_in);
    if (status != MAZED_OK || is_walled_in) {
        return status;
    }
    MazedAlgorithm solver = start_searching(task);
    bool can_stop_short = task->limit < INFINITY && algorithm_info(solver)->searches;
    status = task->ends.count > 1 || can_stop_short ? search_for_cheapest(task, solver)
                                                    : run_solver(task, solver);
    if (status == MAZED_OK && !route_exists(task->route) && task->limit == INFINITY) {
        Cuts *cuts = (Cuts *)&trip->map->cuts;
        status = cuts_learn(cuts, trip->board, task->from, task->ends, trip->context);
    }
    return status;
}

MazedStatus trip_solve_leg(Trip *trip, MazedCell from, MazedCells ends, double limit,
                           MazedRoute *route, MazedCell *end) {
    *end = ends.count ? ends.cells[0] : from;
    route_clear(route);
    if (ends.count <= 1 && cell_equal(from, *end)) {
        return route_start(route, trip->board->grid, from);
    }
    if (trip_rules_out(trip, from, ends, limit)) {
        return MAZED_OK;
    }
    double only_cost;
    LegTask task = {trip, from, ends, limit, &only_cost, route, end};
    if (ends.count > 1) {
        task.costs =
            scratch_get(trip->context->workspace, &DESTINATION_COSTS, ends.count, sizeof(double));
    }
    MazedStatus status = task.costs ? MAZED_OK : MAZED_NO_MEMORY;
    bool holds = status != MAZED_OK;
    if (!holds && trip->use.trust >= INDEX_SUGGESTS &&
        (ends.count == 1 || index_has_tables(trip->use.index))) {
        status = ask_index(&task, &holds);
    }
    status = holds ? status : search_leg(&task);
    if (route->cost > limit) {
        route_clear(route);
    }
    return status;
}
