/* Pulls a route taut. A segment between two cell centres may replace the stretch between them if
 * every cell that it touches after the first, even at a corner, is open and no more expensive than
 * the cheapest cell that the stretch enters. It may cross no fence, and go against no one-way area
 * that it touches. The route's own moves need no such test.
 *
 * What clearance adds changes from cell to cell, so that rule would keep nearly every move near a
 * wall. It is judged apart: a segment comes no nearer to walls than its stretch did, and pays
 * little more for nearness in all.
 *
 * From each waypoint the next is found by doubling and then halving the distance tried, so a leg
 * of n moves takes about n log n steps. */
#include "engine/string_pulling.h"

#include <math.h>

#include "base/stop.h"
#include "grid/tolerance.h"
#include "grid/world.h"
#include "solver/workspace.h"

static const ScratchKey PATH = {"smooth path"};
static const ScratchKey KEPT = {"smooth waypoints"};

/* Visibility is not monotonic along a route, so a later pass can drop what an earlier one kept. */
enum { MOST_PASSES = 4 };

/* A route keeps to the very middle of a passage, which no straight line does. */
static const double NEARNESS_ALLOWED = 1.1;

typedef struct {
    const MazedGrid *grid;
    const MazedGrid *terrain;
    Node *path;
    uint32_t *kept; /* places in `path` */
    size_t kept_count;
    uint64_t work;
} Smoother;

/* The cells that a segment between two centres crosses. */
typedef struct {
    const MazedGrid *grid;
    Node node;
    Direction vertical;
    Direction horizontal;
    int64_t rows;
    int64_t cols;
    int64_t lead; /* above 0 if a column's edge comes next, below 0 a row's, and at 0 a corner */
} Line;

static Line line_between(const MazedGrid *grid, MazedCell from, MazedCell to) {
    int64_t rows = abs(to.row - from.row);
    int64_t cols = abs(to.col - from.col);
    return (Line){grid,
                  grid_node(grid, from),
                  to.row > from.row ? DOWN : UP,
                  to.col > from.col ? RIGHT : LEFT,
                  rows,
                  cols,
                  cols - rows};
}

/* Crosses one edge, and returns which way. At a corner the row's comes first. */
static inline Direction line_advance(Line *line) {
    Direction way = line->lead <= 0 ? line->vertical : line->horizontal;
    line->lead += line->lead <= 0 ? 2 * line->cols : -2 * line->rows;
    line->node += direction_offset(line->grid, way);
    return way;
}

static bool opposes(const Line *line, Node node) {
    return (line->rows && grid_is_one_way(line->grid, node, direction_opposite(line->vertical))) ||
           (line->cols && grid_is_one_way(line->grid, node, direction_opposite(line->horizontal)));
}

/* The most that a cell under a segment may cost. */
typedef struct {
    const MazedGrid *terrain;
    double cost;
} Ceiling;

static inline bool can_cross(const Line *line, Node from, Direction way, Ceiling costliest) {
    const MazedGrid *grid = line->grid;
    Node to = from + direction_offset(grid, way);
    return grid_is_open(grid, to) && grid_node_cost(costliest.terrain, to) <= costliest.cost &&
           (!grid->barred || (!grid_bars(grid, from, way) && !opposes(line, to)));
}

static bool line_is_clear(const MazedGrid *grid, Node from, Node to, Ceiling costliest) {
    Line line = line_between(grid, grid_cell(grid, from), grid_cell(grid, to));
    bool is_clear = !opposes(&line, from);
    while (is_clear && line.node != to) {
        Node node = line.node;
        if (line.lead == 0) {
            Node beside = node + direction_offset(grid, line.horizontal);
            is_clear = can_cross(&line, node, line.horizontal, costliest) &&
                       can_cross(&line, beside, line.vertical, costliest);
        }
        is_clear &= can_cross(&line, node, line_advance(&line), costliest);
    }
    return is_clear;
}

/* What clearance adds to a cell, as a share of its own cost. */
static double nearness(const Smoother *smoother, Node node) {
    return grid_node_cost(smoother->grid, node) / grid_node_cost(smoother->terrain, node) - 1;
}

/* The segment is sampled once in each row or column of its longer side, as a route with diagonals
 * would follow it. Its cells are open. */
static bool keeps_clear(const Smoother *smoother, size_t from, size_t to) {
    const MazedGrid *grid = smoother->grid;
    const Node *path = smoother->path;
    double nearest = nearness(smoother, path[from]);
    double allowed = 0;
    for (size_t i = from + 1; i <= to; i++) {
        Node step = abs(path[i] - path[i - 1]);
        double share = nearness(smoother, path[i]);
        nearest = share > nearest ? share : nearest;
        allowed += share * (step == 1 || step == grid->pitch ? 1 : M_SQRT2);
    }
    MazedCell start = grid_cell(grid, path[from]);
    MazedCell end = grid_cell(grid, path[to]);
    double rows = end.row - start.row;
    double cols = end.col - start.col;
    int32_t steps = moves_between(start, end);
    double paid = 0;
    for (int32_t i = 1; i <= steps; i++) {
        MazedCell cell = {(int32_t)(start.row + rows * i / steps + 0.5),
                          (int32_t)(start.col + cols * i / steps + 0.5)};
        double share = nearness(smoother, grid_node(grid, cell));
        if (share > nearest + COST_TOLERANCE) {
            return false;
        }
        paid += share;
    }
    return paid * sqrt(rows * rows + cols * cols) <= allowed * steps * NEARNESS_ALLOWED;
}

/* Whether a segment may join two of the kept waypoints. */
static bool can_join(Smoother *smoother, size_t first, size_t last) {
    const MazedGrid *grid = smoother->grid;
    const Node *path = smoother->path;
    size_t from = smoother->kept[first];
    size_t to = smoother->kept[last];
    smoother->work += to - from;
    if (grid_is_uniform(grid)) {
        return line_is_clear(grid, path[from], path[to], (Ceiling){grid, INFINITY});
    }
    Node step = path[from + 1] - path[from];
    bool is_straight_run = abs(step) == 1 || abs(step) == grid->pitch;
    double cheapest = INFINITY;
    for (size_t i = from + 1; i <= to; i++) {
        double cost = grid_node_cost(smoother->terrain, path[i]);
        cheapest = cost < cheapest ? cost : cheapest;
        is_straight_run &= path[i] - path[i - 1] == step;
    }
    return is_straight_run ||
           (line_is_clear(grid, path[from], path[to], (Ceiling){smoother->terrain, cheapest}) &&
            (grid->clearance.distance == 0 || keeps_clear(smoother, from, to)));
}

static size_t farthest_joined(Smoother *smoother, size_t anchor) {
    size_t last = smoother->kept_count - 1;
    size_t good = anchor + 1;
    size_t bad = last + 1;
    while (good + 1 < bad) {
        size_t doubled = 2 * good - anchor < last ? 2 * good - anchor : last;
        size_t tried = bad > last ? doubled : good + (bad - good) / 2;
        if (can_join(smoother, anchor, tried)) {
            good = tried;
        } else {
            bad = tried;
        }
    }
    return good;
}

static MazedStatus pull_once(Smoother *smoother, StopMeter *meter) {
    size_t last = smoother->kept_count - 1;
    size_t count = 1;
    MazedStatus status = MAZED_OK;
    bool sees_the_end = can_join(smoother, 0, last);
    for (size_t anchor = 0; anchor < last && status == MAZED_OK;) {
        anchor = sees_the_end ? last : farthest_joined(smoother, anchor);
        smoother->kept[count++] = smoother->kept[anchor];
        status = stop_meter_add(meter, smoother->work);
        smoother->work = 0;
    }
    smoother->kept_count = count;
    return status;
}

MazedStatus pull_string(const MazedGrid *grid, const MazedGrid *terrain, const MazedRoute *leg,
                        const MazedContext *context, MazedCellList *waypoints) {
    size_t cells = (size_t)leg->length + 1;
    Smoother smoother = {.grid = grid,
                         .terrain = terrain,
                         .path = scratch_get(context->workspace, &PATH, cells, sizeof(Node)),
                         .kept = scratch_get(context->workspace, &KEPT, cells, sizeof(uint32_t))};
    if (!smoother.path || !smoother.kept) {
        return MAZED_NO_MEMORY;
    }
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (RouteWalk walk = route_walk(leg); status == MAZED_OK && route_walk_next(&walk);
         smoother.kept_count++) {
        smoother.path[smoother.kept_count] = grid_node(grid, walk.cell);
        smoother.kept[smoother.kept_count] = (uint32_t)smoother.kept_count;
        status = stop_meter_add(&meter, 1);
    }
    size_t before = 0;
    for (int pass = 0; pass < MOST_PASSES && status == MAZED_OK; pass++) {
        if (smoother.kept_count > 2 && smoother.kept_count != before) {
            before = smoother.kept_count;
            status = pull_once(&smoother, &meter);
        }
    }
    waypoints->count = 0;
    for (size_t i = 0; i < smoother.kept_count && status == MAZED_OK; i++) {
        status = cell_list_push(waypoints, grid_cell(grid, smoother.path[smoother.kept[i]]));
    }
    return status;
}

MazedStatus staircase_along(const MazedGrid *grid, MazedCells waypoints, MazedRoute *route) {
    MazedStatus status = route_start(route, grid, waypoints.cells[0]);
    for (size_t i = 1; i < waypoints.count; i++) {
        MazedCell cell = waypoints.cells[i - 1];
        Line line = line_between(grid, cell, waypoints.cells[i]);
        for (; !cell_equal(cell, waypoints.cells[i]) && status == MAZED_OK; route->length++) {
            cell = cell_step(cell, line_advance(&line));
            status = route_extend(route, cell);
        }
    }
    return status;
}
