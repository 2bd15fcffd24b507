/* A goal that may be an area: a cell with its MazedExtent. Distances are those of nearest.h.
 *
 * A route from outside enters a goal at its rim or by a link, so those cells stand for all the
 * rest, and a large goal costs only its perimeter. */
#ifndef MAZED_GRID_GOAL_H
#define MAZED_GRID_GOAL_H

#include "base/stop.h"
#include "grid/cell_list.h"
#include "grid/grid.h"

typedef struct {
    MazedCell cell;
    MazedExtent extent;
} Goal;

typedef struct {
    MazedCells cells;
    const MazedExtent *extents; /* one for each cell, or NULL */
} Goals;

static inline Goal goal_at(Goals goals, size_t i) {
    return (Goal){goals.cells.cells[i], goals.extents ? goals.extents[i] : (MazedExtent){0}};
}

/* Otherwise it is its one cell. Neighbours are 1 apart. */
static inline bool goal_is_area(Goal goal) {
    return goal.extent.extra_rows > 0 || goal.extent.extra_cols > 0 || goal.extent.within >= 1;
}

bool goals_have_area(Goals goals);
bool goals_are_valid(const MazedGrid *grid, Goals goals);

bool goal_contains(const MazedGrid *grid, Goal goal, MazedCell cell);

/* Whether one of the goals that are areas contains the cell. */
bool areas_contain(const MazedGrid *grid, Goals goals, MazedCell cell);

/* NULL if there is none. */
static inline const MazedCell *first_open_cell(const MazedGrid *grid, MazedCells cells) {
    for (size_t i = 0; i < cells.count; i++) {
        if (grid_cell_is_open(grid, cells.cells[i])) {
            return &cells.cells[i];
        }
    }
    return NULL;
}

static inline MazedCells cell_list_from(const MazedCellList *list, size_t first) {
    return list->count > first ? (MazedCells){list->cells + first, list->count - first}
                               : (MazedCells){0};
}

/* The rest add to `list`. */

/* The cells at which a route can enter, or come nearest, be they open or not. There is at least
 * one, and an open one if the goal has any. */
MazedStatus goal_list_entries(const MazedGrid *grid, Goal goal, StopMeter *meter,
                              MazedCellList *list);

/* Every open cell of the goals, once. */
MazedStatus goals_list_open(const MazedGrid *grid, Goals goals, const MazedStop *stop,
                            MazedCellList *list);

#endif
