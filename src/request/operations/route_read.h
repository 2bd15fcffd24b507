/* The fields that /v1/solve and /v1/batch share. */
#ifndef MAZED_REQUEST_OPERATIONS_ROUTE_READ_H
#define MAZED_REQUEST_OPERATIONS_ROUTE_READ_H

#include "request/hints/hints.h"
#include "request/operations/route_write.h"
#include "request/points.h"

typedef struct {
    MazedCell source;
    bool has_source;       /* from the request or a mark */
    GoalSpan destinations; /* none: the maze's marks, the last stop, or the far corner */
    GoalSpan via;
    size_t first_blocked; /* a query's own, in those of the plan */
    size_t blocked_count;
} Itinerary;

typedef struct {
    MazedQuery options; /* without cells */
    unsigned outputs;   /* a bit for each Output */
    Itinerary common;   /* from the request's own fields */
    MazedCell far_corner;
    GoalList goals;        /* owned */
    MazedCellList blocked; /* owned */
} RoutePlan;

bool read_route_plan(Call *call, RoutePlan *plan);

/* The default destination, which depends on the unit's size. */
MazedCell route_far_corner(const RequestMap *map);

/* Fails if the itinerary leaves out an end, and the maze came from a picture that shows none. */
bool check_ends_are_known(Call *call, const Itinerary *itinerary);

/* Reads a query of a batch. What it leaves out comes from the plan. Its `profile` is left to the
 * caller. */
bool read_batch_query(Call *call, const Value *query, RoutePlan *plan, Itinerary *itinerary);

/* The query borrows from the plan and the request's map. */
MazedQuery route_query(const RoutePlan *plan, const RequestMap *map, const Itinerary *itinerary);

MissingEnds route_missing_ends(const RoutePlan *plan, const Itinerary *itinerary,
                               const MazedQuery *query);

#endif
