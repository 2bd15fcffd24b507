/* Named sets of changes that lie on top of a grid (mazed/overlay.h).
 *
 * An Overlay is read-only and counts its references, so that versions of a map, on any thread,
 * share those that they have in common. A MazedOverlays holds one reference to each of its items,
 * and is one of two things: a set, sorted by name and without removals, or a patch, in any order.
 */
#ifndef MAZED_GRID_OVERLAYS_H
#define MAZED_GRID_OVERLAYS_H

#include <stdatomic.h>

#include "base/problem.h"
#include "base/stop.h"
#include "mazed/overlay.h"

enum { NAME_MAX_LENGTH = 63 };

/* Whether it may name an overlay or a live map. */
bool name_is_valid(const char *text);

typedef struct {
    atomic_size_t references;
    char name[NAME_MAX_LENGTH + 1]; /* padded with zeros */
    bool is_removal;
    MazedOverlay changes; /* its arrays are in this block */
    uint64_t cells;       /* the sum of its areas */
    size_t openings;      /* how many of its changes may make a route cheaper */
} Overlay;

/* Start it as {0}. */
struct MazedOverlays {
    Overlay **items;
    size_t count;
};

/* One change of a map, all or none. */
typedef struct {
    const MazedEdit *edits;
    size_t edit_count;
    MazedOverlays overlays;
} Patch;

void overlays_clear(MazedOverlays *overlays);

/* Appends a copy of `changes`, or with NULL a removal. The name is valid. */
MazedStatus overlays_append(MazedOverlays *patch, const char *name, const MazedOverlay *changes);

/* Makes a new set, which the caller clears even on failure. Of two items of the patch with one
 * name, the later wins. `patch` may be NULL. */
MazedStatus overlays_patch(const MazedOverlays *set, const MazedOverlays *patch,
                           MazedOverlays *patched);

/* Whether they hold the very same items. */
bool overlays_match(const MazedOverlays *a, const MazedOverlays *b);

/* Whether every change lies within a grid of this size, and has values in their ranges. */
bool overlay_is_valid(const MazedOverlay *changes, MazedCell size);

typedef struct {
    size_t edits;
    size_t links;
    size_t changes; /* those, with the fences and one-way areas */
    size_t openings;
    uint64_t cells;
} OverlayTotals;

OverlayTotals overlays_total(const MazedOverlays *overlays);

/* Refuses a change from one set to the next that grows past what a map may have. */
bool overlays_check_limits(const MazedOverlays *before, const MazedOverlays *after,
                           Problem *problem);

/* Lays the fences and the one-way areas. */
MazedStatus overlay_lay_barriers(const MazedOverlay *changes, MazedGrid *grid, StopMeter *meter);

/* The overlays are valid for the grid. After a failure it may hold some of their changes. */
MazedStatus overlays_lay(const MazedOverlays *set, MazedGrid *grid, const MazedStop *stop);

/* Lays only the links, and what opens or cheapens a cell. The grid is then a lower bound on the
 * map, with or without any of the overlays. A value is always laid, as only a profile can tell
 * whether it is cheaper. */
MazedStatus overlays_relax(const MazedOverlays *set, MazedGrid *grid, const MazedStop *stop);

#endif
