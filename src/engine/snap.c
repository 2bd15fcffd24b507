/* Moves ends and stops onto cells where the unit can stand. */
#include "base/array.h"
#include "base/memory.h"
#include "engine/trip.h"
#include "grid/nearest.h"

/* Adds the open cells nearest to `cell` in reading order, or else the cell itself. */
static MazedStatus list_candidates(const MazedGrid *grid, MazedCell cell, double distance,
                                   StopMeter *meter, MazedCellList *list) {
    size_t first = list->count;
    MazedStatus status = MAZED_OK;
    if (!grid_cell_is_open(grid, cell)) {
        status = nearest_in_plane(grid, grid->open, (MazedCells){&cell, 1}, distance, meter, list);
    }
    if (status != MAZED_OK) {
        return status;
    }
    if (list->count == first) {
        return cell_list_push(list, cell);
    }
    qsort(list->cells + first, list->count - first, sizeof cell, compare_cells);
    return MAZED_OK;
}

static MazedStatus snap_each(const MazedGrid *grid, double distance, MazedCell *cells, size_t count,
                             const MazedStop *stop) {
    StopMeter meter = {.stop = stop};
    MazedCellList candidates = {0};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < count && status == MAZED_OK; i++) {
        candidates.count = 0;
        status = list_candidates(grid, cells[i], distance, &meter, &candidates);
        cells[i] = status == MAZED_OK ? candidates.cells[0] : cells[i];
    }
    cell_list_free(&candidates);
    return status;
}

MazedStatus mazed_snap(const MazedMap *map, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop) {
    MazedCells list = {cells, count};
    if (!map || !(distance >= 0) || !grid_contains_all(map->grid, list)) {
        return MAZED_INVALID_ARGUMENT;
    }
    MazedMap *own = NULL;
    MazedStatus status = map_for_unit(map, (Unit){&list, .place_count = 1}, stop, &own);
    if (status == MAZED_OK) {
        status = snap_each((own ? own : map)->board->grid, distance, cells, count, stop);
    }
    mazed_map_free(own);
    return status;
}

MazedQuery mazed_snapped_query(const MazedQuery *query, const MazedResult *result) {
    MazedQuery snapped = query ? *query : (MazedQuery){0};
    if (snapped.snap > 0 && result &&
        result->snapped.count == 1 + snapped.via.count + snapped.destinations.count) {
        snapped.source = result->snapped.cells[0];
        snapped.via.cells = result->snapped.cells + 1;
        snapped.destinations.cells = snapped.via.cells + snapped.via.count;
    }
    return snapped;
}

/* The candidates of the source, of each stop and of each destination. */
typedef struct {
    MazedCellList cells;
    size_t *starts; /* where those of each point start, and then where the last end */
} Candidates;

/* Leaves the first candidate of each point in the result. */
static MazedStatus list_all(const Trip *trip, Candidates *candidates) {
    const MazedQuery *query = &trip->query;
    MazedCells lists[] = {{&query->source, 1}, query->via, query->destinations};
    MazedCellList *snapped = &trip->result->snapped;
    StopMeter meter = {.stop = trip->context->stop};
    snapped->count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list].count; i++) {
            size_t first = candidates->starts[snapped->count] = candidates->cells.count;
            MazedStatus status = list_candidates(trip->board->grid, lists[list].cells[i],
                                                 query->snap, &meter, &candidates->cells);
            if (status == MAZED_OK) {
                status = cell_list_push(snapped, candidates->cells.cells[first]);
            }
            if (status != MAZED_OK) {
                return status;
            }
        }
    }
    candidates->starts[snapped->count] = candidates->cells.count;
    return MAZED_OK;
}

/* To the route all destinations are one place, and only the one that it ends at moves again. */
static MazedStatus break_ties(Trip *trip, Candidates *candidates) {
    MazedCellList *snapped = &trip->result->snapped;
    size_t *starts = candidates->starts;
    size_t end_place = trip->query.via.count + 1;
    size_t *chosen = memory_alloc(end_place + 1, sizeof *chosen);
    if (!chosen) {
        return MAZED_NO_MEMORY;
    }
    Places places = {cell_list_view(&candidates->cells), starts};
    MazedStatus status = trip_choose_cells(trip, places, chosen);
    for (size_t point = 0; point < snapped->count && status == MAZED_OK; point++) {
        size_t cell = chosen[point < end_place ? point : end_place];
        if (cell >= starts[point] && cell < starts[point + 1]) {
            snapped->cells[point] = places.cells.cells[cell];
        }
    }
    memory_free(chosen);
    return status;
}

MazedStatus trip_snap(Trip *trip) {
    MazedQuery *query = &trip->query;
    size_t points = 1 + query->via.count + query->destinations.count;
    Candidates candidates = {.starts = memory_alloc(points + 1, sizeof *candidates.starts)};
    MazedStatus status = candidates.starts ? list_all(trip, &candidates) : MAZED_NO_MEMORY;
    if (status == MAZED_OK && candidates.cells.count > points) {
        status = break_ties(trip, &candidates);
    }
    *query = mazed_snapped_query(query, trip->result);
    cell_list_free(&candidates.cells);
    memory_free(candidates.starts);
    return status;
}
