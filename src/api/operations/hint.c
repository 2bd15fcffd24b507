#include "api/operations/hint.h"

#include "grid/grid.h"

enum {
    SAMPLES_PER_SIDE = 32,
    BORDER_SAMPLES = 4 * SAMPLES_PER_SIDE,
    GAP_SAMPLES = BORDER_SAMPLES / 8, /* as many as the gaps in an outer wall may take */
    SMALLEST_SIDE = 5,                /* of a maze whose looks mean anything */
};

#define SET_OPEN "set `open=0`."
#define CORNERS "The default ends, the corners, are walls: give `source` and `destination`."

static const char INVERTED[] = "0 (or black) is a wall unless `open` says otherwise. If it is the "
                               "floor in this maze, " SET_OPEN;
static const char WALLED[] = CORNERS;
static const char WALLED_OR_INVERTED[] = CORNERS " Or, if 0 (or black) is the floor, " SET_OPEN;
static const char NOTHING_OPEN[] = "No cell is open. See that `open` names a value that the maze "
                                   "has, or for a picture that `threshold` is low enough.";
static const char ONE_ROW[] = "The maze has only one row. If it was sent with `curl -d @FILE`, "
                              "which removes line ends, use --data-binary.";

/* From 0 to BORDER_SAMPLES. */
static int open_on_border(const MazedGrid *grid) {
    int open = 0;
    for (int64_t i = 0; i < SAMPLES_PER_SIDE; i++) {
        int32_t row = (int32_t)(i * grid->rows / SAMPLES_PER_SIDE);
        int32_t col = (int32_t)(i * grid->cols / SAMPLES_PER_SIDE);
        open += grid_cell_is_open(grid, (MazedCell){row, 0}) +
                grid_cell_is_open(grid, (MazedCell){row, grid->cols - 1}) +
                grid_cell_is_open(grid, (MazedCell){0, col}) +
                grid_cell_is_open(grid, (MazedCell){grid->rows - 1, col});
    }
    return open;
}

static bool has_looks(const MazedGrid *grid) {
    return grid->rows >= SMALLEST_SIDE && grid->cols >= SMALLEST_SIDE;
}

static bool is_shut_in(const MazedGrid *grid, MazedCell cell) {
    Node node = grid_node(grid, cell);
    return !grid_is_open(grid, node - 1) && !grid_is_open(grid, node + 1) &&
           !grid_is_open(grid, node - grid->pitch) && !grid_is_open(grid, node + grid->pitch);
}

/* A mark is open whatever it stands on, so it shows an inversion only by the walls around it. */
static bool looks_inverted(const Maze *maze, const MazedQuery *query, MazedCell destination) {
    const MazedGrid *grid = maze->grid;
    int walls = !grid_cell_is_open(grid, query->source) + !grid_cell_is_open(grid, destination);
    int marks =
        (maze->has_source && cell_equal(query->source, maze->source)) +
        (query->destinations.count && query->destinations.cells == maze->destinations.cells);
    if (walls == 0) {
        return marks == 2 && has_looks(grid) &&
               (is_shut_in(grid, query->source) || is_shut_in(grid, destination));
    }
    return walls + marks >= 2 ||
           (has_looks(grid) && open_on_border(grid) >= BORDER_SAMPLES - GAP_SAMPLES);
}

static bool ends_lie_in_outer_wall(const MazedGrid *grid, MazedCell source, MazedCell destination) {
    return cell_equal(source, (MazedCell){0, 0}) && !grid_cell_is_open(grid, source) &&
           cell_equal(destination, (MazedCell){grid->rows - 1, grid->cols - 1}) &&
           !grid_cell_is_open(grid, destination) && has_looks(grid) &&
           open_on_border(grid) <= 2 * GAP_SAMPLES;
}

static const char *advice_for(const Subject *subject, const MazedQuery *query,
                              const MazedResult *result) {
    if (result->outcome != MAZED_SOURCE_BLOCKED && result->outcome != MAZED_DESTINATION_BLOCKED &&
        result->outcome != MAZED_NO_PATH) {
        return NULL;
    }
    const MazedGrid *grid = subject->maze->grid;
    MazedCell destination =
        query->destinations.count ? query->destinations.cells[0] : query->via.cells[0];
    bool may_be_inverted = subject->zero_is_wall_by_default;
    if (!subject->stored && grid->max_cost == 0 && has_looks(grid)) {
        return NOTHING_OPEN;
    }
    if (ends_lie_in_outer_wall(grid, query->source, destination)) {
        return may_be_inverted ? WALLED_OR_INVERTED : WALLED;
    }
    if (may_be_inverted && looks_inverted(subject->maze, query, destination)) {
        return INVERTED;
    }
    bool is_one_long_row = grid->rows == 1 && grid->cols >= SMALLEST_SIDE * SMALLEST_SIDE;
    return !subject->stored && is_one_long_row ? ONE_ROW : NULL;
}

void hint_at_misreading(const Subject *subject, const MazedQuery *query, const MazedResult *result,
                        Hint *hint) {
    const char *advice = advice_for(subject, query, result);
    if (advice) {
        hint_add(hint, "%s", advice);
    }
}
