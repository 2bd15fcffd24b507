/* The corners of each arc of a hierarchy, so that a route is put together from a few long runs
 * instead of from every edge. A shape leads from an arc's lower end to its upper end, whichever way
 * the arc is travelled. */
#ifndef MAZED_INDEX_SHAPES_H
#define MAZED_INDEX_SHAPES_H

#include "grid/route.h"
#include "index/hierarchy.h"

typedef struct {
    Span corners; /* with both ends. Empty for a shortcut that must be drawn from its halves */
    uint32_t halves[2]; /* the arcs from its middle to its lower and its upper end */
} Shape;

typedef struct {
    Shape *of_arc;
    uint32_t *corners; /* the row, above `col_bits` bits of column */
    int col_bits;
} Shapes;

/* An arc, and whether to draw it from its upper end. */
typedef struct {
    uint32_t arc;
    bool downward;
} Stroke;

/* The caller frees `shapes` even after a failure. */
bool shapes_build(Shapes *shapes, const Hierarchy *hierarchy, Allowance *allowance);
void shapes_free(Shapes *shapes);

/* How an arc leaves its lower end. */
Direction shapes_first_move(const Shapes *shapes, uint32_t arc);

/* Starts fetching what it takes to draw these arcs. */
void shapes_expect(const Shapes *shapes, const uint32_t *arcs, size_t count);

/* Extends a route, which ends where the stroke starts. */
MazedStatus shapes_draw(const Shapes *shapes, Stroke stroke, MazedWorkspace *workspace,
                        MazedRoute *route);

/* Extends a route by a piece or a move. */
MazedStatus draw_piece(MazedDiagonal rule, MazedCell from, MazedCell to, MazedRoute *route);

#endif
