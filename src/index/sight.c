#include "index/sight.h"

#include "index/prefetch.h"

/* With fewer open cells for each subgoal, sweeps are too short for skips to pay. */
enum { LEAST_ROOM_FOR_SKIPS = 10 };

bool sight_build(Sight *sight, const Board *board, size_t subgoal_count, Allowance *allowance) {
    const MazedGrid *grid = board->grid;
    *sight = (Sight){.board = board};
    if (lanes_build(&sight->lanes, grid, allowance) && subgoal_count > 0 &&
        grid_open_count(grid) / subgoal_count >= LEAST_ROOM_FOR_SKIPS) {
        skips_build(&sight->skips, &sight->lanes, grid, board->rules.diagonal, allowance);
    }
    return allowance_ok(allowance);
}

void sight_free(Sight *sight) {
    memory_free(sight->lanes.bytes);
    memory_free(sight->skips.all);
}

/* A look around from one cell. Its functions are inlined so that directions become constants. */
typedef struct {
    const Sight *sight;
    MazedCell from;
    int32_t clear[STRAIGHT_DIRECTIONS][2]; /* moves before the first stop of each slant */
    MazedCell *found;
    size_t count;
} Look;

#define LOOK_STEP static inline __attribute__((always_inline))

/* A stop that is open is a subgoal. */
LOOK_STEP void note_stop(Look *look, MazedCell stop) {
    look->found[look->count] = stop;
    look->count += grid_cell_is_open(look->sight->board->grid, stop);
}

LOOK_STEP void look_straight(Look *look, Direction way, bool wanted) {
    const Lane *lane = &look->sight->lanes.toward[way];
    int64_t place = lane_place(lane, look->from);
    int32_t falling = lane_clearance(lane, STOPS_FALLING, place, INT32_MAX);
    int32_t rising = lane_clearance(lane, STOPS_RISING, place, INT32_MAX);
    look->clear[way][STOPS_FALLING] = falling;
    look->clear[way][STOPS_RISING] = rising;
    if (wanted) {
        note_stop(look, cell_ahead(look->from, way, 1 + (falling < rising ? falling : rising)));
    }
}

/* Looks `along` from each of the next `steps` cells in the direction `advance`. A stop narrows the
 * view: it hides whatever lies as far along from the later cells. */
LOOK_STEP void sweep(Look *look, Stops slant, Direction advance, int32_t steps, Direction along) {
    const Lane *lane = &look->sight->lanes.toward[along];
    int32_t width = look->clear[along][slant];
    for (int32_t step = 1; step <= steps && width > 0; step++) {
        MazedCell cell = cell_ahead(look->from, advance, step);
        int32_t clear = lane_clearance(lane, slant, lane_place(lane, cell), width);
        if (clear < width) {
            width = clear;
            note_stop(look, cell_ahead(cell, along, clear + 1));
        }
    }
}

LOOK_STEP void sweep_quadrant(Look *look, Direction quadrant) {
    const Lanes *lanes = &look->sight->lanes;
    Stops slant = slant_of(quadrant);
    Direction vertical = vertical_part(quadrant);
    Direction horizontal = horizontal_part(quadrant);
    if (look->sight->board->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        sweep(look, slant, vertical, look->clear[vertical][slant], horizontal);
        return;
    }
    int32_t steps = lanes_diagonal_clearance(lanes, slant, look->from, quadrant, INT32_MAX);
    MazedCell last = cell_ahead(look->from, quadrant, steps);
    if (lanes_diagonal_clearance(lanes, STOPS_WALLS, last, quadrant, 1)) {
        note_stop(look, cell_step(last, quadrant));
    }
    sweep(look, slant, quadrant, steps, horizontal);
    sweep(look, slant, quadrant, steps, vertical);
}

LOOK_STEP void skip_through(Look *look, const Skip *skips, Direction quadrant, Direction advance,
                            SkipKind kind) {
    Direction along = sweep_along(quadrant, kind);
    const Lane *lane = &look->sight->lanes.toward[along];
    size_t kinds = advance == quadrant ? SKIP_KINDS : 1;
    for (int32_t step = 0; skips[step * kinds + kind] > 0;) {
        step += skips[step * kinds + kind];
        MazedCell cell = cell_ahead(look->from, advance, step);
        int32_t clear = lane_clearance(lane, slant_of(quadrant), lane_place(lane, cell), INT32_MAX);
        look->found[look->count++] = cell_ahead(cell, along, clear + 1);
    }
}

/* Finds what sweep_quadrant() does, in the same order. */
LOOK_STEP void skip_quadrant(Look *look, Direction quadrant) {
    const Skip *skips = skips_of(&look->sight->skips, look->from, quadrant);
    if (look->sight->board->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        skip_through(look, skips, quadrant, vertical_part(quadrant), SKIP_ALONG_ROWS);
        return;
    }
    look->found[look->count] = cell_ahead(look->from, quadrant, skips[SKIP_ON_DIAGONAL]);
    look->count += skips[SKIP_ON_DIAGONAL] > 0;
    skip_through(look, skips, quadrant, quadrant, SKIP_ALONG_ROWS);
    skip_through(look, skips, quadrant, quadrant, SKIP_ALONG_COLUMNS);
}

LOOK_STEP void look_into(Look *look, Direction quadrant) {
    if (look->sight->skips.all) {
        skip_quadrant(look, quadrant);
    } else {
        sweep_quadrant(look, quadrant);
    }
}

void sight_expect(const Sight *sight, MazedCell cell) {
    enum { LINES_AHEAD = 3 };
    for (Direction way = DOWN; way <= LEFT; way++) {
        const Lane *lane = &sight->lanes.toward[way];
        for (Stops stops = 0; stops < STOPS_COUNT; stops++) {
            __builtin_prefetch(lane->stops[stops] + (lane_place(lane, cell) >> 3));
        }
    }
    for (Direction quadrant = DOWN_RIGHT; sight->skips.all && quadrant <= DOWN_LEFT; quadrant++) {
        prefetch_bytes(skips_of(&sight->skips, cell, quadrant), LINES_AHEAD * CACHE_LINE);
    }
}

size_t sight_from_cell(const Sight *sight, MazedCell cell, MazedCell *found) {
    Look look = {.sight = sight, .from = cell, .found = found};
    look_straight(&look, DOWN, true);
    look_straight(&look, RIGHT, true);
    look_straight(&look, UP, true);
    look_straight(&look, LEFT, true);
    look_into(&look, DOWN_RIGHT);
    look_into(&look, UP_RIGHT);
    look_into(&look, UP_LEFT);
    look_into(&look, DOWN_LEFT);
    return look.count;
}

static bool is_grazed(const Sight *sight, MazedCell subgoal, Stops slant) {
    const Lane *lane = &sight->lanes.toward[RIGHT];
    return lane_bit(lane, slant, lane_place(lane, subgoal));
}

size_t sight_from_subgoal(const Sight *sight, MazedCell subgoal, MazedCell *found) {
    Look look = {.sight = sight, .from = subgoal, .found = found};
    look_straight(&look, DOWN, true);
    look_straight(&look, RIGHT, true);
    look_straight(&look, LEFT, false);
    if (is_grazed(sight, subgoal, STOPS_FALLING)) {
        look_into(&look, DOWN_RIGHT);
    }
    if (is_grazed(sight, subgoal, STOPS_RISING)) {
        look_into(&look, DOWN_LEFT);
    }
    return look.count;
}

int sight_heading(const Sight *sight, MazedCell subgoal, Direction move) {
    int rising = is_grazed(sight, subgoal, STOPS_RISING) - is_grazed(sight, subgoal, STOPS_FALLING);
    int heading = rising ? DIRECTION_ROW[move] - rising * DIRECTION_COL[move] : 0;
    return (heading > 0) - (heading < 0);
}

static inline bool is_clear_run(const Sight *sight, MazedCell from, MazedCell to) {
    Direction way = direction_between(from, to);
    int32_t steps = moves_between(from, to);
    if (direction_is_diagonal(way)) {
        return lanes_diagonal_clearance(&sight->lanes, STOPS_WALLS, from, way, steps) == steps;
    }
    const Lane *lane = &sight->lanes.toward[way];
    return lane_clearance(lane, STOPS_WALLS, lane_place(lane, from), steps) >= steps;
}

/* The straight run is tried first, since it is the quicker to fail. */
bool sight_is_clear(const Sight *sight, MazedCell from, MazedCell to) {
    MazedCell bend = piece_bend(sight->board->rules.diagonal, from, to);
    return is_clear_run(sight, to, bend) && is_clear_run(sight, from, bend);
}
