/* Where the sweeps of sight.c find subgoals, worked out for every cell, so that a look across open
 * ground costs a step for each subgoal seen instead of one for each cell passed. */
#ifndef MAZED_INDEX_SKIPS_H
#define MAZED_INDEX_SKIPS_H

#include "index/lanes.h"

/* What is looked for from a cell, in one quadrant. Without diagonals there is only the first. */
typedef enum { SKIP_ALONG_ROWS, SKIP_ALONG_COLUMNS, SKIP_ON_DIAGONAL, SKIP_KINDS } SkipKind;

typedef struct {
    /* By node, quadrant and kind: how far to advance to the next subgoal found; 0 if none is. */
    uint16_t *steps;
    size_t kinds;
} Skips;

/* Leaves `steps` NULL where they would not fit a fair share of the allowance. */
bool skips_build(Skips *skips, const Lanes *lanes, const MazedGrid *grid, MazedDiagonal rule,
                 Allowance *allowance);

static inline uint16_t *skip_at(const Skips *skips, Node node, Direction quadrant, SkipKind kind) {
    size_t quadrants = (size_t)node * STRAIGHT_DIRECTIONS + (quadrant - DOWN_RIGHT);
    return &skips->steps[quadrants * skips->kinds + kind];
}

static inline Direction sweep_advance(MazedDiagonal rule, Direction quadrant) {
    return rule == MAZED_DIAGONAL_NEVER ? vertical_part(quadrant) : quadrant;
}

static inline Direction sweep_along(Direction quadrant, SkipKind kind) {
    return kind == SKIP_ALONG_ROWS ? horizontal_part(quadrant) : vertical_part(quadrant);
}

#endif
