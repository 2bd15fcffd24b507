/* A grid with few loops, as a graph of its runs. A run is a row of open cells from wall to wall,
 * and two runs are linked where one lies on the other. The graph rests on two facts about
 * four-way paths, which hold for corridors of any width:
 *   - A shortest path never comes back to a run: going straight along it would be shorter.
 *   - Given the runs to pass, it is never wrong to move sideways only when a wall forces it.
 *
 *     # a a a # b b #      a and b have one link each, so they are dead ends and are filled.
 *     # c c c c c c #      That makes c a dead end, and then d; c is the parent of a and b.
 *     # # # d d # # #
 *     # e e e e e e #      The rest is the core. e and h keep three links: they are junctions.
 *     # f # g g # i #      Runs with two links form corridors, here f, g and i. By the second
 *     # h h h h h h #      fact, any corridor can be crossed in one step.
 *
 * A perfect maze is filled up to a single run. */
#ifndef MAZED_SOLVER_BITBOARD_RUN_GRAPH_H
#define MAZED_SOLVER_BITBOARD_RUN_GRAPH_H

#include "solver/board.h"

enum { NO_RUN = -1 };

typedef struct {
    Node first;
    Node last;
    /* In the core, the number of its links there. Below zero once filled, and then lower than
     * its parent's. */
    int32_t rank;
    /* The exclusive or of the runs that it was last linked to: for a filled run its parent, and in
     * a corridor what turns one neighbour into the other. For a junction, its first corridor. */
    int32_t link;
} Run;

/* One way through. A path goes along the junction to the nearest node from `first` to `last`,
 * and comes out `moves` later and `offset` nodes further on. */
typedef struct {
    Node first;
    Node last;
    Node offset;
    int32_t moves;
    int32_t to;   /* the junction at its other end */
    int32_t back; /* the last run before that */
} Corridor;

typedef struct {
    int32_t pitch;
    int32_t run_count; /* 0 for a grid that this form does not suit */
    int32_t corridor_count;
    int32_t most_moves; /* of any corridor */
    Run *runs;          /* in the order of their nodes */
    Corridor *corridors;
} RunGraph;

/* 0 for a grid with many loops. */
int32_t run_count_if_few_loops(const MazedGrid *grid);

/* NULL when out of memory. */
const RunGraph *run_graph(const Board *board);

/* The first run that ends at or after `node`; run_count if there is none. */
int32_t run_graph_find(const RunGraph *graph, Node node);

/* Lists the runs of the core that are linked to `run`. Begin with NO_RUN as `previous`. */
int32_t run_graph_next_link(const RunGraph *graph, int32_t run, int32_t previous);

static inline bool run_is_junction(const Run *run) {
    return run->rank > 2;
}

static inline Node node_clamp(Node node, Node first, Node last) {
    node = node > first ? node : first;
    return node < last ? node : last;
}

/* The head of a path. */
typedef struct {
    int32_t run;
    Node node;
    int32_t moves;
} Walker;

/* Moves to a linked run. Returns how far to the right it had to go first. */
static inline int32_t walker_step(Walker *walker, const RunGraph *graph, int32_t run) {
    Node straight_on = walker->node + (run > walker->run ? graph->pitch : -graph->pitch);
    Node node = node_clamp(straight_on, graph->runs[run].first, graph->runs[run].last);
    *walker = (Walker){run, node, walker->moves + 1 + abs(node - straight_on)};
    return node - straight_on;
}

/* The run after `run` in a corridor, coming from `previous`. */
static inline int32_t run_graph_onward(const RunGraph *graph, int32_t previous, int32_t run) {
    return graph->runs[run].link ^ previous;
}

#endif
