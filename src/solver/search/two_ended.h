/* A search from both ends of a leg at once (Pohl, "Bi-directional search", 1971), on any board.
 *
 * A potential steers it. The source's side adds a node's potential to its key and the other side
 * takes as much off, which keeps the two consistent (Ikeda and others, "A Fast Algorithm for
 * Finding Better Routes by AI Search Techniques", 1994). So the cheapest route is known once the
 * least keys of the two sides add up to its cost. */
#ifndef MAZED_SOLVER_SEARCH_TWO_ENDED_H
#define MAZED_SOLVER_SEARCH_TWO_ENDED_H

#include "solver/solver.h"

/* A table of potentials holds this for 0, and 0 for a node that has not been worked out. */
enum { POTENTIAL_ZERO = 1 << 17 };

/* Keys and potentials are measured in buckets of the queue. No move may lower the potential by more
 * than it costs, and no route by a bucket more. With neither kind it is Dijkstra's algorithm. */
typedef struct {
    double buckets_per_cost;
    /* A potential that changes at one rate, for a plain board. No move may be left free. */
    double rise_per_row;
    double rise_per_col;
    /* Or a table by node, in half buckets, and the function that fills it in around a node. */
    const int32_t *potentials;
    void (*find_potentials)(void *finder, Node node);
    void *finder;
    int64_t work; /* how many nodes it may yet expand. It is negative if the search gave up */
} Guidance;

/* As a Solve function, unless it gives up. */
MazedStatus two_ended_solve(const Board *board, const Leg *leg, Guidance *guidance,
                            const MazedContext *context, MazedRoute *route);

/* For a plain board with several costs, as MAZED_ASTAR or MAZED_DIJKSTRA. It declines any other
 * board, and a leg for which a search from one end is the better. */
MazedStatus terrain_solve(MazedAlgorithm method, const Board *board, const Leg *leg,
                          const MazedContext *context, MazedRoute *route, bool *declined);

#endif
