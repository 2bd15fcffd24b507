/* Whether cells can be reached from a source, by breadth-first search from both ends in turns. It
 * stops when the two meet or either runs out, so a cell that is near, or walled in, costs little
 * however large the board is. What one test has learnt serves the next. */
#ifndef MAZED_SOLVER_SEARCH_REACH_H
#define MAZED_SOLVER_SEARCH_REACH_H

#include "base/stop.h"
#include "solver/board.h"
#include "solver/workspace.h"

typedef struct {
    const ScratchKey *key;
    uint64_t *seen; /* a plane */
    Node *queue;
    size_t expanded;
    size_t count;
    size_t capacity;
} ReachSide;

/* It lives in the workspace, until the next one there. */
typedef struct {
    const Board *board;
    MazedWorkspace *workspace;
    ReachSide ahead;  /* cells that the source reaches */
    ReachSide behind; /* between tests: cells that it does not, with all that lead to them */
    size_t turns_left;
    StopMeter meter;
    MazedStatus status; /* after a failure every verdict is REACH_UNKNOWN */
} Reach;

typedef enum { REACH_UNKNOWN, REACH_YES, REACH_NO } ReachVerdict;

/* All its tests together expand at most `turns` nodes from each end. */
void reach_start(Reach *reach, const Board *board, MazedCell source, size_t turns,
                 const MazedContext *context);

ReachVerdict reach_test(Reach *reach, MazedCell cell);

/* Whether `ahead` holds all that the source reaches. */
static inline bool reach_is_complete(const Reach *reach) {
    return reach->ahead.expanded == reach->ahead.count;
}

#endif
