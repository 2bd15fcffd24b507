/* Jump point search (Harabor and Grastien, "Improving Jump Point Search", 2014), with that paper's
 * block scanning and its pruning of the turns inside a diagonal run. It is A* over the corners of
 * jps_view.h, where each edge is a diagonal run followed by a straight one. */
#include <math.h>

#include "base/stop.h"
#include "solver/jps_view.h"
#include "solver/solver.h"
#include "solver/workspace.h"

/* Costs are fixed-point, so that equal paths tie exactly. */
typedef uint64_t Cost;
static const Cost STRAIGHT_COST = UINT64_C(1) << 32;

typedef struct {
    Cost cost;
    Node parent;
    uint16_t stamp;
    uint8_t entered; /* a straight Direction */
    bool closed;
} Record;

typedef struct {
    Cost estimate;
    Node node;
    uint32_t number;
} Entry;

typedef struct {
    const MazedGrid *grid;
    const JumpView *view;
    MazedWorkspace *workspace;
    Cost diagonal_cost;
    MazedCell goal;
    int64_t goal_positions[STRAIGHT_DIRECTIONS];
    Cost best; /* of the routes found so far */
    Node goal_parent;
    Node expanding;
    Record *records;
    uint32_t stamp;
    Entry *heap;
    size_t count;
    size_t capacity;
    StopMeter meter;
    MazedStatus status;
} Search;

static const ScratchKey RECORDS = {"jps records"};
static const ScratchKey HEAP = {"jps heap"};

/* The pruning needs a diagonal to cost more than one straight move and less than two. The nudge
 * that keeps it so is too small to outweigh one move on any grid. */
static Cost fixed_diagonal_cost(double cost) {
    Cost fixed = (Cost)llround(cost * (double)STRAIGHT_COST);
    return fixed + (fixed == STRAIGHT_COST) - (fixed == 2 * STRAIGHT_COST);
}

static void push(Search *search, Entry entry) {
    if (search->count == search->capacity) {
        Entry *heap = scratch_grow(search->workspace, &HEAP, search->count + 64, sizeof *heap,
                                   &search->capacity);
        if (!heap) {
            search->status = MAZED_NO_MEMORY;
            return;
        }
        search->heap = heap;
    }
    size_t at = search->count++;
    for (; at > 0 && entry.estimate <= search->heap[(at - 1) / 2].estimate; at = (at - 1) / 2) {
        search->heap[at] = search->heap[(at - 1) / 2];
    }
    search->heap[at] = entry;
}

static Entry pop(Search *search) {
    Entry *heap = search->heap;
    Entry top = heap[0];
    Entry last = heap[--search->count];
    size_t at = 0;
    for (size_t child = 1; child < search->count; at = child, child = 2 * child + 1) {
        child += heap[child + 1].estimate < heap[child].estimate;
        if (last.estimate < heap[child].estimate) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static Cost cost_to_goal(const Search *search, MazedCell cell) {
    Cost rows = (Cost)abs(cell.row - search->goal.row);
    Cost cols = (Cost)abs(cell.col - search->goal.col);
    return (rows + cols) * STRAIGHT_COST -
           (rows < cols ? rows : cols) * (2 * STRAIGHT_COST - search->diagonal_cost);
}

static void reach_goal(Search *search, Cost cost) {
    if (cost < search->best) {
        search->best = cost;
        search->goal_parent = search->expanding;
    }
}

static void jump_straight(Search *search, MazedCell from, Cost cost, Direction way) {
    int64_t position = jump_position(&search->view->frames[way], from);
    int32_t length = (int32_t)jump_length(search->view, position);
    uint64_t to_goal = (uint64_t)(search->goal_positions[way] - position);
    search->meter.work += 1 + (uint64_t)length / 64;
    if (to_goal <= (uint64_t)length) {
        reach_goal(search, cost + to_goal * STRAIGHT_COST);
        return;
    }
    MazedCell end = {from.row + DIRECTION_ROW[way] * length,
                     from.col + DIRECTION_COL[way] * length};
    Node node = grid_node(search->grid, end);
    if (!jump_is_corner(search->view, node)) {
        return;
    }
    cost += (Cost)length * STRAIGHT_COST;
    uint32_t number = jump_corner_number(search->view, node);
    Record *record = &search->records[number];
    if (record->stamp != search->stamp || cost < record->cost) {
        *record = (Record){cost, search->expanding, (uint16_t)search->stamp, (uint8_t)way, false};
        push(search, (Entry){cost + cost_to_goal(search, end), node, number});
    }
}

/* Runs along the diagonal between two straight directions, jumping both ways from each cell. */
static void jump_diagonal(Search *search, MazedCell cell, Cost cost, Direction one,
                          Direction other) {
    const MazedGrid *grid = search->grid;
    while (grid_cell_is_open(grid, cell_step(cell, one)) &&
           grid_cell_is_open(grid, cell_step(cell, other)) &&
           grid_cell_is_open(grid, cell_step(cell_step(cell, one), other))) {
        cell = cell_step(cell_step(cell, one), other);
        cost += search->diagonal_cost;
        jump_straight(search, cell, cost, one);
        jump_straight(search, cell, cost, other);
    }
}

static void expand_source(Search *search, MazedCell source) {
    search->expanding = grid_node(search->grid, source);
    for (Direction way = DOWN; way <= LEFT; way++) {
        jump_straight(search, source, 0, way);
        jump_diagonal(search, source, 0, way, (Direction)((way + 1) & 3));
    }
}

/* Goes on ahead, and around each wall that has just ended. */
static void expand(Search *search, Node node, Cost cost, Direction ahead) {
    MazedCell cell = grid_cell(search->grid, node);
    MazedCell behind = cell_step(cell, direction_opposite(ahead));
    search->expanding = node;
    for (unsigned turn = 1; turn <= 3; turn += 2) {
        Direction side = (Direction)((ahead + turn) & 3);
        if (!grid_cell_is_open(search->grid, cell_step(behind, side))) {
            jump_straight(search, cell, cost, side);
            jump_diagonal(search, cell, cost, ahead, side);
        }
    }
    jump_straight(search, cell, cost, ahead);
}

static MazedStatus run(Search *search, MazedCell source) {
    expand_source(search, source);
    while (search->status == MAZED_OK && search->count > 0) {
        Entry entry = pop(search);
        if (entry.estimate >= search->best) {
            break;
        }
        Record *record = &search->records[entry.number];
        search->status = stop_meter_add(&search->meter, 1);
        if (!record->closed) {
            record->closed = true;
            expand(search, entry.node, record->cost, record->entered);
        }
    }
    return search->status;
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
        node = search->records[jump_corner_number(search->view, node)].parent;
    }
    cell_list_reverse(&route->corners);
    return status;
}

MazedStatus jps_solve(const Board *board, const Leg *leg, const MazedContext *context,
                      MazedRoute *route) {
    route_clear(route);
    Search search = {.grid = board->grid,
                     .view = jump_view(board),
                     .workspace = context->workspace,
                     .diagonal_cost = fixed_diagonal_cost(board->rules.diagonal_cost),
                     .goal = leg->destination,
                     .best = UINT64_MAX,
                     .meter = {context->stop, 0}};
    if (search.view) {
        search.records = scratch_stamped(search.workspace, &RECORDS, search.view->corner_count + 1,
                                         sizeof(Record), UINT16_MAX, &search.stamp);
    }
    if (!search.records) {
        return MAZED_NO_MEMORY;
    }
    for (Direction way = DOWN; way <= LEFT; way++) {
        search.goal_positions[way] = jump_position(&search.view->frames[way], search.goal);
    }
    MazedStatus status = run(&search, leg->source);
    if (status == MAZED_OK && search.best != UINT64_MAX) {
        status = trace(&search, leg->source, route);
        route_measure(route, board->grid, &board->rules);
    }
    return status;
}
