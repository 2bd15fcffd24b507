#ifndef MAZED_SOLVER_BITBOARD_RECT_CORE_H
#define MAZED_SOLVER_BITBOARD_RECT_CORE_H

#include "mazed/context.h"
#include "solver/bitboard/junctions.h"
#include "solver/bitboard/rect_graph.h"

/* The rectangles that a path passes, in order. Until it is drawn, each has its top for a row. */
typedef struct {
    Waypoint *rects;
    int32_t count;
} RectTrail;

static inline Waypoint rect_waypoint(Rect rect) {
    return (Waypoint){rect.cols, rect.top, 0};
}

typedef enum {
    CORE_CROSSED,
    CORE_HAS_NO_PATH,
    CORE_TOO_TANGLED, /* the search would not have stayed linear in the size of the grid */
} CoreOutcome;

/* Joins two different rectangles of the core, adding those after `from` to the trail. */
MazedStatus rect_core_cross(const RectGraph *graph, Walker from, Walker to,
                            const MazedContext *context, RectTrail *trail, CoreOutcome *outcome);

#endif
