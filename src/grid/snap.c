#include "grid/snap.h"

#include "base/stop.h"
#include "grid/clearance.h"
#include "grid/hex.h"

/* Squared distances are counted in quarters, so that those between hexagons are whole too. */
typedef struct {
    const MazedGrid *grid;
    MazedCell centre;
    MazedArea near; /* each cell once, where it lies nearest; so it may overhang a wrapped edge */
    MazedCell best;
    int64_t quarters; /* to `best`, or the limit while that is still the centre */
} Snapping;

static int64_t quarters_between(MazedHex hex, MazedCell from, MazedCell to) {
    from = hex ? hex_doubled(hex, from) : from;
    to = hex ? hex_doubled(hex, to) : to;
    int64_t rows = (int64_t)(to.row - from.row) * (to.row - from.row);
    int64_t cols = (int64_t)(to.col - from.col) * (to.col - from.col);
    return !hex ? 4 * (rows + cols) : hex_shifts_rows(hex) ? 3 * rows + cols : rows + 3 * cols;
}

static int32_t wrapped(int32_t place, int32_t size) {
    return place < 0 ? place + size : place >= size ? place - size : place;
}

/* Returns how many cells it tried. */
static uint64_t try_area(Snapping *snapping, MazedCell low, MazedCell high) {
    const MazedGrid *grid = snapping->grid;
    MazedArea near = snapping->near;
    low = (MazedCell){low.row > near.low.row ? low.row : near.low.row,
                      low.col > near.low.col ? low.col : near.low.col};
    high = (MazedCell){high.row < near.high.row ? high.row : near.high.row,
                       high.col < near.high.col ? high.col : near.high.col};
    uint64_t tried = 1;
    for (MazedCell at = low; at.row <= high.row && low.col <= high.col; at.row++) {
        for (at.col = low.col; at.col <= high.col; at.col++, tried++) {
            MazedCell cell = {wrapped(at.row, grid->rows), wrapped(at.col, grid->cols)};
            if (!grid_cell_is_open(grid, cell)) {
                continue;
            }
            int64_t quarters = quarters_between(grid->hex, snapping->centre, at);
            bool wins_tie = cell_equal(snapping->best, snapping->centre) ||
                            grid_node(grid, cell) < grid_node(grid, snapping->best);
            if (quarters < snapping->quarters || (quarters == snapping->quarters && wins_tie)) {
                snapping->best = cell;
                snapping->quarters = quarters;
            }
        }
    }
    return tried;
}

static MazedArea area_near(const MazedGrid *grid, MazedCell centre) {
    MazedArea near = {{0, 0}, {grid->rows - 1, grid->cols - 1}};
    if (grid->wrap & MAZED_WRAP_VERTICAL) {
        near.low.row = centre.row - grid->rows / 2;
        near.high.row += near.low.row;
    }
    if (grid->wrap & MAZED_WRAP_HORIZONTAL) {
        near.low.col = centre.col - grid->cols / 2;
        near.high.col += near.low.col;
    }
    return near;
}

/* Square rings, outward, until none can hold a nearer cell. */
static MazedStatus snap_cell(const MazedGrid *grid, double distance, MazedCell *cell,
                             StopMeter *meter) {
    Snapping snapping = {grid, *cell, area_near(grid, *cell), *cell, square_within(2 * distance)};
    int32_t row = cell->row;
    int32_t col = cell->col;
    int32_t widest = grid->rows > grid->cols ? grid->rows : grid->cols;
    MazedStatus status = MAZED_OK;
    for (int32_t k = 1; k < widest && status == MAZED_OK &&
                        (int64_t)k * k * (grid->hex ? 3 : 4) <= snapping.quarters;
         k++) {
        uint64_t tried = 0;
        for (int32_t side = -k; side <= k; side += 2 * k) {
            tried += try_area(&snapping, (MazedCell){row + side, col - k},
                              (MazedCell){row + side, col + k});
            tried += try_area(&snapping, (MazedCell){row - k + 1, col + side},
                              (MazedCell){row + k - 1, col + side});
        }
        status = stop_meter_add(meter, tried);
    }
    *cell = snapping.best;
    return status;
}

MazedStatus snap_cells(const MazedGrid *grid, double distance, MazedCell *cells, size_t count,
                       const MazedStop *stop) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < count && status == MAZED_OK; i++) {
        if (!grid_cell_is_open(grid, cells[i])) {
            status = snap_cell(grid, distance, &cells[i], &meter);
        }
    }
    return status;
}
