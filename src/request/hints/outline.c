#include "request/hints/outline.h"

#include "grid/raster.h"

enum { SAMPLES_PER_SIDE = 16, CELLS_PER_GAP = 60, MOST_GAPS = 6 };

/* Whether at least half of the ring just inside the border is open. */
static bool has_corridors_inside(const MazedGrid *grid, bool inverted) {
    int32_t height = grid->rows - 3;
    int32_t width = grid->cols - 3;
    int32_t longer = height > width ? height : width;
    int32_t samples = longer < SAMPLES_PER_SIDE ? longer : SAMPLES_PER_SIDE;
    int open = 0;
    for (int32_t i = 0; i < samples; i++) {
        int32_t down = (int32_t)((int64_t)i * height / samples);
        int32_t across = (int32_t)((int64_t)i * width / samples);
        open += grid_cell_is_open(grid, (MazedCell){1, 1 + across}) +
                grid_cell_is_open(grid, (MazedCell){1 + down, 1 + width}) +
                grid_cell_is_open(grid, (MazedCell){1 + height, 1 + width - across}) +
                grid_cell_is_open(grid, (MazedCell){1 + height - down, 1});
    }
    return inverted ? open <= 2 * samples : open >= 2 * samples;
}

/* Among the first 64 cells of a row. */
static int gaps_in_row(const MazedGrid *grid, int32_t row, bool inverted) {
    uint64_t open = grid_bits(grid, grid_node(grid, (MazedCell){row, 0}));
    open = (inverted ? ~open : open) & bits_up_to(1, grid->cols);
    return __builtin_popcountll(open & ~(open << 1));
}

bool has_outer_wall(const MazedGrid *grid, bool inverted, Gaps *gaps) {
    int32_t length = border_length(grid);
    int most = 2 + length / CELLS_PER_GAP < MOST_GAPS ? 2 + length / CELLS_PER_GAP : MOST_GAPS;
    if (grid->rows < 4 || grid->cols < 4 ||
        gaps_in_row(grid, 0, inverted) + gaps_in_row(grid, grid->rows - 1, inverted) > most ||
        !has_corridors_inside(grid, inverted)) {
        return false;
    }
    *gaps = gaps_find(grid, most, inverted);
    return gaps->count <= most && gaps->cells <= length / 4;
}

bool walls_join(const MazedGrid *grid, MazedCell from, MazedCell to) {
    enum { SIDE = 64 };
    if (grid->rows > SIDE || grid->cols > SIDE) {
        return false;
    }
    uint64_t walls[SIDE];
    for (int32_t row = 0; row < grid->rows; row++) {
        walls[row] = ~grid_bits(grid, grid_node(grid, (MazedCell){row, 0}));
    }
    walls[from.row] |= UINT64_C(1) << from.col;
    walls[to.row] |= UINT64_C(1) << to.col;
    Raster raster = {walls, 0, SIDE, {{0, 0}, {grid->rows - 1, grid->cols - 1}}};
    Buffer stack = {0};
    FloodFill fill = {JOIN_SIDES, NULL, &stack, &(StopMeter){0}};
    MazedStatus status = raster_take_region(&raster, from, fill, &(Region){0});
    buffer_free(&stack);
    return status == MAZED_OK && !(walls[to.row] >> to.col & 1);
}

/* As a query string spells it. */
static CellText option_text(const RequestMap *map, MazedCell cell) {
    CellText text;
    *put_pair(text.text, &map->coordinates, cell) = '\0';
    return text;
}

static bool is_marked_elsewhere(const Maze *maze, MazedCell cell) {
    return maze->has_source
               ? !cell_equal(maze->source, cell)
               : maze->destinations.count > 0 && !cell_equal(maze->destinations.cells[0], cell);
}

void advise_on_ends(const RequestMap *map, const Gaps *gaps, MissingEnds missing,
                    const char *joiner, Hint *advice) {
    if (missing.source || missing.destination) {
        hint_continue(advice, "%s", joiner);
    }
    if (missing.source && missing.destination && gaps->count == 2) {
        hint_continue(advice,
                      "go between the two gaps in the border: `source=%s` and `destination=%s`",
                      option_text(map, gaps->two[0]).text, option_text(map, gaps->two[1]).text);
    } else if (missing.source != missing.destination && gaps->count == 1 && gaps->cells == 1 &&
               is_marked_elsewhere(map->maze, gaps->two[0])) {
        hint_continue(advice, "go by the gap in the border: `%s=%s`",
                      missing.source ? "source" : "destination",
                      option_text(map, gaps->two[0]).text);
    } else if (missing.source || missing.destination) {
        hint_continue(advice, "give %s%s%s", missing.source ? "`source`" : "",
                      missing.source && missing.destination ? " and " : "",
                      missing.destination ? "`destination`" : "");
    }
}
