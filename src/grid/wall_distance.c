#include "grid/wall_distance.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "grid/bit_scan.h"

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

/* Lowers each square to that of `other` plus `more`. The loop compiles to vector code. */
static void lower_squares(uint8_t *restrict squares, const uint8_t *restrict other, int more,
                          size_t count) {
    uint8_t most = (uint8_t)(FAR_SQUARE - more);
    for (size_t i = 0; i < (count & -(size_t)NEAR_ROW_STEP); i++) {
        uint8_t square = (uint8_t)((other[i] < most ? other[i] : most) + more);
        squares[i] = square < squares[i] ? square : squares[i];
    }
}

/* 0 on a wall, and otherwise FAR_SQUARE. */
static void read_walls(const MazedGrid *grid, int32_t row, uint8_t *walls, size_t length) {
    int32_t cols = row < grid->rows ? grid->cols : 0;
    for (int32_t col = 0; col < cols; col += 8) {
        uint64_t bytes = bytes_of_bits(grid_bits(grid, grid_node(grid, (MazedCell){row, col})));
        bytes *= FAR_SQUARE;
        memcpy(walls + col, &bytes, sizeof bytes);
    }
    memset(walls + cols, FAR_SQUARE, length - (size_t)cols);
}

/* A squared distance is the sum of one along the column and one along the row, so the least is
 * found for each in turn. A ring holds the rows that are within reach. */
MazedStatus wall_distances_near(const MazedGrid *grid, int within, TakeNearDistances *take,
                                void *taker, const MazedStop *stop) {
    int32_t reach = (int32_t)sqrt(within);
    size_t ring_rows = 2 * (size_t)reach + 1;
    size_t length = ((size_t)grid->cols + NEAR_ROW_STEP - 1) & -(size_t)NEAR_ROW_STEP;
    size_t bytes = (ring_rows + 2) * length + (size_t)2 * NEAR_ROW_STEP;
    uint8_t *ring = memory_alloc(bytes, 1);
    if (!ring) {
        return MAZED_NO_MEMORY;
    }
    memset(ring, FAR_SQUARE, bytes);
    uint8_t *squares = ring + ring_rows * length;
    uint8_t *by_column = squares + length + NEAR_ROW_STEP;
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = -reach; row < grid->rows && status == MAZED_OK; row++) {
        read_walls(grid, row + reach, ring + (size_t)(row + reach) % ring_rows * length, length);
        if (row < 0) {
            continue;
        }
        memset(by_column, FAR_SQUARE, length);
        memset(squares, FAR_SQUARE, length);
        for (int32_t away = -reach; away <= reach; away++) {
            size_t slot = (size_t)(row + away + (int32_t)ring_rows) % ring_rows;
            lower_squares(by_column, ring + slot * length, away * away, length);
        }
        for (int32_t away = -reach; away <= reach; away++) {
            lower_squares(squares, by_column + away, away * away, length);
        }
        for (size_t i = 0; i < length; i++) {
            squares[i] = squares[i] > (uint8_t)within ? FAR_SQUARE : squares[i];
        }
        memset(squares + grid->cols, FAR_SQUARE, length - (size_t)grid->cols);
        status = take(taker, row, squares);
        if (status == MAZED_OK) {
            status = stop_meter_add(&meter, length);
        }
    }
    memory_free(ring);
    return status;
}
