#include "api/operations/hint.h"

#include "grid/grid.h"

/* A few dozen places along each side are enough, and keep a batch of blocked queries quick. */
enum { SAMPLES_PER_SIDE = 32 };

/* Whether the border is open but for a gap or two, as an outer wall would be if inverted. */
static bool border_looks_like_a_wall(const MazedGrid *grid) {
    int open = 0;
    for (int64_t i = 0; i < SAMPLES_PER_SIDE; i++) {
        int32_t row = (int32_t)(i * grid->rows / SAMPLES_PER_SIDE);
        int32_t col = (int32_t)(i * grid->cols / SAMPLES_PER_SIDE);
        open += grid_cell_is_open(grid, (MazedCell){row, 0}) +
                grid_cell_is_open(grid, (MazedCell){row, grid->cols - 1}) +
                grid_cell_is_open(grid, (MazedCell){0, col}) +
                grid_cell_is_open(grid, (MazedCell){grid->rows - 1, col});
    }
    return grid->rows >= 5 && grid->cols >= 5 && open >= 4 * SAMPLES_PER_SIDE * 7 / 8;
}

const char *inversion_hint(const Subject *subject, const MazedQuery *query,
                           const MazedResult *result) {
    bool an_end_is_blocked =
        result->outcome == MAZED_SOURCE_BLOCKED || result->outcome == MAZED_DESTINATION_BLOCKED;
    if (!an_end_is_blocked || !subject->zero_is_wall_by_default) {
        return NULL;
    }
    const Maze *maze = subject->maze;
    MazedCell destination =
        query->destinations.count ? query->destinations.cells[0] : query->via.cells[0];
    int walls =
        !grid_cell_is_open(maze->grid, query->source) + !grid_cell_is_open(maze->grid, destination);
    int marks =
        (maze->has_source && cell_equal(query->source, maze->source)) +
        (query->destinations.count && query->destinations.cells == maze->destinations.cells);
    if (walls == 0 || (walls + marks < 2 && !border_looks_like_a_wall(maze->grid))) {
        return NULL;
    }
    return "0 (or black) is a wall unless `open` says otherwise. If it is the floor in this maze, "
           "set `open` to [0]: open=0 in the query string, --open 0 on the command line.";
}
