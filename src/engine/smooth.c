/* Pulls a route taut. A segment between two cell centres may replace the stretch between them if
 * every cell that it touches after the first, even at a corner, is open and no dearer than the
 * cheapest cell that the stretch enters. The route's own moves need no such test.
 *
 * From each waypoint the next is found by doubling and then halving the distance tried, so a leg
 * of n moves takes about n log n steps. */
#include "engine/smooth.h"

#include <math.h>

#include "base/stop.h"
#include "solver/workspace.h"

static const ScratchKey PATH = {"smooth path"};
static const ScratchKey KEPT = {"smooth waypoints"};

/* Sight is not monotonic along a route, so a later pass can drop what an earlier one kept. */
enum { MOST_PASSES = 4 };

typedef struct {
    const MazedGrid *grid;
    Node *path;
    uint32_t *kept; /* places in `path` */
    size_t kept_count;
    uint64_t work;
} Thread;

static bool can_touch(const MazedGrid *grid, Node node, double dearest) {
    return grid_is_open(grid, node) && grid_node_cost(grid, node) <= dearest;
}

/* `lead` compares, in integers, how soon the line crosses the next row and column boundaries. */
static bool line_is_clear(const MazedGrid *grid, Node from, Node to, double dearest) {
    MazedCell start = grid_cell(grid, from);
    MazedCell end = grid_cell(grid, to);
    int64_t rows = abs(end.row - start.row);
    int64_t cols = abs(end.col - start.col);
    Node down = end.row > start.row ? grid->pitch : -grid->pitch;
    Node across = end.col > start.col ? 1 : -1;
    int64_t lead = cols - rows;
    for (Node node = from; node != to;) {
        bool crosses_row = lead <= 0;
        bool crosses_col = lead >= 0;
        if (crosses_row && crosses_col &&
            !(can_touch(grid, node + down, dearest) && can_touch(grid, node + across, dearest))) {
            return false;
        }
        node += (crosses_row ? down : 0) + (crosses_col ? across : 0);
        lead += (crosses_row ? 2 * cols : 0) - (crosses_col ? 2 * rows : 0);
        if (!can_touch(grid, node, dearest)) {
            return false;
        }
    }
    return true;
}

/* Whether a segment may join two of the kept waypoints. */
static bool can_join(Thread *thread, size_t first, size_t last) {
    const MazedGrid *grid = thread->grid;
    const Node *path = thread->path;
    size_t from = thread->kept[first];
    size_t to = thread->kept[last];
    thread->work += to - from;
    if (grid_is_uniform(grid)) {
        return line_is_clear(grid, path[from], path[to], INFINITY);
    }
    Node step = path[from + 1] - path[from];
    bool is_straight_run = abs(step) == 1 || abs(step) == grid->pitch;
    double cheapest = INFINITY;
    for (size_t i = from + 1; i <= to; i++) {
        cheapest = grid->costs[path[i]] < cheapest ? grid->costs[path[i]] : cheapest;
        is_straight_run &= path[i] - path[i - 1] == step;
    }
    return is_straight_run || line_is_clear(grid, path[from], path[to], cheapest);
}

static size_t farthest_joined(Thread *thread, size_t anchor) {
    size_t last = thread->kept_count - 1;
    size_t good = anchor + 1;
    size_t bad = last + 1;
    while (good + 1 < bad) {
        size_t doubled = 2 * good - anchor < last ? 2 * good - anchor : last;
        size_t tried = bad > last ? doubled : good + (bad - good) / 2;
        if (can_join(thread, anchor, tried)) {
            good = tried;
        } else {
            bad = tried;
        }
    }
    return good;
}

static MazedStatus pull_once(Thread *thread, StopMeter *meter) {
    size_t last = thread->kept_count - 1;
    size_t count = 1;
    MazedStatus status = MAZED_OK;
    bool sees_the_end = can_join(thread, 0, last);
    for (size_t anchor = 0; anchor < last && status == MAZED_OK;) {
        anchor = sees_the_end ? last : farthest_joined(thread, anchor);
        thread->kept[count++] = thread->kept[anchor];
        status = stop_meter_add(meter, thread->work);
        thread->work = 0;
    }
    thread->kept_count = count;
    return status;
}

MazedStatus smooth_append(const MazedGrid *grid, const MazedRoute *leg, const MazedContext *context,
                          MazedCellList *waypoints) {
    size_t cells = (size_t)leg->length + 1;
    Thread thread = {.grid = grid,
                     .path = scratch_get(context->workspace, &PATH, cells, sizeof(Node)),
                     .kept = scratch_get(context->workspace, &KEPT, cells, sizeof(uint32_t))};
    if (!thread.path || !thread.kept) {
        return MAZED_NO_MEMORY;
    }
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (RouteWalk walk = route_walk(leg); status == MAZED_OK && route_walk_next(&walk);
         thread.kept_count++) {
        thread.path[thread.kept_count] = grid_node(grid, walk.cell);
        thread.kept[thread.kept_count] = (uint32_t)thread.kept_count;
        status = stop_meter_add(&meter, 1);
    }
    size_t before = 0;
    for (int pass = 0; pass < MOST_PASSES && status == MAZED_OK; pass++) {
        if (thread.kept_count > 2 && thread.kept_count != before) {
            before = thread.kept_count;
            status = pull_once(&thread, &meter);
        }
    }
    for (size_t i = waypoints->count ? 1 : 0; i < thread.kept_count && status == MAZED_OK; i++) {
        status = cell_list_push(waypoints, grid_cell(grid, thread.path[thread.kept[i]]));
    }
    return status;
}
