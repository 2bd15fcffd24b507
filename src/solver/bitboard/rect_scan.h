/* Cuts a grid's open cells into the rectangles of rect_graph.h, and finds which are linked. */
#ifndef MAZED_SOLVER_BITBOARD_RECT_SCAN_H
#define MAZED_SOLVER_BITBOARD_RECT_SCAN_H

#include "solver/bitboard/rect_graph.h"

typedef struct {
    int32_t upper;
    int32_t lower;
} RectPair;

/* Scratch, until the next scan in the workspace. */
typedef struct {
    RectLinks *links; /* of each rectangle, with none filled */
    RectPair *pairs;  /* one for each link */
    int32_t pair_count;
} RectScan;

/* Sets the graph's rows and rectangles. It must have room for one more than the grid has runs, of
 * which run_count_if_few_loops() found `run_count`. */
MazedStatus rect_scan(const MazedGrid *grid, int32_t run_count, const MazedContext *context,
                      RectGraph *graph, RectScan *scan);

#endif
