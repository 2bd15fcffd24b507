/* Changes that can be taken back: named sets of changes, which are laid on top of a grid in the
 * byte order of their names. Keep the grid itself as it is, and lay them on a copy:
 *
 *     mazed_overlays_set(overlays, "barracks", &(MazedOverlay){.edits = walls, .edit_count = 1});
 *     MazedGrid *now = mazed_grid_overlay(level);
 *     mazed_overlays_lay(overlays, now);
 *
 * One thread changes a MazedOverlays at a time. */
#ifndef MAZED_OVERLAY_H
#define MAZED_OVERLAY_H

#include "mazed/grid.h"
#include "mazed/world.h"

MAZED_BEGIN_DECLS

/* The arguments of mazed_grid_fence(). */
typedef struct {
    MazedArea area;
    unsigned sides;
    MazedBlocks blocks;
} MazedFence;

/* The arguments of mazed_grid_one_way(). */
typedef struct {
    MazedArea area;
    MazedSide direction;
} MazedOneWay;

typedef struct {
    const MazedEdit *edits;
    size_t edit_count;
    const MazedFence *fences;
    size_t fence_count;
    const MazedOneWay *one_ways;
    size_t one_way_count;
    const MazedLink *links;
    size_t link_count;
} MazedOverlay;

typedef struct MazedOverlays MazedOverlays;

/* NULL when out of memory. */
MazedOverlays *mazed_overlays_new(void);
void mazed_overlays_free(MazedOverlays *overlays);

/* Adds a copy of `overlay`, in place of any of that name. NULL removes it. A name has 1 to 63
 * characters from A-Z a-z 0-9 . _ - */
MazedStatus mazed_overlays_set(MazedOverlays *overlays, const char *name,
                               const MazedOverlay *overlay);

/* Changes nothing if an overlay does not fit the grid, or has a value out of its range. */
MazedStatus mazed_overlays_lay(const MazedOverlays *overlays, MazedGrid *grid);

MAZED_END_DECLS

#endif
