/* A* (Hart, Nilsson and Raphael, 1968) from junction to junction of a rectangle graph.
 *
 * A junction may be wide, so the search keeps a label for each arrival there that no other can
 * match by walking along it. It runs backwards, so that the labels lead along the path in order. */
#include "solver/bitboard/rect_core.h"

#include "base/stop.h"
#include "solver/frontier.h"
#include "solver/workspace.h"

static const ScratchKey LABELS = {"rect labels"};
static const ScratchKey JUNCTIONS = {"rect junctions"};

enum { NO_LABEL = -1, WORK_PER_RECT = 8 };

typedef struct {
    Walker at;
    int32_t back;   /* the rectangle that it came in by */
    int32_t parent; /* the label that it came from */
    int32_t next;   /* at the same junction */
    bool is_beaten;
} Label;

typedef struct {
    uint32_t stamp;
    int32_t first_label;
} Junction;

/* A walk from the goal to where a label can meet it: a junction, or the start. */
typedef struct {
    Walker at;
    int32_t first_rect;
} Approach;

typedef struct {
    int64_t moves;
    int32_t label;
    int32_t first_rect; /* of the approach */
} Meeting;

typedef struct {
    const RectGraph *graph;
    MazedWorkspace *workspace;
    Walker start;
    Walker goal;
    Approach approaches[2];
    Junction *junctions; /* by the number of their first corridor */
    uint32_t stamp;
    Label *labels;
    int32_t label_count;
    size_t label_room;
    int64_t work; /* corridors tried and labels compared */
    Meeting best;
    Frontier frontier;
} Search;

static bool ends_walk(const Search *search, int32_t rect) {
    return rect_is_junction(search->graph, rect) || rect == search->start.rect ||
           rect == search->goal.rect;
}

/* Follows the corridor that begins with `rect`. Returns the last rectangle but one. */
static int32_t walk(const Search *search, Walker *walker, int32_t rect) {
    for (;;) {
        int32_t back = walker->rect;
        walker_step(walker, search->graph, rect);
        if (ends_walk(search, rect)) {
            return back;
        }
        rect = rect_graph_onward(search->graph, back, rect);
    }
}

static int32_t moves_at_least(const Search *search, Walker at) {
    return at.moves + four_way_moves(at.cell, search->goal.cell);
}

static bool reserve(Search *search, int32_t more) {
    size_t count = (size_t)search->label_count + (size_t)more;
    if (count > search->label_room) {
        search->labels =
            scratch_grow(search->workspace, &LABELS, count, sizeof(Label), &search->label_room);
    }
    return search->labels && frontier_reserve(&search->frontier, (size_t)more);
}

/* Drops the labels of a junction that `at` beats. False if one of them is as good. */
static bool compete(Search *search, int32_t *list, Walker at) {
    while (*list != NO_LABEL) {
        Label *rival = &search->labels[*list];
        int32_t apart = four_way_moves(rival->at.cell, at.cell);
        search->work++;
        if (rival->at.moves + apart <= at.moves) {
            return false;
        }
        if (at.moves + apart <= rival->at.moves) {
            rival->is_beaten = true;
            *list = rival->next;
        } else {
            list = &rival->next;
        }
    }
    return true;
}

static inline void arrive(Search *search, Walker at, int32_t back, int32_t parent) {
    int32_t next = NO_LABEL;
    if (rect_is_junction(search->graph, at.rect)) {
        Junction *junction = &search->junctions[search->graph->links[at.rect].link];
        if (junction->stamp != search->stamp) {
            *junction = (Junction){search->stamp, NO_LABEL};
        } else if (!compete(search, &junction->first_label, at)) {
            return;
        }
        next = junction->first_label;
        junction->first_label = search->label_count;
    }
    search->labels[search->label_count] = (Label){at, back, parent, next, false};
    frontier_push(&search->frontier, moves_at_least(search, at), search->label_count++);
}

/* False when out of memory. */
static bool expand(Search *search, int32_t label) {
    const RectGraph *graph = search->graph;
    Walker at = search->labels[label].at;
    RectLinks links = graph->links[at.rect];
    for (const Approach *way = search->approaches; way < search->approaches + 2; way++) {
        int64_t moves = (int64_t)at.moves + four_way_moves(at.cell, way->at.cell) + way->at.moves;
        if (way->at.rect == at.rect && moves < search->best.moves) {
            search->best = (Meeting){moves, label, way->first_rect};
        }
    }
    if (!rect_is_junction(graph, at.rect)) {
        return true;
    }
    if (!reserve(search, links.rank)) {
        return false;
    }
    search->work += links.rank;
    for (int32_t i = 0; i < links.rank; i++) {
        const Corridor *corridor = &graph->corridors[links.link + i];
        MazedCell entry = {corridor->row, col_clamp(at.cell.col, corridor->first, corridor->last)};
        Walker out = {corridor->to,
                      {entry.row + corridor->offset.row, entry.col + corridor->offset.col},
                      at.moves + four_way_moves(at.cell, entry) + corridor->moves};
        arrive(search, out, corridor->back, label);
    }
    return true;
}

static int32_t neighbour(const RectGraph *graph, int32_t rect, int side) {
    return side ? rect_graph_onward(graph, graph->neighbours[rect], rect) : graph->neighbours[rect];
}

/* An end that is not on a junction walks its corridor both ways. */
static void begin(Search *search) {
    const RectGraph *graph = search->graph;
    arrive(search, search->start, NO_RECT, NO_LABEL);
    for (int side = 0; side < 2; side++) {
        Approach *approach = &search->approaches[side];
        *approach = (Approach){search->goal, NO_RECT};
        if (!rect_is_junction(graph, search->goal.rect)) {
            approach->first_rect = neighbour(graph, search->goal.rect, side);
            walk(search, &approach->at, approach->first_rect);
        }
        if (!rect_is_junction(graph, search->start.rect)) {
            Walker at = search->start;
            int32_t back = walk(search, &at, neighbour(graph, at.rect, side));
            arrive(search, at, back, 0);
        }
    }
}

/* Adds the rectangles that walk() would pass. */
static void follow(const Search *search, int32_t previous, int32_t rect, RectTrail *trail) {
    while (rect != NO_RECT) {
        trail->rects[trail->count++] = rect;
        int32_t onward =
            ends_walk(search, rect) ? NO_RECT : rect_graph_onward(search->graph, previous, rect);
        previous = rect;
        rect = onward;
    }
}

static void trace(const Search *search, RectTrail *trail) {
    follow(search, search->goal.rect, search->best.first_rect, trail);
    for (int32_t i = search->best.label; i != NO_LABEL; i = search->labels[i].parent) {
        follow(search, search->labels[i].at.rect, search->labels[i].back, trail);
    }
}

static MazedStatus explore(Search *search, const MazedStop *stop, CoreOutcome *outcome) {
    StopMeter meter = {.stop = stop};
    for (FrontierEntry taken;
         frontier_pop(&search->frontier, &taken) && taken.key < (double)search->best.moves;) {
        int64_t work = search->work;
        if (work > (int64_t)search->graph->rect_count * WORK_PER_RECT) {
            *outcome = CORE_TOO_TANGLED;
            return MAZED_OK;
        }
        if (!search->labels[taken.node].is_beaten && !expand(search, taken.node)) {
            return MAZED_NO_MEMORY;
        }
        MazedStatus status = stop_meter_add(&meter, (uint64_t)(search->work - work));
        if (status != MAZED_OK) {
            return status;
        }
    }
    *outcome = search->best.label == NO_LABEL ? CORE_HAS_NO_PATH : CORE_CROSSED;
    return MAZED_OK;
}

MazedStatus rect_core_cross(const RectGraph *graph, Walker from, Walker to,
                            const MazedContext *context, RectTrail *trail, CoreOutcome *outcome) {
    if (graph->links[from.rect].rank == 0 || graph->links[to.rect].rank == 0) {
        *outcome = CORE_HAS_NO_PATH; /* that rectangle is all that is left of a tree */
        return MAZED_OK;
    }
    Search search = {
        .graph = graph,
        .workspace = context->workspace,
        .start = {to.rect, to.cell, 0},
        .goal = {from.rect, from.cell, 0},
        .best = {INT64_MAX, NO_LABEL, NO_RECT},
    };
    search.junctions =
        scratch_stamped(context->workspace, &JUNCTIONS, (size_t)graph->corridor_count + 1,
                        sizeof(Junction), UINT32_MAX, &search.stamp);
    frontier_init(&search.frontier, context->workspace, moves_at_least(&search, search.start), 0,
                  2.0 * graph->most_moves);
    if (!search.junctions || !reserve(&search, 3)) {
        return MAZED_NO_MEMORY;
    }
    begin(&search);
    MazedStatus status = explore(&search, context->stop, outcome);
    if (status == MAZED_OK && *outcome == CORE_CROSSED) {
        trace(&search, trail);
    }
    return status;
}
