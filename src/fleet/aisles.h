/* Nobody overtakes in a one-way aisle, so those whose goals lie in one must enter it deepest first.
 * Left alone they push each other round and round, in the same wrong order. So an agent is held
 * back at the entrance until all who must go deeper are in. */
#ifndef MAZED_FLEET_AISLES_H
#define MAZED_FLEET_AISLES_H

#include "fleet/instance.h"

typedef struct {
    Agent agent;
    Vertex entrance; /* the first vertex of its aisle */
} AisleGoal;

/* Start it as {0}. It stays empty for a symmetric graph. */
typedef struct {
    uint32_t *depths; /* by vertex: rising along each aisle that has a goal, and else 0 */
    AisleGoal *goals; /* aisle by aisle, the deepest last */
    size_t goal_count;
    Vertex *held_at; /* by agent: the entrance that it must not take yet, or NO_VERTEX */
} Aisles;

/* `options` is room for those of a vertex. Free the aisles, after a failure too. */
bool aisles_find(Aisles *aisles, const Instance *instance, Vertex *options);
void aisles_free(Aisles *aisles);

/* Sets `held_at` for a configuration. */
void aisles_hold_back(Aisles *aisles, const Instance *instance, const Vertex *vertices);

#endif
