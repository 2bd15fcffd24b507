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

/* A subgoal in the sight of some cell, and the cost between the two. */
typedef struct {
    double cost;
    uint32_t number;
} SubgoalEntrance;

/* The cells of one side of a table, joined to the graph. Threads may share it. */
typedef struct {
    const SubgoalGraph *graph;
    MazedCells cells;
    SubgoalEntrance *entrances; /* in the workspace; each cell's end in an INFINITY */
} SubgoalGoals;

MazedStatus subgoal_goals_join(SubgoalGoals *goals, const SubgoalGraph *graph, MazedCells cells,
                               const MazedContext *context);

/* Sets `costs[i * stride]` to the cost between `origin` and goal i, which is the same both ways. */
MazedStatus subgoal_table_line(const SubgoalGoals *goals, MazedCell origin,
                               const MazedContext *context, double *costs, size_t stride);

/* Fills `costs`, row by row, with the cost between each cell and the nearest origin; or with
 * INFINITY, where that is more than `limit`. */
MazedStatus subgoal_field(const SubgoalGraph *graph, MazedCells origins, double limit,
                          const MazedContext *context, double *costs);

#endif
