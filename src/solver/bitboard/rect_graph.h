/* A grid with few loops, as a graph of rectangles: each is a run (profile.h), with the equal runs
 * that lie right below it.
 *
 *     # a a a # b b #      a and b have one link each, so they are dead ends and are filled.
 *     # c c c c c c #      That makes c a dead end, and then d; c is the parent of a and b.
 *     # # # d d # # #
 *     # e e e e e e #      The rest is the core. e and h keep three links: they are junctions.
 *     # f # g g # i #      Rectangles with two links form corridors, here f, g and i. A corridor
 * pushes # f # g g # i #      each walker as one door would, so it can be crossed in one step. # h
 * h h h h h #
 *
 * A perfect maze is filled up to a single rectangle. */
#ifndef MAZED_SOLVER_BITBOARD_RECT_GRAPH_H
#define MAZED_SOLVER_BITBOARD_RECT_GRAPH_H

#include "mazed/context.h"
#include "solver/bitboard/runs.h"
#include "solver/board.h"

enum { NO_RECT = -1 };

/* It bounds the search for the rectangle of a cell. */
enum { RECT_MAX_HEIGHT = 64 };

/* Where it ends is never needed: a link downward lies just above the top of the other. */
typedef struct {
    Run cols;
    int32_t top;
} Rect;

typedef struct {
    /* In the core, the number of its links there. Once filled, its place in `dead_ends`, counted
     * back from their end, and so below zero and below its parent's. */
    int32_t rank;
    /* In a corridor, the exclusive or of its two neighbours, which turns one into the other. For a
     * junction, its first corridor. */
    int32_t link;
} RectLinks;

/* A copy of a filled rectangle. Most lie right before their parent's, so that a climb through a
 * large maze reads memory in order. */
typedef struct {
    Rect rect;
    int32_t parent; /* NO_RECT if that is the next one */
} DeadEnd;

/* One way through. Each walker goes to the nearest cell of `row` from `first` to `last`, and comes
 * out `moves` later and `offset` columns further on. */
typedef struct {
    Lanes first;
    Lanes last;
    Lanes offset;
    Lanes moves;
    int32_t row;
    int32_t out_row;
    int32_t via;  /* its first rectangle */
    int32_t to;   /* the junction at its other end */
    int32_t back; /* the last rectangle before that */
} Corridor;

typedef struct {
    int32_t rect_count; /* 0 for a grid that this form does not suit */
    int32_t corridor_count;
    Metric metric;
    int32_t *row_starts; /* the first rectangle whose top is in that row or lower */
    Rect *rects;         /* by their top left cells, row by row */
    DeadEnd *dead_ends;  /* with room for `rect_count` */
    RectLinks *links;
    int32_t *neighbours; /* one of the two, for each in a corridor; absent if there is no core */
    Corridor *corridors;
} RectGraph;

MazedStatus rect_graph(const Board *board, const MazedContext *context, const RectGraph **graph);

/* The rectangle of an open cell. */
int32_t rect_graph_find(const RectGraph *graph, MazedCell cell);

static inline bool rect_is_junction(const RectGraph *graph, int32_t rect) {
    return graph->links[rect].rank > 2;
}

/* The one after `rect` in a corridor, coming from `previous`. */
static inline int32_t rect_graph_onward(const RectGraph *graph, int32_t previous, int32_t rect) {
    return graph->links[rect].link ^ previous;
}

/* The row in which a path enters a rectangle from one that is linked to it, given their tops. */
static inline int32_t rect_entry_row(int32_t from_top, int32_t top) {
    return int_max(from_top - 1, top);
}

static inline void walker_cross(Walker *walker, const Metric *metric, Rect from, Rect to) {
    int32_t row = rect_entry_row(from.top, to.top);
    Profile profile = profile_carried(metric, walker->profile, abs(row - walker->row) - 1);
    walker->profile = profile_crossed(metric, profile, from.cols, to.cols);
    walker->row = row;
}

/* Moves to a linked rectangle. */
static inline void walker_step(Walker *walker, const RectGraph *graph, int32_t rect) {
    walker_cross(walker, &graph->metric, graph->rects[walker->place], graph->rects[rect]);
    walker->place = rect;
}

#endif
