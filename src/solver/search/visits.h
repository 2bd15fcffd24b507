/* One leg of a trip whose stops are sets of cells: a search from all the ways of having come to one
 * stop, each with its cost so far, for all the ways of coming to the next that may yet pay. */
#ifndef MAZED_SOLVER_SEARCH_VISITS_H
#define MAZED_SOLVER_SEARCH_VISITS_H

#include "base/buffer.h"
#include "solver/search/search.h"

/* What a route has spent since the trip began. */
typedef struct {
    double cost;
    uint32_t turns; /* 0 unless they are counted */
} Spent;

/* Fewer turns decide between equal costs. */
static inline bool spent_is_less(Spent one, Spent other, double rounding) {
    return one.cost * rounding < other.cost ||
           (one.cost <= other.cost * rounding && one.turns < other.turns);
}

typedef struct {
    Spent spent;
    MazedCell cell;
    Way way;         /* in which the unit came there; WAY_LINK where turns do not matter */
    uint32_t before; /* the number of the visit to the stop before */
    uint32_t place;  /* the caller's number for the stop */
} Visit;

typedef struct {
    const Board *board;
    const MazedContext *context;
    double turn_cost;
    bool counts_turns;
    double limit;  /* on a visit's cost; may be INFINITY */
    Buffer visits; /* of Visit */
    size_t latest; /* a leg starts at the visits from here on */
} Visits;

static inline Visit *visit_at(const Visits *visits, size_t visit) {
    return (Visit *)visits->visits.data + visit;
}

static inline size_t visit_count(const Visits *visits) {
    return visits->visits.size / sizeof(Visit);
}

/* Adds the visits to `ends`, which are open; for the last leg, only the cheapest. A route that has
 * passed one end makes no visit to another, since the next leg can go that way. */
MazedStatus visits_search(Visits *visits, MazedCells ends, uint32_t place, bool is_last);

/* Sets the bit of each node that one more leg could reach. */
MazedStatus visits_mark_reach(Visits *visits, uint64_t *plane);

#endif
