#include "engine/snap.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/map.h"
#include "grid/nearest.h"

MazedStatus snap_list_candidates(const MazedGrid *grid, Goal goal, double distance,
                                 StopMeter *meter, MazedCellList *list) {
    size_t first = list->count;
    MazedStatus status = goal_list_entries(grid, goal, meter, list);
    if (status != MAZED_OK || distance == 0 || first_open_cell(grid, cell_list_from(list, first))) {
        return status;
    }
    MazedCellList near = {0};
    status =
        nearest_in_plane(grid, grid->open, cell_list_from(list, first), distance, meter, &near);
    if (status == MAZED_OK && near.count > 0) {
        qsort(near.cells, near.count, sizeof *near.cells, compare_cells);
        list->count = first;
    }
    for (size_t i = 0; i < near.count && status == MAZED_OK; i++) {
        status = cell_list_push(list, near.cells[i]);
    }
    cell_list_free(&near);
    return status;
}

static MazedStatus snap_goal(const MazedGrid *grid, Goal goal, double distance, StopMeter *meter,
                             MazedCellList *list) {
    size_t first = list->count;
    MazedStatus status = snap_list_candidates(grid, goal, distance, meter, list);
    if (status == MAZED_OK && goal_contains(grid, goal, list->cells[first])) {
        list->cells[first] = goal.cell;
        list->count = first + 1;
    }
    return status;
}

MazedStatus snap_goals(const MazedGrid *grid, Goals goals, double distance, const MazedStop *stop,
                       SnappedGoals *snapped) {
    size_t *starts = snapped->starts = memory_zeroed(goals.cells.count + 1, sizeof *starts);
    StopMeter meter = {.stop = stop};
    MazedStatus status = starts ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t i = 0; i < goals.cells.count && status == MAZED_OK; i++) {
        status = snap_goal(grid, goal_at(goals, i), distance, &meter, &snapped->cells);
        starts[i + 1] = snapped->cells.count;
    }
    if (status != MAZED_OK || !goals.extents) {
        return status;
    }
    snapped->extents = memory_zeroed(snapped->cells.count + 1, sizeof *snapped->extents);
    if (!snapped->extents) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < goals.cells.count; i++) {
        if (cell_equal(snapped->cells.cells[starts[i]], goals.cells.cells[i])) {
            snapped->extents[starts[i]] = goals.extents[i];
        }
    }
    return MAZED_OK;
}

void snapped_goals_free(SnappedGoals *snapped) {
    cell_list_free(&snapped->cells);
    memory_free(snapped->extents);
    memory_free(snapped->starts);
}

MazedStatus mazed_snap_areas(const MazedMap *map, double distance, MazedCell *cells,
                             MazedExtent *extents, size_t count, const MazedStop *stop) {
    Goals goals = {{cells, count}, extents};
    if (!map || !map->board || !(distance >= 0) || !goals_are_valid(map->grid, goals)) {
        return MAZED_INVALID_ARGUMENT;
    }
    MazedMap *own = NULL;
    MazedStatus status = map_for_unit(map, (Unit){&goals, .place_count = 1}, stop, &own);
    SnappedGoals snapped = {0};
    if (status == MAZED_OK) {
        status = snap_goals((own ? own : map)->board->grid, goals, distance, stop, &snapped);
    }
    for (size_t i = 0; i < goals.cells.count && status == MAZED_OK; i++) {
        cells[i] = snapped.cells.cells[snapped.starts[i]];
        if (extents) {
            extents[i] = snapped.extents[snapped.starts[i]];
        }
    }
    snapped_goals_free(&snapped);
    mazed_map_free(own);
    return status;
}

MazedStatus mazed_snap(const MazedMap *map, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop) {
    return mazed_snap_areas(map, distance, cells, NULL, count, stop);
}
