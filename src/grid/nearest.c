/* Rows are visited outward from a target, and each is searched to the left and to the right. Every
 * cell that is found narrows the disc that is left to search. */
#include "grid/nearest.h"

#include <math.h>

#include "grid/hex.h"
#include "grid/wall_distance.h"

typedef struct {
    Raster raster; /* without words, its cells are tested */
    CellTest *holds;
    void *set;
    MazedHex hex;
    int64_t least; /* the squared distance of those found, or the most that is looked for */
    bool has_found;
    MazedCell first;     /* of those found, in reading order */
    MazedCellList *list; /* may be NULL */
    size_t list_start;   /* what lies before it is the caller's */
    size_t target_start; /* where the cells of the current target start */
    StopMeter *meter;
    MazedStatus status;
} NearestSearch;

static int64_t square(int64_t number) {
    return number * number;
}

int64_t squared_distance_between(MazedHex hex, MazedCell from, MazedCell to) {
    if (!hex) {
        return square(to.row - from.row) + square(to.col - from.col);
    }
    from = hex_doubled(hex, from);
    to = hex_doubled(hex, to);
    int64_t rows = square(to.row - from.row);
    int64_t cols = square(to.col - from.col);
    return hex_shifts_rows(hex) ? 3 * rows + cols : rows + 3 * cols;
}

/* No more than the squared distance that so many rows, or columns, add. */
static int64_t square_at_least(MazedHex hex, int64_t lines) {
    return hex && lines > 1 ? 3 * square(lines - 1) : square(lines);
}

/* No cell that is more columns away than this, and `rows` away, is near enough. */
static int32_t columns_in_reach(const NearestSearch *search, int32_t rows) {
    double left = (double)(search->least - square_at_least(search->hex, rows));
    double reach = search->hex ? sqrt(left / 3) + 1 : sqrt(left);
    return reach < MAZED_MAX_CELLS ? (int32_t)reach : MAZED_MAX_CELLS;
}

static void consider(NearestSearch *search, MazedCell target, MazedCell cell) {
    int64_t distance = squared_distance_between(search->hex, target, cell);
    if (distance > search->least) {
        return;
    }
    bool is_nearer = distance < search->least || !search->has_found;
    if (is_nearer || cell_precedes(cell, search->first)) {
        search->first = cell;
    }
    search->least = distance;
    search->has_found = true;
    if (search->list && is_nearer) {
        search->list->count = search->target_start = search->list_start;
    }
    if (search->list && search->status == MAZED_OK) {
        search->status = cell_list_push(search->list, cell);
    }
}

/* The first member from `cell` to column `last`, by `step`; or else the column beyond `last`. */
static int32_t find_member(NearestSearch *search, MazedCell cell, int32_t last, int step) {
    const Raster *raster = &search->raster;
    if (raster->words) {
        search->meter->work += (uint64_t)abs(last - cell.col) / 64;
        return step > 0 ? raster_find(raster, cell.row, cell.col, last + 1, true)
                        : raster_find_back(raster, cell.row, cell.col + 1, last, true);
    }
    for (; cell.col != last + step && !search->holds(search->set, cell); cell.col += step) {
        search->meter->work++;
    }
    return cell.col;
}

static void search_half_row(NearestSearch *search, MazedCell target, int32_t row, int step) {
    Box box = search->raster.box;
    int32_t col = step > 0 ? clamp_between(target.col, box.low.col, INT32_MAX)
                           : clamp_between(target.col - 1, INT32_MIN, box.high.col);
    for (;; col += step) {
        int32_t last = target.col + step * columns_in_reach(search, abs(row - target.row));
        last = step > 0 ? clamp_between(last, INT32_MIN, box.high.col)
                        : clamp_between(last, box.low.col, INT32_MAX);
        if ((last - col) * step < 0) {
            return;
        }
        col = find_member(search, (MazedCell){row, col}, last, step);
        if (col == last + step) {
            return;
        }
        consider(search, target, (MazedCell){row, col});
    }
}

/* The target may lie outside the box. */
static void search_around(NearestSearch *search, MazedCell target) {
    Box box = search->raster.box;
    int32_t above = target.row - box.low.row;
    int32_t below = box.high.row - target.row;
    int32_t rows = gap_between(target.row, target.row, box.low.row, box.high.row);
    for (; (rows <= above || rows <= below) && search->status == MAZED_OK; rows++) {
        if (square_at_least(search->hex, rows) > search->least) {
            return;
        }
        for (int32_t row = target.row - rows; row <= target.row + rows;
             row += rows ? 2 * rows : 1) {
            if (row >= box.low.row && row <= box.high.row) {
                search_half_row(search, target, row, 1);
                search_half_row(search, target, row, -1);
            }
        }
        if (search->status == MAZED_OK) {
            search->status = stop_meter_add(search->meter, 4);
        }
    }
}

static int compare_by_columns(const void *one, const void *other) {
    const MazedCell *a = one;
    const MazedCell *b = other;
    return a->col != b->col ? a->col - b->col : a->row - b->row;
}

/* Where edges join, a target also lies just beyond the edge that it is far from. */
static MazedStatus search_grid(NearestSearch *search, const MazedGrid *grid, MazedCells targets) {
    MazedCellList *list = search->list;
    search->hex = grid->hex;
    search->list_start = list->count;
    for (size_t i = 0; i < targets.count && search->status == MAZED_OK; i++) {
        MazedCell target = targets.cells[i];
        MazedCell image = {target.row + (2 * target.row < grid->rows ? grid->rows : -grid->rows),
                           target.col + (2 * target.col < grid->cols ? grid->cols : -grid->cols)};
        search->target_start = list->count;
        for (unsigned edges = 0; edges <= grid->wrap; edges++) {
            if (!(edges & ~grid->wrap)) {
                search_around(search,
                              (MazedCell){edges & MAZED_WRAP_VERTICAL ? image.row : target.row,
                                          edges & MAZED_WRAP_HORIZONTAL ? image.col : target.col});
            }
        }
        if (list->count > search->target_start) {
            qsort(list->cells + search->target_start, list->count - search->target_start,
                  sizeof *list->cells, compare_by_columns);
        }
    }
    return search->status;
}

bool nearest_in_raster(const Raster *raster, MazedCell target, MazedCell *nearest) {
    NearestSearch search = {*raster, .least = INT64_MAX, .meter = &(StopMeter){0}};
    search_around(&search, target);
    if (search.has_found) {
        *nearest = search.first;
    }
    return search.has_found;
}

MazedStatus nearest_in_plane(const MazedGrid *grid, const uint64_t *plane, MazedCells targets,
                             double distance, StopMeter *meter, MazedCellList *nearest) {
    NearestSearch search = {raster_of_plane(grid, plane),
                            .least = square_within(grid->hex ? 2 * distance : distance),
                            .list = nearest, .meter = meter};
    return search_grid(&search, grid, targets);
}

MazedStatus nearest_by_testing(const MazedGrid *grid, CellTest *holds, void *set,
                               MazedCells targets, int64_t most_tests, StopMeter *meter,
                               MazedCellList *nearest) {
    NearestSearch search = {raster_of_plane(grid, NULL), holds, set, .list = nearest,
                            .meter = meter};
    for (int64_t radius = 1; 4 * square(radius) <= most_tests / (int64_t)targets.count &&
                             !search.has_found && search.status == MAZED_OK;
         radius *= 2) {
        search.least = square(radius);
        search_grid(&search, grid, targets);
    }
    return search.status;
}
