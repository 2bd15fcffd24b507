/* Moves ends and stops onto cells where the mover can stand. */
#include "grid/snap.h"

#include "base/array.h"
#include "engine/trip.h"

MazedStatus mazed_snap(const MazedMap *map, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop) {
    if (!map || !map->is_valid || !(distance >= 0) ||
        !grid_contains_all(map->grid, (MazedCells){cells, count})) {
        return MAZED_INVALID_ARGUMENT;
    }
    return snap_cells(map->board->grid, distance, cells, count, stop);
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

MazedStatus trip_snap(Trip *trip) {
    MazedQuery *query = &trip->query;
    MazedCells lists[] = {{&query->source, 1}, query->via, query->destinations};
    MazedCellList *snapped = &trip->result->snapped;
    MazedStatus status = MAZED_OK;
    snapped->count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list].count && status == MAZED_OK; i++) {
            status = cell_list_push(snapped, lists[list].cells[i]);
        }
    }
    if (status == MAZED_OK) {
        status = snap_cells(trip->board->grid, query->snap, snapped->cells, snapped->count,
                            trip->context->stop);
        *query = mazed_snapped_query(query, trip->result);
    }
    return status;
}
