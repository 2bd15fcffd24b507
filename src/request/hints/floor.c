/* Mazes whose floor is a value that is a wall by default. */
#include "request/hints/outline.h"

static void hint_at_wall_of_ones(const RequestMap *map, MissingEnds missing, Hint *hint) {
    Gaps gaps;
    if (!(has_looks(map->maze->grid) || map->census.has_source) ||
        !has_outer_wall(map->maze->grid, true, &gaps)) {
        return;
    }
    Hint advice = {0};
    hint_add(&advice, "The border of 1s looks like an outer wall, but 1 is the floor unless `open` "
                      "says otherwise. If 0 is the floor, set `open=0`");
    advise_on_ends(map, &gaps, missing, ", and ", &advice);
    hint_continue(&advice, ".");
    hint_join(hint, &advice);
}

static bool has_default_values(const RequestMap *map) {
    return (map->census.is_of_text || map->census.is_of_array) && map->has_default_walls;
}

/* Where 0 is the floor, any two walls that touch the border pass for gaps. */
void hint_at_gaps(const RequestMap *map, const Gaps *gaps, Hint *hint) {
    const MazedGrid *grid = map->own_maze.grid;
    if (has_default_values(map) && map->own_maze.has_zeros &&
        !(gaps->cells == 2 && has_outer_wall(grid, false, &(Gaps){0})) &&
        walls_join(grid, (MazedCell){0, 0}, (MazedCell){grid->rows - 1, grid->cols - 1})) {
        hint_add(hint,
                 "The corners are 0, which is a wall unless `open` says otherwise, so the ends "
                 "are the border's two gaps. If 0 is the floor, set `open=0`.");
    }
}

void hint_at_floor(const RequestMap *map, MissingEnds missing, Hint *hint) {
    const Census *census = &map->census;
    if (!has_default_values(map)) {
        return;
    }
    if (census->has_floor) {
        if (map->maze->has_zeros) {
            hint_at_wall_of_ones(map, missing, hint);
        }
        return;
    }
    char floor = (char)(census->floor_like ? census->floor_like : map->maze->has_zeros ? '0' : 0);
    if (floor) {
        hint_add(
            hint,
            "The maze has no floor, as \"%c\" is a wall unless `open` says otherwise. If it is "
            "the floor, set `open=%c`.",
            floor, floor);
    }
}
