/* Rows of costs for code that works on four cells at a time. A wall is NaN, which is less than
 * nothing and stays NaN in every sum, so a loop needs no test for walls. A row has walls on either
 * side, as far as a loop may read. */
#ifndef MAZED_SOLVER_COST_ROWS_H
#define MAZED_SOLVER_COST_ROWS_H

#include <math.h>

#include "solver/expansion/neighbours.h"
#include "solver/workspace.h"

enum { ROW_MARGIN = 8 };

/* Sets `rows` to `count` rows of walls, in the workspace. False when out of memory. */
static inline bool cost_rows_take(MazedWorkspace *workspace, const ScratchKey *key, int32_t cols,
                                  double **rows, size_t count) {
    size_t length = ((size_t)cols + (size_t)3 * ROW_MARGIN - 1) / ROW_MARGIN * ROW_MARGIN;
    double *all = scratch_get(workspace, key, count * length + ROW_MARGIN, sizeof *all);
    if (all) {
        all += -(uintptr_t)all / sizeof *all % ROW_MARGIN; /* to the start of a cache line */
        memset(all, UINT8_MAX, count * length * sizeof *all);
    }
    for (size_t i = 0; all && i < count; i++) {
        rows[i] = all + i * length + ROW_MARGIN;
    }
    return all != NULL;
}

/* A FourCosts at any address. */
typedef double FourInRow __attribute__((vector_size(32), aligned(8), may_alias));

#define FOUR_AT(place) (*(FourInRow *)(place))

/* Copies a row of a field, or with NULL one that is all INFINITY, and marks its walls. */
SPECIALISED void cost_row_load(double *row, const MazedGrid *grid, int32_t number,
                               const double *costs) {
    static const FourWords LANES = {1, 2, 4, 8};
    Node first = grid_node(grid, (MazedCell){number, 0});
    int32_t whole = grid->cols & -4;
    for (int32_t start = 0; start < whole; start += 64) {
        FourWords open = (FourWords){0} + grid_bits(grid, first + start);
        int32_t end = start + 64 < whole ? start + 64 : whole;
        for (int32_t col = start; col < end; col += 4, open >>= 4) {
            FourCosts four = (FourCosts){0} + INFINITY;
            if (costs) {
                four = FOUR_AT(costs + col);
            }
            FOUR_AT(row + col) = (FourCosts)((FourWords)four | (FourWords)((open & LANES) == 0));
        }
    }
    for (int32_t col = whole; col < grid->cols; col++) {
        double cost = costs ? costs[col] : INFINITY;
        row[col] = grid_is_open(grid, first + col) ? cost : NAN;
    }
}

#endif
