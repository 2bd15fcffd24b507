#include "grid/goal.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "grid/box.h"
#include "grid/links.h"
#include "grid/nearest.h"
#include "grid/wall_distance.h"

/* The cells of a row between two that lie this deep in a disc have no neighbour outside it. */
enum { RIM_DEPTH = 2 };

typedef enum { LIST_RIM, LIST_FIRST_OPEN, LIST_OPEN } Listing;

typedef struct {
    const MazedGrid *grid;
    Goal goal;
    Listing listing;
    uint64_t *listed; /* a plane, which may be NULL */
    StopMeter *meter;
    MazedCellList *list;
} GoalScan;

bool goals_have_area(Goals goals) {
    for (size_t i = 0; goals.extents && i < goals.cells.count; i++) {
        if (goal_is_area(goal_at(goals, i))) {
            return true;
        }
    }
    return false;
}

bool goals_are_valid(const MazedGrid *grid, Goals goals) {
    bool is_valid = grid_contains_all(grid, goals.cells);
    for (size_t i = 0; goals.extents && i < goals.cells.count && is_valid; i++) {
        MazedCell cell = goals.cells.cells[i];
        MazedExtent extent = goals.extents[i];
        is_valid = extent.extra_rows >= 0 && extent.extra_rows < grid->rows - cell.row &&
                   extent.extra_cols >= 0 && extent.extra_cols < grid->cols - cell.col &&
                   (extent.within == 0 ||
                    (extent.within > 0 && extent.extra_rows == 0 && extent.extra_cols == 0));
    }
    return is_valid;
}

static bool is_within(const MazedGrid *grid, MazedCell centre, MazedCell cell, double distance) {
    return distance >= 0 && squared_distance_between(grid->hex, centre, cell) <=
                                square_within(grid->hex ? 2 * distance : distance);
}

/* A row or a column, moved across a joined edge if that brings it nearer to `centre`. */
static int32_t nearer_image(int32_t place, int32_t centre, int32_t size, bool wraps) {
    if (!wraps || 2 * abs(place - centre) <= size) {
        return place;
    }
    return place < centre ? place + size : place - size;
}

bool goal_contains(const MazedGrid *grid, Goal goal, MazedCell cell) {
    MazedCell first = goal.cell;
    if (goal.extent.within == 0) {
        return cell.row >= first.row && cell.row - first.row <= goal.extent.extra_rows &&
               cell.col >= first.col && cell.col - first.col <= goal.extent.extra_cols;
    }
    cell.row = nearer_image(cell.row, first.row, grid->rows, grid->wrap & MAZED_WRAP_VERTICAL);
    cell.col = nearer_image(cell.col, first.col, grid->cols, grid->wrap & MAZED_WRAP_HORIZONTAL);
    return is_within(grid, first, cell, goal.extent.within);
}

bool areas_contain(const MazedGrid *grid, Goals goals, MazedCell cell) {
    for (size_t i = 0; goals.extents && i < goals.cells.count; i++) {
        Goal goal = goal_at(goals, i);
        if (goal_is_area(goal) && goal_contains(grid, goal, cell)) {
            return true;
        }
    }
    return false;
}

/* Rows or columns. Across a joined edge they lie outside the grid, but none comes twice. */
typedef struct {
    int32_t first;
    int32_t last;
} Range;

static Range range_around(int32_t centre, double reach, int32_t size, bool wraps) {
    int32_t before = wraps ? (size - 1) / 2 : centre;
    int32_t after = size - 1 - before;
    return (Range){centre - (int32_t)fmin(reach, before), centre + (int32_t)fmin(reach, after)};
}

/* Lines of hexagons are closer together than their centres are. */
static double reach_of(const GoalScan *scan) {
    return scan->goal.extent.within * (scan->grid->hex ? 1.2 : 1) + 1;
}

static Range rows_of(const GoalScan *scan) {
    const Goal *goal = &scan->goal;
    return goal->extent.within == 0
               ? (Range){goal->cell.row, goal->cell.row + goal->extent.extra_rows}
               : range_around(goal->cell.row, reach_of(scan), scan->grid->rows,
                              scan->grid->wrap & MAZED_WRAP_VERTICAL);
}

/* No fewer than the goal has in that row. */
static Range columns_of(const GoalScan *scan, int32_t row) {
    const Goal *goal = &scan->goal;
    if (goal->extent.within == 0) {
        return (Range){goal->cell.col, goal->cell.col + goal->extent.extra_cols};
    }
    double reach = reach_of(scan);
    double down = scan->grid->hex ? 0 : row - goal->cell.row;
    return range_around(goal->cell.col, sqrt(fmax(reach * reach - down * down, 0)),
                        scan->grid->cols, scan->grid->wrap & MAZED_WRAP_HORIZONTAL);
}

/* The last column of a stretch from `cell` on that is off the rim; or less, if `cell` is on it. */
static int32_t end_of_interior(const GoalScan *scan, MazedCell cell) {
    MazedCell first = scan->goal.cell;
    MazedExtent extent = scan->goal.extent;
    if (extent.within == 0) {
        bool is_inner = cell.row > first.row && cell.row < first.row + extent.extra_rows &&
                        cell.col > first.col;
        return is_inner ? first.col + extent.extra_cols - 1 : INT32_MIN;
    }
    return is_within(scan->grid, first, cell, extent.within - RIM_DEPTH)
               ? clamp_between(2 * first.col - cell.col - 1, cell.col, INT32_MAX)
               : INT32_MIN;
}

static bool is_wanted(const GoalScan *scan, MazedCell cell) {
    Node node = grid_node(scan->grid, cell);
    return (scan->listing == LIST_RIM || grid_is_open(scan->grid, node)) &&
           !(scan->listed && plane_has(scan->listed, node)) &&
           goal_contains(scan->grid, scan->goal, cell);
}

static MazedStatus scan_row(const GoalScan *scan, int32_t row) {
    const MazedGrid *grid = scan->grid;
    Range cols = columns_of(scan, row);
    for (int32_t col = cols.first; col <= cols.last; col++) {
        int32_t skipped =
            scan->listing == LIST_RIM ? end_of_interior(scan, (MazedCell){row, col}) : INT32_MIN;
        MazedCell cell = {wrapped(row, grid->rows), wrapped(col, grid->cols)};
        if (skipped >= col) {
            col = skipped;
        } else if (is_wanted(scan, cell)) {
            MazedStatus status = cell_list_push(scan->list, cell);
            if (status != MAZED_OK || scan->listing == LIST_FIRST_OPEN) {
                return status;
            }
            if (scan->listed) {
                plane_set_bits(scan->listed, grid_node(grid, cell), 1);
            }
        }
    }
    return stop_meter_add(scan->meter, (uint64_t)(cols.last - cols.first) + 1);
}

static MazedStatus scan_goal(const GoalScan *scan) {
    Range rows = rows_of(scan);
    size_t most = scan->listing == LIST_FIRST_OPEN ? scan->list->count + 1 : SIZE_MAX;
    MazedStatus status = MAZED_OK;
    for (int32_t row = rows.first;
         row <= rows.last && scan->list->count < most && status == MAZED_OK; row++) {
        status = scan_row(scan, row);
    }
    return status;
}

static MazedStatus list_link_ends(const GoalScan *scan) {
    size_t count = grid_link_count(scan->grid);
    MazedStatus status = stop_meter_add(scan->meter, count);
    for (size_t end = 0; end < 2 * count && status == MAZED_OK; end++) {
        const MazedLink *link = &scan->grid->links->links[end / 2];
        MazedCell cell = end % 2 ? link->to : link->from;
        if (goal_contains(scan->grid, scan->goal, cell)) {
            status = cell_list_push(scan->list, cell);
        }
    }
    return status;
}

MazedStatus goal_list_entries(const MazedGrid *grid, Goal goal, StopMeter *meter,
                              MazedCellList *list) {
    if (!goal_is_area(goal)) {
        return cell_list_push(list, goal.cell);
    }
    size_t first = list->count;
    GoalScan scan = {grid, goal, LIST_RIM, .meter = meter, .list = list};
    MazedStatus status = scan_goal(&scan);
    if (status == MAZED_OK) {
        status = list_link_ends(&scan);
    }
    MazedCells rim = cell_list_from(list, first);
    if (status == MAZED_OK && !first_open_cell(grid, rim)) {
        scan.listing = LIST_FIRST_OPEN;
        status = scan_goal(&scan);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return list->count == first ? cell_list_push(list, goal.cell) : MAZED_OK;
}

MazedStatus goals_list_open(const MazedGrid *grid, Goals goals, const MazedStop *stop,
                            MazedCellList *list) {
    GoalScan scan = {grid, .listing = LIST_OPEN,
                     .listed = memory_zeroed(grid_word_count(grid) + 1, sizeof(uint64_t)),
                     .meter = &(StopMeter){.stop = stop}, .list = list};
    MazedStatus status = scan.listed ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t i = 0; i < goals.cells.count && status == MAZED_OK; i++) {
        scan.goal = goal_at(goals, i);
        status = scan_goal(&scan);
    }
    memory_free(scan.listed);
    return status;
}
