#include "grid/overlays.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/stop.h"
#include "grid/edit.h"
#include "grid/grid.h"
#include "grid/values.h"

/* Of one map's overlays together. Every version lays them all, so these bound that work. */
enum {
    MAX_OVERLAYS = 10000,
    MAX_OVERLAY_CHANGES = 100000,
    MAX_OVERLAY_CELLS = 1 << 26,
};

bool name_is_valid(const char *text) {
    size_t length =
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-");
    return length > 0 && length <= NAME_MAX_LENGTH && text[length] == '\0';
}

static uint64_t cells_in(MazedArea area) {
    return ((uint64_t)area.high.row - (uint64_t)area.low.row + 1) *
           ((uint64_t)area.high.col - (uint64_t)area.low.col + 1);
}

/* Copies to `*end` and moves that on. Returns the copy. */
static void *place(char **end, const void *items, size_t bytes) {
    char *start = *end;
    if (bytes > 0) {
        memcpy(start, items, bytes);
    }
    *end += bytes;
    return start;
}

static void measure(Overlay *overlay) {
    const MazedOverlay *changes = &overlay->changes;
    overlay->openings = changes->link_count;
    for (size_t i = 0; i < changes->edit_count; i++) {
        overlay->cells += cells_in(changes->edits[i].area);
        overlay->openings += changes->edits[i].cost != 0;
    }
    for (size_t i = 0; i < changes->fence_count; i++) {
        overlay->cells += cells_in(changes->fences[i].area);
    }
    for (size_t i = 0; i < changes->one_way_count; i++) {
        overlay->cells += cells_in(changes->one_ways[i].area);
    }
}

static Overlay *overlay_new(const char *name, const MazedOverlay *given) {
    MazedOverlay changes = given ? *given : (MazedOverlay){0};
    size_t edit_bytes = changes.edit_count * sizeof *changes.edits;
    size_t link_bytes = changes.link_count * sizeof *changes.links;
    size_t fence_bytes = changes.fence_count * sizeof *changes.fences;
    size_t one_way_bytes = changes.one_way_count * sizeof *changes.one_ways;
    Overlay *overlay =
        memory_alloc(1, sizeof *overlay + edit_bytes + link_bytes + fence_bytes + one_way_bytes);
    if (!overlay) {
        return NULL;
    }
    char *end = (char *)(overlay + 1); /* the arrays that hold doubles come first */
    changes.edits = place(&end, changes.edits, edit_bytes);
    changes.links = place(&end, changes.links, link_bytes);
    changes.fences = place(&end, changes.fences, fence_bytes);
    changes.one_ways = place(&end, changes.one_ways, one_way_bytes);
    *overlay = (Overlay){.references = 1, .is_removal = !given, .changes = changes};
    memcpy(overlay->name, name, strlen(name));
    measure(overlay);
    return overlay;
}

void overlays_clear(MazedOverlays *overlays) {
    for (size_t i = 0; i < overlays->count; i++) {
        if (--overlays->items[i]->references == 0) {
            memory_free(overlays->items[i]);
        }
    }
    memory_free(overlays->items);
    *overlays = (MazedOverlays){0};
}

MazedStatus overlays_append(MazedOverlays *patch, const char *name, const MazedOverlay *changes) {
    if (patch->count * sizeof(Overlay *) == memory_size(patch->items)) {
        Overlay **items = memory_resize(patch->items, 2 * patch->count + 1, sizeof(Overlay *));
        if (!items) {
            return MAZED_NO_MEMORY;
        }
        patch->items = items;
    }
    Overlay *overlay = overlay_new(name, changes);
    if (!overlay) {
        return MAZED_NO_MEMORY;
    }
    patch->items[patch->count++] = overlay;
    return MAZED_OK;
}

/* A place in a patch's array. */
typedef Overlay *const *Slot;

static int by_name_then_latest(const void *a, const void *b) {
    Slot first = *(const Slot *)a;
    Slot second = *(const Slot *)b;
    int order = strcmp((*first)->name, (*second)->name);
    return order ? order : (first < second) - (first > second);
}

static void keep(MazedOverlays *set, Overlay *overlay) {
    overlay->references++;
    set->items[set->count++] = overlay;
}

static void merge(const MazedOverlays *set, const Slot *sorted, size_t count,
                  MazedOverlays *patched) {
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        Overlay *change = *sorted[i];
        if (i > 0 && strcmp(change->name, (*sorted[i - 1])->name) == 0) {
            continue;
        }
        for (int order;
             next < set->count && (order = strcmp(set->items[next]->name, change->name)) <= 0;
             next++) {
            if (order < 0) {
                keep(patched, set->items[next]);
            }
        }
        if (!change->is_removal) {
            keep(patched, change);
        }
    }
    while (next < set->count) {
        keep(patched, set->items[next++]);
    }
}

MazedStatus overlays_patch(const MazedOverlays *set, const MazedOverlays *patch,
                           MazedOverlays *patched) {
    size_t count = patch ? patch->count : 0;
    *patched = (MazedOverlays){0};
    if (set->count + count == 0) {
        return MAZED_OK;
    }
    patched->items = memory_alloc(set->count + count, sizeof(Overlay *));
    Slot *sorted = patched->items ? memory_alloc(count + 1, sizeof(Slot)) : NULL;
    if (!sorted) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &patch->items[i];
    }
    qsort(sorted, count, sizeof(Slot), by_name_then_latest);
    merge(set, sorted, count, patched);
    memory_free(sorted);
    return MAZED_OK;
}

bool overlays_match(const MazedOverlays *a, const MazedOverlays *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof(Overlay *)) == 0);
}

bool overlay_is_valid(const MazedOverlay *changes, MazedCell size) {
    const MazedGrid shape = {.rows = size.row, .cols = size.col};
    const unsigned all_sides = MAZED_DOWN | MAZED_RIGHT | MAZED_UP | MAZED_LEFT;
    bool is_valid = true;
    for (size_t i = 0; i < changes->edit_count && is_valid; i++) {
        const MazedEdit *edit = &changes->edits[i];
        is_valid = grid_contains_area(&shape, edit->area) && edit_cost_is_valid(edit->cost);
    }
    for (size_t i = 0; i < changes->fence_count && is_valid; i++) {
        const MazedFence *fence = &changes->fences[i];
        is_valid = grid_contains_area(&shape, fence->area) && fence->sides <= all_sides &&
                   (unsigned)fence->blocks <= MAZED_BLOCKS_OUT;
    }
    for (size_t i = 0; i < changes->one_way_count && is_valid; i++) {
        unsigned side = changes->one_ways[i].direction;
        is_valid = grid_contains_area(&shape, changes->one_ways[i].area) && side <= all_sides &&
                   __builtin_popcount(side) == 1;
    }
    for (size_t i = 0; i < changes->link_count && is_valid; i++) {
        const MazedLink *link = &changes->links[i];
        is_valid = grid_contains(&shape, link->from) && grid_contains(&shape, link->to) &&
                   (!link->has_cost || link->cost == 0 || cost_is_valid(link->cost));
    }
    return is_valid;
}

OverlayTotals overlays_total(const MazedOverlays *overlays) {
    OverlayTotals totals = {0};
    for (size_t i = 0; i < overlays->count; i++) {
        const Overlay *overlay = overlays->items[i];
        const MazedOverlay *changes = &overlay->changes;
        totals.edits += changes->edit_count;
        totals.links += changes->link_count;
        totals.changes += changes->edit_count + changes->fence_count + changes->one_way_count +
                          changes->link_count;
        totals.openings += overlay->openings;
        totals.cells += overlay->cells;
    }
    return totals;
}

/* Edits, like links, are gathered first, since each call for them takes time for the whole grid. */
static MazedStatus lay_edits(const MazedOverlays *set, size_t count, MazedGrid *grid,
                             const MazedStop *stop) {
    char *edits = memory_alloc(count, sizeof(MazedEdit));
    if (!edits) {
        return MAZED_NO_MEMORY;
    }
    char *end = edits;
    for (size_t i = 0; i < set->count; i++) {
        const MazedOverlay *changes = &set->items[i]->changes;
        place(&end, changes->edits, changes->edit_count * sizeof(MazedEdit));
    }
    MazedStatus status = grid_edit(grid, (const MazedEdit *)edits, count, stop);
    memory_free(edits);
    return status;
}

static MazedStatus lay_links(const MazedOverlays *set, size_t count, MazedGrid *grid) {
    if (count == 0) {
        return MAZED_OK;
    }
    char *links = memory_alloc(count, sizeof(MazedLink));
    if (!links) {
        return MAZED_NO_MEMORY;
    }
    char *end = links;
    for (size_t i = 0; i < set->count; i++) {
        const MazedOverlay *changes = &set->items[i]->changes;
        place(&end, changes->links, changes->link_count * sizeof(MazedLink));
    }
    MazedStatus status = mazed_grid_link(grid, (const MazedLink *)links, count);
    memory_free(links);
    return status;
}

static bool check_limit(uint64_t before, uint64_t after, int most, const char *what,
                        Problem *problem) {
    if (after <= (uint64_t)most || after <= before) {
        return true;
    }
    problem_set(problem, PROBLEM_TOO_LARGE,
                "The map would have %" PRIu64 " %s, and may have %d. Remove some overlays, or make "
                "lasting changes with `edits`.",
                after, what, most);
    problem_point_at(problem, "/overlays");
    return false;
}

bool overlays_check_limits(const MazedOverlays *before, const MazedOverlays *after,
                           Problem *problem) {
    OverlayTotals old = overlays_total(before);
    OverlayTotals totals = overlays_total(after);
    return check_limit(before->count, after->count, MAX_OVERLAYS, "overlays", problem) &&
           check_limit(old.changes, totals.changes, MAX_OVERLAY_CHANGES, "changes in its overlays",
                       problem) &&
           check_limit(old.cells, totals.cells, MAX_OVERLAY_CELLS,
                       "cells in the areas of its overlays", problem);
}

MazedStatus overlay_lay_barriers(const MazedOverlay *changes, MazedGrid *grid, StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < changes->fence_count && status == MAZED_OK; i++) {
        const MazedFence *fence = &changes->fences[i];
        status = stop_meter_add(meter, cells_in(fence->area));
        if (status == MAZED_OK) {
            status = mazed_grid_fence(grid, fence->area, fence->sides, fence->blocks);
        }
    }
    for (size_t i = 0; i < changes->one_way_count && status == MAZED_OK; i++) {
        const MazedOneWay *one_way = &changes->one_ways[i];
        status = stop_meter_add(meter, cells_in(one_way->area));
        if (status == MAZED_OK) {
            status = mazed_grid_one_way(grid, one_way->area, one_way->direction);
        }
    }
    return status;
}

MazedStatus overlays_lay(const MazedOverlays *set, MazedGrid *grid, const MazedStop *stop) {
    OverlayTotals totals = overlays_total(set);
    StopMeter meter = {.stop = stop};
    MazedStatus status = lay_links(set, totals.links, grid);
    for (size_t i = 0; i < set->count && status == MAZED_OK; i++) {
        status = overlay_lay_barriers(&set->items[i]->changes, grid, &meter);
    }
    if (status != MAZED_OK || totals.edits == 0) {
        return status;
    }
    return lay_edits(set, totals.edits, grid, stop);
}

static MazedStatus cheapen(MazedGrid *grid, const MazedEdit *edit, StopMeter *meter) {
    MazedArea area = edit->area;
    MazedStatus status = MAZED_OK;
    for (MazedCell cell = area.low; cell.row <= area.high.row && status == MAZED_OK; cell.row++) {
        status = stop_meter_add(meter, (uint64_t)(area.high.col - area.low.col) + 1);
        for (cell.col = area.low.col; cell.col <= area.high.col && status == MAZED_OK; cell.col++) {
            double cost = mazed_grid_cost(grid, cell);
            if (cost == 0 || cost > edit->cost || is_code(edit->cost)) {
                status = grid_open_bits(grid, grid_node(grid, cell), 1, edit->cost, meter->stop);
            }
        }
    }
    return status;
}

MazedStatus overlays_relax(const MazedOverlays *set, MazedGrid *grid, const MazedStop *stop) {
    StopMeter meter = {.stop = stop};
    MazedStatus status = lay_links(set, overlays_total(set).links, grid);
    for (size_t i = 0; i < set->count; i++) {
        const MazedOverlay *changes = &set->items[i]->changes;
        for (size_t j = 0; j < changes->edit_count && status == MAZED_OK; j++) {
            if (changes->edits[j].cost > 0) {
                status = cheapen(grid, &changes->edits[j], &meter);
            }
        }
    }
    if (status != MAZED_OK) {
        return status;
    }
    return grid_edit(grid, NULL, 0, stop); /* which makes the bounds on its costs exact */
}

MazedOverlays *mazed_overlays_new(void) {
    return memory_zeroed(1, sizeof(MazedOverlays));
}

void mazed_overlays_free(MazedOverlays *overlays) {
    if (overlays) {
        overlays_clear(overlays);
        memory_free(overlays);
    }
}

static bool has_its_arrays(const MazedOverlay *changes) {
    return (changes->edits || !changes->edit_count) && (changes->fences || !changes->fence_count) &&
           (changes->one_ways || !changes->one_way_count) &&
           (changes->links || !changes->link_count);
}

MazedStatus mazed_overlays_set(MazedOverlays *overlays, const char *name,
                               const MazedOverlay *overlay) {
    if (!overlays || !name || !name_is_valid(name) || (overlay && !has_its_arrays(overlay))) {
        return MAZED_INVALID_ARGUMENT;
    }
    MazedOverlays patch = {0};
    MazedOverlays patched = {0};
    MazedStatus status = overlays_append(&patch, name, overlay);
    if (status == MAZED_OK) {
        status = overlays_patch(overlays, &patch, &patched);
    }
    overlays_clear(&patch);
    if (status != MAZED_OK) {
        overlays_clear(&patched);
        return status;
    }
    overlays_clear(overlays);
    *overlays = patched;
    return MAZED_OK;
}

MazedStatus mazed_overlays_lay(const MazedOverlays *overlays, MazedGrid *grid) {
    bool is_valid = overlays && grid;
    for (size_t i = 0; is_valid && i < overlays->count; i++) {
        is_valid =
            overlay_is_valid(&overlays->items[i]->changes, (MazedCell){grid->rows, grid->cols});
    }
    return is_valid ? overlays_lay(overlays, grid, NULL) : MAZED_INVALID_ARGUMENT;
}
