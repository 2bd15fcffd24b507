/* One leg of a trip: from the index where it can be trusted, and otherwise by search. */
#include "engine/choose.h"
#include "engine/trip.h"
#include "grid/tolerance.h"
#include "solver/algorithms.h"
#include "solver/workspace.h"

static const ScratchKey DESTINATION_COSTS = {"destination costs"};

/* While no more ends than this may be the cheapest, a fast solver tries them one by one. */
enum { MOST_ENDS_TRIED = 16 };

/* From this many stops on, a view of the whole board pays for itself. */
enum { MANY_STOPS = 5 };

/* When changes have made this many of the nearest ends cost more, one search to them all is
 * quicker.
 */
enum { MOST_REPAIRED_ENDS = 8 };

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
    if (trip->result->algorithm == MAZED_INDEX) {
        trip->result->algorithm = choose_solver(trip->board);
    }
    return trip->result->algorithm;
}

/* Picks the first open end that ties for the least of the costs, and returns its cost. NULL if all
 * are out of reach. */
static double *pick_cheapest(const LegTask *task) {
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
            return &costs[i];
        }
    }
    return NULL;
}

/* The next two set `holds` to whether the index answered. */

static MazedStatus ask_index_for_route(const LegTask *task, bool *holds) {
    const Trip *trip = task->trip;
    Leg leg = {task->from, *task->end, .want_path = trip->query.want_path};
    *holds = true;
    if (cell_equal(leg.source, leg.destination)) {
        return route_start(task->route, trip->board->grid, task->from);
    }
    if (trip->use.trust == INDEX_DECIDES) {
        return index_solve(trip->use.index, &leg, trip->context, task->route);
    }
    Repair repair = repair_of(trip->use, trip->board);
    return repair_solve(&repair, &leg, task->limit, trip->context, task->route, holds);
}

/* Unless a change can make a route cheaper, the old costs are lower bounds, and only the ends that
 * look cheapest need a repair. */
static MazedStatus ask_index_for_cheapest(const LegTask *task, bool *holds) {
    const Trip *trip = task->trip;
    Repair repair = repair_of(trip->use, trip->board);
    MazedCells from = {&task->from, 1};
    MazedStatus status =
        repair.difference->opens || repair.difference->lowers_costs
            ? repair_table(&repair, from, task->ends, trip->context, task->costs)
            : index_table(repair.index, from, task->ends, trip->context, task->costs);
    *holds = true;
    for (size_t i = 0; i < task->ends.count && status == MAZED_OK; i++) {
        *holds &= !isnan(task->costs[i]);
    }
    for (size_t repairs = 0; status == MAZED_OK && *holds; repairs++) {
        route_clear(task->route);
        double *expected = pick_cheapest(task);
        if (!expected || *expected > cost_with_ties(task->limit)) {
            break;
        }
        status = ask_index_for_route(task, holds);
        double cost = route_exists(task->route) ? task->route->cost : INFINITY;
        if (cost <= *expected * ROUTE_ROUNDING) {
            break;
        }
        *expected = cost;
        *holds &= repairs < MOST_REPAIRED_ENDS;
    }
    return status;
}

static MazedStatus run_solver(const LegTask *task, MazedAlgorithm solver) {
    const Trip *trip = task->trip;
    const MazedQuery *query = &trip->query;
    Leg leg = {task->from, *task->end, query->want_path,
               query->is_one_of_many || query->via.count >= MANY_STOPS, task->limit};
    return cell_equal(leg.source, leg.destination)
               ? route_start(task->route, trip->board->grid, task->from)
               : algorithm_info(solver)->solve(trip->board, &leg, trip->context, task->route);
}

/* Of the ends whose lower bounds are within the limit, finds the first with the least. Returns how
 * many there are. */
static size_t find_hopeful_ends(const LegTask *task, size_t *likeliest) {
    size_t count = 0;
    for (size_t i = 0; i < task->ends.count; i++) {
        if (task->costs[i] <= task->limit && task->costs[i] < INFINITY) {
            *likeliest = count++ == 0 || task->costs[i] < task->costs[*likeliest] ? i : *likeliest;
        }
    }
    return count;
}

/* Solves for the ends in the order of their lower bounds, each within the cost of the best so far.
 * Where too many are left to try, it clears `holds`, and has only lowered the limit. */
static MazedStatus try_each_end(LegTask *task, MazedAlgorithm solver, bool *holds) {
    const Board *board = task->trip->board;
    for (size_t i = 0; i < task->ends.count; i++) {
        MazedCell end = task->ends.cells[i];
        task->costs[i] =
            grid_cell_is_open(board->grid, end)
                ? board_lower_bound(board, (Box){task->from, task->from}, (Box){end, end})
                : INFINITY;
    }
    MazedRoute route = {0};
    MazedStatus status = MAZED_OK;
    size_t next = 0;
    size_t best = 0;
    for (size_t tried = 0, left; status == MAZED_OK && (left = find_hopeful_ends(task, &next)) > 0;
         tried++) {
        if (tried > 0 && tried + left > MOST_ENDS_TRIED) {
            *holds = false;
            break;
        }
        MazedCell end = task->ends.cells[next];
        task->costs[next] = INFINITY;
        LegTask one = {task->trip, task->from, .limit = task->limit, .route = &route, .end = &end};
        status = run_solver(&one, solver);
        if (status == MAZED_OK && route_exists(&route) && route.cost <= task->limit &&
            (!route_exists(task->route) || next < best ||
             cost_with_ties(route.cost) < task->route->cost)) {
            MazedRoute former = *task->route;
            *task->route = route;
            route = former;
            *task->end = end;
            task->limit = fmin(task->limit, cost_with_ties(task->route->cost));
            best = next;
        }
    }
    route_free(&route);
    return status;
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
    SearchTree search;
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

static MazedStatus note_failure(const LegTask *task, MazedStatus status) {
    const Trip *trip = task->trip;
    if (status != MAZED_OK || route_exists(task->route) || task->limit < INFINITY) {
        return status;
    }
    return cuts_learn((Cuts *)&trip->map->cuts, trip->board, task->from, task->ends, trip->context);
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
    if (task->ends.count == 1 && !can_stop_short) {
        return note_failure(task, run_solver(task, solver));
    }
    LegTask narrowed = *task;
    bool holds = solver == MAZED_BITBOARD || solver == MAZED_JPS;
    status = holds ? try_each_end(&narrowed, solver, &holds) : MAZED_OK;
    if (status == MAZED_OK && !holds) {
        status = search_for_cheapest(&narrowed, solver);
    }
    return note_failure(task, status);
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
    if (!holds && trip->use.trust != INDEX_NO_ROUTES &&
        (ends.count == 1 || index_has_tables(trip->use.index))) {
        status = ends.count > 1 ? ask_index_for_cheapest(&task, &holds)
                                : ask_index_for_route(&task, &holds);
        holds |= status != MAZED_OK;
        if (holds && trip->use.trust == INDEX_REPAIRS) {
            status = note_failure(&task, status);
        }
    }
    status = holds ? status : search_leg(&task);
    if (route->cost > limit) {
        route_clear(route);
    }
    return status;
}
