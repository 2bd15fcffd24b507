/* Breadth-first search from both ends (Lee, 1961), 256 cells at a time. It follows every world in
 * which all steps cost the same: a step is a shift of the tiles of strips.h, hexagons choose
 * between two shifts, and fences and one-way areas are masks.
 *
 * Only the tiles near a wave's front are awake. Each watches some of its cells, and while the front
 * meets none of those, a level takes no branch that depends on the maze. Watched are the cells
 *   - beside a sleeping tile that has somewhere to go, which is then woken;
 *   - of the other wave's front, where the search ends;
 *   - that are portals, whose moves arrive some levels later through a heap.
 * The waves take turns in rounds, before each of which idle tiles are put to sleep. */

#include <math.h>

#include "base/cpu.h"
#include "base/min_heap.h"
#include "base/stop.h"
#include "grid/links.h"
#include "grid/world.h"
#include "solver/bitboard/searches.h"
#include "solver/bitboard/strips.h"
#include "solver/expansion/portals.h"
#include "solver/workspace.h"

static const ScratchKey FRONTS = {"wave fronts"};
static const ScratchKey TILES = {"wave tiles"};
static const ScratchKey CROSSINGS = {"wave link crossings"};
static const ScratchKey ARRIVALS[2] = {{"forward wave arrivals"}, {"backward wave arrivals"}};
static const ScratchKey HEAPS[2] = {{"forward wave heap"}, {"backward wave heap"}};

enum { LEVELS_PER_ROUND = 8 };

enum { ALWAYS_AFFORDABLE = 1 << 14, LEAST_NODES_PER_TILE = 48 }; /* tiles */

/* A step is compiled once for each. */
typedef enum { SQUARES, BARRED_SQUARES, HEX_ROWS, HEX_COLS } Shape;

/* A cell's entry is the place in these lists of the side that it was entered from. */
static const Direction SIDES[][6] = {
    [SQUARES] = {DOWN, RIGHT, UP, LEFT},
    [BARRED_SQUARES] = {DOWN, RIGHT, UP, LEFT},
    [HEX_ROWS] = {RIGHT, LEFT, DOWN_RIGHT, UP_RIGHT, UP_LEFT, DOWN_LEFT},
    [HEX_COLS] = {DOWN, UP, DOWN_RIGHT, UP_RIGHT, UP_LEFT, DOWN_LEFT},
};

/* The entry of a cell that an Arrival reached. */
enum { ENTRY_BITS = 3, BY_ARRIVAL = 7 };

typedef struct {
    WideTile unreached; /* while it is awake */
    WideTile watched;
    WideTile entry[ENTRY_BITS];
    WideTile portals;                     /* whose moves are not yet under way */
    WideTile barred[STRAIGHT_DIRECTIONS]; /* the cells that cannot be entered from that side */
} WaveTile;

/* A move through a portal, or with `from` equal to `node`, the start of a wave. */
typedef struct {
    Node node;
    Node from;
    Way way;
    uint32_t earlier; /* once it has reached a cell: the last that did so before */
} Arrival;

typedef struct {
    bool is_backward;
    int64_t level;
    WideTile *front; /* the cells reached at this level. Both are all zeros in sleeping tiles */
    WideTile *next_front;
    WideTile *dormant; /* the unreached cells of sleeping tiles */
    WaveTile *tiles;
    int32_t *awake;
    int32_t awake_count;
    Arrival *arrivals;
    uint32_t arrival_count;
    size_t arrival_room;
    uint32_t latest_arrival;
    Heap under_way; /* arrivals, by level */
} Wave;

/* When a wave set out along one direction of a link. */
typedef struct {
    uint32_t stamp;
    int64_t level;
} Crossing;

/* Where the best route so far leaves the forward wave and joins the backward one: in one cell, or
 * at the two ends of a link. */
typedef struct {
    int64_t levels;
    Node ends[2];
    Way way;
} Meeting;

typedef struct {
    WideTile shifted; /* the hexagons of a tile whose row or column is shifted */
    Shape shape;
    const Board *board;
    const uint64_t *portals;
    MazedWorkspace *workspace;
    StripLayout layout;
    Wave waves[2];
    bool *is_band_read;
    int32_t *alerted; /* the tiles in which this level has met a watched cell */
    int32_t alerted_count;
    Crossing *crossings;
    uint32_t stamp;
    Meeting best;
    StopMeter meter;
    MazedStatus status;
} WaveSearch;

/* The cells whose neighbour on that side is in the plane that `tile` belongs to. */
SPECIALISED WideTile beside(const WideTile *tile, ptrdiff_t bands, const WideTile *shifted,
                            Shape shape, Direction side) {
    int rows = (int)DIRECTION_ROW[side];
    int cols = (int)DIRECTION_COL[side];
    if (!direction_is_diagonal(side)) {
        return wide_tile_beside(tile, bands, rows, cols);
    }
    WideTile if_shifted = shape == HEX_ROWS ? wide_tile_beside(tile, bands, rows, cols > 0)
                                            : wide_tile_beside(tile, bands, rows > 0, cols);
    WideTile if_not = shape == HEX_ROWS ? wide_tile_beside(tile, bands, rows, -(cols < 0))
                                        : wide_tile_beside(tile, bands, -(rows < 0), cols);
    return (if_shifted & *shifted) | (if_not & ~*shifted);
}

/* The cells that touch that plane: by a side, or among hexagons by a corner too. It may give more
 * than a step can reach. */
SPECIALISED WideTile around(const WaveSearch *search, const WideTile *tile) {
    WideTile cells = {0};
    UNROLL(8)
    for (Direction side = DOWN; side <= DOWN_LEFT; side++) {
        if (side == DOWN_RIGHT && search->shape < HEX_ROWS) {
            break;
        }
        cells |=
            wide_tile_beside(tile, search->layout.bands, DIRECTION_ROW[side], DIRECTION_COL[side]);
    }
    return cells;
}

__attribute__((noinline)) static void read_band(WaveSearch *search, int32_t band) {
    const MazedGrid *grid = search->board->grid;
    size_t bands = (size_t)search->layout.bands;
    size_t stride = bands * (sizeof(WaveTile) / sizeof(WideTile));
    strips_read_band(grid, grid->open, 0, band, search->waves[0].dormant + band, bands);
    for (size_t tile = (size_t)band; tile < (size_t)search->layout.count; tile += bands) {
        search->waves[1].dormant[tile] = search->waves[0].dormant[tile];
    }
    for (Wave *wave = search->waves; wave < search->waves + 2; wave++) {
        WaveTile *tiles = wave->tiles + band;
        if (search->portals) {
            strips_read_band(grid, search->portals, 0, band, &tiles->portals, stride);
        }
        for (Direction side = DOWN; grid->barred && side <= LEFT; side++) {
            Direction way = wave->is_backward ? side : direction_opposite(side);
            Node offset = wave->is_backward ? 0 : direction_offset(grid, side);
            strips_read_band(grid, barred_plane(grid, way), offset, band, &tiles->barred[side],
                             stride);
        }
    }
    search->is_band_read[band] = true;
}

/* Reads the bands of a tile and of its neighbours. */
static inline void approach(WaveSearch *search, int32_t tile) {
    int32_t middle = tile % search->layout.bands;
    UNROLL(3)
    for (int32_t band = middle - 1; band <= middle + 1; band++) {
        if (__builtin_expect(!search->is_band_read[band], false)) {
            read_band(search, band);
        }
    }
}

static inline Wave *other_wave(WaveSearch *search, const Wave *wave) {
    return &search->waves[!wave->is_backward];
}

static inline void watch(WaveSearch *search, Wave *wave, int32_t tile) {
    WideTile cells = around(search, &wave->dormant[tile]) | other_wave(search, wave)->front[tile];
    wave->tiles[tile].watched = search->portals ? cells | wave->tiles[tile].portals : cells;
}

static inline void wake(WaveSearch *search, Wave *wave, int32_t tile) {
    approach(search, tile);
    WaveTile *state = &wave->tiles[tile];
    state->unreached = wave->dormant[tile];
    UNROLL(3)
    for (int bit = 0; bit < ENTRY_BITS; bit++) {
        state->entry[bit] &= ~state->unreached;
    }
    wave->dormant[tile] = (WideTile){0};
    wave->awake[wave->awake_count++] = tile;
    watch(search, wave, tile);
}

/* Puts to sleep each tile that the front neither lies in nor is about to enter. */
SPECIALISED void begin_round(WaveSearch *search, Wave *wave, bool with_avx2) {
    int32_t kept = 0;
    for (int32_t i = 0; i < wave->awake_count; i++) {
        int32_t tile = wave->awake[i];
        WideTile unreached = wave->tiles[tile].unreached;
        WideTile busy = wave->front[tile] | (around(search, &wave->front[tile]) & unreached);
        bool stays = wide_tiles_meet(&busy, &busy, with_avx2);
        wave->dormant[tile] = unreached & (uint16_t)(stays - 1);
        wave->next_front[tile] = (WideTile){0};
        wave->awake[kept] = tile;
        kept += stays;
    }
    wave->awake_count = kept;
    for (int32_t i = 0; i < kept; i++) {
        watch(search, wave, wave->awake[i]);
    }
}

/* Returns the cells of a tile that the front enters, and notes from which side. */
SPECIALISED WideTile enter_tile(WaveTile *state, const WideTile *front, ptrdiff_t bands,
                                const WideTile *shifted, Shape shape) {
    WideTile unreached = state->unreached;
    WideTile from[6] = {0};
    int sides = shape < HEX_ROWS ? STRAIGHT_DIRECTIONS : 6;
    UNROLL(6)
    for (int i = 0; i < sides; i++) {
        from[i] = unreached & beside(front, bands, shifted, shape, SIDES[shape][i]);
        from[i] = shape == BARRED_SQUARES ? from[i] & ~state->barred[i] : from[i];
        unreached ^= from[i];
    }
    state->entry[0] |= from[1] | from[3] | from[5];
    state->entry[1] |= from[2] | from[3];
    if (shape >= HEX_ROWS) {
        state->entry[2] |= from[4] | from[5];
    }
    WideTile reached = state->unreached ^ unreached;
    state->unreached = unreached;
    return reached;
}

/* Moves the front one level on. This is where the time goes. */
SPECIALISED void step_in_shape(WaveSearch *search, Wave *wave, Shape shape, bool with_avx2) {
    WideTile *front = wave->front;
    WideTile *next_front = wave->next_front;
    WaveTile *tiles = wave->tiles;
    WideTile shifted = search->shifted;
    ptrdiff_t bands = search->layout.bands;
    int32_t *alerted = search->alerted;
    for (const int32_t *each = wave->awake, *end = each + wave->awake_count; each < end; each++) {
        int32_t tile = *each;
        WideTile reached = enter_tile(&tiles[tile], &front[tile], bands, &shifted, shape);
        next_front[tile] = reached;
        if (__builtin_expect(wide_tiles_meet(&reached, &tiles[tile].watched, with_avx2), false)) {
            *alerted++ = tile;
        }
    }
    search->alerted_count = (int32_t)(alerted - search->alerted);
    search->meter.work += (uint64_t)wave->awake_count + 1;
    wave->front = next_front;
    wave->next_front = front;
    wave->level++;
}

SPECIALISED void step(WaveSearch *search, Wave *wave, bool with_avx2) {
    if (search->shape == SQUARES) {
        step_in_shape(search, wave, SQUARES, with_avx2);
    } else if (search->shape == BARRED_SQUARES) {
        step_in_shape(search, wave, BARRED_SQUARES, with_avx2);
    } else if (search->shape == HEX_ROWS) {
        step_in_shape(search, wave, HEX_ROWS, with_avx2);
    } else {
        step_in_shape(search, wave, HEX_COLS, with_avx2);
    }
}

static void send(WaveSearch *search, Wave *wave, Arrival arrival, int64_t level) {
    if (wave->arrival_count == wave->arrival_room) {
        size_t heap_room = 0;
        size_t count = wave->arrival_room + 64;
        Arrival *arrivals = scratch_grow(search->workspace, &ARRIVALS[wave->is_backward], count,
                                         sizeof *arrivals, &count);
        wave->arrivals = arrivals ? arrivals : wave->arrivals;
        HeapItem *items = scratch_grow(search->workspace, &HEAPS[wave->is_backward], count,
                                       sizeof *items, &heap_room);
        wave->under_way.items = items ? items : wave->under_way.items;
        if (!arrivals || !items) {
            search->status = MAZED_NO_MEMORY;
            return;
        }
        wave->arrival_room = count;
    }
    wave->arrivals[wave->arrival_count] = arrival;
    heap_push(&wave->under_way, (double)level, wave->arrival_count++);
}

/* The waves can pass each other inside a long link, so the second to set out along it notes the
 * meeting. */
static void cross_link(WaveSearch *search, const Wave *wave, Arrival move, int64_t levels) {
    const MazedGrid *grid = search->board->grid;
    Node tail = wave->is_backward ? move.node : move.from;
    size_t link = move.way - WAY_LINK;
    bool is_reversed = tail != grid_node(grid, grid->links->links[link].from);
    Crossing *crossing = &search->crossings[2 * link + is_reversed];
    int64_t total = crossing->level + levels + wave->level;
    if (crossing->stamp == search->stamp && total < search->best.levels) {
        search->best = (Meeting){total, {tail, move.from ^ move.node ^ tail}, move.way};
    }
    *crossing = (Crossing){search->stamp, wave->level};
}

static void leave_portal(WaveSearch *search, Wave *wave, Node node) {
    Expansion moves;
    for (const Move *move = expand(&moves, search->board, node, wave->is_backward); move;
         move = next_move(&moves)) {
        search->meter.work++;
        if (move->node != node && leaves_neighbourhood(&moves, move)) {
            Arrival arrival = {move->node, node, move->way, 0};
            int64_t levels = (int64_t)(move->cost / search->board->grid->min_cost);
            send(search, wave, arrival, wave->level + levels);
            if (move->way >= WAY_LINK) {
                cross_link(search, wave, arrival, levels);
            }
        }
    }
}

/* Takes the first cell out of a tile. False if it has none. */
static bool take_node(const WaveSearch *search, int32_t tile, WideTile *cells, Node *node) {
    for (int32_t row = 0; row < WIDE_SIDE; row++) {
        if ((*cells)[row]) {
            MazedCell corner = wide_tile_corner(search->layout, tile);
            MazedCell cell = {corner.row + row, corner.col + __builtin_ctz((*cells)[row])};
            (*cells)[row] &= (*cells)[row] - 1;
            *node = grid_node(search->board->grid, cell);
            return true;
        }
    }
    return false;
}

/* Deals with the front's cells in a tile that are in the other front, or are portals. */
__attribute__((noinline)) static void meet_or_leave(WaveSearch *search, Wave *wave, int32_t tile) {
    const Wave *other = other_wave(search, wave);
    WideTile cells = wave->front[tile] & other->front[tile];
    Node node;
    if (take_node(search, tile, &cells, &node) &&
        wave->level + other->level < search->best.levels) {
        search->best = (Meeting){wave->level + other->level, {node, node}, 0};
    }
    if (search->portals) {
        cells = wave->front[tile] & wave->tiles[tile].portals;
        wave->tiles[tile].portals ^= cells;
        while (take_node(search, tile, &cells, &node)) {
            leave_portal(search, wave, node);
        }
    }
}

SPECIALISED void answer_alert(WaveSearch *search, Wave *wave, int32_t tile, bool with_avx2) {
    WideTile special = other_wave(search, wave)->front[tile];
    special = search->portals ? special | wave->tiles[tile].portals : special;
    if (wide_tiles_meet(&wave->front[tile], &special, with_avx2)) {
        meet_or_leave(search, wave, tile);
    }
    int32_t entered[ALL_DIRECTIONS];
    int count = 0;
    UNROLL(8)
    for (Direction way = DOWN; way <= DOWN_LEFT; way++) {
        if (way == DOWN_RIGHT && search->shape < HEX_ROWS) {
            break;
        }
        int32_t next = tile + DIRECTION_ROW[way] + DIRECTION_COL[way] * search->layout.bands;
        WideTile touched = around(search, &wave->front[next]);
        entered[count] = next;
        count += wide_tiles_meet(&touched, &wave->dormant[next], with_avx2);
    }
    for (int i = 0; i < count; i++) {
        wake(search, wave, entered[i]);
    }
    watch(search, wave, tile);
}

/* Adds the cell of an arrival to the front, unless the wave has been there. */
static inline void arrive(WaveSearch *search, Wave *wave, uint32_t number) {
    MazedCell cell = grid_cell(search->board->grid, wave->arrivals[number].node);
    int32_t tile = wide_tile_of(search->layout, cell);
    WaveTile *state = &wave->tiles[tile];
    approach(search, tile);
    if (wide_tile_has(&wave->dormant[tile], cell)) {
        wake(search, wave, tile);
    }
    if (!wide_tile_has(&state->unreached, cell)) {
        return;
    }
    WideTile alone = wide_tile_with(cell);
    state->unreached ^= alone;
    wave->front[tile] |= alone;
    for (int bit = 0; bit < ENTRY_BITS; bit++) {
        state->entry[bit] |= alone;
    }
    wave->arrivals[number].earlier = wave->latest_arrival;
    wave->latest_arrival = number;
    search->alerted[search->alerted_count++] = tile;
}

static inline void add_work(WaveSearch *search, uint64_t work) {
    if (search->status == MAZED_OK) {
        search->status = stop_meter_add(&search->meter, work);
    }
}

static inline int64_t next_arrival(const Wave *wave) {
    return wave->under_way.count ? (int64_t)wave->under_way.items[0].key : INT64_MAX;
}

/* Completes a level, after step() has moved its front. */
static inline void finish_level(WaveSearch *search, Wave *wave, bool with_avx2) {
    for (;;) {
        while (search->alerted_count > 0) {
            answer_alert(search, wave, search->alerted[--search->alerted_count], with_avx2);
        }
        if (next_arrival(wave) > wave->level || search->status != MAZED_OK) {
            return;
        }
        arrive(search, wave, heap_pop(&wave->under_way).id);
        add_work(search, 1);
    }
}

/* Every route of as many levels as the two waves have gone has been seen. */
static inline bool may_improve(const WaveSearch *search) {
    return search->waves[0].level + search->waves[1].level + 1 < search->best.levels &&
           search->status == MAZED_OK;
}

SPECIALISED void run(WaveSearch *search, bool with_avx2) {
    Wave *waves = search->waves;
    for (int i = 0; i < 2; i++) {
        finish_level(search, &waves[i], with_avx2);
    }
    while (may_improve(search)) {
        Wave *wave = &waves[waves[1].awake_count < waves[0].awake_count];
        begin_round(search, wave, with_avx2);
        if (wave->awake_count == 0) { /* nothing happens before the next arrival, if there is one */
            if (wave->under_way.count == 0) {
                return;
            }
            wave->level = next_arrival(wave) - 1;
        }
        for (int i = 0; i < LEVELS_PER_ROUND && may_improve(search); i++) {
            step(search, wave, with_avx2);
            finish_level(search, wave, with_avx2);
        }
        add_work(search, 0);
    }
}

static Shape shape_of(const MazedGrid *grid) {
    if (grid->hex) {
        return hex_shifts_rows(grid->hex) ? HEX_ROWS : HEX_COLS;
    }
    return grid->barred ? BARRED_SQUARES : SQUARES;
}

CPU_AVX2 __attribute__((flatten)) static void run_with_avx2(WaveSearch *search) {
    run(search, true);
}

static inline unsigned entry_of(const WaveSearch *search, const Wave *wave, MazedCell cell) {
    const WaveTile *state = &wave->tiles[wide_tile_of(search->layout, cell)];
    unsigned entry = 0;
    UNROLL(3)
    for (int bit = 0; bit < ENTRY_BITS; bit++) {
        entry |= (unsigned)wide_tile_has(&state->entry[bit], cell) << bit;
    }
    return entry;
}

/* Extends the route by the steps from its end back to the arrival that the wave came from. */
static MazedStatus trace_steps(WaveSearch *search, const Wave *wave, MazedRoute *route) {
    const Direction *sides = SIDES[search->shape];
    MazedCell cell = route_end(route);
    MazedStatus status = MAZED_OK;
    for (unsigned entry = entry_of(search, wave, cell);
         entry != BY_ARRIVAL && status == MAZED_OK;) {
        unsigned straight_on = entry;
        for (; entry == straight_on; search->meter.work++) {
            cell = run_step(route->hex, cell, sides[straight_on]);
            entry = entry_of(search, wave, cell);
        }
        if (route_add_run(route, cell) != MAZED_OK) {
            return MAZED_NO_MEMORY;
        }
        status = stop_meter_add(&search->meter, 0);
    }
    return status;
}

/* Extends the route from its end to the start of the wave. */
static MazedStatus trace_wave(WaveSearch *search, const Wave *wave, MazedRoute *route) {
    const MazedGrid *grid = search->board->grid;
    const Arrival *arrival = &wave->arrivals[wave->latest_arrival];
    MazedStatus status;
    while ((status = trace_steps(search, wave, route)) == MAZED_OK) {
        while (arrival->node != grid_node(grid, route_end(route))) {
            arrival = &wave->arrivals[arrival->earlier];
        }
        if (arrival->from == arrival->node ||
            (status = route_add_jump(route, arrival->way, grid_cell(grid, arrival->from))) !=
                MAZED_OK) {
            break;
        }
    }
    return status;
}

static MazedStatus trace(WaveSearch *search, MazedRoute *route) {
    const MazedGrid *grid = search->board->grid;
    const Node *ends = search->best.ends;
    MazedStatus status = route_start(route, grid, grid_cell(grid, ends[0]));
    if (status != MAZED_OK || (status = trace_wave(search, &search->waves[0], route)) != MAZED_OK) {
        return status;
    }
    route_reverse(route);
    if (ends[0] != ends[1]) {
        status = route_add_jump(route, search->best.way, grid_cell(grid, ends[1]));
    }
    if (status != MAZED_OK || (status = trace_wave(search, &search->waves[1], route)) != MAZED_OK) {
        return status;
    }
    route_measure(route, grid, &search->board->rules);
    return MAZED_OK;
}

static WideTile *aligned(void *block) {
    return (WideTile *)((char *)block + -(uintptr_t)block % (2 * sizeof(WideTile)));
}

/* False when out of memory. */
static bool allocate(WaveSearch *search) {
    MazedWorkspace *workspace = search->workspace;
    size_t count = (size_t)search->layout.count;
    size_t each = 2 * (sizeof(WideTile) + sizeof(WaveTile)) + 3 * sizeof(int32_t) + sizeof(bool);
    size_t links = grid_link_count(search->board->grid);
    void *fronts = scratch_zeroed(workspace, &FRONTS, count + 1, 4 * sizeof(WideTile));
    void *tiles = scratch_get(workspace, &TILES, count + 1, each);
    search->crossings = scratch_stamped(workspace, &CROSSINGS, 2 * links + 1, sizeof(Crossing),
                                        UINT32_MAX, &search->stamp);
    if (!fronts || !tiles || !search->crossings) {
        return false;
    }
    WaveTile *states = (WaveTile *)aligned(tiles);
    WideTile *dormant = (WideTile *)(states + 2 * count);
    int32_t *lists = (int32_t *)(dormant + 2 * count);
    for (size_t i = 0; i < 2; i++) {
        search->waves[i] = (Wave){.is_backward = i,
                                  .front = aligned(fronts) + 2 * i * count,
                                  .next_front = aligned(fronts) + (2 * i + 1) * count,
                                  .dormant = dormant + i * count,
                                  .tiles = states + i * count,
                                  .awake = lists + i * count};
    }
    search->alerted = lists + 2 * count;
    search->is_band_read = memset(lists + 3 * count, false, (size_t)search->layout.bands);
    return true;
}

bool wave_search_suits(const MazedGrid *grid) {
    return strip_layout(grid).count < ALWAYS_AFFORDABLE + grid->node_count / LEAST_NODES_PER_TILE;
}

MazedStatus wave_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route) {
    const MazedGrid *grid = board->grid;
    route_clear(route);
    WaveSearch search = {
        .shape = shape_of(grid),
        .board = board,
        .workspace = context->workspace,
        .layout = strip_layout(grid),
        .best = {.levels = (int64_t)fmin(leg_limit_in_moves(leg, grid), 0x1p62) + 1},
        .meter = {.stop = context->stop}};
    search.status = board_portals(board, context, &search.portals);
    if (search.status != MAZED_OK || !allocate(&search)) {
        return search.status == MAZED_OK ? MAZED_NO_MEMORY : search.status;
    }
    for (int32_t row = 0; grid->hex && row < WIDE_SIDE; row++) {
        search.shifted[row] = (uint16_t)(0x5555 * hex_shift(grid->hex, (MazedCell){row, 0}) |
                                         0xaaaa * hex_shift(grid->hex, (MazedCell){row, 1}));
    }
    for (int i = 0; i < 2; i++) {
        Node end = grid_node(grid, i ? leg->destination : leg->source);
        send(&search, &search.waves[i], (Arrival){.node = end, .from = end}, 0);
    }
    if (cpu_uses_avx2()) {
        run_with_avx2(&search);
    } else {
        run(&search, false);
    }
    for (const Wave *wave = search.waves; wave < search.waves + 2; wave++) {
        for (int32_t i = 0; i < wave->awake_count; i++) {
            wave->front[wave->awake[i]] = wave->next_front[wave->awake[i]] = (WideTile){0};
        }
    }
    return search.status == MAZED_OK && search.best.ends[0] ? trace(&search, route) : search.status;
}
