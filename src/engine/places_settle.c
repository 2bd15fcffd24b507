/* Turns the ends and stops of a trip into cells on which the unit can stand: it lists the
 * candidates that areas and `snap` give, and has places.c choose among them. */
#include "base/memory.h"
#include "engine/places.h"
#include "engine/snap.h"
#include "solver/workspace.h"

static const ScratchKey ENDS = {"settled ends"};

MazedQuery mazed_snapped_query(const MazedQuery *query, const MazedResult *result) {
    MazedQuery snapped = query ? *query : (MazedQuery){0};
    if (query_has_places(&snapped) && result &&
        result->snapped.count == 1 + snapped.via.count + snapped.destinations.count) {
        snapped.source = result->snapped.cells[0];
        snapped.via.cells = result->snapped.cells + 1;
        snapped.destinations.cells = snapped.via.cells + snapped.via.count;
        snapped.via_extents = snapped.destination_extents = NULL;
    }
    return snapped;
}

/* The source, the stops and the destinations are the query's points, in that order. */
static Goal point_of(const MazedQuery *query, size_t point) {
    if (point == 0) {
        return (Goal){.cell = query->source};
    }
    return point <= query->via.count ? goal_at(query_stops(query), point - 1)
                                     : goal_at(query_ends(query), point - 1 - query->via.count);
}

static MazedCells candidates_of(const Places *places, size_t point) {
    size_t first = places->starts[point];
    return (MazedCells){places->cells.cells + first, places->starts[point + 1] - first};
}

/* A route that starts in an area needs no entry. */
static MazedStatus list_point(const Trip *trip, size_t point, StopMeter *meter, Places *places) {
    const MazedGrid *grid = trip->board->grid;
    Goal goal = point_of(&trip->query, point);
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; goal_is_area(goal) && i < places->starts[1] && status == MAZED_OK; i++) {
        if (goal_contains(grid, goal, places->cells.cells[i])) {
            status = cell_list_push(&places->cells, places->cells.cells[i]);
        }
    }
    if (status != MAZED_OK) {
        return status;
    }
    return snap_list_candidates(grid, goal, trip->query.snap, meter, &places->cells);
}

/* Leaves a candidate of each point in the result, an open one if there is any. */
static MazedStatus list_places(const Trip *trip, size_t points, Places *places) {
    MazedCellList *snapped = &trip->result->snapped;
    StopMeter meter = {.stop = trip->context->stop};
    snapped->count = places->starts[0] = 0;
    MazedStatus status = cell_list_reserve(snapped, points);
    for (size_t point = 0; point < points && status == MAZED_OK; point++) {
        status = list_point(trip, point, &meter, places);
        places->starts[point + 1] = places->cells.count;
        if (status == MAZED_OK) {
            const MazedCell *open =
                first_open_cell(trip->board->grid, candidates_of(places, point));
            snapped->cells[snapped->count++] = open ? *open : point_of(&trip->query, point).cell;
        }
    }
    return status;
}

/* One that `snap` has moved is a tie between cells instead. */
static bool stays_an_area(const Trip *trip, const Places *places, size_t point) {
    Goal goal = point_of(&trip->query, point);
    return goal_is_area(goal) &&
           goal_contains(trip->board->grid, goal, candidates_of(places, point).cells[0]);
}

/* The last leg finds the best cell of a destination area by itself. */
static bool needs_choice(const Trip *trip, size_t points, const Places *places) {
    const MazedGrid *grid = trip->board->grid;
    bool has_several = false;
    for (size_t point = 0; point < points && !has_several; point++) {
        has_several = candidates_of(places, point).count > 1 &&
                      (point <= places->stops || !stays_an_area(trip, places, point));
    }
    return has_several && grid_cell_is_open(grid, places->cells.cells[0]);
}

static bool cells_include(MazedCells cells, MazedCell cell) {
    for (size_t i = 0; i < cells.count; i++) {
        if (cell_equal(cells.cells[i], cell)) {
            return true;
        }
    }
    return false;
}

/* To the route all destinations are one place, and only those that it ends at move again. */
static MazedStatus choose_cells(Trip *trip, size_t points, const Places *places) {
    MazedCell *snapped = trip->result->snapped.cells;
    size_t end = places->stops + 1;
    MazedCell *chosen = memory_alloc(end + 1, sizeof *chosen);
    if (!chosen) {
        return MAZED_NO_MEMORY;
    }
    memcpy(chosen, snapped, end * sizeof *chosen);
    chosen[end] = snapped[end < points ? end : 0];
    MazedStatus status = trip_choose_cells(trip, places, chosen);
    memcpy(snapped, chosen, end * sizeof *chosen);
    for (size_t point = end; point < points; point++) {
        if (cells_include(candidates_of(places, point), chosen[end])) {
            snapped[point] = chosen[end];
        }
    }
    memory_free(chosen);
    return status;
}

/* The cells of the points from `first` on: all the candidates of an area, and the stops that lie in
 * one. They live in the workspace. */
static MazedStatus gather_ends(const Trip *trip, size_t first, const Places *places,
                               MazedCells *gathered) {
    const MazedCellList *snapped = &trip->result->snapped;
    MazedCell *ends = scratch_get(trip->context->workspace, &ENDS,
                                  places->cells.count + places->stops, sizeof *ends);
    if (!ends) {
        return MAZED_NO_MEMORY;
    }
    size_t count = 0;
    for (size_t stop = 1; stop <= places->stops; stop++) {
        if (stop == first ||
            areas_contain(trip->board->grid, query_ends(&trip->query), snapped->cells[stop])) {
            ends[count++] = snapped->cells[stop];
        }
    }
    for (size_t point = first; point < snapped->count; point++) {
        MazedCells cells = stays_an_area(trip, places, point)
                               ? candidates_of(places, point)
                               : (MazedCells){&snapped->cells[point], 1};
        memcpy(ends + count, cells.cells, cells.count * sizeof *ends);
        count += cells.count;
    }
    *gathered = (MazedCells){ends, count};
    return MAZED_OK;
}

static MazedStatus settle(Trip *trip, size_t points, Places *places) {
    MazedStatus status = list_places(trip, points, places);
    if (status == MAZED_OK && needs_choice(trip, points, places)) {
        status = choose_cells(trip, points, places);
    }
    if (status != MAZED_OK) {
        return status;
    }
    MazedQuery settled = mazed_snapped_query(&trip->query, trip->result);
    if (goals_have_area(query_ends(&trip->query))) {
        status = gather_ends(trip, places->stops + 1, places, &settled.destinations);
    } else if (points == places->stops + 1 && stays_an_area(trip, places, points - 1)) {
        status = gather_ends(trip, places->stops, places, &trip->last_area);
    }
    trip->query = settled;
    return status;
}

MazedStatus trip_settle_places(Trip *trip) {
    size_t points = 1 + trip->query.via.count + trip->query.destinations.count;
    Places places = {.starts = memory_alloc(points + 1, sizeof *places.starts),
                     .stops = trip->query.via.count};
    bool has_room = places.starts && cell_list_reserve(&places.cells, points) == MAZED_OK;
    MazedStatus status = has_room ? settle(trip, points, &places) : MAZED_NO_MEMORY;
    cell_list_free(&places.cells);
    memory_free(places.starts);
    return status;
}

void result_note_end(MazedResult *result, const MazedQuery *query, const MazedGrid *grid) {
    for (size_t i = 0; query->destination_extents && i < query->destinations.count; i++) {
        Goal goal = goal_at(query_ends(query), i);
        if (result->outcome == MAZED_REACHED && goal_contains(grid, goal, result->end)) {
            result->snapped.cells[1 + query->via.count + i] = result->end;
        }
    }
}
