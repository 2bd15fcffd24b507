/* A search in which turning costs. A state is a cell and the way that the unit came into it, so a
 * trip goes on from each stop with every heading that might yet pay. */
#ifndef MAZED_SOLVER_SEARCH_HEADINGS_H
#define MAZED_SOLVER_SEARCH_HEADINGS_H

#include "base/buffer.h"
#include "solver/search/search.h"

/* The caller sets the first seven, and starts the rest as zeros. */
typedef struct {
    const Board *board;
    const MazedContext *context;
    bool is_guided;
    bool may_jump;
    bool counts_turns; /* every turn costs `turn_cost`, which is so little that it only breaks ties
                        */
    double turn_cost;  /* for 90 degrees */
    double limit;      /* on the whole trip's cost; may be INFINITY */
    Buffer steps;      /* the routes so far, as a tree */
    uint32_t tips[WAY_LINK + 1]; /* the last step of each that is still in the running */
    size_t tip_count;
    uint32_t legs; /* found so far */
} HeadingSearch;

/* `heading` is WAY_LINK for none. */
MazedStatus headings_start(HeadingSearch *search, MazedCell source, Way heading);

/* Adds a leg to the cheapest of `ends`, of which only a last leg may have several. If there is none
 * within the limit, `found` is false and nothing has changed. */
MazedStatus headings_add_leg(HeadingSearch *search, MazedCells ends, bool is_last, bool *found);

/* Where one of the routes that are still in the running ends, how it came there, and its cost. */
Move headings_tip(const HeadingSearch *search, size_t tip);

/* Sets the bit of each node that one more leg could reach within the limit. */
MazedStatus headings_mark_reach(HeadingSearch *search, uint64_t *plane);

/* Hands each leg of the cheapest trip to `take`, first to last. Its cost includes its turns. It is
 * the last thing to be asked of a search. */
MazedStatus headings_trace(HeadingSearch *search, MazedStatus (*take)(void *taker, MazedRoute *leg),
                           void *taker);

void headings_free(HeadingSearch *search);

#endif
