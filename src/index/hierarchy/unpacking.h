/* Shortcut unpacking. It keeps the corners of each arc of a hierarchy, so that a route is put
 * together from a few long runs instead of from every edge. A path leads from an arc's lower end to
 * its upper end, whichever way the arc is travelled. */
#ifndef MAZED_INDEX_HIERARCHY_UNPACKING_H
#define MAZED_INDEX_HIERARCHY_UNPACKING_H

#include "grid/route.h"
#include "index/hierarchy/hierarchy.h"

typedef enum {
    PATH_RUNS,   /* `second` corners from `first` on, both ends included */
    PATH_JUMP,   /* the same, but the two are joined by a link or across an edge of the grid */
    PATH_HALVES, /* the arcs from a shortcut's middle to its lower and its upper end */
} PathKind;

typedef struct {
    uint32_t first;
    uint32_t second : 30;
    uint32_t kind : 2;
} ArcPath;

typedef struct {
    const Board *board;
    ArcPath *of_arc;
    uint32_t *corners; /* the row, above `col_bits` bits of column */
    int col_bits;
} Unpacking;

/* An arc, and whether to draw it from its upper end. */
typedef struct {
    uint32_t arc;
    bool downward;
} Traversal;

/* The caller frees `unpacking` even after a failure. */
bool unpacking_build(Unpacking *unpacking, const Hierarchy *hierarchy, BuildBudget *budget);
void unpacking_free(Unpacking *unpacking);

/* How an arc leaves its lower end. */
Direction unpacking_first_move(const Unpacking *unpacking, uint32_t arc);

/* Starts fetching what it takes to draw these arcs. */
void unpacking_expect(const Unpacking *unpacking, const uint32_t *arcs, size_t count);

/* Extends a route, which ends where the traversal starts. */
MazedStatus unpack_arc(const Unpacking *unpacking, Traversal traversal, MazedWorkspace *workspace,
                       MazedRoute *route);

#endif
