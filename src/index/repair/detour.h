/* A* on a changed board, with the old index for its bounds (Bono, Gerevini, Harabor and Stuckey,
 * "Path Planning with CPD Heuristics", 2019). It looks only where a route could beat the detour,
 * and ends at the first cell from which the old route is intact. */
#ifndef MAZED_INDEX_REPAIR_DETOUR_H
#define MAZED_INDEX_REPAIR_DETOUR_H

#include "index/repair/bounds.h"

/* What it takes to look around from a subgoal beside a change. */
enum { TARGET_WORK = 8 };

/* When to stop looking, and what came of it. */
typedef struct {
    double limit;       /* a costlier route counts as none */
    double most_rise;   /* above the start's bound. Past it, a search that is not brief gives up */
    int64_t work;       /* it gives up at 0. A unit is a cell's bound */
    bool follows_route; /* the work is set anew, once the old route shows how long a search is */
    bool answered;
} Effort;

/* `bounds` aim at one end of the leg, and the search starts at the other. */
MazedStatus detour_solve(Changes *changes, Bounds *bounds, const Leg *leg,
                         const MazedContext *context, Effort *effort, MazedRoute *route);

#endif
