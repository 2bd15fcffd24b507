/* One step for all agents, by priority inheritance with backtracking (Okumura and others, "PIBT",
 * AIJ 2022). */
#ifndef MAZED_FLEET_PIBT_H
#define MAZED_FLEET_PIBT_H

#include "fleet/instance.h"

typedef struct Pibt Pibt;

enum { PIBT_BARRED = CUT_OFF + 1 };

/* Preferences that take the place of the instance's distances. An agent's goal may then be
 * NO_VERTEX: it stays unless it is pushed. */
typedef struct PibtGuide {
    /* Of a move from where the agent is. The least is tried first, and PIBT_BARRED never. */
    uint32_t (*rank)(const struct PibtGuide *guide, Agent agent, Vertex to);
    bool (*is_closer)(const struct PibtGuide *guide, Agent agent, Vertex from, Vertex to);
    bool only_pushes;    /* no agent backs out of a corridor to pull another */
    bool forbids_cycles; /* of agents that each follow the next in one step */
} PibtGuide;

/* `guide` is borrowed, and may be NULL. Returns NULL when out of memory. */
Pibt *pibt_new(const Instance *instance, const PibtGuide *guide, uint64_t seed);
void pibt_free(Pibt *pibt);

/* Starts a step. The calls that follow fill `to`, which is NO_VERTEX for an agent with no move. */
void pibt_begin(Pibt *pibt, const Vertex *from, Vertex *to);

/* Gives an agent this move, unless it collides with one already made. It pushes nobody. */
bool pibt_fix(Pibt *pibt, Agent agent, Vertex vertex);

/* Moves the agent, if it has no move yet, and all that it pushes. Returns false if it has nowhere
 * to go. It then stays, although a fixed move may lead to its vertex. */
bool pibt_choose(Pibt *pibt, Agent agent);

/* Returns how many vertices the step looked at. */
uint64_t pibt_end(Pibt *pibt);

#endif
