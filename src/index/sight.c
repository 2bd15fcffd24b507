#include "index/sight.h"

#include <string.h>

static inline int64_t place_of(const Lanes *lanes, MazedCell cell) {
    return lanes->origin + cell.row * lanes->per_row + cell.col * lanes->per_col;
}

static inline bool bit_at(const uint64_t *bits, int64_t place) {
    return bits[place >> 6] >> (place & 63) & 1;
}

/* How many clear bits follow `place`. The count may stop once it reaches `enough`. */
static inline int32_t clear_after(const uint64_t *bits, int64_t place, int32_t enough) {
    const uint64_t *word = bits + ((place + 1) >> 6);
    int shift = (int)((place + 1) & 63);
    int32_t count = 0;
    do {
        uint64_t window = word[0] >> shift | word[1] << 1 << (63 - shift);
        if (window) {
            return count + __builtin_ctzll(window);
        }
        word++;
        count += 64;
    } while (count < enough);
    return count;
}

static inline MazedCell cell_ahead(MazedCell cell, Direction direction, int32_t steps) {
    return (MazedCell){cell.row + steps * DIRECTION_ROW[direction],
                       cell.col + steps * DIRECTION_COL[direction]};
}

/* The subgoals among 64 nodes that pieces of one slant graze. */
static uint64_t grazed_bits(const MazedGrid *grid, Node first, Stops slant) {
    if (first >= grid->node_count - grid->pitch - 1 || first + 63 <= grid->pitch) {
        return 0;
    }
    uint64_t grazed = 0;
    for (Node down = -1; down <= 1; down += 2) {
        Node beside = slant == STOPS_RISING ? down : -down;
        Node level = first + down * grid->pitch;
        grazed |= grid_bits(grid, level) & grid_bits(grid, first + beside) &
                  ~grid_bits(grid, level + beside);
    }
    return grazed & grid_bits(grid, first);
}

uint64_t subgoal_bits(const MazedGrid *grid, Node first) {
    return grazed_bits(grid, first, STOPS_FALLING) | grazed_bits(grid, first, STOPS_RISING);
}

static void flip_cells(Sight *sight, Stops stops, Node first, uint64_t bits) {
    for (; bits; bits &= bits - 1) {
        MazedCell cell = grid_cell(sight->board->grid, first + __builtin_ctzll(bits));
        for (Direction way = DOWN; way <= LEFT; way++) {
            int64_t place = place_of(&sight->lanes[way], cell);
            sight->lanes[way].stops[stops][place >> 6] ^= UINT64_C(1) << (place & 63);
        }
    }
}

bool sight_build(Sight *sight, const Board *board, Allowance *allowance) {
    const MazedGrid *grid = board->grid;
    int64_t across = grid->cols + 1;
    int64_t down = grid->rows + 1;
    int64_t end = (across + 1) * (down + 1);
    size_t length = (size_t)end / 64 + 2;
    size_t layer = length * STRAIGHT_DIRECTIONS;
    *sight = (Sight){
        .board = board,
        .lanes = {[DOWN] = {down + 1, 1, down},
                  [RIGHT] = {across + 1, across, 1},
                  [UP] = {end - down - 1, -1, -down},
                  [LEFT] = {end - across - 1, -across, -1}},
        .words = allowance_take(allowance, layer * STOPS_COUNT, sizeof(uint64_t)),
    };
    if (!sight->words) {
        return false;
    }
    for (size_t i = 0; i < (size_t)STRAIGHT_DIRECTIONS * STOPS_COUNT; i++) {
        sight->lanes[i % STRAIGHT_DIRECTIONS].stops[i / STRAIGHT_DIRECTIONS] =
            sight->words + i * length;
    }
    uint64_t *walls = sight->words + STOPS_WALLS * layer;
    memset(walls, 0xff, layer * sizeof *walls);
    for (Node first = 0; first < grid->node_count && allowance_spend(allowance, 128); first += 64) {
        flip_cells(sight, STOPS_WALLS, first, grid_bits(grid, first));
    }
    for (Stops slant = STOPS_FALLING; slant <= STOPS_RISING; slant++) {
        memcpy(sight->words + slant * layer, walls, layer * sizeof *walls);
        for (Node first = 0; first < grid->node_count && allowance_spend(allowance, 8);
             first += 64) {
            flip_cells(sight, slant, first, grazed_bits(grid, first, slant));
        }
    }
    return allowance_ok(allowance);
}

/* A look around from one cell. */
typedef struct {
    const Sight *sight;
    MazedCell from;
    int32_t clear[STRAIGHT_DIRECTIONS][2]; /* moves before the first stop of each slant */
    MazedCell *found;
    size_t count;
} Look;

/* A stop that is open is a subgoal. */
static inline void note_stop(Look *look, MazedCell stop) {
    look->found[look->count] = stop;
    look->count += grid_cell_is_open(look->sight->board->grid, stop);
}

static inline void look_straight(Look *look, Direction way, bool wanted) {
    const Lanes *lanes = &look->sight->lanes[way];
    int64_t place = place_of(lanes, look->from);
    int32_t falling = clear_after(lanes->stops[STOPS_FALLING], place, INT32_MAX);
    int32_t rising = clear_after(lanes->stops[STOPS_RISING], place, INT32_MAX);
    look->clear[way][STOPS_FALLING] = falling;
    look->clear[way][STOPS_RISING] = rising;
    if (wanted) {
        note_stop(look, cell_ahead(look->from, way, 1 + (falling < rising ? falling : rising)));
    }
}

/* Looks `along` from each of the next cells in the direction `advance`. Each stop hides whatever
 * lies as far along from the later ones. */
static inline void sweep(Look *look, Stops slant, Direction advance, int32_t steps,
                         Direction along) {
    const Lanes *lanes = &look->sight->lanes[along];
    const uint64_t *stops = lanes->stops[slant];
    int64_t place = place_of(lanes, look->from);
    int64_t stride = place_of(lanes, cell_step(look->from, advance)) - place;
    int32_t width = look->clear[along][slant];
    for (int32_t step = 1; step <= steps && width > 0; step++) {
        place += stride;
        int32_t clear = clear_after(stops, place, width);
        if (clear < width) {
            width = clear;
            note_stop(look, cell_ahead(cell_ahead(look->from, advance, step), along, clear + 1));
        }
    }
}

/* How many diagonal moves can be made, up to `most`, without entering a stop. */
static inline int32_t clear_diagonal(const Sight *sight, MazedCell from, Direction way, Stops stops,
                                     int32_t most) {
    const Lanes *lanes = &sight->lanes[DIRECTION_COL[way] > 0 ? RIGHT : LEFT];
    const uint64_t *walls = lanes->stops[STOPS_WALLS];
    int64_t to_next_row = DIRECTION_ROW[way] * lanes->per_row;
    int64_t place = place_of(lanes, from);
    int32_t steps = 0;
    while (steps < most && !(bit_at(walls, place + 1) | bit_at(walls, place + to_next_row) |
                             bit_at(lanes->stops[stops], place + to_next_row + 1))) {
        place += to_next_row + 1;
        steps++;
    }
    return steps;
}

static inline void look_slanting(Look *look, Direction way) {
    const Board *board = look->sight->board;
    Stops slant = (Stops)(way & 1);
    Direction vertical = DIRECTION_ROW[way] > 0 ? DOWN : UP;
    Direction horizontal = DIRECTION_COL[way] > 0 ? RIGHT : LEFT;
    if (board->rules.diagonal == MAZED_DIAGONAL_NEVER) {
        sweep(look, slant, vertical, look->clear[vertical][slant], horizontal);
        return;
    }
    int32_t steps = clear_diagonal(look->sight, look->from, way, slant, INT32_MAX);
    MazedCell last = cell_ahead(look->from, way, steps);
    if (moves_from(board->grid, board->rules.diagonal, grid_node(board->grid, last)) >> way & 1) {
        note_stop(look, cell_step(last, way));
    }
    sweep(look, slant, way, steps, horizontal);
    sweep(look, slant, way, steps, vertical);
}

size_t sight_from_cell(const Sight *sight, MazedCell cell, MazedCell *found) {
    Look look = {.sight = sight, .from = cell, .found = found};
    for (Direction way = DOWN; way <= LEFT; way++) {
        look_straight(&look, way, true);
    }
    for (Direction way = DOWN_RIGHT; way <= DOWN_LEFT; way++) {
        look_slanting(&look, way);
    }
    return look.count;
}

size_t sight_from_subgoal(const Sight *sight, MazedCell subgoal, MazedCell *found) {
    Look look = {.sight = sight, .from = subgoal, .found = found};
    look_straight(&look, DOWN, true);
    look_straight(&look, RIGHT, true);
    look_straight(&look, LEFT, false);
    const Lanes *lanes = &sight->lanes[RIGHT];
    if (bit_at(lanes->stops[STOPS_FALLING], place_of(lanes, subgoal))) {
        look_slanting(&look, DOWN_RIGHT);
    }
    if (bit_at(lanes->stops[STOPS_RISING], place_of(lanes, subgoal))) {
        look_slanting(&look, DOWN_LEFT);
    }
    return look.count;
}

static inline bool is_clear_run(const Sight *sight, MazedCell from, MazedCell to) {
    Direction way = direction_between(from, to);
    int32_t steps = moves_between(from, to);
    if (direction_is_diagonal(way)) {
        return clear_diagonal(sight, from, way, STOPS_WALLS, steps) == steps;
    }
    const Lanes *lanes = &sight->lanes[way];
    return clear_after(lanes->stops[STOPS_WALLS], place_of(lanes, from), steps) >= steps;
}

bool sight_is_clear(const Sight *sight, MazedCell from, MazedCell to) {
    MazedCell bend = piece_bend(sight->board->rules.diagonal, from, to);
    return is_clear_run(sight, to, bend) && is_clear_run(sight, from, bend);
}
