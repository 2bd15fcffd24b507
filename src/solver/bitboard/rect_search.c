/* A leg on a rectangle graph. Both ends climb out of their dead ends until they meet or reach the
 * core, which a search then crosses. That gives the rectangles to pass, and the path follows from
 * them. */

#include <string.h>

#include "base/stop.h"
#include "solver/bitboard/rect_core.h"
#include "solver/bitboard/searches.h"
#include "solver/workspace.h"

static const ScratchKey TRAIL = {"rect trail"};

enum { RECTS_AT_ONCE = 256 };

/* One end of a leg on its way out of the dead ends. */
typedef struct {
    Walker walker; /* its place counts only once the rank is that of the core */
    int32_t rank;
    Waypoint *first;
    Waypoint *last; /* the rectangle that it is in */
    ptrdiff_t step;
} Climber;

static Climber climber_at(const RectGraph *graph, MazedCell cell, Waypoint *first, ptrdiff_t step) {
    int32_t rect = rect_graph_find(graph, cell);
    return (Climber){
        {profile_at(cell.col), cell.row, rect}, graph->links[rect].rank, first, first, step};
}

static inline const DeadEnd *dead_end_of(const RectGraph *graph, int32_t rank) {
    return &graph->dead_ends[graph->rect_count + rank];
}

/* Climbs until its rank is `goal` or more, or it is in the core. */
static void climb(const RectGraph *graph, Climber *climber, int32_t goal) {
    int32_t rank = climber->rank;
    Waypoint *last = climber->last;
    for (goal = int_min(goal, 0); rank < goal; last += climber->step) {
        const DeadEnd *dead_end = dead_end_of(graph, rank++);
        *last = rect_waypoint(dead_end->rect);
        if (dead_end->parent != NO_RECT) {
            climber->walker.place = dead_end->parent;
            rank = graph->links[dead_end->parent].rank;
        }
    }
    *last = rect_waypoint(rank < 0 ? dead_end_of(graph, rank)->rect
                                   : graph->rects[climber->walker.place]);
    climber->rank = rank;
    climber->last = last;
}

/* The walker that has come all the way that it climbed. */
static Walker walker_of(const RectGraph *graph, const Climber *climber) {
    Walker walker = climber->walker;
    for (const Waypoint *at = climber->first; at != climber->last; at += climber->step) {
        const Waypoint *next = at + climber->step;
        walker_cross(&walker, &graph->metric, (Rect){at->run, at->row},
                     (Rect){next->run, next->row});
    }
    return walker;
}

CPU_AVX2 __attribute__((flatten)) static Walker walker_with_avx2(const RectGraph *graph,
                                                                 const Climber *climber) {
    return walker_of(graph, climber);
}

/* The trail leads from the destination to the source. `outcome` is left alone if the ends meet
 * without crossing the core. No rectangle is on a trail twice, so its head and tail share an array.
 */
static MazedStatus find_trail(const RectGraph *graph, const Leg *leg, const MazedContext *context,
                              RectTrail *trail, CoreOutcome *outcome) {
    Waypoint *rects =
        scratch_get(context->workspace, &TRAIL, (size_t)graph->rect_count + 1, sizeof *rects);
    if (!rects) {
        return MAZED_NO_MEMORY;
    }
    Climber head = climber_at(graph, leg->destination, rects, 1);
    Climber tail = climber_at(graph, leg->source, rects + graph->rect_count, -1);
    do {
        climb(graph, &head, tail.rank);
        climb(graph, &tail, head.rank);
    } while (head.rank < int_min(tail.rank, 0));
    *trail = (RectTrail){rects, (int32_t)(head.last - rects) + 1};
    MazedStatus status = MAZED_OK;
    if (head.rank >= 0 && head.walker.place != tail.walker.place) {
        Walker (*walk)(const RectGraph *, const Climber *) =
            cpu_uses_avx2() ? walker_with_avx2 : walker_of;
        status =
            rect_core_cross(graph, walk(graph, &head), walk(graph, &tail), context, trail, outcome);
    }
    memmove(rects + trail->count, tail.last + 1, (size_t)(tail.first - tail.last) * sizeof *rects);
    trail->count += (int32_t)(tail.first - tail.last);
    return status;
}

/* Where a four-way path leaves a rectangle for the one before it on the trail. */
static inline MazedCell exit_from(const Waypoint *rect, int32_t col) {
    return (MazedCell){rect_entry_row(rect[-1].row, rect->row), run_nearest(rect[-1].run, col)};
}

/* A four-way path is that of M, so it is drawn and measured in one pass from the source's end.
 * Moves sideways cannot be predicted, so each is written, and the real ones are kept. */
static MazedStatus draw_straight_trail(const Board *board, RectTrail trail, const Leg *leg,
                                       const MazedStop *stop, MazedRoute *route) {
    MazedCellList *corners = &route->corners;
    const Waypoint *at = trail.rects + trail.count - 1;
    MazedCell pen = leg->source;
    if (at > trail.rects) { /* a turn at the source writes that again */
        MazedCell first = exit_from(at, pen.col);
        corners->count -= first.row == pen.row && first.col != pen.col;
    }
    int64_t moves = 0;
    StopMeter meter = {.stop = stop};
    while (at > trail.rects) {
        int32_t count = int_min((int32_t)(at - trail.rects), RECTS_AT_ONCE);
        MazedStatus status = stop_meter_add(&meter, (uint64_t)count);
        if (status != MAZED_OK ||
            (status = cell_list_reserve(corners, 2 * (size_t)count)) != MAZED_OK) {
            return status;
        }
        MazedCell *corner = corners->cells + corners->count;
        for (const Waypoint *end = at - count; at > end; at--) {
            MazedCell out = exit_from(at, pen.col);
            corner[0] = (MazedCell){out.row, pen.col};
            corner[1] = out;
            corner += out.col != pen.col ? 2 : 0;
            moves += abs(out.row - pen.row) + abs(out.col - pen.col);
            pen = out;
        }
        corners->count = (size_t)(corner - corners->cells);
    }
    moves += abs(leg->destination.row - pen.row) + abs(leg->destination.col - pen.col);
    route_set_moves(route, board->grid, &board->rules, moves, 0);
    MazedStatus status = route_extend(route, (MazedCell){leg->destination.row, pen.col});
    if (status != MAZED_OK) {
        return status;
    }
    return route_extend(route, leg->destination);
}

/* Sends M along the trail, and draws the path back along its way. */
static MazedStatus draw_trail(const RectGraph *graph, RectTrail trail, const Leg *leg,
                              const MazedStop *stop, MazedRoute *route) {
    Waypoint *last = trail.rects;
    int32_t top = last->row;
    int32_t middle = last->middle = leg->destination.col;
    last->row = leg->destination.row;
    while (last + 1 < trail.rects + trail.count) {
        int32_t former_top = top;
        top = (++last)->row;
        last->row = rect_entry_row(former_top, top);
        last->middle = middle = run_nearest(last->run, middle);
    }
    if (last->row != leg->source.row) {
        last[1] = (Waypoint){last->run, leg->source.row, middle};
        last++;
    }
    MazedStatus status =
        profile_trace(&graph->metric, trail.rects, last, &(StopMeter){.stop = stop}, route);
    if (status != MAZED_OK) {
        return status;
    }
    return route_extend(route, leg->destination);
}

MazedStatus rect_search(const Board *board, const Leg *leg, const MazedContext *context,
                        MazedRoute *route, bool *declined) {
    route_clear(route);
    const RectGraph *graph;
    MazedStatus status = rect_graph(board, context, &graph);
    *declined = status == MAZED_OK && graph->rect_count == 0;
    if (status != MAZED_OK || *declined) {
        return status;
    }
    RectTrail trail;
    CoreOutcome outcome = CORE_CROSSED;
    status = find_trail(graph, leg, context, &trail, &outcome);
    *declined = outcome == CORE_TOO_TANGLED;
    if (status != MAZED_OK || outcome != CORE_CROSSED ||
        (status = route_start(route, board->grid, leg->source)) != MAZED_OK) {
        return status;
    }
    if (!metric_has_diagonals(&graph->metric)) {
        return draw_straight_trail(board, trail, leg, context->stop, route);
    }
    status = draw_trail(graph, trail, leg, context->stop, route);
    route_measure(route, board->grid, &board->rules);
    return status;
}
