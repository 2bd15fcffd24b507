/* The best order for stops that are sets of cells: Held and Karp's method, with a state for each
 * cell of a stop. In any order, a stop may be made where the route first enters it. */
#include "base/memory.h"
#include "engine/places.h"
#include "engine/table.h"

/* The legs take a search from each cell. So beyond a few cells for each stop, all the searches
 * together may visit only so many nodes. */
enum { CELLS_PER_STOP = 8, MOST_NODES_SEARCHED = 1 << 24, MOST_CELLS = 1024 };

/* A step for each two cells and each set of stops. */
enum { MOST_STEPS = 1 << 29 };

typedef struct {
    const Trip *trip;
    size_t stops;
    MazedCellList cells; /* the open ones of the stops, and then those of the source */
    size_t starts[TOUR_MOST_EXACT_STOPS + 1]; /* of each stop's cells, and of the source's */
    size_t width;                             /* how many cells the stops have */
    double *legs;                             /* from each cell to each cell of a stop */
    double *rests; /* from each cell of a stop through each set of stops to the end */
} Orders;

typedef struct {
    double cost; /* from the cell before it to the end */
    uint32_t stop;
    size_t cell;
} NextStop;

bool places_can_be_ordered_exactly(const Places *places, const MazedGrid *grid) {
    size_t cells = 0;
    for (size_t i = places->starts[1]; i < places->starts[places->stops + 1]; i++) {
        cells += grid_cell_is_open(grid, places->cells.cells[i]);
    }
    return places->stops <= TOUR_MOST_EXACT_STOPS && cells <= MOST_CELLS &&
           cells * cells <= (size_t)MOST_STEPS >> places->stops &&
           (cells <= CELLS_PER_STOP * places->stops ||
            cells <= MOST_NODES_SEARCHED / (size_t)grid->node_count);
}

static MazedStatus list_open_cells(Orders *orders, const Places *places) {
    MazedStatus status = MAZED_OK;
    for (size_t stop = 0; stop <= orders->stops; stop++) {
        MazedCells cells = place_cells(places, stop < orders->stops ? stop + 1 : 0);
        orders->width = orders->starts[stop] = orders->cells.count;
        for (size_t i = 0; i < cells.count && status == MAZED_OK; i++) {
            if (grid_cell_is_open(orders->trip->board->grid, cells.cells[i])) {
                status = cell_list_push(&orders->cells, cells.cells[i]);
            }
        }
    }
    return status;
}

/* `left` has a bit for each stop still to come. */
static NextStop best_next(const Orders *orders, size_t from, unsigned left) {
    const double *legs = orders->legs + from * orders->width;
    NextStop best = {.cost = INFINITY};
    for (unsigned stops = left; stops; stops &= stops - 1) {
        uint32_t stop = (uint32_t)__builtin_ctz(stops);
        const double *rests = orders->rests + (left ^ 1U << stop) * orders->width;
        for (size_t cell = orders->starts[stop]; cell < orders->starts[stop + 1]; cell++) {
            double cost = legs[cell] + rests[cell];
            best = cost < best.cost ? (NextStop){cost, stop, cell} : best;
        }
    }
    return best;
}

/* The legs, and the rests with no stop left. */
static MazedStatus measure_legs(const Orders *orders, const Places *places) {
    Trip trip = *orders->trip;
    trip.query.via = (MazedCells){orders->cells.cells, orders->width};
    trip.query.destinations = place_cells(places, orders->stops + 1);
    MazedTableQuery table = {.sources = cell_list_view(&orders->cells),
                             .destinations = trip.query.via};
    MazedStatus status = table_fill(trip.board, trip.use, &table, trip.context, orders->legs);
    if (status != MAZED_OK) {
        return status;
    }
    status = trip_measure_ends(&trip, orders->rests, 1);
    for (size_t cell = 0; cell < orders->width; cell++) {
        if (areas_contain(trip.board->grid, query_ends(&orders->trip->query),
                          orders->cells.cells[cell])) {
            orders->rests[cell] = 0;
        }
    }
    return status;
}

static MazedStatus measure_rests(const Orders *orders) {
    StopMeter meter = {.stop = orders->trip->context->stop};
    MazedStatus status = MAZED_OK;
    for (unsigned left = 1; left < 1U << orders->stops && status == MAZED_OK; left++) {
        for (size_t stop = 0; stop < orders->stops; stop++) {
            size_t end = left >> stop & 1 ? 0 : orders->starts[stop + 1];
            for (size_t cell = orders->starts[stop]; cell < end; cell++) {
                orders->rests[left * orders->width + cell] = best_next(orders, cell, left).cost;
            }
        }
        status = stop_meter_add(&meter, orders->width * orders->width / 4);
    }
    return status;
}

/* Returns whether any order has a route. */
static bool follow_rests(const Orders *orders, uint32_t *order) {
    unsigned left = (1U << orders->stops) - 1;
    NextStop next = {.cost = INFINITY};
    for (size_t source = orders->width; source < orders->cells.count; source++) {
        NextStop first = best_next(orders, source, left);
        next = first.cost < next.cost ? first : next;
    }
    for (; next.cost < INFINITY; next = best_next(orders, next.cell, left)) {
        *order++ = next.stop;
        left ^= 1U << next.stop;
    }
    return left == 0;
}

MazedStatus places_order_exactly(const Trip *trip, const Places *places, uint32_t *order,
                                 bool *found) {
    Orders orders = {trip, .stops = places->stops};
    MazedStatus status = list_open_cells(&orders, places);
    *found = false;
    if (status == MAZED_OK && orders.width > 0) {
        orders.legs = memory_alloc(orders.cells.count, orders.width * sizeof(double));
        orders.rests = memory_alloc(orders.width << orders.stops, sizeof(double));
        status = orders.legs && orders.rests ? measure_legs(&orders, places) : MAZED_NO_MEMORY;
        if (status == MAZED_OK) {
            status = measure_rests(&orders);
        }
        *found = status == MAZED_OK && follow_rests(&orders, order);
    }
    cell_list_free(&orders.cells);
    memory_free(orders.legs);
    memory_free(orders.rests);
    return status;
}
