/* The search of junctions.h across the core of a rectangle graph. It runs backwards, so that the
 * labels lead along the path in order. A Passage's `first` is the rectangle that it came in by, and
 * for the best one, `last` is that by which the goal's walk set out. */
#include "solver/bitboard/rect_core.h"

enum { WORK_PER_RECT = 8 };

/* A walk from the goal to where a label can meet it: a junction, or the start. */
typedef struct {
    Walker at;
    int32_t first_rect;
} Approach;

typedef struct {
    JunctionSearch *junctions;
    const RectGraph *graph;
    Walker start;
    Walker goal;
    Approach approaches[2];
} CoreSearch;

static bool ends_walk(const CoreSearch *search, int32_t rect) {
    return rect_is_junction(search->graph, rect) || rect == search->start.place ||
           rect == search->goal.place;
}

/* Follows the corridor that begins with `rect`. Returns the last rectangle but one. */
static int32_t walk(const CoreSearch *search, Walker *walker, int32_t rect) {
    for (;;) {
        int32_t back = walker->place;
        walker_step(walker, search->graph, rect);
        if (ends_walk(search, rect)) {
            return back;
        }
        rect = rect_graph_onward(search->graph, back, rect);
    }
}

/* Without diagonals only M counts, and the search waits less for it outside a vector. */
SPECIALISED Profile pass_corridor(const Metric *metric, const Walker *at,
                                  const Corridor *corridor) {
    int32_t rows = abs(corridor->row - at->row);
    if (!metric_has_diagonals(metric)) {
        int32_t from = at->profile.cols[0];
        int32_t col = int_min(int_max(from, corridor->first[0]), corridor->last[0]);
        return (Profile){{col + corridor->offset[0]},
                         {at->profile.moves[0] + rows + abs(col - from) + corridor->moves[0]}};
    }
    Profile profile = profile_between(profile_carried(metric, at->profile, rows), corridor->first,
                                      corridor->last);
    return (Profile){profile.cols + corridor->offset, profile.moves + corridor->moves};
}

SPECIALISED void expand(CoreSearch *search, const Metric *metric, int32_t label) {
    const RectGraph *graph = search->graph;
    JunctionSearch *junctions = search->junctions;
    Walker at = junctions->labels[label].at;
    for (const Approach *way = search->approaches; way < search->approaches + 2; way++) {
        if (way->at.place == at.place) {
            junctions_finish(junctions, at, way->at, (Passage){label, NO_RECT, way->first_rect});
        }
    }
    RectLinks links = graph->links[at.place];
    int32_t count = rect_is_junction(graph, at.place) ? links.rank : 0;
    int32_t back = junctions->labels[label].way.first;
    junctions_spend(junctions, count);
    for (int32_t i = 0; i < count; i++) {
        const Corridor *corridor = &graph->corridors[links.link + i];
        if (corridor->via == back) {
            continue;
        }
        Walker out = {pass_corridor(metric, &at, corridor), corridor->out_row, corridor->to};
        junctions_arrive_by(junctions, metric, out, (Passage){label, corridor->back, NO_RECT});
    }
}

static int32_t neighbour(const RectGraph *graph, int32_t rect, int side) {
    return side ? rect_graph_onward(graph, graph->neighbours[rect], rect) : graph->neighbours[rect];
}

/* An end that is not on a junction walks its corridor both ways. */
SPECIALISED void explore(CoreSearch *search, const Metric *metric) {
    const RectGraph *graph = search->graph;
    JunctionSearch *junctions = search->junctions;
    for (int side = 0; side < 2; side++) {
        Approach *approach = &search->approaches[side];
        *approach = (Approach){search->goal, NO_RECT};
        if (!rect_is_junction(graph, search->goal.place)) {
            approach->first_rect = neighbour(graph, search->goal.place, side);
            walk(search, &approach->at, approach->first_rect);
        }
        if (!rect_is_junction(graph, search->start.place)) {
            Walker at = search->start;
            int32_t back = walk(search, &at, neighbour(graph, at.place, side));
            junctions_arrive_by(junctions, metric, at, (Passage){0, back, NO_RECT});
        }
    }
    for (int32_t label; (label = junctions_take(junctions)) != NO_LABEL;) {
        expand(search, metric, label);
    }
}

CPU_AVX2 __attribute__((flatten)) static void explore_with_avx2(CoreSearch *search) {
    if (metric_has_diagonals(&search->graph->metric)) {
        explore(search, &search->graph->metric);
    } else {
        explore(search, &FOUR_WAY_METRIC);
    }
}

/* Adds the rectangles that walk() would pass. */
static void follow(const CoreSearch *search, int32_t previous, int32_t rect, RectTrail *trail) {
    Waypoint *next = trail->rects + trail->count; /* the count itself would alias the stores */
    while (rect != NO_RECT) {
        *next++ = rect_waypoint(search->graph->rects[rect]);
        int32_t onward =
            ends_walk(search, rect) ? NO_RECT : rect_graph_onward(search->graph, previous, rect);
        previous = rect;
        rect = onward;
    }
    trail->count = (int32_t)(next - trail->rects);
}

static void trace(const CoreSearch *search, RectTrail *trail) {
    const Label *labels = search->junctions->labels;
    Passage best = search->junctions->best_way;
    follow(search, search->goal.place, best.last, trail);
    for (int32_t i = best.from; i != NO_LABEL; i = labels[i].way.from) {
        follow(search, labels[i].at.place, labels[i].way.first, trail);
    }
}

MazedStatus rect_core_cross(const RectGraph *graph, Walker from, Walker to,
                            const MazedContext *context, RectTrail *trail, CoreOutcome *outcome) {
    *outcome = CORE_HAS_NO_PATH;
    if (graph->links[from.place].rank == 0 || graph->links[to.place].rank == 0) {
        return MAZED_OK; /* that rectangle is all that is left of a tree */
    }
    Frontier frontier;
    JunctionSearch junctions = {.metric = graph->metric,
                                .goal = from,
                                .best = INFINITY,
                                .frontier = &frontier,
                                .work_left = (int64_t)graph->rect_count * WORK_PER_RECT,
                                .workspace = context->workspace,
                                .meter = {.stop = context->stop}};
    if (!junctions_begin(&junctions, to, (Passage){NO_LABEL, NO_RECT, NO_RECT},
                         graph->corridor_count)) {
        return MAZED_NO_MEMORY;
    }
    CoreSearch search = {.junctions = &junctions, .graph = graph, .start = to, .goal = from};
    if (cpu_uses_avx2()) {
        explore_with_avx2(&search);
    } else {
        explore(&search, &graph->metric);
    }
    if (junctions_gave_up(&junctions)) {
        *outcome = CORE_TOO_TANGLED;
    } else if (junctions.status == MAZED_OK && junctions.best_way.from != NO_LABEL) {
        *outcome = CORE_CROSSED;
        trace(&search, trail);
    }
    return junctions.status;
}
