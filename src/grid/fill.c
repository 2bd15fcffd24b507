/* Filling a whole grid from an array, for the library. */
#include <string.h>

#include "grid/values.h"

/* The cost, or the code, of one cell of an array. */
typedef double CellReader(const void *cells, size_t index);

static double cost_at(const void *costs, size_t index) {
    return ((const double *)costs)[index] + 0.0; /* which makes -0 into 0 */
}

static double code_at(const void *values, size_t index) {
    return code_of_number(((const uint8_t *)values)[index]);
}

static MazedStatus fill(MazedGrid *grid, const void *cells, CellReader *read) {
    grid_make_uniform(grid, 0);
    memset(grid->open, 0, grid_word_count(grid) * sizeof *grid->open);
    MazedStatus status = MAZED_OK;
    size_t index = 0;
    for (MazedCell at = {0}; at.row < grid->rows; at.row++) {
        for (at.col = 0; at.col < grid->cols && status == MAZED_OK; at.col += 64) {
            double run[64];
            size_t count = (size_t)(grid->cols - at.col < 64 ? grid->cols - at.col : 64);
            for (size_t i = 0; i < count; i++) {
                run[i] = read(cells, index++);
            }
            status = grid_open_costs(grid, grid_node(grid, at), run, count, NULL);
        }
    }
    return status;
}

MazedStatus mazed_grid_fill(MazedGrid *grid, const double *costs) {
    bool is_valid = grid && costs;
    for (int32_t cell = 0; is_valid && cell < grid->rows * grid->cols; cell++) {
        is_valid = edit_cost_is_valid(costs[cell]);
    }
    return is_valid ? fill(grid, costs, cost_at) : MAZED_INVALID_ARGUMENT;
}

MazedStatus mazed_grid_fill_values(MazedGrid *grid, const uint8_t *values) {
    return grid && values ? fill(grid, values, code_at) : MAZED_INVALID_ARGUMENT;
}
