/* The runs (profile.h) of a whole grid. Two are linked where one lies on the other. */
#ifndef MAZED_SOLVER_BITBOARD_RUNS_H
#define MAZED_SOLVER_BITBOARD_RUNS_H

#include "solver/bitboard/profile.h"

/* Loops are few while there are this many runs for each. With diagonal moves the other searches are
 * slower, so a graph pays with more. */
enum { RUNS_PER_LOOP = 16, RUNS_PER_LOOP_WITH_DIAGONALS = 5 };

static inline int32_t runs_per_loop_on(const Board *board) {
    return board_has_diagonal_move(board) ? RUNS_PER_LOOP_WITH_DIAGONALS : RUNS_PER_LOOP;
}

/* A tree has about as many links as runs, and each further link closes a loop. */
static inline size_t run_most_links(size_t runs, int32_t runs_per_loop) {
    return runs + runs / (size_t)runs_per_loop;
}

/* The runs of a grid that has no more links than that; 0 for any other. */
int32_t run_count_if_few_loops(const MazedGrid *grid, int32_t runs_per_loop);

/* The runs of one row. Its arrays are scratch. */
typedef struct {
    uint64_t *changes;       /* a bit for each column that differs from the one before */
    int32_t *changes_before; /* by word */
    Run *runs;               /* from the left, and then two that lie beyond every column */
    int32_t *labels;         /* by run, for the caller's use */
    int32_t count;
    uint64_t in_row[4]; /* a mask for the last four words */
} RowRuns;

/* Makes room for two rows of a grid with so many runs. False when out of memory. */
bool row_runs_init(RowRuns rows[2], const MazedGrid *grid, int32_t run_count,
                   MazedWorkspace *workspace);

/* The first run that holds the column or lies beyond it. */
static inline int64_t row_runs_from(const RowRuns *row, int32_t col) {
    uint64_t up_to = row->changes[col >> 6] << (~col & 63);
    return (row->changes_before[col >> 6] + __builtin_popcountll(up_to)) >> 1;
}

/* False if the row is the same as `previous`, which may be NULL. Its runs are then not read. */
bool row_runs_read(RowRuns *runs, const MazedGrid *grid, int32_t row, const RowRuns *previous);

#endif
