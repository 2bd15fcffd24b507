/* The answer to one route question, as JSON. */
#ifndef MAZED_REQUEST_OPERATIONS_ROUTE_WRITE_H
#define MAZED_REQUEST_OPERATIONS_ROUTE_WRITE_H

#include "base/buffer.h"
#include "mazed/context.h"
#include "mazed/result.h"
#include "request/coordinates.h"
#include "request/fields.h"

typedef struct {
    const Coordinates *coordinates;
    const MazedQuery *asked;
    const MazedQuery *query; /* with the cells that were used, for areas and `snap` */
    const MazedResult *result;
    unsigned outputs; /* a bit for each Output */
    bool snaps;
    const MazedStop *stop;
} RouteAnswer;

/* Leaves the object open, for a hint. */
MazedStatus write_route_answer(Buffer *out, const RouteAnswer *answer);

/* The `reason` of an answer that is not MAZED_REACHED. */
const char *outcome_name(MazedOutcome outcome);

#endif
