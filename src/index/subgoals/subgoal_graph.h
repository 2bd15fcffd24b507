/* The subgoals of a board and the segments between them (see visibility.h), as a view. On most maps
 * it is many times smaller than the grid, and takes less time to build than one search of every
 * cell. So tables and fields are searched on it, without an index. */
#ifndef MAZED_INDEX_SUBGOALS_SUBGOAL_GRAPH_H
#define MAZED_INDEX_SUBGOALS_SUBGOAL_GRAPH_H

#include "grid/ranks.h"
#include "index/subgoals/visibility.h"

typedef struct {
    uint32_t to;
    uint16_t straight; /* moves */
    uint16_t diagonal;
} SubgoalEdge;

typedef struct {
    Visibility visibility;
    uint32_t count;       /* of subgoals, which are numbered in the order of their nodes */
    RankWord *numbers;    /* by node */
    MazedCell *cells;     /* by number */
    uint32_t *first_edge; /* by number, and one more */
    SubgoalEdge *edges;   /* NULL if there would be too many, or one would be too long */
    int32_t longest_edge; /* in moves */
} SubgoalGraph;

/* What a question would take without the graph, and with it. */
typedef struct {
    double cells;  /* that its searches would settle, in all */
    size_t floods; /* searches of the graph */
    size_t looks;  /* cells that must be joined to the graph */
} SubgoalWork;

/* Sets `graph` to NULL unless subgoals serve the board and would save time. */
MazedStatus subgoal_graph_for(const Board *board, SubgoalWork work, const MazedContext *context,
                              const SubgoalGraph **graph);

/* Sets `costs` to the cost between each subgoal and the nearest origin, by number. They live in the
 * workspace. Walls among the origins are passed over. */
MazedStatus subgoal_graph_flood(const SubgoalGraph *graph, MazedCells origins,
                                const MazedContext *context, const double **costs);

/* Fills a row of `costs` for each source. */
MazedStatus subgoal_table(const SubgoalGraph *graph, MazedCells sources, MazedCells destinations,
                          const MazedContext *context, double *costs);

/* Fills `costs`, row by row, with the cost between each cell and the nearest origin; or with
 * INFINITY, where that is more than `limit`. */
MazedStatus subgoal_field(const SubgoalGraph *graph, MazedCells origins, double limit,
                          const MazedContext *context, double *costs);

#endif
