/* `snap` for tables and fields. Which of several equally near cells is best differs from one of
 * their costs to the next, so they keep them all. */
#ifndef MAZED_ENGINE_SNAP_H
#define MAZED_ENGINE_SNAP_H

#include "grid/goal.h"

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
