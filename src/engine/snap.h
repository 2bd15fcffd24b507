/* `snap` moves a closed goal to the nearest open cells. Which of several equally near ones is best
 * depends on the question, so all are kept. */
#ifndef MAZED_ENGINE_SNAP_H
#define MAZED_ENGINE_SNAP_H

#include "grid/goal.h"

/* Adds the goal's entries; or, if it is all closed, the open cells nearest to it in reading
 * order, where there are any within `distance`. */
MazedStatus snap_list_candidates(const MazedGrid *grid, Goal goal, double distance,
                                 StopMeter *meter, MazedCellList *list);

/* A goal that need not or cannot move is there as it was. Any other has given way to the nearest
 * open cells, in reading order. */
typedef struct {
    MazedCellList cells;
    MazedExtent *extents; /* one for each cell, or NULL if the goals had none */
    size_t *starts;       /* of each goal's cells, and then the end of the last */
} SnappedGoals;

static inline Goals snapped_goals_view(const SnappedGoals *snapped) {
    return (Goals){cell_list_view(&snapped->cells), snapped->extents};
}

/* Fills `snapped`, which starts as zeros and must be freed even after a failure. */
MazedStatus snap_goals(const MazedGrid *grid, Goals goals, double distance, const MazedStop *stop,
                       SnappedGoals *snapped);

void snapped_goals_free(SnappedGoals *snapped);

#endif
