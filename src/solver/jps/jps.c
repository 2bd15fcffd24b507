/* Jump point search (Harabor and Grastien, "Improving Jump Point Search", 2014), with that paper's
 * block scanning and its pruning of the turns inside a diagonal run. It is A* over the corners of
 * view.h. An edge is a diagonal run followed by a straight jump, and a corner's edges lie in
 * the quadrant that opens around its wall:
 *
 *     . . . . . . # .
 *     # # # . / - - 2      Entered from the left, corner 1 sweeps up and to the right.
 *     > . . 1 . . . .      One of its edges leads to corner 2.
 */
#include <math.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "solver/frontier.h"
#include "solver/jps/view.h"
#include "solver/solver.h"
#include "solver/workspace.h"

/* Costs are fixed-point, so that equal paths tie exactly. */
typedef int64_t Cost;
static const Cost STRAIGHT_COST = INT64_C(1) << 32;
static const Cost NO_ROUTE = INT64_MAX;

/* How far ahead the frontier sorts. A dearer corner waits at that horizon, and is queued again. */
static const Cost HORIZON = INT64_C(64) << 32;

/* What a record holds in place of a Direction while its corner is not waiting in the frontier. */
enum { TAKEN = STRAIGHT_DIRECTIONS, CROSSED_DIAGONALLY };

typedef struct {
    Cost cost;
    Node parent;
    uint16_t stamp;
    uint8_t entered; /* the straight Direction of the jump from `parent` */
    uint8_t swept;   /* a bit for each quadrant that has been swept from here at this cost */
} Record;

/* A corner, or the source. */
typedef struct {
    Node node;
    MazedCell cell;
    Cost cost;
} SearchNode;

typedef struct {
    const MazedGrid *grid;
    const JumpView *view;
    Cost diagonal_cost;
    MazedCell goal;
    Cost best; /* of the routes found so far */
    Node goal_parent;
    Cost horizon;
    Record *records; /* by corner number */
    uint32_t stamp;
    Frontier *frontier;
    StopMeter meter;
    MazedStatus status;
} Search;

static const ScratchKey RECORDS = {"jps records"};

/* The pruning needs a diagonal to cost more than one straight move and less than two. The nudge
 * that keeps it so is too small to outweigh one move on any grid. */
static Cost fixed_diagonal_cost(double cost) {
    Cost fixed = llround(cost * (double)STRAIGHT_COST);
    return fixed + (fixed == STRAIGHT_COST) - (fixed == 2 * STRAIGHT_COST);
}

/* The cost of a route through `current` if no wall is in the way from there. */
static inline Cost estimate(const Search *search, SearchNode current) {
    Cost rows = abs(current.cell.row - search->goal.row);
    Cost cols = abs(current.cell.col - search->goal.col);
    return current.cost + (rows + cols) * STRAIGHT_COST -
           (rows < cols ? rows : cols) * (2 * STRAIGHT_COST - search->diagonal_cost);
}

static inline SearchNode moved(const Search *search, SearchNode current, MazedCell step,
                               int32_t moves, Cost each) {
    return (SearchNode){current.node + (step.row * search->grid->pitch + step.col) * moves,
                        {current.cell.row + step.row * moves, current.cell.col + step.col * moves},
                        current.cost + each * moves};
}

static inline Record *record_of(const Search *search, Node corner) {
    return &search->records[jump_corner_number(search->view, corner)];
}

static inline void enqueue(Search *search, Node node, Cost key) {
    if (frontier_reserve(search->frontier, 1)) {
        frontier_push(search->frontier, (double)(key < search->horizon ? key : search->horizon),
                      node);
    } else {
        search->status = MAZED_NO_MEMORY;
    }
}

/* Jumps from `from` and queues the corner, if it finds one. False if a wall is right ahead. */
static inline bool jump(Search *search, Node parent, SearchNode from, Direction way, MazedCell step,
                        const JumpCursor *cursor) {
    int32_t length = (int32_t)jump_length(search->view, cursor->position);
    SearchNode end = moved(search, from, step, length, STRAIGHT_COST);
    search->meter.work += 1 + (uint32_t)length / 64;
    if (!jump_is_corner(search->view, end.node)) {
        return length > 1;
    }
    Record *record = record_of(search, end.node);
    bool is_cheaper = (record->stamp != search->stamp) | (end.cost < record->cost);
    if (is_cheaper | ((end.cost == record->cost) & (record->entered == CROSSED_DIAGONALLY))) {
        *record = (Record){end.cost, parent, (uint16_t)search->stamp, (uint8_t)way,
                           (uint8_t)(is_cheaper ? 0 : record->swept)};
        enqueue(search, end.node, estimate(search, end));
    }
    return true;
}

/* The directions that bound a quadrant. */
typedef struct {
    Direction vertical;
    Direction horizontal;
    MazedCell diagonal;
    uint8_t bit;
} Quadrant;

/* Quadrant n lies between the straight directions n and n + 1. */
static inline Quadrant quadrant_numbered(int n) {
    int vertical = (n + 1) & 2;
    int horizontal = n | 1;
    return (Quadrant){(Direction)vertical,
                      (Direction)horizontal,
                      {1 - vertical, 2 - horizontal},
                      (uint8_t)(1 << n)};
}

/* Jumps pass over the goal, so look for it from where a run of `moves` met its row or column. */
static inline void look_for_goal(Search *search, SearchNode origin, Quadrant quadrant,
                                 int32_t moves) {
    int32_t rows = (search->goal.row - origin.cell.row) * quadrant.diagonal.row;
    int32_t cols = (search->goal.col - origin.cell.col) * quadrant.diagonal.col;
    if ((uint32_t)(rows < cols ? rows : cols) > (uint32_t)moves) {
        return;
    }
    Direction way = rows < cols ? quadrant.horizontal : quadrant.vertical;
    int32_t straight = abs(rows - cols);
    int64_t position = jump_position(&search->view->frames[way], search->goal) - straight;
    if (jump_length(search->view, position) >= straight &&
        estimate(search, origin) < search->best) {
        search->best = estimate(search, origin);
        search->goal_parent = origin.node;
    }
}

/* Whether a run should go on across a corner: not if a cheaper route reaches it, or an equal one
 * has swept on from it. Otherwise each of n corners in a diagonal line would pass all the rest. */
static inline bool cross_corner(Search *search, SearchNode corner, Quadrant quadrant) {
    Record *record = record_of(search, corner.node);
    if (record->stamp != search->stamp || corner.cost < record->cost) {
        *record =
            (Record){corner.cost, record->parent, (uint16_t)search->stamp, CROSSED_DIAGONALLY, 0};
    } else if (corner.cost > record->cost || record->swept & quadrant.bit) {
        return false;
    }
    record->swept |= quadrant.bit;
    return true;
}

/* Runs along the diagonal of a quadrant, and jumps both ways from each cell where it pauses. */
static inline void sweep(Search *search, SearchNode origin, Quadrant quadrant) {
    const JumpView *view = search->view;
    MazedCell diagonal = quadrant.diagonal;
    JumpCursor across = jump_cursor(view, quadrant.horizontal, origin.cell, diagonal);
    JumpCursor along = jump_cursor(view, quadrant.vertical, origin.cell, diagonal);
    int32_t moves = 0;
    for (SearchNode at = origin;;) {
        bool passes = jump(search, origin.node, at, quadrant.horizontal,
                           (MazedCell){0, diagonal.col}, &across);
        passes &=
            jump(search, origin.node, at, quadrant.vertical, (MazedCell){diagonal.row, 0}, &along);
        if (!(passes & grid_is_open(search->grid, moved(search, at, diagonal, 1, 0).node))) {
            break;
        }
        moves += jump_to_pause(view, &across, &along);
        at = moved(search, origin, diagonal, moves, search->diagonal_cost);
        if (!grid_is_open(search->grid, at.node) ||
            (jump_is_corner(view, at.node) && !cross_corner(search, at, quadrant))) {
            moves--;
            break;
        }
    }
    search->meter.work += (uint32_t)moves;
    look_for_goal(search, origin, quadrant, moves);
}

/* A bit for the quadrant on each side of `ahead` where a wall has just ended. */
static inline unsigned quadrants_from(const MazedGrid *grid, Node node, Direction ahead) {
    Node behind = node - direction_offset(grid, ahead);
    Node side = direction_offset(grid, (Direction)((ahead + 1) & 3));
    unsigned left = grid_is_open(grid, node + side) > grid_is_open(grid, behind + side);
    unsigned right = grid_is_open(grid, node - side) > grid_is_open(grid, behind - side);
    return left << ahead | right << ((ahead + 3) & 3);
}

/* Takes the next corner, and returns its quadrants; 0 once none can give a better route. */
static inline unsigned take_corner(Search *search, SearchNode *current) {
    FrontierEntry entry;
    while (search->status == MAZED_OK && frontier_pop(search->frontier, &entry) &&
           entry.key < (double)search->best) {
        Record *record = record_of(search, entry.node);
        search->status = stop_meter_add(&search->meter, 1);
        if (record->entered >= TAKEN) {
            continue;
        }
        *current = (SearchNode){entry.node, grid_cell(search->grid, entry.node), record->cost};
        Cost key = estimate(search, *current);
        search->horizon = (Cost)entry.key + HORIZON;
        if ((double)key > entry.key) {
            enqueue(search, entry.node, key);
            continue;
        }
        unsigned quadrants =
            quadrants_from(search->grid, entry.node, record->entered) & ~record->swept;
        record->entered = TAKEN;
        record->swept |= quadrants;
        if (quadrants) {
            return quadrants;
        }
    }
    return 0;
}

static MazedStatus run(Search *search, SearchNode current) {
    for (unsigned quadrants = 15; quadrants; quadrants = take_corner(search, &current)) {
        for (; quadrants; quadrants &= quadrants - 1) {
            sweep(search, current, quadrant_numbered(__builtin_ctz(quadrants)));
        }
    }
    return search->status;
}

/* The same code, with the instructions that count and shift bits. */
CPU_AVX2 __attribute__((flatten)) static MazedStatus run_with_avx2(Search *search,
                                                                   SearchNode source) {
    return run(search, source);
}

/* Where the edge from `from` to `to` stops being diagonal. */
static MazedCell bend(MazedCell from, MazedCell to) {
    int32_t rows = abs(to.row - from.row);
    int32_t cols = abs(to.col - from.col);
    int32_t moves = rows < cols ? rows : cols;
    return (MazedCell){from.row + (to.row < from.row ? -moves : moves),
                       from.col + (to.col < from.col ? -moves : moves)};
}

static MazedStatus trace(const Search *search, MazedCell source, MazedRoute *route) {
    MazedCell cell = search->goal;
    MazedStatus status = route_extend(route, cell);
    for (Node node = search->goal_parent; status == MAZED_OK;) {
        MazedCell parent = grid_cell(search->grid, node);
        status = route_extend(route, bend(parent, cell));
        status = status == MAZED_OK ? route_extend(route, parent) : status;
        if (cell_equal(parent, source)) {
            break;
        }
        cell = parent;
        node = record_of(search, node)->parent;
    }
    cell_list_reverse(&route->corners);
    return status;
}

MazedStatus jps_solve(const Board *board, const Leg *leg, const MazedContext *context,
                      MazedRoute *route) {
    route_clear(route);
    Frontier frontier;
    Search search = {.grid = board->grid,
                     .view = jump_view(board),
                     .diagonal_cost = fixed_diagonal_cost(board->rules.diagonal_cost),
                     .goal = leg->destination,
                     .best = NO_ROUTE,
                     .frontier = &frontier,
                     .meter = {context->stop, 0}};
    if (search.view) {
        search.records =
            scratch_stamped(context->workspace, &RECORDS, search.view->corner_count + 1,
                            sizeof(Record), UINT16_MAX, &search.stamp);
    }
    if (!search.records) {
        return MAZED_NO_MEMORY;
    }
    SearchNode source = {grid_node(board->grid, leg->source), leg->source, 0};
    Cost least = estimate(&search, source);
    search.horizon = least + HORIZON;
    frontier_init(&frontier, context->workspace, (double)least, 0, (double)HORIZON);
    MazedStatus status = cpu_uses_avx2() ? run_with_avx2(&search, source) : run(&search, source);
    if (status == MAZED_OK && search.best != NO_ROUTE) {
        status = trace(&search, leg->source, route);
        route_measure(route, board->grid, &board->rules);
    }
    return status;
}
