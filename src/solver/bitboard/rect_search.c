/* A leg on a rectangle graph. Both ends climb out of their dead ends until they meet or reach the
 * core, which a search then crosses. That gives the rectangles to pass, and the path follows from
 * them. */
#include "solver/bitboard/rect_search.h"

#include <string.h>

#include "base/stop.h"
#include "solver/bitboard/rect_core.h"
#include "solver/workspace.h"

static const ScratchKey TRAIL = {"rect trail"};
static const ScratchKey WAYPOINTS = {"rect waypoints"};

static Walker walker_at(const RectGraph *graph, MazedCell cell) {
    return (Walker){profile_at(cell.col), cell.row, rect_graph_find(graph, cell)};
}

/* The source's rectangles fill `head` forwards, and the destination's fill `tail` backwards. Each
 * ends with the rectangle where it stopped. */
static void climb(const RectGraph *graph, RectTrail *head, RectTrail *tail) {
    const RectLinks *links = graph->links;
    int32_t *front = head->rects;
    int32_t *back = tail->rects;
    for (int32_t from = *front, to = *back; links[from].rank != links[to].rank;) {
        if (links[from].rank < links[to].rank && links[from].rank < 0) {
            *++front = from = links[from].link;
        } else if (links[to].rank < 0) {
            *--back = to = links[to].link;
        } else {
            break;
        }
    }
    head->count += (int32_t)(front - head->rects);
    *tail = (RectTrail){back, tail->count + (int32_t)(tail->rects - back)};
}

/* Leaves `outcome` alone if the ends meet without crossing the core. No rectangle is on a trail
 * twice, so its head and tail share one array. */
static MazedStatus find_trail(const RectGraph *graph, Walker from, Walker to,
                              const MazedContext *context, RectTrail *trail, CoreOutcome *outcome) {
    int32_t *room =
        scratch_get(context->workspace, &TRAIL, (size_t)graph->rect_count + 1, sizeof *room);
    if (!room) {
        return MAZED_NO_MEMORY;
    }
    *trail = (RectTrail){room, 1};
    RectTrail tail = {room + graph->rect_count, 1};
    trail->rects[0] = from.place;
    tail.rects[0] = to.place;
    climb(graph, trail, &tail);
    MazedStatus status = MAZED_OK;
    if (trail->rects[trail->count - 1] != tail.rects[0]) {
        for (int32_t i = 1; i < trail->count; i++) {
            walker_step(&from, graph, trail->rects[i]);
        }
        for (int32_t i = tail.count - 2; i >= 0; i--) {
            walker_step(&to, graph, tail.rects[i]);
        }
        status = rect_core_cross(graph, from, to, context, trail, outcome);
    }
    memmove(trail->rects + trail->count, tail.rects + 1, (size_t)(tail.count - 1) * sizeof *room);
    trail->count += tail.count - 1;
    return status;
}

/* Sends M from the destination to the source, and draws the path back along its way. */
static MazedStatus draw_trail(const RectGraph *graph, RectTrail trail, const Leg *leg,
                              const MazedContext *context, MazedRoute *route) {
    Waypoint *first =
        scratch_get(context->workspace, &WAYPOINTS, (size_t)trail.count + 1, sizeof *first);
    if (!first) {
        return MAZED_NO_MEMORY;
    }
    const int32_t *rect = &trail.rects[trail.count - 1];
    Waypoint *last = first;
    Waypoint at = *last =
        (Waypoint){graph->rects[*rect].cols, leg->destination.row, leg->destination.col};
    for (; rect > trail.rects; rect--) {
        Run run = graph->rects[rect[-1]].cols;
        at = *++last =
            (Waypoint){run, rect_entry_row(graph, *rect, rect[-1]), run_nearest(run, at.middle)};
    }
    if (at.row != leg->source.row) {
        *++last = (Waypoint){at.run, leg->source.row, at.middle};
    }
    MazedStatus status =
        profile_trace(&graph->metric, first, last, &(StopMeter){.stop = context->stop}, route);
    return status == MAZED_OK ? route_extend(route, leg->destination) : status;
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
    status = find_trail(graph, walker_at(graph, leg->source), walker_at(graph, leg->destination),
                        context, &trail, &outcome);
    *declined = outcome == CORE_TOO_TANGLED;
    if (status != MAZED_OK || outcome != CORE_CROSSED ||
        (status = route_start(route, board->grid, leg->source)) != MAZED_OK) {
        return status;
    }
    status = draw_trail(graph, trail, leg, context, route);
    route_measure(route, board->grid, &board->rules);
    return status;
}
