#include "grid/gaps.h"

/* Clockwise from the top left. */
static MazedCell border_cell(const MazedGrid *grid, int32_t step) {
    int32_t bottom = grid->rows - 1;
    int32_t right = grid->cols - 1;
    if (step < right + bottom) {
        return step < right ? (MazedCell){0, step} : (MazedCell){step - right, right};
    }
    step -= right + bottom;
    return step < right ? (MazedCell){bottom, right - step} : (MazedCell){bottom - step + right, 0};
}

Gaps gaps_find(const MazedGrid *grid, int most, bool inverted) {
    int32_t length = border_length(grid);
    int32_t start = 0;
    while (start < length && grid_cell_is_open(grid, border_cell(grid, start)) != inverted) {
        start++;
    }
    Gaps gaps = {0};
    bool in_gap = false;
    for (int32_t step = start; step < start + length && gaps.count <= most; step++) {
        MazedCell cell = border_cell(grid, step < length ? step : step - length);
        bool is_open = grid_cell_is_open(grid, cell) != inverted;
        gaps.count += is_open && !in_gap;
        gaps.cells += is_open;
        if (is_open && gaps.count <= 2 &&
            (!in_gap || cell_precedes(cell, gaps.two[gaps.count - 1]))) {
            gaps.two[gaps.count - 1] = cell;
        }
        in_gap = is_open;
    }
    if (gaps.count == 2 && cell_precedes(gaps.two[1], gaps.two[0])) {
        gaps = (Gaps){gaps.count, gaps.cells, {gaps.two[1], gaps.two[0]}};
    }
    return gaps;
}
