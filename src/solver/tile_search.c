/* Hadlock's minimum-detour search (Networks 7, 1977), 64 cells at a time.
 *
 * Layer k holds the cells whose shortest paths from the start make k moves away from the goal, so
 * a goal in layer k is 2k moves further than on open ground. Moves toward the goal stay in their
 * layer, and flood a tile by shifts. When a layer is complete, its moves away seed the next:
 *
 *     2 2 2 2 2 2 2        S is in layer 0, and G in layer 2: 6 + 2 * 2 moves.
 *     1 1 1 # 2 2 2
 *     S 0 0 # 2 2 G
 *
 * Neighbours are at most one layer apart, so the parity of a cell's layer is enough to tell which
 * of them is nearer the start. The search starts at the destination, to trace the path in order. */
#include "solver/tile_search.h"

#include "base/stop.h"
#include "solver/tiles.h"
#include "solver/workspace.h"

static const ScratchKey STATES = {"tile states"};
static const ScratchKey LISTS = {"tile lists"};

/* With these, directions and most masks are constants in the code that runs. */
#define SPECIALISED static inline __attribute__((always_inline))
#define FOR_EACH_WAY(way) _Pragma("GCC unroll 4") for (Direction way = DOWN; (way) <= LEFT; (way)++)

#define ALL UINT64_MAX

/* All zeros between searches. */
typedef struct {
    uint64_t reached;
    uint64_t odd;    /* reached in an odd layer */
    uint64_t latest; /* reached in this layer */
    uint64_t seeds;  /* of this layer, and not yet reached */
} TileState;

typedef struct {
    int32_t *first;
    int32_t *end;
} TileList;

typedef struct {
    const Tiles *tiles;
    TileState *states;
    /* The tiles where that word of the state is not zero. */
    TileList reached;
    TileList latest;
    TileList seeds;
    MazedCell goal;
    int64_t layer;
} Search;

/* For each direction, the cells of a tile from which it leads toward the goal. */
typedef struct {
    uint64_t from[STRAIGHT_DIRECTIONS];
} Toward;

typedef enum { FLOOD, DETOUR } Phase;

SPECIALISED void list_add_if(TileList *list, int32_t tile, bool condition) {
    *list->end = tile;
    list->end += condition;
}

SPECIALISED bool list_is_empty(TileList list) {
    return list.end == list.first;
}

SPECIALISED uint64_t unreached(const Search *search, int32_t tile) {
    return search->tiles->open[tile] & ~search->states[tile].reached;
}

SPECIALISED void seed(Search *search, int32_t tile, uint64_t cells) {
    cells &= unreached(search, tile);
    list_add_if(&search->seeds, tile, (cells != 0) & (search->states[tile].seeds == 0));
    search->states[tile].seeds |= cells;
}

SPECIALISED void seed_next_tile(Search *search, int32_t tile, uint64_t cells, Direction way) {
    seed(search, tile + DIRECTION_ROW[way] * search->tiles->pitch + DIRECTION_COL[way],
         tile_step_across(cells, way));
}

/* Seeds the next tiles toward the goal, along one axis. */
SPECIALISED void seed_along(Search *search, int32_t tile, uint64_t cells, Toward toward,
                            Direction axis) {
    FOR_EACH_WAY (way) {
        if ((way == axis || way == direction_opposite(axis)) && toward.from[way]) {
            seed_next_tile(search, tile, cells & toward.from[way], way);
        }
    }
}

/* Kogge and Stone's doubling takes cells up to seven moves in three steps. */
SPECIALISED uint64_t slide(uint64_t cells, uint64_t enterable, Direction way) {
    cells |= tile_shift(cells, way, 1) & enterable;
    enterable &= tile_shift(enterable, way, 1);
    cells |= tile_shift(cells, way, 2) & enterable;
    enterable &= tile_shift(enterable, way, 2);
    return cells | (tile_shift(cells, way, 4) & enterable);
}

SPECIALISED uint64_t spread(uint64_t cells, uint64_t fresh, Toward toward) {
    for (;;) {
        uint64_t next = 0;
        FOR_EACH_WAY (way) {
            next |= tile_step_within(cells & toward.from[way], way);
        }
        if (!(next & fresh & ~cells)) {
            return cells;
        }
        FOR_EACH_WAY (way) {
            cells = slide(cells, fresh & tile_step_within(toward.from[way], way), way);
        }
    }
}

/* The tile seeded last is flooded next. Making it the one along the longer way to go keeps both
 * directions of use, so the last layer tends to run straight to the goal. */
SPECIALISED void flood(Search *search, int32_t tile, Toward toward, bool rows_are_further) {
    TileState *state = &search->states[tile];
    uint64_t cells = spread(state->seeds, unreached(search, tile), toward);
    list_add_if(&search->reached, tile, state->reached == 0);
    list_add_if(&search->latest, tile, state->latest == 0);
    state->reached |= cells;
    state->odd |= search->layer & 1 ? cells : 0;
    state->latest |= cells;
    state->seeds = 0;
    if (rows_are_further) {
        seed_along(search, tile, cells, toward, RIGHT);
        seed_along(search, tile, cells, toward, DOWN);
    } else {
        seed_along(search, tile, cells, toward, DOWN);
        seed_along(search, tile, cells, toward, RIGHT);
    }
}

/* Moves toward the goal need not be masked out: the layer has reached all that they can. */
SPECIALISED void detour(Search *search, int32_t tile, Toward toward) {
    uint64_t cells = search->states[tile].latest;
    uint64_t within = 0;
    search->states[tile].latest = 0;
    FOR_EACH_WAY (way) {
        if (toward.from[way] != ALL) {
            within |= tile_step_within(cells, way);
            seed_next_tile(search, tile, cells, way);
        }
    }
    seed(search, tile, within);
}

/* For a tile that is `rows` and `cols` tiles short of the goal's. */
SPECIALISED Toward toward_goal(MazedCell goal, int32_t rows, int32_t cols) {
    int32_t row = goal.row % TILE_SIDE;
    int32_t col = goal.col % TILE_SIDE;
    uint64_t above = rows > 0 ? ALL : 0;
    uint64_t left = cols > 0 ? ALL : 0;
    return (Toward){{
        [DOWN] = rows ? above : tile_first_rows(row),
        [RIGHT] = cols ? left : tile_first_cols(col),
        [UP] = rows ? ~above : ~tile_first_rows(row + 1),
        [LEFT] = cols ? ~left : ~tile_first_cols(col + 1),
    }};
}

SPECIALISED void visit_toward(Search *search, int32_t tile, Phase phase, Toward toward,
                              bool rows_are_further) {
    if (phase == FLOOD) {
        flood(search, tile, toward, rows_are_further);
    } else {
        detour(search, tile, toward);
    }
}

/* Off the goal's row and column of tiles, two directions lead toward it and two away. */
SPECIALISED void visit(Search *search, int32_t tile, Phase phase) {
    int32_t rows = (search->goal.row >> 3) + 1 - tile / search->tiles->pitch;
    int32_t cols = (search->goal.col >> 3) + 1 - tile % search->tiles->pitch;
    bool further = abs(rows) > abs(cols);
    if (rows == 0 || cols == 0) {
        visit_toward(search, tile, phase, toward_goal(search->goal, rows, cols), further);
    } else if (rows > 0 && cols > 0) {
        visit_toward(search, tile, phase, (Toward){{[DOWN] = ALL, [RIGHT] = ALL}}, further);
    } else if (rows > 0) {
        visit_toward(search, tile, phase, (Toward){{[DOWN] = ALL, [LEFT] = ALL}}, further);
    } else if (cols > 0) {
        visit_toward(search, tile, phase, (Toward){{[UP] = ALL, [RIGHT] = ALL}}, further);
    } else {
        visit_toward(search, tile, phase, (Toward){{[UP] = ALL, [LEFT] = ALL}}, further);
    }
}

SPECIALISED bool has_reached_goal(const Search *search) {
    return search->states[tile_of(search->tiles, search->goal)].reached & tile_bit(search->goal);
}

SPECIALISED MazedStatus explore(Search *search, StopMeter *meter) {
    for (; !list_is_empty(search->seeds); search->layer++) {
        while (!list_is_empty(search->seeds)) {
            visit(search, *--search->seeds.end, FLOOD);
            MazedStatus status = stop_meter_add(meter, 1);
            if (status != MAZED_OK || has_reached_goal(search)) {
                return status;
            }
        }
        while (!list_is_empty(search->latest)) {
            visit(search, *--search->latest.end, DETOUR);
        }
    }
    return MAZED_OK;
}

/* Goes straight from `cell` while that leads nearer the start. `odd` is the parity of its layer,
 * which changes with each move toward the goal, since the search made that move away from it. */
SPECIALISED MazedCell retrace(const Search *search, MazedCell cell, Direction way, bool *odd) {
    int32_t moves_toward = (search->goal.row - cell.row) * DIRECTION_ROW[way] +
                           (search->goal.col - cell.col) * DIRECTION_COL[way];
    for (;; moves_toward--) {
        MazedCell next = cell_step(cell, way);
        bool next_odd = *odd ^ (moves_toward > 0);
        const TileState *state = &search->states[tile_of(search->tiles, next)];
        if (!((state->odd ^ (next_odd ? 0 : state->reached)) & tile_bit(next))) {
            return cell;
        }
        cell = next;
        *odd = next_odd;
    }
}

SPECIALISED MazedStatus trace(const Search *search, MazedCell start, StopMeter *meter,
                              MazedRoute *route) {
    MazedCell cell = search->goal;
    bool odd = search->layer & 1;
    MazedStatus status = cell_list_push(&route->corners, cell);
    while (status == MAZED_OK && !cell_equal(cell, start)) {
        FOR_EACH_WAY (way) {
            MazedCell corner = retrace(search, cell, way, &odd);
            if (status == MAZED_OK && !cell_equal(corner, cell)) {
                status = cell_list_push(&route->corners, corner);
                meter->work += (uint64_t)moves_between(cell, corner);
            }
            cell = corner;
        }
        status = status == MAZED_OK ? stop_meter_add(meter, 0) : status;
    }
    return status;
}

static void clear(TileState *states, TileList list) {
    for (const int32_t *tile = list.first; tile != list.end; tile++) {
        states[*tile] = (TileState){0};
    }
}

MazedStatus tile_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    route_clear(route);
    const Tiles *tiles = board_tiles(board);
    if (!tiles) {
        return MAZED_NO_MEMORY;
    }
    size_t count = (size_t)tiles->count;
    uint32_t unused_stamp;
    TileState *states = scratch_stamped(context->workspace, &STATES, count, sizeof *states,
                                        UINT32_MAX, &unused_stamp);
    int32_t *lists = scratch_get(context->workspace, &LISTS, 3 * count, sizeof *lists);
    if (!states || !lists) {
        return MAZED_NO_MEMORY;
    }
    Search search = {
        .tiles = tiles,
        .states = states,
        .reached = {lists, lists},
        .latest = {lists + count, lists + count},
        .seeds = {lists + 2 * count, lists + 2 * count},
        .goal = leg->source,
    };
    MazedCell start = leg->destination;
    seed(&search, tile_of(tiles, start), tile_bit(start));
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = explore(&search, &meter);
    if (status == MAZED_OK && has_reached_goal(&search)) {
        int32_t direct = abs(start.row - search.goal.row) + abs(start.col - search.goal.col);
        route_set_moves(route, board->grid, &board->rules, direct + 2 * search.layer, 0);
        status = leg->want_path ? trace(&search, start, &meter, route) : MAZED_OK;
    }
    clear(states, search.seeds);
    clear(states, search.reached);
    return status;
}
