#ifndef MAZED_ENGINE_SMOOTH_H
#define MAZED_ENGINE_SMOOTH_H

#include "grid/route.h"
#include "mazed/context.h"
#include "solver/board.h"

/* What may be done where a four-way route passes walls on other sides than the shortest line does.
 */
typedef enum {
    SMOOTH_ALONG_ROUTE,  /* nothing */
    SMOOTH_LEAVES_ROUTE, /* the waypoints may be cells that the route does not pass */
    SMOOTH_REROUTES,     /* that too, but first the route is traded for another as cheap */
} SmoothFreedom;

/* Adds the any-angle waypoints of one leg to the result's, which are none or end where it starts.
 */
MazedStatus smooth_leg(const Board *board, const MazedGrid *terrain, MazedRoute *leg,
                       SmoothFreedom freedom, const MazedContext *context, MazedResult *result);

#endif
