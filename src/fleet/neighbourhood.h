/* Which agents to plan again together. Several ways of choosing them compete, and each is used in
 * proportion to what it has lately gained for its work. */
#ifndef MAZED_FLEET_NEIGHBOURHOOD_H
#define MAZED_FLEET_NEIGHBOURHOOD_H

#include "base/random.h"
#include "fleet/reservations.h"

enum { LARGEST_NEIGHBOURHOOD = 16, NEIGHBOURHOOD_WAYS = 13 };

typedef struct {
    Agent agents[LARGEST_NEIGHBOURHOOD]; /* in the order in which to plan them */
    size_t count;
    size_t way;
} Neighbourhood;

/* Start it as {0}. */
typedef struct {
    double gains[NEIGHBOURHOOD_WAYS];
    double work[NEIGHBOURHOOD_WAYS];
} WayRecord;

/* Every agent has a path in the table. `options` is room for those of a vertex. */
Neighbourhood neighbourhood_choose(const Reservations *table, const WayRecord *record,
                                   Vertex *options, Rng *rng);

void way_record_add(WayRecord *record, size_t way, int64_t gain, uint64_t work);

#endif
