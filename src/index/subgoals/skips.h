/* Where the sweeps of visibility.c find subgoals, worked out for every cell, so that a look across
 * open ground costs a step for each subgoal seen instead of one for each cell passed. */
#ifndef MAZED_INDEX_SUBGOALS_SKIPS_H
#define MAZED_INDEX_SUBGOALS_SKIPS_H

#include "index/subgoals/stop_maps.h"

/* What is looked for from a cell, in one quadrant. Without diagonals there is only the first. */
typedef enum { SKIP_ALONG_ROWS, SKIP_ALONG_COLUMNS, SKIP_ON_DIAGONAL, SKIP_KINDS } SkipKind;

/* How far to advance from a cell to the next subgoal found, or 0 if none is. */
typedef uint16_t Skip;

/* Each quadrant keeps its cells in the order in which sweeps pass them, `kinds` skips a cell. */
typedef struct {
    Skip *all;
    size_t kinds;
    size_t per_quadrant;
    int32_t rows;
    int32_t cols;
    int32_t drift; /* columns advanced with each row: 0 or 1 */
} Skips;

/* Leaves `all` NULL where they would not fit a fair share of the budget. */
bool skips_build(Skips *skips, const StopMaps *maps, const MazedGrid *grid, MazedDiagonal rule,
                 BuildBudget *budget);

/* The skips of a cell, followed by those of the cells ahead. A diagonal that leaves the grid at one
 * side shares its place with the one that enters at the other. */
static inline Skip *skips_of(const Skips *skips, MazedCell cell, Direction quadrant) {
    int32_t row = DIRECTION_ROW[quadrant] > 0 ? cell.row : skips->rows - 1 - cell.row;
    int32_t col = DIRECTION_COL[quadrant] > 0 ? cell.col : skips->cols - 1 - cell.col;
    size_t line = (uint32_t)(col + skips->drift * (skips->rows - row)) % (uint32_t)skips->cols;
    return skips->all + (quadrant - DOWN_RIGHT) * skips->per_quadrant +
           (line * (size_t)skips->rows + (size_t)row) * skips->kinds;
}

static inline Direction sweep_advance(MazedDiagonal rule, Direction quadrant) {
    return rule == MAZED_DIAGONAL_NEVER ? vertical_part(quadrant) : quadrant;
}

static inline Direction sweep_along(Direction quadrant, SkipKind kind) {
    return kind == SKIP_ALONG_ROWS ? horizontal_part(quadrant) : vertical_part(quadrant);
}

#endif
