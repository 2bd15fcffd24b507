/* The lighter kind of index: lower bounds from the triangle inequality (Goldberg and Harrelson,
 * "Computing the Shortest Path: A* Search Meets Graph Theory", 2005). A route costs at least as
 * much as its end is farther from a landmark than its start is, and at least as much as it is
 * nearer to one. */
#ifndef MAZED_INDEX_LANDMARKS_LANDMARKS_H
#define MAZED_INDEX_LANDMARKS_LANDMARKS_H

#include "index/budget.h"
#include "solver/solver.h"

/* A cost, rounded down to whole ticks. Greater costs, and none at all, count as MOST_TICKS. */
typedef uint16_t Ticks;

enum { MOST_TICKS = UINT16_MAX, MOST_COLUMNS = 128 };

/* One column of a tile fills a cache line, so a search reads only the few columns that serve it. */
enum { TILE_ROWS = 4, TILE_COLS = 8, TILE_CELLS = TILE_ROWS * TILE_COLS };

typedef struct {
    Ticks of_cell[TILE_CELLS];
} TileColumn;

/* A landmark has two columns: the cost from it, and MOST_TICKS less the cost to it. So along any
 * route, no column rises by a tick more than the route costs. */
typedef struct {
    const Board *board;
    size_t columns;
    double tick;
    size_t tiles_across;
    size_t tile_count;
    uint32_t *slots;   /* by tile. Those without an open cell share slot 0 */
    TileColumn *table; /* by slot and column */
    void *block;       /* owns the table, which starts on a cache line */
} Landmarks;

/* Places as many as fit in the component of `start`. After a failure nothing is left to free. */
bool landmarks_build(Landmarks *landmarks, const Board *board, Node start, BuildBudget *budget);
void landmarks_free(Landmarks *landmarks);

static inline size_t landmarks_tile(const Landmarks *landmarks, MazedCell cell) {
    return (size_t)cell.row / TILE_ROWS * landmarks->tiles_across + (size_t)cell.col / TILE_COLS;
}

static inline TileColumn *landmarks_columns(const Landmarks *landmarks, MazedCell cell) {
    return landmarks->table +
           landmarks->slots[landmarks_tile(landmarks, cell)] * landmarks->columns;
}

static inline Ticks *landmarks_ticks(const Landmarks *landmarks, MazedCell cell, size_t column) {
    size_t at = (size_t)cell.row % TILE_ROWS * TILE_COLS + (size_t)cell.col % TILE_COLS;
    return &landmarks_columns(landmarks, cell)[column].of_cell[at];
}

/* No route between two open cells of the board costs less. */
double landmarks_bound(const Landmarks *landmarks, MazedCell from, MazedCell to);

/* A Solve function for `board`, which may differ from the landmarks' own. No route is cheaper than
 * the one found, unless it takes a move that is new or cheaper there. It sets how many nodes it
 * expanded. */
MazedStatus landmarks_solve(const Landmarks *landmarks, const Board *board, const Leg *leg,
                            const MazedContext *context, MazedRoute *route, size_t *expanded);

#endif
