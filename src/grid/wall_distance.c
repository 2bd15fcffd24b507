#include "grid/wall_distance.h"

#include "base/memory.h"

/* The walls of one column around the current row. Rows outside the grid are wrapped ones. */
typedef struct {
    int32_t above;
    int32_t below; /* a wall, or else the first row that has not been looked at */
} Column;

/* One column's nearest wall as a row sees it: the square at x is (x - col)^2 + height. */
typedef struct {
    int64_t height;
    int32_t col;
    int32_t first; /* the first x at which it is the lowest */
} Parabola;

typedef struct {
    const MazedGrid *grid;
    int32_t row_reach;
    int32_t col_margin; /* columns repeated on each side of a wrapped row */
    bool wraps_rows;
    Column *columns;
    Parabola *envelope;
    int64_t *squares;
    StopMeter meter;
} Transform;

/* Leaves in `squares` the distance along each column. */
static MazedStatus scan_columns(Transform *transform, int32_t row) {
    const MazedGrid *grid = transform->grid;
    int32_t last = row + transform->row_reach;
    last = last < grid->rows || transform->wraps_rows ? last : grid->rows - 1;
    MazedStatus status = MAZED_OK;
    for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col++) {
        Column *column = &transform->columns[col];
        int32_t before = column->below;
        int32_t below = before;
        if (below < row) {
            column->above = below++;
        }
        while (below <= last &&
               grid_cell_is_open(grid, (MazedCell){wrapped(below, grid->rows), col})) {
            below++;
        }
        column->below = below;
        int64_t gap = (int64_t)row - column->above;
        gap = below <= last && below - row < gap ? below - row : gap;
        transform->squares[col] = gap <= transform->row_reach ? gap * gap : NO_WALL_NEAR;
        status = stop_meter_add(&transform->meter, 2 + (uint64_t)(below - before));
    }
    return status;
}

static int64_t square_at(const Parabola *parabola, int64_t x) {
    return (x - parabola->col) * (x - parabola->col) + parabola->height;
}

/* Returns the size of the lower envelope of the row's parabolas. */
static size_t find_envelope(Transform *transform) {
    int32_t cols = transform->grid->cols;
    Parabola *envelope = transform->envelope;
    size_t count = 0;
    for (int32_t col = -transform->col_margin; col < cols + transform->col_margin; col++) {
        Parabola next = {transform->squares[wrapped(col, cols)], col, 0};
        if (next.height == NO_WALL_NEAR) {
            continue;
        }
        while (count > 0 && square_at(&envelope[count - 1], envelope[count - 1].first) >
                                square_at(&next, envelope[count - 1].first)) {
            count--;
        }
        int64_t first = 0;
        if (count > 0) {
            const Parabola *top = &envelope[count - 1];
            int64_t lead = square_at(&next, 0) - square_at(top, 0);
            first = 1 + (col - top->col == 1 ? lead / 2 : lead / (2 * (int64_t)(col - top->col)));
        }
        if (first < cols) {
            next.first = (int32_t)first;
            envelope[count++] = next;
        }
    }
    return count;
}

static void scan_row(Transform *transform) {
    size_t count = find_envelope(transform);
    for (int32_t x = transform->grid->cols - 1; x >= 0 && count > 0; x--) {
        const Parabola *lowest = &transform->envelope[count - 1];
        transform->squares[x] = square_at(lowest, x);
        count -= x == lowest->first;
    }
}

static MazedStatus scan(Transform *transform, TakeDistances *take, void *taker) {
    const MazedGrid *grid = transform->grid;
    int32_t first_row = transform->wraps_rows ? -transform->row_reach : 0;
    for (int32_t col = 0; col < grid->cols; col++) {
        transform->columns[col] = (Column){INT32_MIN, first_row};
    }
    MazedStatus status = MAZED_OK;
    for (int32_t row = first_row; row < grid->rows && status == MAZED_OK; row++) {
        status = scan_columns(transform, row);
        if (status == MAZED_OK && row >= 0) {
            scan_row(transform);
            status = take(taker, row, transform->squares);
        }
    }
    return status;
}

static int32_t at_most(double reach, int32_t cells) {
    return reach < cells ? (int32_t)reach : cells;
}

MazedStatus wall_distances(const MazedGrid *grid, double reach, TakeDistances *take, void *taker,
                           const MazedStop *stop) {
    size_t cols = (size_t)grid->cols;
    Transform transform = {
        .grid = grid,
        .row_reach = at_most(reach, grid->rows),
        .col_margin = grid->wrap & MAZED_WRAP_HORIZONTAL ? at_most(reach, grid->cols / 2) : 0,
        .wraps_rows = grid->wrap & MAZED_WRAP_VERTICAL,
        .columns = memory_alloc(cols, sizeof(Column)),
        .envelope = memory_alloc(cols, sizeof(Parabola)),
        .squares = memory_alloc(cols, sizeof(int64_t)),
        .meter.stop = stop};
    MazedStatus status = transform.columns && transform.envelope && transform.squares
                             ? scan(&transform, take, taker)
                             : MAZED_NO_MEMORY;
    memory_free(transform.columns);
    memory_free(transform.envelope);
    memory_free(transform.squares);
    return status;
}
