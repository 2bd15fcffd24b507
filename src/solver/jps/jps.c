/* Jump point search (Harabor and Grastien, "Improving Jump Point Search", 2014), with that paper's
 * block scanning and its pruning of the turns inside a diagonal run. It is A* over the corners of
 * view.h. An edge is a diagonal run followed by a straight jump, and a corner's edges lie in
 * the quadrant that opens around its wall:
 *
 *     . . . . . . # .
 *     # # # . / - - 2      Entered from the left, corner 1 sweeps up and to the right.
 *     > . . 1 . . . .      One of its edges leads to corner 2.
 *
 * Corners are taken in rough order, and again if they gain, unless that happens often. A sweep that
 * leads away from the goal is suspended at the edge of a block, so the view stays small. */
#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "grid/segment.h"
#include "solver/frontier.h"
#include "solver/jps/view.h"
#include "solver/solver.h"
#include "solver/workspace.h"

/* Costs are fixed-point, so that equal paths tie exactly. */
typedef int64_t Cost;
static const Cost STRAIGHT_COST = INT64_C(1) << 32;
static const Cost NO_ROUTE = INT64_MAX;

/* How far ahead the frontier sorts. A dearer corner waits at that horizon, and is queued again. */
static const Cost HORIZON = INT64_C(250) << 32;

/* How far out of order it may be, which is more than one of its buckets. */
static const Cost ROUGHNESS = INT64_C(1) << 30;

/* How far behind the best a sweep may fall before it is suspended. */
static const Cost SWEEP_SLACK = INT64_C(32) << 32;

enum { REOPENING_PRICE = 8, FIRST_CREDIT = 256 };

/* The record of the source, which need not be a corner. */
enum { SOURCE = 0 };

/* Sets of quadrants have a bit for each. */
typedef struct {
    Cost cost;
    MazedCell cell;
    uint32_t parent;
    uint16_t stamp;
    uint8_t to_sweep; /* what the jump from `parent` opened; 0 if only a diagonal run came by */
    uint8_t swept;    /* from here, at this cost */
} Record;

typedef struct {
    Node node;
    MazedCell cell;
    Cost cost;
} Place;

/* The frontier holds the number of a record, or the complement of that of a suspended sweep. */
typedef struct {
    uint32_t origin;
    int32_t quadrant;
    MazedCell cell; /* on the diagonal, and not yet jumped from */
    Cost cost;
} Sweep;

typedef struct {
    const MazedGrid *grid;
    JumpView *view;
    Cost diagonal_cost;
    MazedCell goal;
    Cost best; /* of the routes found so far */
    uint32_t goal_parent;
    Cost key;        /* the last one taken */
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
} Search;

static const ScratchKey RECORDS = {"jps records"};
static const ScratchKey SUSPENDED = {"jps suspended sweeps"};

/* The pruning needs a diagonal to cost more than one straight move and less than two. The nudge
 * that keeps it so is too small to outweigh one move on any grid. */
static Cost fixed_diagonal_cost(double cost) {
    Cost fixed = llround(cost * (double)STRAIGHT_COST);
    return fixed + (fixed == STRAIGHT_COST) - (fixed == 2 * STRAIGHT_COST);
}

/* The cost of a route through a place if no wall is in the way from there. */
static inline Cost estimate(const Search *search, Place at) {
    Cost rows = abs(at.cell.row - search->goal.row);
    Cost cols = abs(at.cell.col - search->goal.col);
    return at.cost + (rows + cols) * STRAIGHT_COST -
           (rows < cols ? rows : cols) * (2 * STRAIGHT_COST - search->diagonal_cost);
}

static inline Place moved(const Search *search, Place at, MazedCell step, int32_t moves,
                          Cost each) {
    return (Place){at.node + (step.row * search->grid->pitch + step.col) * moves,
                   {at.cell.row + step.row * moves, at.cell.col + step.col * moves},
                   at.cost + each * moves};
}

/* Corners are numbered as the view grows. False when out of memory. */
__attribute__((noinline)) static bool grow_records(Search *search) {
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
static inline Record *record_of(Search *search, uint32_t corner) {
    bool fits = corner < search->record_room || grow_records(search);
    return &search->records[fits ? corner : SOURCE];
}

static inline void enqueue(Search *search, int32_t id, Cost key) {
    double capped = (double)(key < search->key + HORIZON ? key : search->key + HORIZON);
    if (!frontier_reserve(search->frontier, 1)) {
        search->status = MAZED_NO_MEMORY;
    } else if (search->frontier->is_rough) {
        frontier_push_rough(search->frontier, capped, id);
    } else {
        frontier_push(search->frontier, capped, id);
    }
}

/* The directions that bound a quadrant. */
typedef struct {
    Direction vertical;
    Direction horizontal;
    MazedCell diagonal;
    unsigned bit;
} Quadrant;

/* Quadrant n lies between the straight directions n and n + 1. */
static inline Quadrant quadrant_numbered(int n) {
    int vertical = (n + 1) & 2;
    int horizontal = n | 1;
    return (Quadrant){
        (Direction)vertical, (Direction)horizontal, {1 - vertical, 2 - horizontal}, 1U << n};
}

/* The quadrant on each side of `ahead` where a wall has just ended. */
static inline unsigned quadrants_from(const MazedGrid *grid, Node node, Direction ahead,
                                      MazedCell step) {
    Node behind = node - (step.row * grid->pitch + step.col);
    Node side = step.row - step.col * grid->pitch;
    unsigned left = grid_is_open(grid, node + side) > grid_is_open(grid, behind + side);
    unsigned right = grid_is_open(grid, node - side) > grid_is_open(grid, behind - side);
    return left << ahead | right << ((ahead + 3) & 3);
}

/* Jumps from `from` and queues the corner, if it finds one. False if a wall is right ahead. */
SPECIALISED bool jump(Search *search, uint32_t parent, Place from, MazedCell step,
                      JumpCursor cursor) {
    JumpEnd found = jump_from(search->view, cursor, from.cell);
    if (!found.corner) {
        return found.moves > 1;
    }
    Place end = moved(search, from, step, found.moves, STRAIGHT_COST);
    Record *record = record_of(search, found.corner);
    bool is_known = record->stamp == search->stamp;
    bool is_cheaper = !is_known | (end.cost < record->cost);
    if (is_cheaper | ((end.cost == record->cost) & !record->to_sweep)) {
        search->credit -= is_known && record->to_sweep & record->swept ? REOPENING_PRICE : 0;
        *record = (Record){end.cost,
                           end.cell,
                           parent,
                           (uint16_t)search->stamp,
                           (uint8_t)quadrants_from(search->grid, end.node, cursor.way, step),
                           (uint8_t)(is_cheaper ? 0 : record->swept)};
        enqueue(search, (int32_t)found.corner, estimate(search, end));
    }
    return true;
}

/* Jumps pass over the goal, so look for it from where a run of `moves` met its row or column. */
static inline void look_for_goal(Search *search, uint32_t parent, Place first, Quadrant quadrant,
                                 int32_t moves) {
    int32_t rows = (search->goal.row - first.cell.row) * quadrant.diagonal.row;
    int32_t cols = (search->goal.col - first.cell.col) * quadrant.diagonal.col;
    if ((uint32_t)(rows < cols ? rows : cols) > (uint32_t)moves ||
        estimate(search, first) >= search->best) {
        return;
    }
    MazedCell bend = segment_bend(MAZED_DIAGONAL_NO_CORNER_CUTTING, first.cell, search->goal);
    Direction way = rows < cols ? quadrant.horizontal : quadrant.vertical;
    if (jump_length(search->view, bend, way) >= abs(rows - cols)) {
        search->best = estimate(search, first);
        search->goal_parent = parent;
    }
}

/* Whether a run should go on across a corner: not if a cheaper route reaches it, or an equal one
 * has swept on from it. Otherwise each of n corners in a diagonal line would pass all the rest. */
static inline bool cross_corner(Search *search, Place corner, Quadrant quadrant) {
    Record *record = record_of(search, jump_corner_at(search->view, corner.cell));
    if (record->stamp != search->stamp || corner.cost < record->cost) {
        *record = (Record){corner.cost, corner.cell, record->parent, (uint16_t)search->stamp, 0, 0};
    } else if (corner.cost > record->cost || record->swept & quadrant.bit) {
        return false;
    }
    record->swept |= quadrant.bit;
    return true;
}

__attribute__((noinline)) static void suspend(Search *search, Sweep sweep, Cost key) {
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
static inline void sweep(Search *search, uint32_t origin, Place first, int number) {
    Quadrant quadrant = quadrant_numbered(number);
    MazedCell diagonal = quadrant.diagonal;
    JumpBlock *block = jump_block(search->view, first.cell);
    JumpCursor across = jump_cursor(block, quadrant.horizontal, true, first.cell);
    JumpCursor along = jump_cursor(block, quadrant.vertical, false, first.cell);
    int32_t moves = 0;
    for (Place at = first;;) {
        bool passes = jump(search, origin, at, (MazedCell){0, diagonal.col}, across);
        passes &= jump(search, origin, at, (MazedCell){diagonal.row, 0}, along);
        if (!(passes & grid_is_open(search->grid, moved(search, at, diagonal, 1, 0).node))) {
            break;
        }
        moves += jump_to_pause(&across, &along, diagonal);
        at = moved(search, first, diagonal, moves, search->diagonal_cost);
        bool is_corner_or_wall = (jump_ends_ahead(across) | jump_ends_ahead(along)) & 1;
        if (is_corner_or_wall &&
            (!grid_is_open(search->grid, at.node) || !cross_corner(search, at, quadrant))) {
            moves--;
            break;
        }
        if (across.position == JUMP_LAST || along.position == JUMP_LAST) {
            if (estimate(search, at) > search->key + SWEEP_SLACK) {
                suspend(search, (Sweep){origin, number, at.cell, at.cost}, estimate(search, at));
                moves--;
                break;
            }
            block = jump_block(search->view, at.cell);
            across = jump_cursor(block, quadrant.horizontal, true, at.cell);
            along = jump_cursor(block, quadrant.vertical, false, at.cell);
        }
    }
    search->meter.work += (uint32_t)moves;
    look_for_goal(search, origin, first, quadrant, moves);
}

/* Does what an entry of the frontier stands for, unless it is stale or can give no better route. */
static inline void take(Search *search, FrontierEntry entry) {
    Sweep start;
    unsigned quadrants;
    if (entry.node < 0) {
        start = search->suspended[~entry.node];
        quadrants = 1U << start.quadrant;
    } else {
        const Record *record = &search->records[entry.node];
        start = (Sweep){.origin = (uint32_t)entry.node, .cell = record->cell, .cost = record->cost};
        quadrants = record->to_sweep & ~record->swept;
    }
    Place first = {grid_node(search->grid, start.cell), start.cell, start.cost};
    Cost key = estimate(search, first);
    search->key = (Cost)entry.key;
    if (!quadrants || key >= search->best) {
        return;
    }
    if ((double)key > entry.key) {
        enqueue(search, entry.node, key);
        return;
    }
    search->records[start.origin].swept |= entry.node < 0 ? 0 : quadrants;
    for (; quadrants && key < search->best; quadrants &= quadrants - 1) {
        sweep(search, start.origin, first, __builtin_ctz(quadrants));
    }
}

static MazedStatus run(Search *search) {
    FrontierEntry entry;
    while (search->status == MAZED_OK && frontier_pop(search->frontier, &entry) &&
           (Cost)entry.key - ROUGHNESS < search->best) {
        search->status = stop_meter_add(&search->meter, 1 + search->view->work);
        search->view->work = 0;
        take(search, entry);
        if (++search->credit < 0 && search->frontier->is_rough) {
            frontier_sharpen(search->frontier);
        }
    }
    return search->status;
}

/* The same code, with the instructions that count and shift bits. */
CPU_AVX2 __attribute__((flatten)) static MazedStatus run_with_avx2(Search *search) {
    return run(search);
}

static MazedStatus trace(const Search *search, MazedRoute *route) {
    MazedCell cell = search->goal;
    MazedStatus status = route_extend(route, cell);
    for (uint32_t corner = search->goal_parent; status == MAZED_OK;) {
        MazedCell parent = search->records[corner].cell;
        status = route_extend(route, segment_bend(MAZED_DIAGONAL_NO_CORNER_CUTTING, parent, cell));
        status = status == MAZED_OK ? route_extend(route, parent) : status;
        if (corner == SOURCE) {
            break;
        }
        cell = parent;
        corner = search->records[corner].parent;
    }
    cell_list_reverse(&route->corners);
    return status;
}

/* False when out of memory. */
static bool begin(Search *search, MazedCell source) {
    MazedWorkspace *workspace = search->workspace;
    if (!search->view ||
        !scratch_stamped(workspace, &RECORDS, 1, sizeof(Record), UINT16_MAX, &search->stamp)) {
        return false;
    }
    search->records = scratch_grow(workspace, &RECORDS, 1, sizeof(Record), &search->record_room);
    search->records[SOURCE] = (Record){.cell = source, .to_sweep = 15};
    search->key = estimate(search, (Place){.cell = source});
    frontier_init_rough(search->frontier, workspace, (double)search->key, 0, (double)HORIZON);
    enqueue(search, SOURCE, search->key);
    return true;
}

MazedStatus jps_solve(const Board *board, const Leg *leg, const MazedContext *context,
                      MazedRoute *route) {
    if (!jump_view_suits(board->grid)) {
        return astar_solve(board, leg, context, route);
    }
    route_clear(route);
    Frontier frontier;
    Search search = {.grid = board->grid,
                     .view = jump_view(board, context->workspace),
                     .diagonal_cost = fixed_diagonal_cost(board->rules.diagonal_cost),
                     .goal = leg->destination,
                     .best = NO_ROUTE,
                     .credit = FIRST_CREDIT,
                     .workspace = context->workspace,
                     .frontier = &frontier,
                     .meter = {context->stop, 0}};
    if (!begin(&search, leg->source)) {
        return MAZED_NO_MEMORY;
    }
    MazedStatus status = cpu_uses_avx2() ? run_with_avx2(&search) : run(&search);
    if (status == MAZED_OK && search.best != NO_ROUTE) {
        status = trace(&search, route);
        route_measure(route, board->grid, &board->rules);
    }
    return status;
}
