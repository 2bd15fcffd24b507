/* A trip whose source, stops and end are places, at each of which any of several cells will do.
 * This finds the cells that make the whole route cheapest; the usual steps then find the route. */
#include "base/memory.h"
#include "engine/table.h"
#include "engine/trip.h"

/* Choosing the cells together with their order takes a cost for each cell and set of stops. */
enum { MOST_ORDER_STATES = 1 << 22 };

/* Beyond that, the order and the cells are chosen in turn, this many times. */
enum { ORDER_ROUNDS = 2 };

enum { NO_VISIT = -1 };

/* One way of coming to a cell of a place. Only with a turn cost may a cell have several. */
typedef struct {
    size_t place;
    size_t cell;
    Way way;
    double cost;
    ptrdiff_t before;
} Visit;

typedef struct {
    Trip trip; /* a copy, which asks `auto` for costs alone */
    Places places;
    size_t stops;
    size_t *chosen;
    Buffer visits;
    size_t latest; /* the visits from here on are to the last place that was reached */
} Choice;

static MazedCell cell_at(const Choice *choice, size_t cell) {
    return choice->places.cells.cells[cell];
}

static size_t place_end(const Choice *choice, size_t place) {
    return place <= choice->stops ? choice->places.starts[place + 1] : choice->places.cells.count;
}

static bool can_stand(const Choice *choice, size_t cell) {
    return grid_cell_is_open(choice->trip.board->grid, cell_at(choice, cell));
}

/* The stops in a given order */

static Visit *visit_at(const Choice *choice, size_t visit) {
    return (Visit *)choice->visits.data + visit;
}

static size_t visit_count(const Choice *choice) {
    return choice->visits.size / sizeof(Visit);
}

/* Keeps the cheapest for each cell and way, among the visits from `first` on. */
static void offer(Choice *choice, size_t first, Visit visit) {
    for (size_t i = first; i < visit_count(choice); i++) {
        Visit *known = visit_at(choice, i);
        if (known->cell == visit.cell && known->way == visit.way) {
            *known = visit.cost * ROUTE_ROUNDING < known->cost ? visit : *known;
            return;
        }
    }
    buffer_append(&choice->visits, &visit, sizeof visit);
}

/* A leg from a visit to the cheapest of some cells of the next place. */
typedef struct {
    size_t from;
    size_t place;
    size_t first_cell;
    size_t cell_count;
    size_t first_visit; /* of those to this place */
} Hop;

static void land(Choice *choice, Hop hop, MazedCell end, Way way, double cost) {
    size_t cell = hop.first_cell;
    while (!cell_equal(cell_at(choice, cell), end)) {
        cell++;
    }
    cost += visit_at(choice, hop.from)->cost;
    offer(choice, hop.first_visit, (Visit){hop.place, cell, way, cost, (ptrdiff_t)hop.from});
}

static MazedStatus hop_with_turns(Choice *choice, Hop hop, Trip leg, MazedCells ends) {
    HeadingSearch search;
    bool found = false;
    MazedStatus status = trip_start_headings(&leg, &search);
    if (status == MAZED_OK) {
        status = headings_add_leg(&search, ends, hop.place > choice->stops, &found);
    }
    for (size_t tip = 0; status == MAZED_OK && found && tip < search.tip_count; tip++) {
        Move arrival = headings_tip(&search, tip);
        land(choice, hop, grid_cell(leg.board->grid, arrival.node), arrival.way, arrival.cost);
    }
    headings_free(&search);
    return status;
}

static MazedStatus make_hop(Choice *choice, Hop hop) {
    const Visit *from = visit_at(choice, hop.from);
    MazedCells ends = {choice->places.cells.cells + hop.first_cell, hop.cell_count};
    MazedResult unused = {.algorithm = MAZED_INDEX};
    Trip leg = choice->trip;
    leg.result = &unused;
    leg.query.source = cell_at(choice, from->cell);
    if (leg.query.turn_cost > 0) {
        unused.algorithm = MAZED_ASTAR;
        leg.query.heading = way_letter(from->way);
        return hop_with_turns(choice, hop, leg, ends);
    }
    MazedCell end;
    MazedStatus status =
        trip_solve_leg(&leg, leg.query.source, ends, trip_limit(&leg), &unused.route, &end);
    if (status == MAZED_OK && route_exists(&unused.route)) {
        land(choice, hop, end, WAY_LINK, unused.route.cost);
    }
    route_free(&unused.route);
    return status;
}

/* The end needs only its cheapest cell. A place that cannot be reached is passed over, as `closest`
 * does. */
static MazedStatus visit_place(Choice *choice, size_t place) {
    size_t first = choice->places.starts[place];
    size_t end = place_end(choice, place);
    Hop hop = {.place = place,
               .cell_count = place > choice->stops ? end - first : 1,
               .first_visit = visit_count(choice)};
    for (hop.first_cell = first; hop.first_cell < end; hop.first_cell += hop.cell_count) {
        bool is_closed = hop.cell_count == 1 && !can_stand(choice, hop.first_cell);
        for (hop.from = choice->latest; hop.from < hop.first_visit && !is_closed; hop.from++) {
            MazedStatus status = stop_check(choice->trip.context->stop);
            if (status == MAZED_OK) {
                status = make_hop(choice, hop);
            }
            if (status != MAZED_OK) {
                return status;
            }
        }
    }
    choice->latest = visit_count(choice) > hop.first_visit ? hop.first_visit : choice->latest;
    return choice->visits.failed ? MAZED_NO_MEMORY : MAZED_OK;
}

static void choose_cheapest_visits(const Choice *choice) {
    const Visit *best = visit_at(choice, choice->latest);
    for (size_t i = choice->latest; i < visit_count(choice); i++) {
        best = visit_at(choice, i)->cost * ROUTE_ROUNDING < best->cost ? visit_at(choice, i) : best;
    }
    for (;; best = visit_at(choice, (size_t)best->before)) {
        choice->chosen[best->place] = best->cell;
        if (best->before == NO_VISIT) {
            return;
        }
    }
}

/* `order` may be NULL for the given one. */
static MazedStatus choose_in_order(Choice *choice, const uint32_t *order) {
    choice->visits.size = choice->latest = 0;
    for (size_t cell = 0; cell < place_end(choice, 0); cell++) {
        if (can_stand(choice, cell)) {
            offer(choice, 0, (Visit){0, cell, trip_heading(&choice->trip), 0, NO_VISIT});
        }
    }
    MazedStatus status = choice->visits.failed ? MAZED_NO_MEMORY : MAZED_OK;
    for (size_t i = 0; i <= choice->stops && status == MAZED_OK; i++) {
        status = visit_place(choice, 1 + (order && i < choice->stops ? order[i] : i));
    }
    if (status == MAZED_OK && visit_count(choice) > 0) {
        choose_cheapest_visits(choice);
    }
    return status;
}

/* The stops in any order: Held and Karp's method, with a state for each cell of a stop */

typedef struct {
    Choice *choice;
    size_t first_stop; /* the cells of the stops are from here */
    size_t first_end;  /* to here */
    double *legs;      /* from each cell before `first_end` to each from `first_stop` on */
    double *rests;     /* from each cell of a stop through each set of stops to the end */
} Orders;

static double leg_cost(const Orders *orders, size_t from, size_t to) {
    size_t width = orders->choice->places.cells.count - orders->first_stop;
    return orders->legs[from * width + to - orders->first_stop];
}

static double *rest_at(const Orders *orders, size_t cell, unsigned left) {
    return &orders->rests[left * (orders->first_end - orders->first_stop) + cell -
                          orders->first_stop];
}

/* The best visit after `from`, with the cost from there to the end. `left` has a bit for each stop
 * still to come. */
static Visit best_next(const Orders *orders, size_t from, unsigned left) {
    const Choice *choice = orders->choice;
    size_t cell_count = choice->places.cells.count;
    bool ends_here = left == 0 && orders->first_end == cell_count;
    Visit best = {choice->stops + 1, orders->first_end, .cost = ends_here ? 0 : INFINITY};
    for (size_t cell = orders->first_end; left == 0 && cell < cell_count; cell++) {
        if (leg_cost(orders, from, cell) < best.cost) {
            best = (Visit){choice->stops + 1, cell, .cost = leg_cost(orders, from, cell)};
        }
    }
    for (unsigned stops = left; stops; stops &= stops - 1) {
        size_t place = 1 + (size_t)__builtin_ctz(stops);
        for (size_t cell = choice->places.starts[place]; cell < place_end(choice, place); cell++) {
            double cost =
                leg_cost(orders, from, cell) + *rest_at(orders, cell, left ^ (stops & -stops));
            best = cost < best.cost ? (Visit){place, cell, .cost = cost} : best;
        }
    }
    return best;
}

static MazedStatus measure_rests(const Orders *orders) {
    const Choice *choice = orders->choice;
    StopMeter meter = {.stop = choice->trip.context->stop};
    MazedStatus status = MAZED_OK;
    for (unsigned left = 0; left < 1U << choice->stops && status == MAZED_OK; left++) {
        for (size_t place = 1; place <= choice->stops; place++) {
            size_t end = left >> (place - 1) & 1 ? 0 : place_end(choice, place);
            for (size_t cell = choice->places.starts[place]; cell < end; cell++) {
                *rest_at(orders, cell, left) = best_next(orders, cell, left).cost;
            }
        }
        status = stop_meter_add(&meter, orders->first_end * choice->stops);
    }
    return status;
}

/* Returns whether any order has a route. */
static bool follow_rests(const Orders *orders) {
    const Choice *choice = orders->choice;
    unsigned left = (1U << choice->stops) - 1;
    Visit visit = {.cost = INFINITY};
    for (size_t cell = 0; cell < orders->first_stop; cell++) {
        double cost = best_next(orders, cell, left).cost;
        visit = cost < visit.cost ? (Visit){0, cell, .cost = cost} : visit;
    }
    while (visit.cost < INFINITY) {
        choice->chosen[visit.place] = visit.cell;
        if (visit.place > choice->stops) {
            return true;
        }
        left &= ~(1U << visit.place >> 1);
        visit = best_next(orders, visit.cell, left);
    }
    return false;
}

static MazedStatus choose_in_best_order(Choice *choice, bool *found) {
    const Trip *trip = &choice->trip;
    MazedCells cells = choice->places.cells;
    Orders orders = {choice, choice->places.starts[1],
                     .first_end = choice->places.starts[choice->stops + 1]};
    MazedTableQuery table = {
        .sources = {cells.cells, orders.first_end},
        .destinations = {cells.cells + orders.first_stop, cells.count - orders.first_stop}};
    orders.legs = memory_alloc(table.sources.count, table.destinations.count * sizeof(double));
    orders.rests =
        memory_alloc((orders.first_end - orders.first_stop) << choice->stops, sizeof(double));
    MazedStatus status = MAZED_NO_MEMORY;
    if (orders.legs && orders.rests) {
        status = table_fill(trip->board, trip->use, &table, trip->context, orders.legs);
    }
    if (status == MAZED_OK) {
        status = measure_rests(&orders);
    }
    *found = status == MAZED_OK && follow_rests(&orders);
    memory_free(orders.legs);
    memory_free(orders.rests);
    return status;
}

/* Orders the cells chosen so far, and chooses again for that order. */
static MazedStatus improve_choice(Choice *choice) {
    size_t first_end = choice->places.starts[choice->stops + 1];
    MazedCell *stops = memory_alloc(choice->stops, sizeof *stops);
    if (!stops) {
        return MAZED_NO_MEMORY;
    }
    for (size_t stop = 0; stop < choice->stops; stop++) {
        stops[stop] = cell_at(choice, choice->chosen[1 + stop]);
    }
    MazedResult ordered = {.outcome = MAZED_REACHED};
    Trip trip = choice->trip;
    trip.result = &ordered;
    trip.query.source = cell_at(choice, choice->chosen[0]);
    trip.query.via = (MazedCells){stops, choice->stops};
    trip.query.destinations = (MazedCells){choice->places.cells.cells + first_end,
                                           choice->places.cells.count - first_end};
    MazedStatus status = trip_order_stops(&trip);
    if (trip_goes_on(&trip, status)) {
        status = choose_in_order(choice, ordered.order);
    }
    mazed_result_free(&ordered);
    memory_free(stops);
    return status;
}

static MazedStatus choose_with_order(Choice *choice, bool *is_proved) {
    size_t stop_cells = choice->places.starts[choice->stops + 1] - choice->places.starts[1];
    *is_proved = choice->stops <= TOUR_MOST_EXACT_STOPS &&
                 stop_cells <= (size_t)MOST_ORDER_STATES >> choice->stops;
    bool found = false;
    MazedStatus status = *is_proved ? choose_in_best_order(choice, &found) : MAZED_OK;
    if (status == MAZED_OK && !found) {
        status = choose_in_order(choice, NULL);
    }
    for (int round = 0; round < ORDER_ROUNDS && !*is_proved && status == MAZED_OK; round++) {
        status = improve_choice(choice);
    }
    return status;
}

MazedStatus trip_choose_cells(Trip *trip, Places places, size_t *chosen) {
    Choice choice = {*trip, places, trip->query.via.count, .chosen = chosen};
    choice.trip.use = map_index_use(trip->map, MAZED_AUTO);
    choice.trip.query.algorithm = MAZED_AUTO;
    choice.trip.query.want_path = choice.trip.query.fewest_turns = false;
    for (size_t place = 0; place <= choice.stops + 1; place++) {
        chosen[place] = places.starts[place];
    }
    bool is_proved = true;
    MazedStatus status = trip->query.optimize_order && choice.stops > 1
                             ? choose_with_order(&choice, &is_proved)
                             : choose_in_order(&choice, NULL);
    trip->has_unproved_cells = !is_proved;
    buffer_free(&choice.visits);
    return status;
}
