/* Where the agents are at each step, as bits of tiles, for planning one more agent round them.
 *
 * Time is cut into periods of 16 steps. A tile has slots for a period only while some path crosses
 * it then. An agent that is home for good is one bit for each later period. An entry for every cell
 * and step, as in shift/window.h, would take gigabytes for long plans on a large map. */
#ifndef MAZED_FLEET_RESERVATIONS_H
#define MAZED_FLEET_RESERVATIONS_H

#include "fleet/solution.h"

enum { PERIOD_STEPS = 16 };

/* One tile at one step. */
typedef struct {
    uint64_t taken;
    uint64_t entered_from[STRAIGHT_DIRECTIONS]; /* to leave that way just before is to swap */
} Slot;

typedef struct {
    uint64_t parked;
    uint32_t chunk; /* of PERIOD_STEPS slots; chunk 0 is always empty */
    uint32_t uses;
} Period;

typedef struct {
    const Instance *instance;
    int32_t horizon; /* no path is longer */
    Period *periods; /* by period, then tile */
    Slot *slots;
    uint32_t *free_chunks;
    size_t free_count;
    size_t chunk_count;
    const Path **paths; /* by agent, borrowed; NULL while it has none */
} Reservations;

/* Free them, after a failure too. */
bool reservations_init(Reservations *table, const Instance *instance, int32_t horizon);
void reservations_free(Reservations *table);

/* The path must fit, and stay as it is until removed. Returns false when out of memory. */
bool reservations_add(Reservations *table, Agent agent, const Path *path);

/* Does nothing if the agent has no path here. */
void reservations_remove(Reservations *table, Agent agent);

/* Whether the path collides with none of those here. */
bool reservations_fit(const Reservations *table, const Path *path);

/* The step after the last at which the vertex is taken, or `earliest` if that is later. */
int32_t reservations_free_from(const Reservations *table, Vertex vertex, int32_t earliest);

/* Who is there, or NO_AGENT. If someone is, this looks through all the paths. */
Agent reservations_agent_at(const Reservations *table, Vertex vertex, int32_t step);

/* Whether a move that ends at `step` swaps with another. */
bool reservations_swap(const Reservations *table, Vertex from, Vertex to, int32_t step);

static inline Period *reservations_period(const Reservations *table, uint32_t tile, int32_t step) {
    return &table->periods[(size_t)step / PERIOD_STEPS * table->instance->graph.tile_count + tile];
}

static inline Slot *reservations_slot(const Reservations *table, const Period *period,
                                      int32_t step) {
    return &table->slots[(size_t)period->chunk * PERIOD_STEPS + (size_t)step % PERIOD_STEPS];
}

static inline uint64_t reservations_taken(const Reservations *table, uint32_t tile, int32_t step) {
    const Period *period = reservations_period(table, tile, step);
    return period->parked | reservations_slot(table, period, step)->taken;
}

static inline bool reservations_is_taken(const Reservations *table, Vertex vertex, int32_t step) {
    return reservations_taken(table, vertex_tile(vertex), step) & vertex_bit(vertex);
}

#endif
