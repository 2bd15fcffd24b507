/* Chooses a cell for each place. For one order of the stops that is a shortest path through layers
 * of visits, a layer for each place. */
#include "engine/places.h"

#include "base/memory.h"
#include "engine/choose.h"
#include "grid/nearest.h"
#include "solver/algorithms.h"
#include "solver/search/visits.h"

/* Up to so many pairs of cells, a route for each is quicker than one search for all. */
enum { MOST_PAIRS_BY_INDEX = 256, MOST_PAIRS_BY_FAST_SOLVER = 16 };

/* Where no table can find the best order, so few stops are tried in every order. With more, the
 * order and the cells are chosen in turn, this many times. */
enum { MOST_PERMUTED_STOPS = 4, ORDER_ROUNDS = 2 };

typedef struct {
    Trip trip; /* a copy, which asks `auto` for costs alone */
    const Places *places;
    size_t stops;
    MazedCell *chosen;
    Spent least; /* by the route through the chosen cells, once one passes every place */
    Visits visits;
    MazedCellList ends; /* of the leg in hand */
} Choice;

static const MazedGrid *grid_of(const Choice *choice) {
    return choice->trip.board->grid;
}

/* The stops in a given order */

static bool area_holds(const Choice *choice, size_t place, MazedCell cell) {
    const MazedQuery *query = &choice->trip.query;
    if (place > choice->stops) {
        return areas_contain(grid_of(choice), query_ends(query), cell);
    }
    Goal stop = goal_at(query_stops(query), place - 1);
    return goal_is_area(stop) && goal_contains(grid_of(choice), stop, cell);
}

/* A unit that is in an area already need not go to its rim. */
static MazedStatus list_ends(Choice *choice, size_t place) {
    const Visits *visits = &choice->visits;
    MazedCells cells = place_cells(choice->places, place);
    MazedStatus status = MAZED_OK;
    choice->ends.count = 0;
    for (size_t i = 0; i < cells.count && status == MAZED_OK; i++) {
        if (grid_cell_is_open(grid_of(choice), cells.cells[i])) {
            status = cell_list_push(&choice->ends, cells.cells[i]);
        }
    }
    for (size_t i = visits->latest; i < visit_count(visits) && status == MAZED_OK; i++) {
        if (area_holds(choice, place, visit_at(visits, i)->cell)) {
            status = cell_list_push(&choice->ends, visit_at(visits, i)->cell);
        }
    }
    return status;
}

static size_t most_pairs(const Choice *choice) {
    if (choice->visits.turn_cost > 0 || choice->visits.counts_turns) {
        return 0;
    }
    if (choice->trip.use.trust == INDEX_DECIDES) {
        return MOST_PAIRS_BY_INDEX;
    }
    return algorithm_info(choose_solver(choice->trip.board))->searches ? 1
                                                                       : MOST_PAIRS_BY_FAST_SOLVER;
}

/* Adds the cheapest visit to any of `ends`, by a route from each visit before `layer_end`. */
static MazedStatus visit_by_routes(Choice *choice, size_t layer_end, MazedCells ends,
                                   size_t place) {
    Visits *visits = &choice->visits;
    MazedResult leg = {.algorithm = MAZED_INDEX};
    Trip trip = choice->trip;
    trip.result = &leg;
    Visit best = {.spent.cost = INFINITY};
    MazedStatus status = MAZED_OK;
    for (size_t from = visits->latest; from < layer_end && status == MAZED_OK; from++) {
        double cost = visit_at(visits, from)->spent.cost;
        status = trip_solve_leg(&trip, visit_at(visits, from)->cell, ends, visits->limit - cost,
                                &leg.route, &leg.end);
        cost += leg.route.cost;
        if (route_exists(&leg.route) && cost * ROUTE_ROUNDING < best.spent.cost) {
            best = (Visit){{cost, 0}, leg.end, WAY_LINK, (uint32_t)from, (uint32_t)place};
        }
    }
    route_free(&leg.route);
    if (best.spent.cost < INFINITY && best.spent.cost <= visits->limit) {
        buffer_append(&visits->visits, &best, sizeof best);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return visits->visits.failed ? MAZED_NO_MEMORY : stop_check(trip.context->stop);
}

/* Makes the visits to the listed ends the latest, if there are any. The trip's end needs only its
 * cheapest. */
static MazedStatus visit_ends(Choice *choice, size_t place, bool *reached) {
    Visits *visits = &choice->visits;
    MazedCells ends = cell_list_view(&choice->ends);
    size_t layer_end = visit_count(visits);
    bool is_last = place > choice->stops;
    size_t at_once = is_last ? ends.count : 1;
    MazedStatus status = MAZED_OK;
    if (ends.count > 0 && (layer_end - visits->latest) * ends.count > most_pairs(choice)) {
        status = visits_search(visits, ends, (uint32_t)place, is_last);
    } else {
        for (size_t i = 0; i < ends.count && status == MAZED_OK; i += at_once) {
            status =
                visit_by_routes(choice, layer_end, (MazedCells){ends.cells + i, at_once}, place);
        }
    }
    *reached = visit_count(visits) > layer_end;
    visits->latest = *reached ? layer_end : visits->latest;
    return status;
}

static MazedStatus visit_source(Choice *choice) {
    Visits *visits = &choice->visits;
    MazedCells cells = place_cells(choice->places, 0);
    bool turns_matter = visits->turn_cost > 0 || visits->counts_turns;
    visits->visits.size = visits->latest = 0;
    for (size_t i = 0; i < cells.count; i++) {
        Visit visit = {.cell = cells.cells[i],
                       .way = turns_matter ? trip_heading(&choice->trip) : WAY_LINK};
        buffer_append(&visits->visits, &visit, sizeof visit);
    }
    return visits->visits.failed ? MAZED_NO_MEMORY : MAZED_OK;
}

/* Of equally good ones, the first in reading order. */
static const Visit *best_latest_visit(const Visits *visits) {
    const Visit *best = visit_at(visits, visits->latest);
    for (size_t i = visits->latest; i < visit_count(visits); i++) {
        const Visit *visit = visit_at(visits, i);
        if (spent_is_less(visit->spent, best->spent, ROUTE_ROUNDING) ||
            (!spent_is_less(best->spent, visit->spent, ROUTE_ROUNDING) &&
             cell_precedes(visit->cell, best->cell))) {
            best = visit;
        }
    }
    return best;
}

static void choose_cells_of(Choice *choice, const Visit *visit) {
    for (; visit->place > 0; visit = visit_at(&choice->visits, visit->before)) {
        choice->chosen[visit->place] = visit->cell;
    }
    choice->chosen[0] = visit->cell;
}

/* A trip without destinations has reached its end at its last stop. */
static MazedStatus visit_place(Choice *choice, size_t place, bool *reached) {
    if (place_cells(choice->places, place).count == 0) {
        return MAZED_OK;
    }
    MazedStatus status = list_ends(choice, place);
    if (status != MAZED_OK) {
        return status;
    }
    return visit_ends(choice, place, reached);
}

/* Lists as the ends where `closest` may end after the latest visits. The caller frees `reach`, the
 * plane of all that they can reach. */
static MazedStatus list_closest_ends(Choice *choice, uint64_t **reach) {
    const MazedGrid *grid = grid_of(choice);
    MazedCells targets = place_cells(choice->places, choice->stops + 1);
    targets = targets.count ? targets : place_cells(choice->places, choice->stops);
    *reach = memory_zeroed(grid_word_count(grid) + 1, sizeof **reach);
    MazedStatus status = *reach ? visits_mark_reach(&choice->visits, *reach) : MAZED_NO_MEMORY;
    if (status != MAZED_OK) {
        return status;
    }
    StopMeter meter = {.stop = choice->trip.context->stop};
    choice->ends.count = 0;
    return nearest_in_plane(grid, *reach, targets, INFINITY, &meter, &choice->ends);
}

/* Which cells of the stops are best depends on where `closest` will end. */
static MazedStatus visit_closest(Choice *choice) {
    uint64_t *reach;
    MazedStatus status = list_closest_ends(choice, &reach);
    memory_free(reach);
    if (status != MAZED_OK) {
        return status;
    }
    return visit_ends(choice, choice->stops + 1, &(bool){false});
}

/* A place that cannot be reached is passed over, as `closest` does. */
static MazedStatus choose_in_given_order(Choice *choice, double limit) {
    MazedCell end = choice->chosen[choice->stops + 1];
    bool reached = true;
    choice->visits.limit = limit;
    MazedStatus status = visit_source(choice);
    for (size_t place = 1; place <= choice->stops + 1 && status == MAZED_OK; place++) {
        status = visit_place(choice, place, &reached);
    }
    if (status == MAZED_OK && !reached && choice->trip.query.closest) {
        status = visit_closest(choice);
    }
    if (status == MAZED_OK) {
        choose_cells_of(choice, best_latest_visit(&choice->visits));
    }
    if (!reached) {
        choice->chosen[choice->stops + 1] = end;
    }
    return status;
}

/* The stops in any order */

/* Chooses the cells for this order, if that gives the best route so far. */
static MazedStatus try_order(Choice *choice, const uint32_t *order) {
    bool reached = true;
    choice->visits.limit = cost_with_ties(choice->least.cost);
    MazedStatus status = visit_source(choice);
    for (size_t i = 0; i <= choice->stops && reached && status == MAZED_OK; i++) {
        status = visit_place(choice, 1 + (i < choice->stops ? order[i] : i), &reached);
    }
    if (status != MAZED_OK || !reached) {
        return status;
    }
    const Visit *best = best_latest_visit(&choice->visits);
    if (spent_is_less(best->spent, choice->least, ROUTE_ROUNDING)) {
        choice->least = best->spent;
        choose_cells_of(choice, best);
    }
    return MAZED_OK;
}

/* Each order's number, in the factorial number system, says which stops change places. */
static MazedStatus try_every_order(Choice *choice, uint32_t *order) {
    MazedStatus status = MAZED_OK;
    for (size_t number = 0; status == MAZED_OK; number++) {
        size_t rest = number;
        for (uint32_t stop = 0; stop < choice->stops; stop++) {
            size_t slot = stop - rest % (stop + 1);
            order[stop] = order[slot];
            order[slot] = stop;
            rest /= stop + 1;
        }
        if (rest > 0) {
            break;
        }
        status = try_order(choice, order);
    }
    return status;
}

/* Orders the cells chosen so far, and chooses again for that order. */
static MazedStatus improve_choice(Choice *choice) {
    MazedResult ordered = {.outcome = MAZED_REACHED};
    Trip trip = choice->trip;
    trip.result = &ordered;
    trip.query.source = choice->chosen[0];
    trip.query.via = (MazedCells){choice->chosen + 1, choice->stops};
    trip.query.destinations = place_cells(choice->places, choice->stops + 1);
    if (choice->least.cost < INFINITY && trip.query.destination_extents) {
        trip.query.destinations = (MazedCells){choice->chosen + choice->stops + 1, 1};
    }
    MazedStatus status = trip_order_stops(&trip);
    if (trip_goes_on(&trip, status)) {
        status = try_order(choice, ordered.order);
    }
    mazed_result_free(&ordered);
    return status;
}

/* A start for any order: the cell of each stop that is cheapest to reach from the source. */
static MazedStatus choose_nearest_cells(Choice *choice) {
    const Trip *trip = &choice->trip;
    const Places *places = choice->places;
    SearchPlan plan = {.method = choose_search(trip->board, MAZED_AUTO, false),
                       .origins = place_cells(places, 0),
                       .goals = {places->cells.cells + places->starts[1],
                                 places->starts[choice->stops + 1] - places->starts[1]},
                       .goal_costs_only = true};
    SearchTree search;
    MazedStatus status = search_run(trip->board, &plan, trip->context, &search);
    for (size_t place = 1; place <= choice->stops && status == MAZED_OK; place++) {
        MazedCells cells = place_cells(places, place);
        MazedCell *best = &choice->chosen[place];
        for (const MazedCell *cell = cells.cells; cell < cells.cells + cells.count; cell++) {
            if (search_cell_cost(&search, *cell) < search_cell_cost(&search, *best)) {
                *best = *cell;
            }
        }
    }
    return status;
}

static MazedStatus choose_in_turn(Choice *choice, uint32_t *order) {
    for (uint32_t stop = 0; stop < choice->stops; stop++) {
        order[stop] = stop;
    }
    MazedStatus status = choose_nearest_cells(choice);
    if (status == MAZED_OK) {
        status = try_order(choice, order);
    }
    for (int round = 0; round < ORDER_ROUNDS && status == MAZED_OK; round++) {
        status = improve_choice(choice);
    }
    return status;
}

/* A table knows nothing of turns, so it proves only the cost. */
static MazedStatus choose_with_order(Choice *choice, uint32_t *order, bool *is_proved) {
    bool has_table = places_can_be_ordered_exactly(choice->places, grid_of(choice));
    *is_proved = has_table && !choice->visits.counts_turns;
    if (!*is_proved && choice->stops <= MOST_PERMUTED_STOPS) {
        *is_proved = true;
        return try_every_order(choice, order);
    }
    if (!has_table) {
        return choose_in_turn(choice, order);
    }
    bool found;
    MazedStatus status = places_order_exactly(&choice->trip, choice->places, order, &found);
    return status == MAZED_OK && found ? try_order(choice, order) : status;
}

static bool any_is_in(const MazedGrid *grid, const uint64_t *plane, MazedCells cells) {
    for (size_t i = 0; i < cells.count; i++) {
        if (plane_has(plane, grid_node(grid, cells.cells[i]))) {
            return true;
        }
    }
    return false;
}

/* The places of the route that `closest` takes. A stop out of reach is put at the source, where it
 * costs nothing. */
static MazedStatus list_places_in_reach(const Choice *choice, const uint64_t *reach,
                                        Places *places) {
    MazedStatus status = MAZED_OK;
    for (size_t place = 0; place <= choice->stops + 1 && status == MAZED_OK; place++) {
        MazedCells cells = place > choice->stops ? cell_list_view(&choice->ends)
                                                 : place_cells(choice->places, place);
        if (!any_is_in(grid_of(choice), reach, cells)) {
            cells = place_cells(choice->places, 0);
        }
        places->starts[place] = places->cells.count;
        for (size_t i = 0; i < cells.count && status == MAZED_OK; i++) {
            status = cell_list_push(&places->cells, cells.cells[i]);
        }
    }
    return status;
}

/* Improves on the cells chosen for `closest` in the given order. What is within reach must not
 * depend on the order. */
static MazedStatus choose_closest_with_order(Choice *choice, uint32_t *order) {
    const Places *asked = choice->places;
    Places in_reach = {.starts = memory_alloc(choice->stops + 2, sizeof *in_reach.starts),
                       .stops = choice->stops};
    uint64_t *reach = NULL;
    MazedStatus status = in_reach.starts ? list_closest_ends(choice, &reach) : MAZED_NO_MEMORY;
    if (status == MAZED_OK) {
        status = list_places_in_reach(choice, reach, &in_reach);
    }
    if (status == MAZED_OK) {
        choice->places = &in_reach;
        status = choose_with_order(choice, order, &(bool){false});
        choice->places = asked;
    }
    for (size_t place = 1; place <= choice->stops && status == MAZED_OK; place++) {
        MazedCells cells = place_cells(asked, place);
        if (!any_is_in(grid_of(choice), reach, cells)) {
            const MazedCell *open = first_open_cell(grid_of(choice), cells);
            choice->chosen[place] = open ? *open : cells.cells[0];
        }
    }
    memory_free(reach);
    cell_list_free(&in_reach.cells);
    memory_free(in_reach.starts);
    return status;
}

/* A trip that falls short should blame no stop that it can reach. */
static MazedStatus choose_short_of_end(Choice *choice, const Trip *trip, uint32_t *order) {
    MazedStatus status = choose_nearest_cells(choice);
    if (status != MAZED_OK || !trip->query.closest) {
        return status;
    }
    status = choose_in_given_order(choice, trip_limit(trip));
    if (status != MAZED_OK || trip->query.has_max_cost ||
        !board_is(trip->board, BOARD_REVERSIBLE)) {
        return status;
    }
    return choose_closest_with_order(choice, order);
}

static MazedStatus choose_in_best_order(Choice *choice, Trip *trip) {
    uint32_t *order = memory_zeroed(choice->stops, sizeof *order);
    bool is_proved = false;
    MazedStatus status = order ? choose_with_order(choice, order, &is_proved) : MAZED_NO_MEMORY;
    trip->has_unproved_cells = !is_proved;
    bool has_route = choice->least.cost < INFINITY && choice->least.cost <= trip_limit(trip);
    if (status == MAZED_OK && !has_route) {
        status = choose_short_of_end(choice, trip, order);
    }
    memory_free(order);
    return status;
}

MazedStatus trip_choose_cells(Trip *trip, const Places *places, MazedCell *chosen) {
    Choice choice = {*trip, places, places->stops, chosen, .least.cost = INFINITY};
    choice.visits = (Visits){trip->board, trip->context, trip->query.turn_cost,
                             .counts_turns = trip->query.fewest_turns};
    MazedQuery *query = &choice.trip.query;
    choice.trip.use = map_index_use(trip->map, MAZED_AUTO);
    query->algorithm = MAZED_AUTO;
    query->want_path = query->fewest_turns = query->has_max_cost = false;
    MazedStatus status = query->optimize_order && choice.stops > 1
                             ? choose_in_best_order(&choice, trip)
                             : choose_in_given_order(&choice, trip_limit(trip));
    buffer_free(&choice.visits.visits);
    cell_list_free(&choice.ends);
    return status;
}
