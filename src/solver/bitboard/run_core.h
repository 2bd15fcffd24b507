#ifndef MAZED_SOLVER_BITBOARD_RUN_CORE_H
#define MAZED_SOLVER_BITBOARD_RUN_CORE_H

#include "mazed/context.h"
#include "solver/bitboard/run_graph.h"

/* The runs that a path passes, in order. */
typedef struct {
    int32_t *runs;
    int32_t count;
} RunTrail;

typedef enum {
    CORE_CROSSED,
    CORE_HAS_NO_PATH,
    CORE_TOO_TANGLED, /* the search would not have stayed linear in the size of the grid */
} CoreOutcome;

/* Joins two different runs of the core, adding those after `from` to the trail. */
MazedStatus run_core_cross(const RunGraph *graph, Walker from, Walker to,
                           const MazedContext *context, RunTrail *trail, CoreOutcome *outcome);

#endif
