/* A leg on a rectangle graph. Both ends climb out of their dead ends until they meet or reach the
 * core, which a search then crosses. That gives the rectangles to pass, and the path follows from
 * them. */
#include "solver/bitboard/rect_search.h"

#include <string.h>

#include "base/stop.h"
#include "grid/segment.h"
#include "solver/bitboard/rect_core.h"
#include "solver/workspace.h"

static const ScratchKey TRAIL = {"rect trail"};

enum { STEPS_AT_ONCE = 256 };

static Walker walker_at(const RectGraph *graph, MazedCell cell) {
    return (Walker){rect_graph_find(graph, cell), cell, 0};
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
    trail->rects[0] = from.rect;
    tail.rects[0] = to.rect;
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

/* Steps through `rects`, and returns how many corners it wrote: two for each move sideways. Those
 * are hard to predict, so it writes them at every step and keeps the real ones. */
static size_t draw(const RectGraph *graph, const int32_t *rects, int32_t count, Walker *pen,
                   MazedCell *restrict corners) {
    Walker walker = *pen;
    size_t written = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t down = rects[i] > walker.rect ? 1 : -1;
        int32_t col = walker.cell.col;
        walker_step(&walker, graph, rects[i]);
        corners[written] = (MazedCell){walker.cell.row - down, col};
        corners[written + 1] = (MazedCell){walker.cell.row - down, walker.cell.col};
        written += col != walker.cell.col ? 2 : 0;
    }
    *pen = walker;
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

static MazedStatus draw_trail(const RectGraph *graph, RectTrail trail, const Leg *leg, Walker *pen,
                              const MazedStop *stop, MazedRoute *route) {
    MazedStatus status = leg->want_path ? route_extend(route, leg->source) : MAZED_OK;
    StopMeter meter = {.stop = stop};
    for (int32_t done = 1; status == MAZED_OK && done < trail.count; done += STEPS_AT_ONCE) {
        MazedCell corners[2 * STEPS_AT_ONCE];
        int32_t steps = trail.count - done < STEPS_AT_ONCE ? trail.count - done : STEPS_AT_ONCE;
        size_t count = draw(graph, trail.rects + done, steps, pen, corners);
        status = leg->want_path ? add_corners(route, corners, count) : MAZED_OK;
        status = status == MAZED_OK ? stop_meter_add(&meter, STEPS_AT_ONCE) : status;
    }
    if (status == MAZED_OK && leg->want_path) {
        status = route_extend(route, pen->cell);
        status = status == MAZED_OK
                     ? route_add_segment(MAZED_DIAGONAL_NEVER, pen->cell, leg->destination, route)
                     : status;
    }
    return status;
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
    Walker pen = walker_at(graph, leg->source);
    Walker to = walker_at(graph, leg->destination);
    RectTrail trail;
    CoreOutcome outcome = CORE_CROSSED;
    status = find_trail(graph, pen, to, context, &trail, &outcome);
    *declined = outcome == CORE_TOO_TANGLED;
    if (status != MAZED_OK || outcome != CORE_CROSSED) {
        return status;
    }
    status = draw_trail(graph, trail, leg, &pen, context->stop, route);
    route_set_moves(route, board->grid, &board->rules,
                    pen.moves + four_way_moves(pen.cell, to.cell), 0);
    return status;
}
