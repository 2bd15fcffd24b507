/* Lower bounds for a search of a changed board (Strasser and Zeitz, "A Fast and Tight Heuristic for
 * A* in Road Networks", 2021). Each is the exact cost between a cell and the goal on the old board
 * with the new and cheaper moves added, so it errs only by what was closed or made more expensive.
 */
#ifndef MAZED_INDEX_REPAIR_BOUNDS_H
#define MAZED_INDEX_REPAIR_BOUNDS_H

#include "index/cost_key.h"
#include "index/repair/changes.h"

/* A cell of the old board, and the cost between it and the goal. */
typedef struct {
    MazedCell cell;
    double cost;
} Target;

typedef struct {
    double cost;
    uint32_t stamp;
} VertexBound;

/* It lives in the workspace, beside any other question to the index. */
typedef struct {
    const Changes *changes;
    const HubIndex *hub_index;
    MazedWorkspace *workspace;
    Side side; /* of the search: OUTWARD if the goal is the route's destination */
    /* The goal, the portals that gain by a new move, and any that were added. */
    Target targets[2 * MOST_LISTED + 1];
    size_t target_count;
    double of_portal[MOST_LISTED];
    CostKey *keys; /* by hub: its cost to the goal, going down from it. Zeros between searches */
    Vertex *hubs;
    size_t hub_count;
    VertexBound *of_vertex; /* current if it has `stamp` */
    uint32_t stamp;
    Vertex *stack;
    MazedCell *entrances;
} Bounds;

/* bounds_clear() must follow, even after a failure. */
MazedStatus bounds_init(Bounds *bounds, Changes *changes, MazedCell goal, Side side,
                        const MazedContext *context);
void bounds_clear(Bounds *bounds);

/* `cell` is open on the changed board. INFINITY if no route joins it and the goal. */
double bound_at(Bounds *bounds, MazedCell cell);

/* A search by subgoals needs no look around to bound the old ones, if it first adds the cells at
 * which else a route may turn. From an old subgoal it then follows the graph to one of those, or to
 * the goal. False when out of memory. */
bool bounds_add_turns(Bounds *bounds, const CellSet *turns);
double bound_at_vertex(Bounds *bounds, MazedCell cell);

/* Starts fetching what the bounds of these subgoals will read. */
void bounds_expect(const Bounds *bounds, const MazedCell *subgoals, size_t count);

#endif
