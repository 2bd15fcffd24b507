#include "index/subgoals/visibility.h"

#include "index/prefetch.h"

/* With fewer open cells for each subgoal, sweeps are too short for skips to pay. */
enum { LEAST_ROOM_FOR_SKIPS = 10 };

bool visibility_build(Visibility *visibility, const Board *board, size_t subgoal_count,
                      BuildBudget *budget) {
    const MazedGrid *grid = board->grid;
    *visibility = (Visibility){.board = board};
    void *bytes = budget_take(budget, stop_maps_bytes(grid), 1);
    if (!bytes) {
        return false;
    }
    stop_maps_place(&visibility->maps, grid, bytes);
    if (budget_note(budget, stop_maps_fill(&visibility->maps, grid, budget->meter.stop)) &&
        subgoal_count > 0 && grid_open_count(grid) / subgoal_count >= LEAST_ROOM_FOR_SKIPS) {
        skips_build(&visibility->skips, &visibility->maps, grid, board->rules.diagonal, budget);
    }
    return budget_ok(budget);
}

void visibility_free(Visibility *visibility) {
    memory_free(visibility->maps.bytes);
    memory_free(visibility->skips.all);
}

/* A look around from one cell. Its functions are inlined so that directions become constants. */
typedef struct {
    const Visibility *visibility;
    MazedCell from;
    int32_t clear[STRAIGHT_DIRECTIONS][2]; /* moves before the first stop of each slant */
    MazedCell *found;
    size_t count;
} Look;

#define LOOK_STEP static inline __attribute__((always_inline))

/* A stop that is open is a subgoal. */
LOOK_STEP void note_stop(Look *look, MazedCell stop) {
    look->found[look->count] = stop;
    look->count += grid_cell_is_open(look->visibility->board->grid, stop);
}

LOOK_STEP void look_straight(Look *look, Direction way, bool wanted) {
    if (!wanted && look->visibility->skips.all) { /* only sweeps need the clearances */
        return;
    }
    const StopMap *map = &look->visibility->maps.toward[way];
    int64_t place = stop_map_place(map, look->from);
    int32_t falling = stop_map_clearance(map, STOPS_FALLING, place, INT32_MAX);
    int32_t rising = stop_map_clearance(map, STOPS_RISING, place, INT32_MAX);
    look->clear[way][STOPS_FALLING] = falling;
    look->clear[way][STOPS_RISING] = rising;
    if (wanted) {
        note_stop(look, cell_ahead(look->from, way, 1 + (falling < rising ? falling : rising)));
    }
}

/* Looks `along` from each of the next `steps` cells in the direction `advance`. A stop narrows the
 * view: it hides whatever lies as far along from the later cells. */
LOOK_STEP void sweep(Look *look, Stops slant, Direction advance, int32_t steps, Direction along) {
    const StopMap *map = &look->visibility->maps.toward[along];
    int32_t width = look->clear[along][slant];
    for (int32_t step = 1; step <= steps && width > 0; step++) {
        MazedCell cell = cell_ahead(look->from, advance, step);
        int32_t clear = stop_map_clearance(map, slant, stop_map_place(map, cell), width);
        if (clear < width) {
            width = clear;
            note_stop(look, cell_ahead(cell, along, clear + 1));
        }
    }
}

LOOK_STEP void sweep_quadrant(Look *look, Direction quadrant) {
    const StopMaps *maps = &look->visibility->maps;
    Stops slant = slant_of(quadrant);
    Direction vertical = vertical_part(quadrant);
    Direction horizontal = horizontal_part(quadrant);
    if (look->visibility->board->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        sweep(look, slant, vertical, look->clear[vertical][slant], horizontal);
        return;
    }
    int32_t steps = stop_maps_diagonal_clearance(maps, slant, look->from, quadrant, INT32_MAX);
    MazedCell last = cell_ahead(look->from, quadrant, steps);
    if (stop_maps_diagonal_clearance(maps, STOPS_WALLS, last, quadrant, 1)) {
        note_stop(look, cell_step(last, quadrant));
    }
    sweep(look, slant, quadrant, steps, horizontal);
    sweep(look, slant, quadrant, steps, vertical);
}

LOOK_STEP void skip_through(Look *look, const Skip *skips, Direction quadrant, Direction advance,
                            SkipKind kind) {
    Direction along = sweep_along(quadrant, kind);
    const StopMap *map = &look->visibility->maps.toward[along];
    size_t kinds = advance == quadrant ? SKIP_KINDS : 1;
    for (int32_t step = 0; skips[step * kinds + kind] > 0;) {
        step += skips[step * kinds + kind];
        MazedCell cell = cell_ahead(look->from, advance, step);
        int32_t clear =
            stop_map_clearance(map, slant_of(quadrant), stop_map_place(map, cell), INT32_MAX);
        look->found[look->count++] = cell_ahead(cell, along, clear + 1);
    }
}

/* Finds what sweep_quadrant() does, in the same order. */
LOOK_STEP void skip_quadrant(Look *look, Direction quadrant) {
    const Skip *skips = skips_of(&look->visibility->skips, look->from, quadrant);
    if (look->visibility->board->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        skip_through(look, skips, quadrant, vertical_part(quadrant), SKIP_ALONG_ROWS);
        return;
    }
    look->found[look->count] = cell_ahead(look->from, quadrant, skips[SKIP_ON_DIAGONAL]);
    look->count += skips[SKIP_ON_DIAGONAL] > 0;
    skip_through(look, skips, quadrant, quadrant, SKIP_ALONG_ROWS);
    skip_through(look, skips, quadrant, quadrant, SKIP_ALONG_COLUMNS);
}

LOOK_STEP void look_into(Look *look, Direction quadrant, bool wanted) {
    if (wanted && look->visibility->skips.all) {
        skip_quadrant(look, quadrant);
    } else if (wanted) {
        sweep_quadrant(look, quadrant);
    }
}

void visibility_expect(const Visibility *visibility, MazedCell cell) {
    enum { LINES_AHEAD = 3 };
    for (Direction way = DOWN; way <= LEFT; way++) {
        const StopMap *map = &visibility->maps.toward[way];
        for (Stops stops = 0; stops < STOPS_COUNT; stops++) {
            __builtin_prefetch(map->stops[stops] + (stop_map_place(map, cell) >> 6));
        }
    }
    for (Direction quadrant = DOWN_RIGHT; visibility->skips.all && quadrant <= DOWN_LEFT;
         quadrant++) {
        prefetch_bytes(skips_of(&visibility->skips, cell, quadrant), LINES_AHEAD * CACHE_LINE);
    }
}

size_t visibility_toward(const Visibility *visibility, MazedCell cell, unsigned ways,
                         MazedCell *found) {
    Look look = {.visibility = visibility, .from = cell, .found = found};
    look_straight(&look, DOWN, ways >> DOWN & 1);
    look_straight(&look, RIGHT, ways >> RIGHT & 1);
    look_straight(&look, UP, ways >> UP & 1);
    look_straight(&look, LEFT, ways >> LEFT & 1);
    look_into(&look, DOWN_RIGHT, ways >> DOWN_RIGHT & 1);
    look_into(&look, UP_RIGHT, ways >> UP_RIGHT & 1);
    look_into(&look, UP_LEFT, ways >> UP_LEFT & 1);
    look_into(&look, DOWN_LEFT, ways >> DOWN_LEFT & 1);
    return look.count;
}

size_t visibility_from_cell(const Visibility *visibility, MazedCell cell, MazedCell *found) {
    return visibility_toward(visibility, cell, ~0U, found);
}

static bool is_grazed(const Visibility *visibility, MazedCell subgoal, Stops slant) {
    const StopMap *map = &visibility->maps.toward[RIGHT];
    return stop_map_bit(map, slant, stop_map_place(map, subgoal));
}

unsigned visibility_grazing_ways(const Visibility *visibility, MazedCell subgoal) {
    unsigned falling = is_grazed(visibility, subgoal, STOPS_FALLING);
    unsigned rising = is_grazed(visibility, subgoal, STOPS_RISING);
    return ((1U << STRAIGHT_DIRECTIONS) - 1) | falling << DOWN_RIGHT | falling << UP_LEFT |
           rising << DOWN_LEFT | rising << UP_RIGHT;
}

size_t visibility_from_subgoal(const Visibility *visibility, MazedCell subgoal, MazedCell *found) {
    unsigned later = 1U << DOWN | 1U << RIGHT | 1U << DOWN_RIGHT | 1U << DOWN_LEFT;
    return visibility_toward(visibility, subgoal,
                             later & visibility_grazing_ways(visibility, subgoal), found);
}

int visibility_heading(const Visibility *visibility, MazedCell subgoal, Direction move) {
    int rising = is_grazed(visibility, subgoal, STOPS_RISING) -
                 is_grazed(visibility, subgoal, STOPS_FALLING);
    int heading = rising ? DIRECTION_ROW[move] - rising * DIRECTION_COL[move] : 0;
    return (heading > 0) - (heading < 0);
}

static inline bool is_clear_run(const Visibility *visibility, MazedCell from, MazedCell to) {
    Direction way = direction_between(from, to);
    int32_t steps = moves_between(from, to);
    if (direction_is_diagonal(way)) {
        return stop_maps_diagonal_clearance(&visibility->maps, STOPS_WALLS, from, way, steps) ==
               steps;
    }
    const StopMap *map = &visibility->maps.toward[way];
    return stop_map_clearance(map, STOPS_WALLS, stop_map_place(map, from), steps) >= steps;
}

/* The straight run is tried first, since it is the quicker to fail. */
bool visibility_is_clear(const Visibility *visibility, MazedCell from, MazedCell to) {
    MazedCell bend = segment_bend(visibility->board->rules.diagonal, from, to);
    return is_clear_run(visibility, to, bend) && is_clear_run(visibility, from, bend);
}
