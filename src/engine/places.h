/* A trip's source, each of its stops and its end are places: sets of cells of which any will do,
 * because they are areas or because `snap` finds a tie. Once the cells that make the whole route
 * cheapest are chosen, the usual steps find the route. */
#ifndef MAZED_ENGINE_PLACES_H
#define MAZED_ENGINE_PLACES_H

#include "engine/trip.h"
#include "grid/goal.h"

/* The source is place 0. Only the end may have no cell, and the trip then ends at its last stop. */
typedef struct {
    MazedCellList cells; /* of one place after another; for an area, its entries */
    size_t *starts;      /* where the cells of the source, each stop and each destination start */
    size_t stops;
} Places;

static inline MazedCells place_cells(const Places *places, size_t place) {
    size_t first = places->starts[place];
    size_t end = place <= places->stops ? places->starts[place + 1] : places->cells.count;
    return (MazedCells){places->cells.cells + first, end - first};
}

static inline Goals query_stops(const MazedQuery *query) {
    return (Goals){query->via, query->via_extents};
}

static inline Goals query_ends(const MazedQuery *query) {
    return (Goals){query->destinations, query->destination_extents};
}

/* Whether the query asks for a choice of cells, which the result's `snapped` then holds. */
static inline bool query_has_places(const MazedQuery *query) {
    return query->snap > 0 || query->via_extents || query->destination_extents;
}

/* places_settle.c: leaves the trip a cell for its source and each stop, and a plain list of
 * destinations. */
MazedStatus trip_settle_places(Trip *trip);

/* places_settle.c: makes the cell at which the route ends stand for each destination area that
 * holds it. */
void result_note_end(MazedResult *result, const MazedQuery *query, const MazedGrid *grid);

/* places.c: sets `chosen[place]` to the cell that the cheapest route uses there. It leaves alone
 * those that no route reaches. */
MazedStatus trip_choose_cells(Trip *trip, const Places *places, MazedCell *chosen);

/* places_order.c: whether the next function is quick enough for these places. */
bool places_can_be_ordered_exactly(const Places *places, const MazedGrid *grid);

/* places_order.c: the order of the stops on a cheapest route, if any route passes them all. */
MazedStatus places_order_exactly(const Trip *trip, const Places *places, uint32_t *order,
                                 bool *found);

#endif
