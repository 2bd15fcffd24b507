/* The quickest path for one agent round the reserved paths of the others. */
#ifndef MAZED_FLEET_SPACE_TIME_H
#define MAZED_FLEET_SPACE_TIME_H

#include "base/random.h"
#include "fleet/reservations.h"
#include "fleet/wavefront.h"

/* Scratch, for one thread. */
typedef struct {
    const Reservations *table;
    Wavefront front;
    TileCells *reached; /* layer after layer */
    size_t capacity;
    size_t *layer_starts; /* by step */
    uint64_t *goals;      /* by tile: those of all agents */
    Vertex *options;
    int32_t roams_until; /* if set, an agent moves whenever it can, and aims to be home only then */
    bool was_trapped;    /* the last search ran out of places to be, rather than of time */
    uint64_t work;       /* grows by one for each tile at each step */
} SpaceTime;

/* Free it, after a failure too. */
bool space_time_init(SpaceTime *search, const Reservations *table);
void space_time_free(SpaceTime *search);

/* Sets `path` to a random one of the quickest, or its length to -1 if none is within `longest`. */
MazedStatus space_time_search(SpaceTime *search, Agent agent, int32_t longest, Rng *rng,
                              TimeLimit *limit, Path *path);

#endif
