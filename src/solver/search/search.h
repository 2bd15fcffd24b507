/* A search that settles cells outward from any number of origins, and leaves the cost of each to be
 * read. Tables, fields and every choice among cells are made from it. On any board it is general.c;
 * on a plain one, breadth_first.c and best_first.c do the same work faster. */
#ifndef MAZED_SOLVER_SEARCH_SEARCH_H
#define MAZED_SOLVER_SEARCH_SEARCH_H

#include <math.h>

#include "grid/tolerance.h"
#include "solver/expansion/expansion.h"
#include "solver/solver.h"

/* Walls among the origins and goals are passed over, and cells may repeat. */
typedef struct {
    /* MAZED_DIJKSTRA; MAZED_ASTAR, for one origin and some goals; or MAZED_BFS, which on a
     * plain board takes only straight moves, all at the grid's least cost. */
    MazedAlgorithm method;
    MazedCells origins;
    bool toward_origins;  /* the cost to the nearest origin, not from it */
    MazedCells goals;     /* it ends once they are settled; with none, it fills all it can reach */
    bool nearest_goal;    /* it ends once every cheapest route to any goal is settled */
    bool goal_costs_only; /* no other cost will be read, so `bfs` need not store it */
    bool has_max_cost;
    double max_cost;
    double goal_slack;   /* with nearest_goal: routes that cost so much more are settled too */
    size_t most_settled; /* unless 0, a search of a board that is not plain ends after so many */
} SearchPlan;

/* On such a board `bfs` is tuned too, whatever bars its moves, if only goals' costs are read. */
enum { BOARD_EVEN_STEPS = BOARD_ADJACENT | BOARD_ONE_COST | BOARD_STRAIGHT_ONLY };

/* The bits of a node's mark. */
enum {
    MARK_FRESH = 1,     /* open, and not yet in a wave of `bfs` */
    MARK_WAY_SHIFT = 1, /* the Direction of the step, away from the origin, that reached it */
    MARK_WAY = 7 << MARK_WAY_SHIFT,
    /* On a plain board `bfs` needs only two bits for that, and keeps its count of moves modulo 4.
     */
    MARK_LEVEL_SHIFT = 3,
    MARK_LEVEL = 3 << MARK_LEVEL_SHIFT,
    MARK_SETTLED = 1 << 5,
    MARK_GOAL = 1 << 6,
    MARK_ORIGIN = 1 << 7,
};

/* Marks and costs are reset a block of 64 nodes at a time, as the search comes near. So a short
 * search costs little on a large map, and the inner loops compare no stamps. */
enum { BLOCK_SHIFT = 6, BLOCK_NODES = 1 << BLOCK_SHIFT };

/* How the search came to a node: from a node nearer the origins, by a move that the unit makes in
 * this way. */
typedef struct {
    Node from;
    Way way;
} Arrival;

/* It lives in the workspace, until the next search there. */
typedef struct {
    const Board *board;
    uint8_t *marks; /* NULL for a method that keeps none */
    double *costs;
    uint16_t *blocks; /* `reset` once a block is, and one more once all its neighbours are too */
    unsigned reset;
    /* Unless it has levels, costs are reset too: to INFINITY on open nodes, and on walls to
     * -INFINITY, which nothing improves on. */
    bool has_levels;
    bool toward_origins;
    Arrival *arrivals; /* by node; NULL where the marks tell */
    size_t goals_left;
    double limit; /* nothing more expensive is settled */
} SearchTree;

/* run.c: the caller then reads `search`. */
MazedStatus search_run(const Board *board, const SearchPlan *plan, const MazedContext *context,
                       SearchTree *search);

static inline bool search_was_reset(const SearchTree *search, Node node) {
    return search->blocks[node >> BLOCK_SHIFT] >= search->reset;
}

static inline bool search_has_settled(const SearchTree *search, Node node) {
    return search_was_reset(search, node) && search->marks[node] & MARK_SETTLED;
}

/* INFINITY unless the node was settled. */
static inline double search_cost(const SearchTree *search, Node node) {
    return search_has_settled(search, node) ? search->costs[node] : INFINITY;
}

static inline double search_cell_cost(const SearchTree *search, MazedCell cell) {
    return search_cost(search, grid_node(search->board->grid, cell));
}

static inline bool search_is_origin(const SearchTree *search, Node node) {
    return search->marks[node] & MARK_ORIGIN;
}

/* Where the search has levels: whether `near`, a neighbour of the settled node `far`, is a move
 * nearer the origins. */
static inline bool search_is_level_before(const SearchTree *search, Node near, Node far) {
    unsigned wanted = ((search->marks[far] - (1 << MARK_LEVEL_SHIFT)) & MARK_LEVEL) | MARK_SETTLED;
    return (search->marks[near] & (MARK_LEVEL | MARK_SETTLED)) == wanted;
}

/* For a settled node other than an origin. */
static inline Arrival search_arrival(const SearchTree *search, Node node) {
    if (search->arrivals) {
        return search->arrivals[node];
    }
    unsigned way = search->has_levels ? MARK_WAY & ~MARK_LEVEL : MARK_WAY;
    Direction outward = (Direction)((search->marks[node] & way) >> MARK_WAY_SHIFT);
    return (Arrival){node - direction_offset(search->board->grid, outward),
                     search->toward_origins ? direction_opposite(outward) : outward};
}

/* The first block from `block` on that may hold settled nodes, or the number of blocks. */
size_t search_next_block(const SearchTree *search, size_t block);

/* A bit for each settled node of a block. */
uint64_t search_settled_bits(const SearchTree *search, size_t block);

/* The route from the nearest origin to `end`, or no route if that was not settled. The search ran
 * from its origins. After a failure it cannot be read again. */
MazedStatus search_trace(const SearchTree *search, MazedCell end, const MazedStop *stop,
                         MazedRoute *route);

/* The rest is for the methods. Each starts with the goals marked and the origins reset. */

/* Takes the arrays of `count` trees from the workspace, with no block reset. False when out of
 * memory. */
bool search_begin(const Board *board, MazedWorkspace *workspace, SearchTree *trees, size_t count);

typedef MazedStatus SearchMethod(SearchTree *search, const SearchPlan *plan,
                                 const MazedContext *context);

SearchMethod search_general;
SearchMethod search_breadth_first;
SearchMethod search_best_first;

/* Whether the neighbours of `node` on a plain board have been reset. */
static inline bool search_is_ready_around(const SearchTree *search, Node node) {
    return search->blocks[node >> BLOCK_SHIFT] > search->reset;
}

void search_reset_block(const SearchTree *search, Node block);
void search_reset_around(const SearchTree *search, Node node);

/* Notes that a goal was settled at `cost`, and returns whether the search is over. */
static inline bool search_reach_goal(SearchTree *search, const SearchPlan *plan, double cost) {
    if (plan->nearest_goal) {
        search->limit = fmin(search->limit, cost_with_ties(cost) + plan->goal_slack);
        return false;
    }
    return --search->goals_left == 0;
}

#endif
