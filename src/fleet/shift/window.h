/* The next few steps of every agent, which never collide. Only the first step is final.
 *
 * A step costs its regret: how much it adds to the weight of the agent's lightest route. A step
 * along that route is free, so a path's cost is the agent's delay, with no estimate to add.
 *
 * The occupants are not the Reservations of a whole plan. Those are bits, which do not say who is
 * there, and the search asks that at every node. Their words and free list also span the strips in
 * which threads write here without a lock. */
#ifndef MAZED_FLEET_SHIFT_WINDOW_H
#define MAZED_FLEET_SHIFT_WINDOW_H

#include <string.h>

#include "base/memory.h"
#include "fleet/instance.h"
#include "fleet/shift/cost_table.h"

enum {
    LONGEST_WINDOW = 63, /* so that a set of steps is one word */
    MOST_LEGS = 3,
    MOST_REGRET = 127,
    IDLE_MOVE_REGRET = 1,
    BARRED_REGRET = 1 << 20, /* the goal could never be reached afterwards */
};

typedef struct {
    const CostTable *table; /* NULL after the last leg */
    Place goal;             /* then NO_PLACE */
    uint8_t dwell;          /* or more, if that outlasts any window */
} GoalLeg;

typedef struct {
    uint8_t leg;
    uint8_t dwell; /* the steps still to wait at the goal before that leg */
} Progress;

typedef struct {
    GoalLeg legs[MOST_LEGS + 1];
    const Pose *committed; /* for steps 1 to `committed_count` */
    uint32_t committed_count;
    Progress start;
    Progress after_fixed;
    uint8_t fixed;  /* the steps of its path that a search may not change */
    uint8_t known;  /* those that are left from the plan of the step before */
    uint8_t weight; /* by which its regrets are multiplied */
    uint32_t cost;  /* of the steps after the fixed ones */
} Itinerary;

typedef struct {
    const Roadmap *roadmap;
    size_t agent_count;
    unsigned length;
    bool forbids_cycles;
    Itinerary *itineraries;
    Pose *paths;      /* by agent, and step from 0 to `length` */
    Agent *occupants; /* by place, and step likewise */
} Window;

static inline Pose *window_path(const Window *window, size_t agent) {
    return window->paths + agent * (window->length + 1);
}

/* By step. */
static inline Agent *window_occupants(const Window *window, Pose pose) {
    return window->occupants + (size_t)pose_place(window->roadmap, pose) * (window->length + 1);
}

/* Writes `occupant`, which may be NO_AGENT, along a path from step `first` on. */
static inline void window_mark(const Window *window, const Pose *path, unsigned first,
                               Agent occupant) {
    for (unsigned step = first; step <= window->length; step++) {
        window_occupants(window, path[step])[step] = occupant;
    }
}

static inline void window_clear_occupants(const Window *window) {
    memset(window->occupants, 0xff, memory_size(window->occupants));
}

/* The agent with which a move that ends at `step` would swap, or NO_AGENT. */
static inline Agent swapped_agent(const Agent *from, const Agent *to, unsigned step) {
    return from != to && from[step] == to[step - 1] ? from[step] : NO_AGENT;
}

static inline Progress progress_after(const Itinerary *itinerary, Progress progress, Place from,
                                      Place to) {
    progress.dwell = progress.dwell > 0 && from == to ? progress.dwell - 1 : 0;
    while (itinerary->legs[progress.leg].goal == to && progress.dwell == 0) {
        progress.dwell = itinerary->legs[progress.leg++].dwell;
    }
    return progress;
}

/* `cost` is the table's at the start of the arc. */
static inline uint32_t arc_regret(const CostTable *table, uint32_t cost, const Arc *arc) {
    if (!table) {
        return IDLE_MOVE_REGRET;
    }
    uint32_t onward = cost_table_at(table, arc->other);
    uint32_t regret = onward + arc->weight - cost;
    return onward == UNREACHABLE ? BARRED_REGRET : regret < MOST_REGRET ? regret : MOST_REGRET;
}

static inline uint32_t wait_regret(const Roadmap *roadmap, const CostTable *table,
                                   Progress progress, Pose pose) {
    return table && progress.dwell == 0 ? roadmap->wait_weights[pose_place(roadmap, pose)] : 0;
}

static inline uint32_t step_regret(const Window *window, const Itinerary *itinerary,
                                   Progress progress, Pose from, Pose to) {
    const CostTable *table = itinerary->legs[progress.leg].table;
    if (from == to) {
        return wait_regret(window->roadmap, table, progress, from);
    }
    return arc_regret(table, table ? cost_table_at(table, from) : 0,
                      roadmap_arc(window->roadmap, from, to));
}

/* A delay at the first step costs a little more, or an agent might put off moving for ever. */
static inline uint32_t step_cost(uint32_t weight, unsigned step, uint32_t regret) {
    return weight * (regret + (step == 0 && regret > 0));
}

#endif
