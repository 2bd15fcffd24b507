#include "grid/clearance.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "grid/wall_distance.h"

/* Widening walls by words takes a pass for each cell of the radius. From here on, measuring every
 * cell is quicker. */
enum { WIDEST_DILATION = 48 };

typedef struct {
    const MazedGrid *grid;
    MazedGrid *standable;
    const MazedStop *stop;
} Applying;

static MazedStatus apply_to_row(void *data, int32_t row, const int64_t *squares) {
    const Applying *applying = data;
    const MazedGrid *grid = applying->grid;
    MazedClearance clearance = grid->clearance;
    int64_t closed_within = square_within(clearance.radius);
    int64_t dearer_within = square_within(clearance.distance);
    MazedStatus status = MAZED_OK;
    for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += 64) {
        Node first = grid_node(grid, (MazedCell){row, col});
        uint64_t open = grid_bits(applying->standable, first) & bits_up_to(col, grid->cols - 1);
        uint64_t closed = 0;
        size_t count = 0;
        double costs[64];
        for (; open; open &= open - 1) {
            int i = __builtin_ctzll(open);
            int64_t square = squares[col + i];
            closed |= (uint64_t)(square <= closed_within) << i;
            if (square > closed_within && square <= dearer_within) {
                double nearness = 1 - sqrt((double)square) / clearance.distance;
                double cost = grid_node_cost(grid, first + i) *
                              (1 + clearance.cost * (nearness > 0 ? nearness : 0));
                while (count < (size_t)i) {
                    costs[count++] = 0;
                }
                costs[count++] = cost < MAZED_MAX_COST ? cost : MAZED_MAX_COST;
            }
        }
        plane_clear_bits(applying->standable->open, first, closed);
        status = grid_open_costs(applying->standable, first, costs, count, applying->stop);
    }
    return status;
}

static void add_walls_of_row(const MazedGrid *grid, int32_t row, uint64_t *walls) {
    for (int32_t col = 0; row >= 0 && row < grid->rows && col < grid->cols; col += 64) {
        *walls++ |= ~grid_bits(grid, grid_node(grid, (MazedCell){row, col})) &
                    bits_up_to(col, grid->cols - 1);
    }
}

/* By a cell on either side. `walls` has a word to spare. */
static void widen(uint64_t *walls, size_t words) {
    uint64_t before = 0;
    for (size_t i = 0; i < words; i++) {
        uint64_t here = walls[i];
        walls[i] = here | here << 1 | here >> 1 | before >> 63 | walls[i + 1] << 63;
        before = here;
    }
}

/* A row's own walls are widened the most, so they go in first, and farther rows join as the disc
 * narrows to their width. */
static MazedStatus dilate_walls(const Applying *applying) {
    const MazedGrid *grid = applying->grid;
    int64_t within = square_within(grid->clearance.radius);
    int32_t reach = (int32_t)sqrt((double)within);
    size_t words = ((size_t)grid->cols + 63) / 64;
    uint64_t *walls = memory_alloc(words + 1, sizeof *walls);
    StopMeter meter = {.stop = applying->stop};
    MazedStatus status = walls ? MAZED_OK : MAZED_NO_MEMORY;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        memset(walls, 0, (words + 1) * sizeof *walls);
        add_walls_of_row(grid, row, walls);
        for (int32_t away = 1, width = reach; away <= reach + 1; away++) {
            for (; width > 0 && away * away + width * width > within; width--) {
                widen(walls, words);
            }
            if (away <= reach) {
                add_walls_of_row(grid, row - away, walls);
                add_walls_of_row(grid, row + away, walls);
            }
        }
        for (int32_t col = 0; col < grid->cols; col += 64) {
            plane_clear_bits(applying->standable->open, grid_node(grid, (MazedCell){row, col}),
                             walls[col / 64] & bits_up_to(col, grid->cols - 1));
        }
        status = stop_meter_add(&meter, words * (size_t)reach);
    }
    memory_free(walls);
    return status;
}

static double reach_of(MazedClearance clearance) {
    return fmax(clearance.radius, clearance.distance) + 1;
}

MazedStatus clearance_apply(const MazedGrid *grid, MazedGrid *standable, const MazedStop *stop) {
    Applying applying = {grid, standable, stop};
    MazedClearance clearance = grid->clearance;
    if (clearance.distance <= clearance.radius && clearance.radius < WIDEST_DILATION &&
        !grid->wrap) {
        return dilate_walls(&applying);
    }
    return wall_distances(grid, (RowRange){0, grid->rows}, reach_of(clearance), apply_to_row,
                          &applying, stop);
}

static bool row_differs(const MazedGrid *old, const MazedGrid *grid, int32_t row) {
    Node first = grid_node(grid, (MazedCell){row, 0});
    Node last = first + grid->cols - 1;
    bool differs = false;
    for (Node node = first; node <= last; node += 64) {
        differs |= ((grid_bits(old, node) ^ grid_bits(grid, node)) & bits_up_to(node, last)) != 0;
    }
    bool shares_costs = grids_share_costs(old, grid);
    for (Node node = first; node <= last && !shares_costs; node++) {
        differs |= grid_node_cost(old, node) != grid_node_cost(grid, node);
    }
    return differs;
}

/* The next run of rows that a change reaches, from `row` on. It is empty at the grid's end. */
static RowRange find_stale_rows(const MazedGrid *old, const MazedGrid *grid, int32_t row) {
    int32_t reach = (int32_t)reach_of(grid->clearance);
    int32_t changed = row;
    while (changed < grid->rows && !row_differs(old, grid, changed)) {
        changed++;
    }
    if (changed == grid->rows) {
        return (RowRange){changed, changed};
    }
    int32_t first = changed - reach > row ? changed - reach : row;
    for (int32_t next = changed + 1; next < grid->rows && next <= changed + 3 * reach; next++) {
        changed = row_differs(old, grid, next) ? next : changed;
    }
    return (RowRange){first, changed + reach < grid->rows ? changed + reach + 1 : grid->rows};
}

static void keep_rows(const MazedGrid *old_standable, RowRange rows, MazedGrid *standable) {
    Node first = grid_node(standable, (MazedCell){rows.first, -1});
    Node end = grid_node(standable, (MazedCell){rows.end, -1});
    for (Node node = first; node < end; node += 64) {
        plane_clear_bits(standable->open, node,
                         ~grid_bits(old_standable, node) & bits_up_to(node, end - 1));
    }
}

static MazedStatus reset_costs(const Applying *applying, RowRange rows) {
    const MazedGrid *grid = applying->grid;
    Node end = grid_node(grid, (MazedCell){rows.end, -1});
    MazedStatus status = MAZED_OK;
    for (Node first = grid_node(grid, (MazedCell){rows.first, -1});
         first < end && status == MAZED_OK; first += 64) {
        double costs[64];
        int count = end - first < 64 ? end - first : 64;
        for (int i = 0; i < count; i++) {
            costs[i] = grid_is_open(grid, first + i) ? grid_node_cost(grid, first + i) : 0;
        }
        status = grid_open_costs(applying->standable, first, costs, (size_t)count, applying->stop);
    }
    return status;
}

MazedStatus clearance_update(const MazedGrid *old, const MazedGrid *old_standable,
                             const MazedGrid *grid, MazedGrid *standable, const MazedStop *stop) {
    MazedClearance now = grid->clearance;
    MazedClearance before = old->clearance;
    if (now.radius != before.radius || now.distance != before.distance || now.cost != before.cost ||
        now.distance <= now.radius || reach_of(now) >= grid->rows || grid->wrap || old->wrap ||
        grid_is_uniform(old_standable)) {
        return clearance_apply(grid, standable, stop);
    }
    grid_borrow_costs(standable, old_standable);
    Applying applying = {grid, standable, stop};
    MazedStatus status = grid_own(standable, GRID_COSTS);
    for (RowRange stale = {0}; stale.end < grid->rows && status == MAZED_OK;) {
        int32_t done = stale.end;
        stale = find_stale_rows(old, grid, done);
        keep_rows(old_standable, (RowRange){done, stale.first}, standable);
        status = reset_costs(&applying, stale);
        if (status == MAZED_OK && stale.first < stale.end) {
            status = wall_distances(grid, stale, reach_of(now), apply_to_row, &applying, stop);
        }
    }
    return status;
}
