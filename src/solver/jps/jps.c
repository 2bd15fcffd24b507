/* Jump point search (Harabor and Grastien, 2011 and 2014), with block scanning and with the turns
 * inside a diagonal run pruned. It is A* over the corners of view.h. An edge is a diagonal run
 * followed by a straight jump, and a corner's edges lie in the quadrant that opens around its wall:
 *
 *     . . . . . . # .
 *     # # # . / - - 2      Entered from the left, corner 1 sweeps up and to the right.
 *     > . . 1 . . . .      One of its edges leads to corner 2.
 *
 * A move is left out only where the cell before has a cheaper way to the same place, or an equal
 * one that ends in a straight move. That holds in any world, so fences and the rule for corners
 * only change where the corners lie. A portal is one too, and there solver/expansion gives the
 * moves.
 *
 * Corners are taken in rough order, and again if they gain, unless that happens often. A sweep that
 * leads away from the goal is suspended at the edge of a block, so the view stays small. */
#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "grid/segment.h"
#include "grid/world.h"
#include "solver/expansion/portals.h"
#include "solver/frontier.h"
#include "solver/jps/estimate.h"
#include "solver/jps/view.h"
#include "solver/solver.h"
#include "solver/workspace.h"

/* How far ahead the frontier sorts. A corner beyond waits at that horizon, and is queued again. */
static const FixedCost HORIZON = 250 * STRAIGHT_COST;

/* How far out of order it may be, which is more than one of its buckets. */
static const FixedCost ROUGHNESS = STRAIGHT_COST / 4;

/* How far behind the best a sweep may fall before it is suspended. */
static const FixedCost SWEEP_SLACK = 32 * STRAIGHT_COST;

enum { REOPENING_PRICE = 8, FIRST_CREDIT = 256 };

/* The record of the source, which need not be a corner. */
enum { SOURCE = 0, NO_RECORD = -1 };

/* What is to be done from a cell: bit n sweeps quadrant n, which lies between the straight
 * directions n and n + 1. Bit 4 + n only jumps in direction n, to go on through a portal. */
typedef uint8_t Fan;

enum { ALL_QUADRANTS = 15, FIRST_JUMP = 16 };

typedef struct {
    FixedCost cost;
    MazedCell cell;
    int32_t parent; /* the complement of its number, if the move from there left by a portal */
    uint16_t stamp;
    Fan to_sweep; /* 0 if only a diagonal run came by */
    Fan swept;    /* from here, at this cost */
} Record;

typedef struct {
    Node node;
    MazedCell cell;
    FixedCost cost;
} Place;

/* The frontier holds the number of a record, or the complement of that of a suspended sweep. */
typedef struct {
    int32_t origin;
    int32_t quadrant;
    MazedCell cell; /* on the diagonal, and not yet looked at */
    FixedCost cost;
} Sweep;

/* It is passed by value, so that the code for the plain grid is compiled without the rest. */
typedef struct {
    MazedDiagonal rule;
    bool has_barriers;
    const uint64_t *portals;
} JumpRules;

typedef struct {
    const Board *board;
    const MazedGrid *grid;
    JumpView *view;
    JumpBlock **last_slot; /* of the corner taken last, on a long strip */
    Estimate estimate;
    FixedCost best; /* of the routes found so far, or else more than the limit */
    int32_t goal_parent;
    FixedCost key;   /* the last one taken */
    Record *records; /* by corner number */
    size_t record_room;
    uint32_t stamp;
    Sweep *suspended;
    size_t suspended_count;
    int64_t credit; /* corners taken, less REOPENING_PRICE for each that gained afterwards */
    MazedWorkspace *workspace;
    Frontier *frontier;
    StopMeter meter;
    MazedStatus status;
} JumpSearch;

static const ScratchKey RECORDS = {"jps records"};
static const ScratchKey SUSPENDED = {"jps suspended sweeps"};

static inline bool cuts_corners(JumpRules rules) {
    return rules.rule != MAZED_DIAGONAL_NO_CORNER_CUTTING;
}

static inline bool is_portal(JumpRules rules, Node node) {
    return rules.portals && plane_has(rules.portals, node);
}

/* Whether the straight move into a node is barred. */
static inline bool bars_entry(const MazedGrid *grid, JumpRules rules, Node node, Direction way) {
    return rules.has_barriers &&
           plane_has(barred_plane(grid, way), node - direction_offset(grid, way));
}

/* The least that a route through a place can cost. */
static inline FixedCost key_of(const JumpSearch *search, JumpRules rules, Place at) {
    return at.cost + (rules.portals ? least_cost(&search->estimate, at.cell)
                                    : direct_cost(&search->estimate, at.cell));
}

static inline Place moved(const JumpSearch *search, Place at, MazedCell step, int32_t moves,
                          FixedCost each) {
    return (Place){at.node + (step.row * search->grid->pitch + step.col) * moves,
                   {at.cell.row + step.row * moves, at.cell.col + step.col * moves},
                   at.cost + each * moves};
}

/* Corners are numbered as the view grows. False when out of memory. */
__attribute__((noinline)) static bool grow_records(JumpSearch *search) {
    size_t had = search->record_room;
    Record *records = scratch_grow(search->workspace, &RECORDS, search->view->corner_count + 1,
                                   sizeof *records, &search->record_room);
    if (!records) {
        search->status = MAZED_NO_MEMORY;
        return false;
    }
    memset(records + had, 0, (search->record_room - had) * sizeof *records);
    search->records = records;
    return true;
}

/* Valid until the next call. Once out of memory, it may be any record. */
static inline Record *record_of(JumpSearch *search, uint32_t corner) {
    bool fits = corner < search->record_room || grow_records(search);
    return &search->records[fits ? corner : SOURCE];
}

static inline void enqueue(JumpSearch *search, int32_t id, FixedCost key) {
    double capped = (double)(key < search->key + HORIZON ? key : search->key + HORIZON);
    if (!frontier_reserve(search->frontier, 1)) {
        search->status = MAZED_NO_MEMORY;
    } else if (search->frontier->is_rough) {
        frontier_push_rough(search->frontier, capped, id);
    } else {
        frontier_push(search->frontier, capped, id);
    }
}

static inline bool improves(const JumpSearch *search, const Record *record, FixedCost cost) {
    return (record->stamp != search->stamp) | (cost < record->cost);
}

/* Gives a corner its new record, and queues it if there is anything to do from there. */
SPECIALISED void reach(JumpSearch *search, JumpRules rules, Record *record, Place at,
                       int32_t parent, Fan to_sweep) {
    bool was_swept = (record->stamp == search->stamp) & ((record->to_sweep & record->swept) != 0);
    search->credit -= was_swept ? REOPENING_PRICE : 0;
    *record = (Record){at.cost, at.cell, parent, (uint16_t)search->stamp, to_sweep, 0};
    if (to_sweep) {
        enqueue(search, (int32_t)(record - search->records), key_of(search, rules, at));
    }
}

/* The directions that bound a quadrant. */
typedef struct {
    Direction vertical;
    Direction horizontal;
    MazedCell diagonal;
    Fan bit;
} Quadrant;

static inline Quadrant quadrant_numbered(int n) {
    int vertical = (n + 1) & 2;
    int horizontal = n | 1;
    return (Quadrant){
        (Direction)vertical, (Direction)horizontal, {1 - vertical, 2 - horizontal}, (Fan)(1 << n)};
}

/* Whether a route that came straight to `node` may have to turn to one side there. It is the test
 * of view.c, for one cell. */
SPECIALISED bool is_turn(const MazedGrid *grid, JumpRules rules, Node node, Direction ahead,
                         Node step, Direction side, Node aside) {
    bool is_open = grid_is_open(grid, node + aside);
    if (cuts_corners(rules)) {
        return is_open < grid_is_open(grid, node + aside + step);
    }
    return (is_open && !bars_entry(grid, rules, node + aside, side)) >
           (grid_is_open(grid, node + aside - step) &&
            !bars_entry(grid, rules, node + aside - step, side) &&
            !bars_entry(grid, rules, node + aside, ahead));
}

/* The quadrants on the sides of `ahead` to which such a route may have to turn. */
SPECIALISED Fan turns_at(const MazedGrid *grid, JumpRules rules, Node node, Direction ahead,
                         MazedCell step) {
    Node forth = step.row * grid->pitch + step.col;
    Node aside = step.row - step.col * grid->pitch;
    Direction left = (Direction)((ahead + 1) & 3);
    Direction right = (Direction)((ahead + 3) & 3);
    return (Fan)(is_turn(grid, rules, node, ahead, forth, left, aside) << ahead |
                 is_turn(grid, rules, node, ahead, forth, right, -aside) << right);
}

/* Jumps from `from` and queues the corner, if it finds one. False if it cannot make one move. */
SPECIALISED bool jump(JumpSearch *search, JumpRules rules, int32_t parent, Place from,
                      MazedCell step, JumpCursor cursor) {
    JumpEnd found = jump_from(search->view, cursor, from.cell);
    Place end = moved(search, from, step, found.moves, STRAIGHT_COST);
    if (!found.corner || bars_entry(search->grid, rules, end.node, cursor.way)) {
        return found.moves > 1;
    }
    Record *record = record_of(search, found.corner);
    if (improves(search, record, end.cost)) {
        Fan onward = is_portal(rules, end.node) ? (Fan)(FIRST_JUMP << cursor.way) : 0;
        reach(search, rules, record, end, parent,
              turns_at(search->grid, rules, end.node, cursor.way, step) | onward);
    }
    return true;
}

/* Jumps pass over the goal, so look for it from where a run of `moves` met its row or column. */
static inline void look_for_goal(JumpSearch *search, JumpRules rules, int32_t parent, Place first,
                                 Quadrant quadrant, int32_t moves) {
    MazedCell goal = search->estimate.goal;
    int32_t rows = (goal.row - first.cell.row) * quadrant.diagonal.row;
    int32_t cols = (goal.col - first.cell.col) * quadrant.diagonal.col;
    if ((uint32_t)(rows < cols ? rows : cols) >= (uint32_t)(moves + 1)) {
        return;
    }
    FixedCost cost = first.cost + direct_cost(&search->estimate, first.cell);
    Direction way = rows < cols ? quadrant.horizontal : quadrant.vertical;
    if (cost < search->best &&
        (rows == cols || !bars_entry(search->grid, rules, grid_node(search->grid, goal), way)) &&
        jump_length(search->view, segment_bend(rules.rule, first.cell, goal), way) >=
            abs(rows - cols)) {
        search->best = cost;
        search->goal_parent = parent;
    }
}

/* Whether a run should go on across a cell that ends a jump. It should not if a cheaper route
 * reaches that corner, or an equal one has swept on from it: otherwise each of n corners in a
 * diagonal line would pass all the rest. A portal takes the run over. */
SPECIALISED bool cross(JumpSearch *search, JumpRules rules, int32_t origin, Place at,
                       Quadrant quadrant) {
    const MazedGrid *grid = search->grid;
    if (!grid_is_open(grid, at.node) || bars_entry(grid, rules, at.node, quadrant.vertical) ||
        bars_entry(grid, rules, at.node, quadrant.horizontal)) {
        return false;
    }
    Record *record = record_of(search, jump_corner_at(search->view, at.cell));
    if (improves(search, record, at.cost)) {
        Fan turns = 0;
        if (cuts_corners(rules)) {
            turns = turns_at(grid, rules, at.node, quadrant.vertical,
                             (MazedCell){quadrant.diagonal.row, 0}) |
                    turns_at(grid, rules, at.node, quadrant.horizontal,
                             (MazedCell){0, quadrant.diagonal.col});
        }
        reach(search, rules, record, at, origin,
              is_portal(rules, at.node) ? turns | quadrant.bit : turns & ~quadrant.bit);
        record->swept = is_portal(rules, at.node) ? 0 : quadrant.bit;
        return record->swept;
    }
    return false;
}

__attribute__((noinline)) static void suspend(JumpSearch *search, Sweep sweep, FixedCost key) {
    Sweep *suspended = scratch_grow(search->workspace, &SUSPENDED, search->suspended_count + 1,
                                    sizeof sweep, &(size_t){0});
    if (!suspended) {
        search->status = MAZED_NO_MEMORY;
        return;
    }
    search->suspended = suspended;
    suspended[search->suspended_count] = sweep;
    enqueue(search, ~(int32_t)search->suspended_count++, key);
}

/* Runs along the diagonal of a quadrant, and jumps both ways from each cell where it pauses. */
SPECIALISED void sweep(JumpSearch *search, JumpRules rules, int32_t origin, Place first, int number,
                       bool is_resumed) {
    Quadrant quadrant = quadrant_numbered(number);
    MazedCell diagonal = quadrant.diagonal;
    JumpBlock *block = jump_block(search->view, first.cell);
    JumpCursor across = jump_cursor(block, quadrant.horizontal, true, first.cell);
    JumpCursor along = jump_cursor(block, quadrant.vertical, false, first.cell);
    int32_t moves = 0;
    Place at = first;
    for (bool has_moved = is_resumed;; has_moved = true) {
        if (has_moved && (jump_ends_ahead(across) | jump_ends_ahead(along)) & 1 &&
            !cross(search, rules, origin, at, quadrant)) {
            moves--;
            break;
        }
        bool goes_across = jump(search, rules, origin, at, (MazedCell){0, diagonal.col}, across);
        bool goes_along = jump(search, rules, origin, at, (MazedCell){diagonal.row, 0}, along);
        if (!(diagonal_passes(rules.rule, goes_across, goes_along) &
              grid_is_open(search->grid, moved(search, at, diagonal, 1, 0).node))) {
            break;
        }
        moves += jump_to_pause(&across, &along, diagonal);
        at = moved(search, first, diagonal, moves, search->estimate.diagonal_cost);
        if (across.position == JUMP_LAST || along.position == JUMP_LAST) {
            bool is_open = grid_is_open(search->grid, at.node);
            FixedCost key = key_of(search, rules, at);
            if (!is_open || key > search->key + SWEEP_SLACK) {
                if (is_open) {
                    suspend(search, (Sweep){origin, number, at.cell, at.cost}, key);
                }
                moves--;
                break;
            }
            block = jump_block(search->view, at.cell);
            across = jump_cursor(block, quadrant.horizontal, true, at.cell);
            along = jump_cursor(block, quadrant.vertical, false, at.cell);
        }
    }
    search->meter.work += (uint32_t)(moves + 1);
    look_for_goal(search, rules, origin, first, quadrant, moves);
}

/* What a route that made this move goes on with, where nothing is in the way. */
static Fan fan_after(Way way) {
    if (way >= WAY_LINK) {
        return ALL_QUADRANTS;
    }
    return (Fan)(way < DOWN_RIGHT ? FIRST_JUMP << way : 1 << (way - DOWN_RIGHT));
}

static bool fan_includes(Fan fan, Way way) {
    return fan & (fan_after(way) | (way < DOWN_RIGHT ? 1 << way | 1 << ((way + 3) & 3) : 0));
}

/* The view does not see across a wrapped edge, so any turn may be needed beside a wall there. */
static bool has_clear_surroundings(const Board *board, Node node) {
    int steps = 0;
    Expansion moves;
    for (const Move *move = successors(&moves, board, node); move; move = next_move(&moves)) {
        steps += move->way < WAY_LINK;
    }
    return steps == ALL_DIRECTIONS && board_is(board, BOARD_REVERSIBLE);
}

/* Takes the links and the wrapped moves from a portal, and jumps on. Returns the quadrants that are
 * left to sweep. */
__attribute__((noinline)) static Fan leave_portal(JumpSearch *search, JumpRules rules,
                                                  int32_t origin, Place at, Fan fan) {
    const MazedGrid *grid = search->grid;
    fan = grid->wrap && !has_clear_surroundings(search->board, at.node) ? ALL_QUADRANTS : fan;
    Expansion moves;
    for (const Move *move = successors(&moves, search->board, at.node); move;
         move = next_move(&moves), search->meter.work++) {
        if (leaves_neighbourhood(&moves, move) &&
            (move->way >= WAY_LINK || fan_includes(fan, move->way))) {
            Place to = {move->node, grid_cell(grid, move->node),
                        at.cost + fixed_move_cost(&search->estimate, grid, move->way, move->cost)};
            Record *record = record_of(search, jump_corner_at(search->view, to.cell));
            if (improves(search, record, to.cost)) {
                reach(search, rules, record, to, ~origin, fan_after(move->way));
            }
        }
    }
    if (fan >= FIRST_JUMP) {
        Direction way = (Direction)__builtin_ctz(fan / FIRST_JUMP);
        jump(search, rules, origin, at, cell_step((MazedCell){0, 0}, way),
             jump_cursor_at(search->view, at.cell, way));
        look_for_goal(search, rules, origin, at, quadrant_numbered(way), 0);
    }
    return fan & ALL_QUADRANTS;
}

/* Does what an entry of the frontier stands for, unless it is stale or can give no better route. */
SPECIALISED void take(JumpSearch *search, JumpRules rules, FrontierEntry entry) {
    bool is_resumed = entry.node < 0;
    Sweep start;
    Fan fan;
    if (is_resumed) {
        start = search->suspended[~entry.node];
        fan = (Fan)(1 << start.quadrant);
    } else {
        const Record *record = &search->records[entry.node];
        start = (Sweep){.origin = entry.node, .cell = record->cell, .cost = record->cost};
        fan = record->to_sweep & ~record->swept;
    }
    Place first = {grid_node(search->grid, start.cell), start.cell, start.cost};
    FixedCost key = key_of(search, rules, first);
    search->key = (FixedCost)entry.key;
    if (!fan || key >= search->best) {
        return;
    }
    if ((double)key > entry.key) {
        enqueue(search, entry.node, key);
        return;
    }
    if (search->view->is_long_strip &&
        search->last_slot != jump_block_slot(search->view, start.cell)) {
        search->last_slot = jump_block_slot(search->view, start.cell);
        jump_expect_block(search->view, start.cell, search->estimate.goal);
    }
    search->records[start.origin].swept |= is_resumed ? 0 : fan;
    if (!is_resumed && is_portal(rules, first.node)) {
        fan = leave_portal(search, rules, start.origin, first, fan);
    }
    for (; fan && key < search->best; fan &= fan - 1) {
        sweep(search, rules, start.origin, first, __builtin_ctz(fan), is_resumed);
    }
}

static void run(JumpSearch *search, JumpRules rules) {
    FrontierEntry entry;
    while (search->status == MAZED_OK && frontier_pop(search->frontier, &entry) &&
           (FixedCost)entry.key - ROUGHNESS < search->best) {
        search->status = stop_meter_add(&search->meter, 1 + search->view->work);
        search->view->work = 0;
        take(search, rules, entry);
        if (++search->credit < 0 && search->frontier->is_rough) {
            frontier_sharpen(search->frontier);
        }
    }
}

/* The same code, with the instructions that count and shift bits. */
CPU_AVX2 __attribute__((flatten)) static void run_with_avx2(JumpSearch *search, JumpRules rules) {
    if (cuts_corners(rules) || rules.has_barriers || rules.portals) {
        run(search, rules);
    } else {
        run(search, (JumpRules){.rule = MAZED_DIAGONAL_NO_CORNER_CUTTING});
    }
}

/* The cheapest of the links and wrapped moves between two cells. */
static Way portal_way(const Board *board, MazedCell from, MazedCell to) {
    Move best = {.cost = INFINITY};
    Expansion moves;
    for (const Move *move = successors(&moves, board, grid_node(board->grid, from)); move;
         move = next_move(&moves)) {
        if (move->node == grid_node(board->grid, to) && leaves_neighbourhood(&moves, move) &&
            move->cost < best.cost) {
            best = *move;
        }
    }
    return best.way;
}

/* Without diagonal moves each is made as two, in the order that saves a turn. */
static MazedStatus trace_stairs(MazedCell to, MazedRoute *route) {
    for (bool rows_first = true; !cell_equal(route_end(route), to); rows_first = !rows_first) {
        MazedCell at = route_end(route);
        MazedCell next = cell_step(at, direction_between(at, to));
        MazedCell between =
            rows_first ? (MazedCell){next.row, at.col} : (MazedCell){at.row, next.col};
        if (route_add_run(route, between) != MAZED_OK || route_add_run(route, next) != MAZED_OK) {
            return MAZED_NO_MEMORY;
        }
    }
    return MAZED_OK;
}

/* Extends a route that is being traced backwards, by the edge from a parent. */
static MazedStatus trace_edge(const JumpSearch *search, int32_t parent, MazedRoute *route) {
    MazedCell to = route_end(route);
    if (parent < 0) {
        MazedCell from = search->records[~parent].cell;
        return route_add_jump(route, portal_way(search->board, from, to), from);
    }
    MazedCell from = search->records[parent].cell;
    MazedCell bend = segment_bend(MAZED_DIAGONAL_ALWAYS, from, to);
    MazedStatus status = cell_equal(to, bend) ? MAZED_OK : route_add_run(route, bend);
    if (status != MAZED_OK || cell_equal(bend, from)) {
        return status;
    }
    return board_is(search->board, BOARD_STRAIGHT_ONLY) ? trace_stairs(from, route)
                                                        : route_add_run(route, from);
}

static MazedStatus trace(const JumpSearch *search, MazedRoute *route) {
    MazedStatus status = route_start(route, search->grid, search->estimate.goal);
    for (int32_t parent = search->goal_parent; status == MAZED_OK;) {
        status = trace_edge(search, parent, route);
        parent = parent < 0 ? ~parent : parent;
        if (status == MAZED_OK && parent == SOURCE) {
            route_reverse(route);
            route_measure(route, search->grid, &search->board->rules);
            break;
        }
        parent = search->records[parent].parent;
    }
    return status;
}

/* False when out of memory. */
static bool begin(JumpSearch *search, JumpRules rules, MazedCell source) {
    MazedWorkspace *workspace = search->workspace;
    search->view = jump_view(search->board, rules.portals, workspace);
    if (!search->view ||
        !scratch_stamped(workspace, &RECORDS, 1, sizeof(Record), UINT16_MAX, &search->stamp)) {
        return false;
    }
    search->records = scratch_grow(workspace, &RECORDS, 1, sizeof(Record), &search->record_room);
    search->records[SOURCE] = (Record){.cell = source, .to_sweep = ALL_QUADRANTS};
    search->key = key_of(search, rules, (Place){.cell = source});
    frontier_init_rough(search->frontier, workspace, (double)search->key, 0, (double)HORIZON);
    enqueue(search, SOURCE, search->key);
    return true;
}

MazedStatus jps_solve(const Board *board, const Leg *leg, const MazedContext *context,
                      MazedRoute *route) {
    const MazedGrid *grid = board->grid;
    if (!jump_view_suits(grid)) {
        return astar_solve(board, leg, context, route);
    }
    route_clear(route);
    JumpRules rules = {.rule = jump_rules(board).diagonal, .has_barriers = grid->barred};
    MazedStatus status = board_portals(board, context, &rules.portals);
    if (status != MAZED_OK) {
        return status;
    }
    Frontier frontier;
    JumpSearch search = {
        .board = board,
        .grid = grid,
        .estimate = estimate_for(grid, jump_rules(board).diagonal_cost, leg->destination),
        .best = (FixedCost)fmin(leg_limit_in_moves(leg, grid) + 2, INT32_MAX - 1) * STRAIGHT_COST,
        .goal_parent = NO_RECORD,
        .credit = FIRST_CREDIT,
        .workspace = context->workspace,
        .frontier = &frontier,
        .meter = {context->stop, 0}};
    if (!begin(&search, rules, leg->source)) {
        return MAZED_NO_MEMORY;
    }
    (cpu_uses_avx2() ? run_with_avx2 : run)(&search, rules);
    return search.status == MAZED_OK && search.goal_parent != NO_RECORD ? trace(&search, route)
                                                                        : search.status;
}
