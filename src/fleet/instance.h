/* The problem that every search of a fleet works on. Read-only, and shared by its threads. */
#ifndef MAZED_FLEET_INSTANCE_H
#define MAZED_FLEET_INSTANCE_H

#include "base/blocking.h"
#include "base/random.h"
#include "base/stop.h"
#include "fleet/distances.h"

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

static inline void shuffle_agents(Agent *agents, size_t count, Rng *rng) {
    for (size_t i = 1; i < count; i++) {
        size_t other = rng_below(rng, i + 1);
        Agent agent = agents[i];
        agents[i] = agents[other];
        agents[other] = agent;
    }
}

static inline int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* A key has what to sort by in its high bits, and what is sorted in its low bits. */
static inline void sort_keys(uint64_t *keys, size_t count) {
    qsort(keys, count, sizeof *keys, compare_keys);
}

/* A StopMeter that also runs out at a time of its own, which is then MAZED_TIMED_OUT. */
typedef struct {
    StopMeter meter;
    uint64_t until_ns;
    bool yields; /* the work is optional, and holds no mutex: see blocking_yield() */
} TimeLimit;

static inline MazedStatus time_limit_add(TimeLimit *limit, uint64_t work) {
    MazedStatus status = stop_meter_add(&limit->meter, work);
    bool was_checked = limit->meter.work == 0;
    if (status != MAZED_OK || !was_checked) {
        return status;
    }
    bool may_go_on = !limit->yields || blocking_yield(limit->until_ns);
    return may_go_on && clock_now_ns() < limit->until_ns ? MAZED_OK : MAZED_TIMED_OUT;
}

#endif
