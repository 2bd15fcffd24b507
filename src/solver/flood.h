/* A search that settles cells outward from any number of origins, and leaves the cost of each to be
 * read. `bfs`, `dijkstra` and `astar` are its three methods; tables, fields and every choice among
 * cells are made from it. */
#ifndef MAZED_SOLVER_FLOOD_H
#define MAZED_SOLVER_FLOOD_H

#include <math.h>

#include "solver/solver.h"

/* Costs within this fraction of each other are equal. */
#define COST_TOLERANCE 1e-9

/* The most that still counts as equal to `cost`. */
static inline double cost_with_ties(double cost) {
    return cost * (1 + COST_TOLERANCE);
}

/* A lower bound on the cost from an open node to the goals, which no move changes by more than
 * that move or its reverse costs. */
typedef struct {
    double (*at)(const void *data, Node node);
    const void *data;
} FloodBound;

/* Walls among the origins and goals are passed over, and cells may repeat. */
typedef struct {
    /* MAZED_DIJKSTRA; MAZED_ASTAR, for one origin and some goals; or MAZED_BFS, which takes only
     * straight moves, all at the grid's least cost. */
    MazedAlgorithm method;
    MazedCells origins;
    bool toward_origins;  /* the cost to the nearest origin, not from it */
    MazedCells goals;     /* it ends once they are settled; with none, it fills all it can reach */
    bool nearest_goal;    /* it ends once every cheapest route to any goal is settled */
    bool goal_costs_only; /* no other cost will be read, so `bfs` need not store it */
    bool has_max_cost;
    double max_cost;
    FloodBound bound; /* sharpens MAZED_ASTAR; may be left out */
} FloodPlan;

/* The bits of a node's mark. */
enum {
    MARK_FRESH = 1,     /* open, and not yet in a wave of `bfs` */
    MARK_WAY_SHIFT = 1, /* the Direction of the step, away from the origin, that reached it */
    MARK_WAY = 7 << MARK_WAY_SHIFT,
    MARK_GOAL = 1 << 4,
    MARK_SETTLED = 1 << 5,
    MARK_OPEN = 1 << 6,
    MARK_ORIGIN = 1 << 7,
};

/* Marks and costs are reset a block of 64 nodes at a time, as the flood comes near. So a short
 * search costs little on a large map, and the inner loops compare no stamps. */
enum { BLOCK_SHIFT = 6, BLOCK_NODES = 1 << BLOCK_SHIFT };

/* It lives in the workspace, until the next flood there. */
typedef struct {
    const Board *board;
    uint8_t *marks;
    double *costs;
    uint16_t *blocks; /* `reset` once a block is, and one more once all its neighbours are too */
    unsigned reset;
    bool resets_costs; /* to INFINITY on open nodes, and on walls to 0, which nothing improves on */
    size_t goals_left;
    double limit; /* nothing dearer is settled */
} Flood;

MazedStatus flood_run(const Board *board, const FloodPlan *plan, const MazedContext *context,
                      Flood *flood);

static inline bool flood_has_settled(const Flood *flood, Node node) {
    return flood->blocks[node >> BLOCK_SHIFT] >= flood->reset && flood->marks[node] & MARK_SETTLED;
}

/* INFINITY unless the node was settled. */
static inline double flood_cost(const Flood *flood, Node node) {
    return flood_has_settled(flood, node) ? flood->costs[node] : INFINITY;
}

static inline double flood_cell_cost(const Flood *flood, MazedCell cell) {
    return flood_cost(flood, grid_node(flood->board->grid, cell));
}

/* The move that leads back from a settled node, other than an origin, the way the flood came. */
static inline Direction flood_way_back(const Flood *flood, Node node) {
    return direction_opposite((Direction)((flood->marks[node] & MARK_WAY) >> MARK_WAY_SHIFT));
}

/* The route from the nearest origin to `end`, or no route if that was not settled. */
MazedStatus flood_trace(const Flood *flood, MazedCell end, const MazedStop *stop,
                        MazedRoute *route);

/* The rest is for the methods. Each starts with the goals marked and the origins reset. */

typedef MazedStatus FloodMethod(Flood *flood, const FloodPlan *plan, const MazedContext *context);

FloodMethod flood_breadth_first;
FloodMethod flood_best_first;

/* Whether the neighbours of `node` have been reset. If not, call the next. */
static inline bool flood_is_ready_around(const Flood *flood, Node node) {
    return flood->blocks[node >> BLOCK_SHIFT] > flood->reset;
}

void flood_reset_around(const Flood *flood, Node node);

/* Notes that a goal was settled at `cost`, and returns whether the flood is over. */
static inline bool flood_reach_goal(Flood *flood, const FloodPlan *plan, double cost) {
    if (plan->nearest_goal) {
        flood->limit = fmin(flood->limit, cost_with_ties(cost));
        return false;
    }
    return --flood->goals_left == 0;
}

#endif
