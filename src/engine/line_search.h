/* The routes of one leg that have the fewest turns among the cheapest. A link has no direction, so
 * neither it nor the move after it is a turn. */
#ifndef MAZED_ENGINE_LINE_SEARCH_H
#define MAZED_ENGINE_LINE_SEARCH_H

#include "base/buffer.h"
#include "solver/search/search.h"

/* A leg from one cell to the cheapest of some others, searched. */
typedef struct {
    MazedCell source;
    MazedCells ends;
    SearchTree search;
    double cost;    /* INFINITY when there is no route */
    bool has_moves; /* it has a route, and does not end where it starts */
} SearchedLeg;

/* With no `ends`, the leg ends where it starts. `limit` may be INFINITY. */
MazedStatus line_search_prepare(const Board *board, MazedAlgorithm method, MazedCell source,
                                MazedCells ends, double limit, const MazedContext *context,
                                SearchedLeg *leg);

/* The bit, in a set of headings, for a route that starts with a link or has no moves. */
enum { ANY_HEADING = WAY_LINK, HEADING_COUNT };

static inline unsigned heading_of(Way way) {
    return way < WAY_LINK ? way : ANY_HEADING;
}

/* The first moves with which the fewest turns are possible. No other move matters to the leg
 * before: any other costs a turn more, and so does turning into one of these. */
typedef struct {
    unsigned headings;
    uint32_t turns;                  /* that the leg adds to those after it */
    size_t first_run[HEADING_COUNT]; /* where each one's route starts in a buffer of runs */
    size_t run_count[HEADING_COUNT];
} Departures;

/* The leg has moves. `onward` is the headings with which the next one can start. The routes are
 * added to `runs`. */
MazedStatus line_search(const SearchedLeg *leg, unsigned onward, const MazedContext *context,
                        Buffer *runs, Departures *departures);

/* Adds the moves of one of those routes to `route`, which ends where it starts. */
MazedStatus departure_route(const Board *board, const Buffer *runs, const Departures *departures,
                            unsigned heading, MazedRoute *route, Way *last_way);

#endif
