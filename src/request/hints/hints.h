/* Advice for a maze that seems to have been meant otherwise. Advice that leads to a confident wrong
 * answer is worse than none, so each piece proposes options only where the evidence is clear. */
#ifndef MAZED_REQUEST_HINTS_HINTS_H
#define MAZED_REQUEST_HINTS_HINTS_H

#include "grid/gaps.h"
#include "request/call.h"

/* Which ends are in neither the request nor the maze, and so fall to the corners. */
typedef struct {
    bool source;
    bool destination;
} MissingEnds;

/* From the look of the request's own maze, whatever is asked of it. */
void hint_at_floor(const RequestMap *map, MissingEnds missing, Hint *hint);

/* For a raster of costs that has two ways to say wall. */
void hint_at_zero_cost(const RequestMap *map, const Legend *legend, Hint *hint);

/* For a maze whose two gaps became its ends, as its corners are walls. */
void hint_at_gaps(const RequestMap *map, const Gaps *gaps, Hint *hint);

void hint_at_no_route(const RequestMap *map, MissingEnds missing, const MazedQuery *query,
                      const MazedResult *result, Hint *hint);

/* For a bad_cell error. `maze` is what was read while the unknown values were counted. */
void hint_at_unknown_values(const Evidence *evidence, const Maze *maze, MissingEnds missing,
                            Hint *hint);

void hint_at_tiled_csv(const Call *call, const Evidence *evidence, const Legend *legend,
                       Hint *hint);

#endif
