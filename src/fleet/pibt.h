/* One step for all agents, by priority inheritance with backtracking (Okumura and others, "PIBT",
 * AIJ 2022). */
#ifndef MAZED_FLEET_PIBT_H
#define MAZED_FLEET_PIBT_H

#include "fleet/instance.h"

typedef struct Pibt Pibt;

/* NULL when out of memory. */
Pibt *pibt_new(const Instance *instance, uint64_t seed);
void pibt_free(Pibt *pibt);

/* Fills `to` with a configuration that may follow `from`. The agents choose in `order`, but for
 * the first `fixed` of them, whose moves are in `to` already and do not collide. Returns false if
 * those leave some other agent nowhere to go. Adds the vertices that it looked at to `work`. */
bool pibt_step(Pibt *pibt, const Vertex *from, const Agent *order, size_t fixed, Vertex *to,
               uint64_t *work);

#endif
