/* Mazes whose floor is a value that is a wall by default. */
#include "request/hints/outline.h"

/* A floor plan has broad rooms of 0s, between lines of 1s that are nowhere three cells thick. Only
 * some rows of a large one are looked at. */
static bool has_rooms_of_walls(const MazedGrid *grid) {
    enum {
        SAMPLED_ROWS = 48,
        WINDOW = 62,
        LINE_CELLS_PER_ROOM_CELL = 8,
        LINE_CELLS_PER_THICK_CELL = 20
    };
    int64_t line_cells = 0;
    int64_t room_cells = 0; /* these two have eight neighbours of their own kind */
    int64_t thick_cells = 0;
    for (int32_t row = 0; row + 2 < grid->rows; row += (grid->rows / SAMPLED_ROWS) | 1) {
        for (int32_t col = 0; col + 2 < grid->cols; col += WINDOW) {
            Node node = grid_node(grid, (MazedCell){row, col});
            uint64_t above = grid_bits(grid, node);
            uint64_t middle = grid_bits(grid, node + grid->pitch);
            uint64_t below = grid_bits(grid, node + 2 * grid->pitch);
            uint64_t open = above & middle & below;
            uint64_t closed = ~(above | middle | below);
            uint64_t inside =
                bits_up_to(1, grid->cols - 2 - col < WINDOW ? grid->cols - 2 - col : WINDOW);
            line_cells += __builtin_popcountll(middle >> 1 & inside);
            thick_cells += __builtin_popcountll(open & open >> 1 & open >> 2 & inside);
            room_cells += __builtin_popcountll(closed & closed >> 1 & closed >> 2 & inside);
        }
    }
    return room_cells > 0 && room_cells * LINE_CELLS_PER_ROOM_CELL >= line_cells &&
           thick_cells * LINE_CELLS_PER_THICK_CELL <= line_cells;
}

static void hint_at_wall_of_ones(const RequestMap *map, MissingEnds missing, Hint *hint) {
    const MazedGrid *grid = map->maze->grid;
    Gaps gaps = {0};
    Hint advice = {0};
    if ((has_looks(grid) || map->evidence.has_source) && has_outer_wall(grid, true, &gaps)) {
        hint_add(&advice, "floor", "The border of 1s looks like an outer wall,");
    } else if (has_looks(grid) && !map->evidence.has_source && has_rooms_of_walls(grid)) {
        /* Under `open=0`, a corner that is 0 will do as an end. */
        missing.source &= grid_cell_is_open(grid, (MazedCell){0, 0});
        missing.destination &= grid_cell_is_open(grid, (MazedCell){grid->rows - 1, grid->cols - 1});
        gaps.count = 0;
        hint_add(&advice, "floor", "The thin lines of 1s look like the walls of a floor plan,");
    } else {
        return;
    }
    hint_add(&advice, "floor",
             "but 1 is the floor unless `open` says otherwise. If 0 is the floor, set `open=0`");
    advise_on_ends(map, &gaps, missing, ", and ", &advice);
    hint_continue(&advice, ".");
    hint_join(hint, &advice);
}

static bool has_default_values(const RequestMap *map) {
    return (map->evidence.is_of_text || map->evidence.is_of_array) && map->has_default_walls;
}

/* Where 0 is the floor, any two walls that touch the border pass for gaps. */
void hint_at_gaps(const RequestMap *map, const Gaps *gaps, Hint *hint) {
    const MazedGrid *grid = map->own_maze.grid;
    if (has_default_values(map) && map->own_maze.has_zeros &&
        !(gaps->cells == 2 && has_outer_wall(grid, false, &(Gaps){0})) &&
        walls_join(grid, (MazedCell){0, 0}, (MazedCell){grid->rows - 1, grid->cols - 1})) {
        hint_add(hint, "floor",
                 "The corners are 0, which is a wall unless `open` says otherwise, so the ends "
                 "are the border's two gaps. If 0 is the floor, set `open=0`.");
    }
}

void hint_at_floor(const RequestMap *map, MissingEnds missing, Hint *hint) {
    const Evidence *evidence = &map->evidence;
    if (!has_default_values(map)) {
        return;
    }
    if (evidence->has_floor) {
        if (map->maze->has_zeros) {
            hint_at_wall_of_ones(map, missing, hint);
        }
        return;
    }
    char floor = (char)(evidence->floor_like   ? evidence->floor_like
                        : map->maze->has_zeros ? '0'
                                               : 0);
    if (floor) {
        hint_add(
            hint, "floor",
            "The maze has no floor, as \"%c\" is a wall unless `open` says otherwise. If it is "
            "the floor, set `open=%c`.",
            floor, floor);
    }
}

void hint_at_zero_cost(const RequestMap *map, const Legend *legend, Hint *hint) {
    if (legend->values_are_costs && map->own_maze.has_zeros && map->evidence.has_infinity &&
        !legend_names(legend, cell_value_of_number(0))) {
        hint_add(hint, "zero_cost",
                 "A cost of 0 is a wall here, just as an infinite one is. If 0 is free "
                 "ground, give those cells a small cost, such as 0.001.");
    }
}
