/* The one table of what each algorithm can do. A new solver is a file and a row. */
#ifndef MAZED_SOLVER_ALGORITHMS_H
#define MAZED_SOLVER_ALGORITHMS_H

#include "solver/solver.h"

typedef struct {
    const char *name;
    Solve *solve;       /* NULL for `auto` and `index`, which stand for no one solver */
    unsigned diagonals; /* a bit for each MazedDiagonal that it follows */
    unsigned needs;     /* the BoardFacts that must hold */
    bool optimal;
    bool searches; /* it is a method of search_run(), so it can count turns */
    bool tables;   /* one search of it finds many goals */
    bool fields;   /* it searches without a goal too */
} Algorithm;

const Algorithm *algorithm_info(MazedAlgorithm algorithm);

/* The API's name for what the algorithm cannot follow on this board, or NULL. */
const char *algorithm_unsupported_rule(MazedAlgorithm algorithm, const Board *board);

/* The same for a table. */
const char *algorithm_unsupported_in_table(MazedAlgorithm algorithm, const Board *board);

#endif
