/* The problem that every search of a fleet works on. Read-only, and shared by its threads. */
#ifndef MAZED_FLEET_INSTANCE_H
#define MAZED_FLEET_INSTANCE_H

#include "base/stop.h"
#include "fleet/distances.h"
#include "fleet/random.h"

typedef uint16_t Agent;

enum { NO_AGENT = UINT16_MAX };

typedef struct {
    FleetGraph graph;
    Distances distances;
    size_t count;
    Vertex *sources;
    Vertex *goals;
    int64_t lower_bound;
} Instance;

static inline int32_t agent_rise(const Instance *instance, Agent agent, Vertex from, Vertex to) {
    return distances_rise(&instance->distances, agent, from, to);
}

/* A random move along a shortest path, from a vertex other than the goal. `options` is scratch. */
static inline Vertex step_nearer(const Instance *instance, Agent agent, Vertex from,
                                 Vertex *options, Rng *rng) {
    size_t count = edges_from(&instance->graph.forward, from, options);
    size_t nearer = 0;
    for (size_t i = 0; i < count; i++) {
        options[nearer] = options[i];
        nearer += agent_rise(instance, agent, from, options[i]) < 0;
    }
    return options[rng_below(rng, nearer)];
}

/* A StopMeter that also runs out at a time of its own, which is then MAZED_TIMED_OUT. */
typedef struct {
    StopMeter meter;
    uint64_t until_ns;
} TimeLimit;

static inline MazedStatus time_limit_add(TimeLimit *limit, uint64_t work) {
    MazedStatus status = stop_meter_add(&limit->meter, work);
    bool was_checked = limit->meter.work == 0;
    return status == MAZED_OK && was_checked && clock_now_ns() >= limit->until_ns ? MAZED_TIMED_OUT
                                                                                  : status;
}

#endif
