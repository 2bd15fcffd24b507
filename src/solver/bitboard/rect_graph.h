/* A grid with few loops, as a graph of rectangles: each is a run (runs.h), with the equal runs that
 * lie right below it. The graph rests on two facts about four-way paths, which hold for corridors
 * of any width:
 *   - A shortest path never comes back to a rectangle: going straight across would be shorter.
 *   - Given the rectangles to pass, it is never wrong to move sideways only when a wall forces it.
 *
 *     # a a a # b b #      a and b have one link each, so they are dead ends and are filled.
 *     # c c c c c c #      That makes c a dead end, and then d; c is the parent of a and b.
 *     # # # d d # # #
 *     # e e e e e e #      The rest is the core. e and h keep three links: they are junctions.
 *     # f # g g # i #      Rectangles with two links form corridors, here f, g and i. By the second
 *     # f # g g # i #      fact, any corridor can be crossed in one step.
 *     # h h h h h h #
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
    /* In the core, the number of its links there. Below zero once filled, and then lower than
     * its parent's. */
    int32_t rank;
    /* The exclusive or of those that it was last linked to: for a filled one its parent, and in a
     * corridor what turns one neighbour into the other. For a junction, its first corridor. */
    int32_t link;
} RectLinks;

/* One way through. A path goes to the nearest cell of `row` from `first` to `last`, and comes out
 * `moves` later and `offset` further on. */
typedef struct {
    int32_t row;
    int32_t first;
    int32_t last;
    MazedCell offset;
    int32_t moves;
    int32_t to;   /* the junction at its other end */
    int32_t back; /* the last rectangle before that */
} Corridor;

typedef struct {
    int32_t rect_count; /* 0 for a grid that this form does not suit */
    int32_t corridor_count;
    int32_t most_moves;  /* from a cell of a junction to the next junction */
    int32_t *row_starts; /* the first rectangle whose top is in that row or lower */
    Rect *rects;         /* by their top left cells, row by row */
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

static inline int32_t col_clamp(int32_t col, int32_t first, int32_t last) {
    col = col > first ? col : first;
    return col < last ? col : last;
}

static inline int32_t four_way_moves(MazedCell from, MazedCell to) {
    return abs(to.row - from.row) + abs(to.col - from.col);
}

/* The head of a path. */
typedef struct {
    int32_t rect;
    MazedCell cell;
    int32_t moves;
} Walker;

/* Moves to a linked rectangle: up or down to the edge, sideways if need be, and across. */
static inline void walker_step(Walker *walker, const RectGraph *graph, int32_t rect) {
    int32_t lower = rect > walker->rect ? rect : walker->rect;
    MazedCell cell = {graph->rects[lower].top - (rect < walker->rect),
                      col_clamp(walker->cell.col, graph->rects[rect].cols.first,
                                graph->rects[rect].cols.end - 1)};
    *walker = (Walker){rect, cell, walker->moves + four_way_moves(walker->cell, cell)};
}

#endif
