/* A leg on a run graph. Both ends climb out of their dead ends until they meet or reach the core,
 * which a search then crosses. That gives the runs to pass, and the path follows from them. */
#include "solver/bitboard/run_search.h"

#include <string.h>

#include "base/stop.h"
#include "solver/bitboard/run_core.h"
#include "solver/workspace.h"

static const ScratchKey TRAIL = {"run trail"};

enum { STEPS_AT_ONCE = 256 };

static Walker walker_at(const RunGraph *graph, const MazedGrid *grid, MazedCell cell) {
    Node node = grid_node(grid, cell);
    return (Walker){run_graph_find(graph, node), node, 0};
}

/* The source's runs fill `head` forwards, and the destination's fill `tail` backwards. Each ends
 * with the run where it stopped. */
static void climb(const RunGraph *graph, RunTrail *head, RunTrail *tail) {
    const Run *runs = graph->runs;
    int32_t *front = head->runs;
    int32_t *back = tail->runs;
    for (int32_t from = *front, to = *back; runs[from].rank != runs[to].rank;) {
        if (runs[from].rank < runs[to].rank && runs[from].rank < 0) {
            *++front = from = runs[from].link;
        } else if (runs[to].rank < 0) {
            *--back = to = runs[to].link;
        } else {
            break;
        }
    }
    head->count += (int32_t)(front - head->runs);
    *tail = (RunTrail){back, tail->count + (int32_t)(tail->runs - back)};
}

/* Leaves `outcome` alone if the ends meet without crossing the core. No run is on a trail twice,
 * so its head and tail share one array. */
static MazedStatus find_trail(const RunGraph *graph, Walker from, Walker to,
                              const MazedContext *context, RunTrail *trail, CoreOutcome *outcome) {
    int32_t *room =
        scratch_get(context->workspace, &TRAIL, (size_t)graph->run_count + 1, sizeof *room);
    if (!room) {
        return MAZED_NO_MEMORY;
    }
    *trail = (RunTrail){room, 1};
    RunTrail tail = {room + graph->run_count, 1};
    trail->runs[0] = from.run;
    tail.runs[0] = to.run;
    climb(graph, trail, &tail);
    MazedStatus status = MAZED_OK;
    if (trail->runs[trail->count - 1] != tail.runs[0]) {
        for (int32_t i = 1; i < trail->count; i++) {
            walker_step(&from, graph, trail->runs[i]);
        }
        for (int32_t i = tail.count - 2; i >= 0; i--) {
            walker_step(&to, graph, tail.runs[i]);
        }
        status = run_core_cross(graph, from, to, context, trail, outcome);
    }
    memmove(trail->runs + trail->count, tail.runs + 1, (size_t)(tail.count - 1) * sizeof *room);
    trail->count += tail.count - 1;
    return status;
}

/* Draws a path as it walks. */
typedef struct {
    Walker walker;
    MazedCell cell;
} Pen;

/* Steps through `runs`, and returns how many corners it wrote: two for each move sideways. Those
 * are hard to predict, so it writes them at every step and keeps the real ones. */
static size_t draw(const RunGraph *graph, const int32_t *runs, int32_t count, Pen *pen,
                   MazedCell *restrict corners) {
    Walker walker = pen->walker;
    MazedCell cell = pen->cell;
    size_t written = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t down = runs[i] > walker.run ? 1 : -1;
        int32_t sideways = walker_step(&walker, graph, runs[i]);
        corners[written] = cell;
        cell.col += sideways;
        corners[written + 1] = cell;
        cell.row += down;
        written += sideways ? 2 : 0;
    }
    *pen = (Pen){walker, cell};
    return written;
}

/* Only the first can be other than a real turn: it may be the source again. */
static MazedStatus add_corners(MazedRoute *route, const MazedCell *corners, size_t count) {
    MazedCellList *list = &route->corners;
    if (count > 0) {
        list->count -= cell_equal(list->cells[list->count - 1], corners[0]);
        if (cell_list_reserve(list, count) != MAZED_OK) {
            return MAZED_NO_MEMORY;
        }
        memcpy(list->cells + list->count, corners, count * sizeof *corners);
        list->count += count;
    }
    return MAZED_OK;
}

static MazedStatus draw_trail(const RunGraph *graph, RunTrail trail, const Leg *leg, Pen *pen,
                              const MazedStop *stop, MazedRoute *route) {
    MazedStatus status = leg->want_path ? route_extend(route, leg->source) : MAZED_OK;
    StopMeter meter = {.stop = stop};
    for (int32_t done = 1; status == MAZED_OK && done < trail.count; done += STEPS_AT_ONCE) {
        MazedCell corners[2 * STEPS_AT_ONCE];
        int32_t steps = trail.count - done < STEPS_AT_ONCE ? trail.count - done : STEPS_AT_ONCE;
        size_t count = draw(graph, trail.runs + done, steps, pen, corners);
        status = leg->want_path ? add_corners(route, corners, count) : MAZED_OK;
        status = status == MAZED_OK ? stop_meter_add(&meter, STEPS_AT_ONCE) : status;
    }
    if (status == MAZED_OK && leg->want_path) {
        status = route_extend(route, pen->cell);
        status = status == MAZED_OK ? route_extend(route, leg->destination) : status;
    }
    return status;
}

MazedStatus run_search(const Board *board, const Leg *leg, const MazedContext *context,
                       MazedRoute *route, bool *declined) {
    route_clear(route);
    const RunGraph *graph = run_graph(board);
    *declined = graph && graph->run_count == 0;
    if (!graph || *declined) {
        return graph ? MAZED_OK : MAZED_NO_MEMORY;
    }
    Pen pen = {walker_at(graph, board->grid, leg->source), leg->source};
    Walker to = walker_at(graph, board->grid, leg->destination);
    RunTrail trail;
    CoreOutcome outcome = CORE_CROSSED;
    MazedStatus status = find_trail(graph, pen.walker, to, context, &trail, &outcome);
    *declined = outcome == CORE_TOO_TANGLED;
    if (status != MAZED_OK || outcome != CORE_CROSSED) {
        return status;
    }
    status = draw_trail(graph, trail, leg, &pen, context->stop, route);
    route_set_moves(route, board->grid, &board->rules,
                    pen.walker.moves + abs(to.node - pen.walker.node), 0);
    return status;
}
