/* Distances are taken a column at a time: the rows from a target to the column's nearest member are
 * its gap. Hexagons count as they lie in the picture. */
#include "engine/nearest.h"

#include <math.h>

#include "base/stop.h"
#include "grid/box.h"
#include "grid/hex.h"
#include "solver/workspace.h"

static const ScratchKey GAPS = {"nearest gaps"};

enum { NO_GAP = 1 << 30 }; /* more rows than any grid has */

typedef struct {
    const MazedGrid *grid;
    Box box; /* no member lies outside it */
    bool (*holds)(void *set, MazedCell cell);
    void *set;
    int32_t *gaps; /* for each cell of the box, row by row; NULL if they are found by testing */
    int64_t least; /* the squared distance of those listed, or the most that is looked for */
    MazedCellList *list;
    StopMeter meter;
} Nearest;

typedef struct {
    const MazedGrid *grid;
    const uint64_t *plane;
} PlaneSet;

static bool plane_holds(void *set, MazedCell cell) {
    const PlaneSet *members = set;
    return plane_has(members->plane, grid_node(members->grid, cell));
}

static int64_t square(int64_t number) {
    return number * number;
}

/* The square of a distance, times 4 between hexagons so that it stays whole. It is never less than
 * the square of the rows, or of the columns, that lie between. */
static int64_t squared_distance(MazedHex hex, MazedCell from, MazedCell to) {
    if (hex) {
        from = hex_doubled(hex, from);
        to = hex_doubled(hex, to);
    }
    int64_t rows = square(to.row - from.row);
    int64_t cols = square(to.col - from.col);
    if (!hex) {
        return rows + cols;
    }
    return hex_shifts_rows(hex) ? 3 * rows + cols : rows + 3 * cols;
}

static bool is_member(const Nearest *nearest, MazedCell cell) {
    return cell.row >= nearest->box.low.row && cell.row <= nearest->box.high.row &&
           nearest->holds(nearest->set, cell);
}

static int32_t gap_at(Nearest *nearest, MazedCell cell) {
    if (nearest->gaps) {
        Box box = nearest->box;
        int32_t row = clamp_between(cell.row, box.low.row, box.high.row);
        size_t width = (size_t)(box.high.col - box.low.col) + 1;
        return abs(row - cell.row) +
               nearest
                   ->gaps[(size_t)(row - box.low.row) * width + (size_t)(cell.col - box.low.col)];
    }
    for (int32_t gap = 0; square(gap) <= nearest->least; gap++, nearest->meter.work++) {
        if (is_member(nearest, (MazedCell){cell.row - gap, cell.col}) ||
            is_member(nearest, (MazedCell){cell.row + gap, cell.col})) {
            return gap;
        }
    }
    return NO_GAP;
}

static MazedStatus consider(Nearest *nearest, MazedCell target, MazedCell cell) {
    int64_t distance = squared_distance(nearest->grid->hex, target, cell);
    if (distance > nearest->least || !is_member(nearest, cell)) {
        return MAZED_OK;
    }
    nearest->list->count = distance < nearest->least ? 0 : nearest->list->count;
    nearest->least = distance;
    return cell_list_push(nearest->list, cell);
}

/* Among hexagons, a cell beyond the gap may be the nearer for its shift. */
static MazedStatus look_in_column(Nearest *nearest, MazedCell target, int32_t col) {
    int32_t gap = gap_at(nearest, (MazedCell){target.row, col});
    int32_t farthest =
        gap + (nearest->grid->hex ? 1 + (int32_t)sqrt(2.0 * abs(col - target.col)) : 0);
    MazedStatus status = MAZED_OK;
    for (int32_t rows = -farthest; gap < NO_GAP && rows <= farthest && status == MAZED_OK; rows++) {
        rows = abs(rows) < gap ? gap : rows;
        status = consider(nearest, target, (MazedCell){target.row + rows, col});
    }
    return status == MAZED_OK ? stop_meter_add(&nearest->meter, 1 + (uint64_t)(farthest - gap))
                              : status;
}

static MazedStatus look_around(Nearest *nearest, MazedCell target) {
    int64_t radius = (int64_t)sqrt((double)nearest->least) + 1;
    int64_t first = target.col - radius;
    first = first > nearest->box.low.col ? first : nearest->box.low.col;
    MazedStatus status = MAZED_OK;
    for (int64_t col = first;
         col <= nearest->box.high.col && col <= target.col + radius && status == MAZED_OK; col++) {
        status = look_in_column(nearest, target, (int32_t)col);
    }
    return status;
}

/* Where edges join, a target also lies just beyond the edge that it is far from. */
static MazedStatus look_within(Nearest *nearest, MazedCells targets, int64_t squared_radius) {
    const MazedGrid *grid = nearest->grid;
    nearest->least = squared_radius;
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < targets.count && status == MAZED_OK; i++) {
        MazedCell target = targets.cells[i];
        MazedCell image = {target.row + (2 * target.row < grid->rows ? grid->rows : -grid->rows),
                           target.col + (2 * target.col < grid->cols ? grid->cols : -grid->cols)};
        for (unsigned edges = 0; edges <= grid->wrap && status == MAZED_OK; edges++) {
            MazedCell seen = {edges & MAZED_WRAP_VERTICAL ? image.row : target.row,
                              edges & MAZED_WRAP_HORIZONTAL ? image.col : target.col};
            status = edges & ~grid->wrap ? MAZED_OK : look_around(nearest, seen);
        }
    }
    return status;
}

MazedStatus nearest_by_testing(const MazedGrid *grid, MazedCells targets,
                               bool (*holds)(void *set, MazedCell cell), void *set,
                               int64_t most_tests, const MazedStop *stop, MazedCellList *nearest) {
    Nearest search = {grid,
                      {{0, 0}, {grid->rows - 1, grid->cols - 1}},
                      holds,
                      set,
                      .list = nearest,
                      .meter = {.stop = stop}};
    MazedStatus status = MAZED_OK;
    for (int64_t radius = 1; 4 * square(radius) <= most_tests / (int64_t)targets.count &&
                             nearest->count == 0 && status == MAZED_OK;
         radius *= 2) {
        status = look_within(&search, targets, square(radius));
    }
    return status;
}

static Box box_around_plane(const MazedGrid *grid, const uint64_t *plane) {
    Box box = box_around((MazedCells){0});
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        if (plane[word]) {
            MazedCell first = grid_cell(grid, (Node)word * 64 + __builtin_ctzll(plane[word]));
            MazedCell last = grid_cell(grid, (Node)word * 64 + 63 - __builtin_clzll(plane[word]));
            box_add(&box, first.row == last.row ? first : (MazedCell){first.row, 0});
            box_add(&box, first.row == last.row ? last : (MazedCell){last.row, grid->cols - 1});
        }
    }
    return box;
}

static MazedStatus measure_gaps(Nearest *nearest, const uint64_t *plane, size_t width,
                                size_t count) {
    int32_t *gaps = nearest->gaps;
    MazedStatus status = MAZED_OK;
    MazedCell cell = nearest->box.low;
    for (size_t at = 0; at < count && status == MAZED_OK; cell.row++) {
        Node node = grid_node(nearest->grid, cell);
        for (size_t end = at + width; at < end; at++, node++) {
            int32_t from_above = at < width ? NO_GAP : gaps[at - width] + 1;
            gaps[at] = plane_has(plane, node) ? 0 : from_above;
        }
        status = stop_meter_add(&nearest->meter, width);
    }
    for (size_t at = count - width; at-- > 0 && status == MAZED_OK;) {
        gaps[at] = gaps[at + width] + 1 < gaps[at] ? gaps[at + width] + 1 : gaps[at];
        status = stop_meter_add(&nearest->meter, 1);
    }
    return status;
}

MazedStatus nearest_in_plane(const MazedGrid *grid, MazedCells targets, const uint64_t *plane,
                             const MazedContext *context, MazedCellList *nearest) {
    Box box = box_around_plane(grid, plane);
    size_t width = (size_t)(box.high.col - box.low.col) + 1;
    size_t count = width * ((size_t)(box.high.row - box.low.row) + 1);
    Nearest search = {grid,
                      box,
                      plane_holds,
                      &(PlaneSet){grid, plane},
                      scratch_get(context->workspace, &GAPS, count, sizeof(int32_t)),
                      .list = nearest,
                      .meter = {.stop = context->stop}};
    MazedStatus status = search.gaps ? measure_gaps(&search, plane, width, count) : MAZED_NO_MEMORY;
    return status == MAZED_OK ? look_within(&search, targets, INT64_MAX) : status;
}
