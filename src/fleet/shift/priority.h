/* Keeps agents from starving. The search serves the fleet as a whole, and may leave one waiting for
 * ever. So those that have gone longest without progress become leaders, which push their way by
 * PIBT until they arrive. Pushing fails only where a dead end is too full. The leader then evicts
 * the deepest agent in its way, which leads all of them out to a refuge. The idea is that of
 * Pertzovsky, Stern and Zivan, "Corridor Generating Algorithm for Multi-Agent Pathfinding", 2024.
 */
#ifndef MAZED_FLEET_SHIFT_PRIORITY_H
#define MAZED_FLEET_SHIFT_PRIORITY_H

#include "fleet/shift/window.h"

/* What is remembered of an agent. A cell is 1 + its index row by row, or 0 for none. Any values are
 * safe. Start it as {0}. */
typedef struct {
    uint32_t goal;
    uint32_t best;    /* the least cost to that goal at which it has been */
    uint32_t waited;  /* the steps since then; it goes on counting once the agent is overdue */
    uint32_t stalled; /* those that it has spent as a leader */
    uint32_t refuge;  /* the cell to which it is sending `evicted` */
    uint32_t evicted;
} Priority;

enum { MOST_LEADERS = 64 };

typedef struct {
    Agent agents[2 * MOST_LEADERS];  /* in order, each after the one that it has evicted */
    Place refuges[2 * MOST_LEADERS]; /* NO_PLACE for one that is not evicted */
    size_t count;
} Leaders;

/* Brings the priorities up to date after `elapsed` steps, and chooses the leaders. The window has
 * its itineraries and first poses, and gets their occupants and weights. Returns false when out of
 * memory. */
bool priorities_update(Priority *priorities, const Window *window, uint32_t elapsed,
                       Leaders *leaders);

#endif
