/* The assignment problem gives each place a next one, at the least cost, and may close several
 * loops. It is solved by shortest augmenting paths (Tomizawa, 1971), and the loops are then patched
 * together (Karp, 1979). */
#include <math.h>

#include "base/memory.h"
#include "base/stop.h"
#include "engine/tour.h"

enum { NOBODY = -1 };

/* A place, as the end of a leg. */
typedef struct {
    double price;
    int32_t from; /* the place that is assigned to it */
    /* For the path in hand: */
    double distance;
    int32_t parent;
    bool is_settled;
    bool is_joined; /* afterwards: it is on the loop of the start */
} Column;

static double reduced_cost(const Tour *tour, const Column *columns, size_t from, size_t to) {
    return from == to ? INFINITY : tour_cost(tour, from, to) - columns[to].price;
}

/* Dijkstra's algorithm, from the place that has no next one to a column that is free. */
static size_t find_path(const Tour *tour, Column *columns, size_t from) {
    size_t count = tour->stops + 1;
    for (size_t to = 0; to < count; to++) {
        columns[to] = (Column){columns[to].price, columns[to].from, INFINITY, .parent = NOBODY};
    }
    double offset = 0;
    for (int32_t parent = NOBODY;;) {
        Column *nearest = NULL;
        for (size_t to = 0; to < count; to++) {
            Column *column = &columns[to];
            if (column->is_settled) {
                continue;
            }
            double distance = offset + reduced_cost(tour, columns, from, to);
            if (distance < column->distance) {
                column->distance = distance;
                column->parent = parent;
            }
            if (!nearest || column->distance < nearest->distance ||
                (column->distance == nearest->distance && column->from == NOBODY)) {
                nearest = column;
            }
        }
        parent = (int32_t)(nearest - columns);
        if (nearest->from == NOBODY) {
            return (size_t)parent;
        }
        nearest->is_settled = true;
        from = (size_t)nearest->from;
        offset = nearest->distance - reduced_cost(tour, columns, from, (size_t)parent);
    }
}

static void assign(const Tour *tour, Column *columns, size_t from) {
    Column *column = &columns[find_path(tour, columns, from)];
    for (size_t to = 0; to <= tour->stops; to++) {
        columns[to].price -= columns[to].is_settled ? column->distance - columns[to].distance : 0;
    }
    for (; column->parent != NOBODY; column = &columns[column->parent]) {
        column->from = columns[column->parent].from;
    }
    column->from = (int32_t)from;
}

static void mark_loop(Column *columns, size_t place) {
    for (; !columns[place].is_joined; place = (size_t)columns[place].from) {
        columns[place].is_joined = true;
    }
}

/* Joins the loop of `place` to the tour so far, where two places can trade their legs most cheaply.
 */
static void patch_loop(const Tour *tour, Column *columns, size_t place) {
    double least = INFINITY;
    size_t pair[2] = {place, tour->stops};
    size_t one = place;
    do {
        size_t from = (size_t)columns[one].from;
        for (size_t other = 0; other <= tour->stops; other++) {
            size_t other_from = (size_t)columns[other].from;
            double added = tour_cost(tour, from, other) + tour_cost(tour, other_from, one) -
                           tour_cost(tour, from, one) - tour_cost(tour, other_from, other);
            if (columns[other].is_joined && added < least) {
                least = added;
                pair[0] = one;
                pair[1] = other;
            }
        }
        one = from;
    } while (one != place);
    mark_loop(columns, place);
    int32_t from = columns[pair[0]].from;
    columns[pair[0]].from = columns[pair[1]].from;
    columns[pair[1]].from = from;
}

static void patch_loops(const Tour *tour, Column *columns, uint32_t *order) {
    mark_loop(columns, tour->stops);
    for (size_t place = 0; place < tour->stops; place++) {
        if (!columns[place].is_joined) {
            patch_loop(tour, columns, place);
        }
    }
    for (size_t slot = tour->stops, place = tour->stops; slot-- > 0;) {
        place = order[slot] = (uint32_t)columns[place].from;
    }
}

MazedStatus tour_by_assignment(const Tour *tour, const MazedStop *stop, uint32_t *order,
                               double *prices) {
    size_t count = tour->stops + 1;
    Column *columns = memory_alloc(count, sizeof *columns);
    if (!columns) {
        return MAZED_NO_MEMORY;
    }
    for (size_t to = 0; to < count; to++) {
        columns[to] = (Column){.from = NOBODY};
    }
    MazedStatus status = MAZED_OK;
    for (size_t from = 0; from < count && status == MAZED_OK; from++) {
        assign(tour, columns, from);
        status = stop_check(stop);
    }
    for (size_t to = 0; to < count; to++) {
        prices[to] = columns[to].price;
    }
    if (status == MAZED_OK) {
        patch_loops(tour, columns, order);
    }
    memory_free(columns);
    return status;
}
