#include "solver/expansion/portals.h"

#include "base/memory.h"
#include "base/stop.h"
#include "grid/links.h"

static void mark_if_open(uint64_t *plane, const MazedGrid *grid, Node node) {
    plane[node >> 6] |= grid->open[node >> 6] & UINT64_C(1) << (node & 63);
}

/* Two edges that join, each of `count` nodes that are `step` apart. A cell that faces three walls
 * has no move across. The ends are always marked, since the other edges may join too. */
static MazedStatus mark_seam(uint64_t *plane, const MazedGrid *grid, const Node firsts[2],
                             Node step, int32_t count, StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    for (int32_t i = 0; i < 2 * count && status == MAZED_OK; i++) {
        int32_t place = i / 2;
        Node across = firsts[1 - i % 2] + place * step;
        if (place == 0 || place == count - 1 || grid_is_open(grid, across - step) ||
            grid_is_open(grid, across) || grid_is_open(grid, across + step)) {
            mark_if_open(plane, grid, firsts[i % 2] + place * step);
        }
        status = stop_meter_add(meter, 1);
    }
    return status;
}

static MazedStatus build(const Board *board, const MazedContext *context, void **view) {
    const MazedGrid *grid = board->grid;
    *view = memory_zeroed(grid_word_count(grid) + 2 * (size_t)GRID_GUARD_WORDS, sizeof(uint64_t));
    if (!*view) {
        return MAZED_NO_MEMORY;
    }
    uint64_t *plane = (uint64_t *)*view + GRID_GUARD_WORDS;
    StopMeter meter = {.stop = context->stop};
    MazedStatus status = MAZED_OK;
    for (size_t i = 0; i < grid_link_count(grid) && status == MAZED_OK; i++) {
        mark_if_open(plane, grid, grid_node(grid, grid->links->links[i].from));
        mark_if_open(plane, grid, grid_node(grid, grid->links->links[i].to));
        status = stop_meter_add(&meter, 1);
    }
    Node first = grid_node(grid, (MazedCell){0, 0});
    if (status == MAZED_OK && grid->wrap & MAZED_WRAP_HORIZONTAL) {
        Node sides[] = {first, first + grid->cols - 1};
        status = mark_seam(plane, grid, sides, grid->pitch, grid->rows, &meter);
    }
    if (status == MAZED_OK && grid->wrap & MAZED_WRAP_VERTICAL) {
        Node sides[] = {first, first + (grid->rows - 1) * grid->pitch};
        status = mark_seam(plane, grid, sides, 1, grid->cols, &meter);
    }
    return status;
}

MazedStatus board_portals(const Board *board, const MazedContext *context, const uint64_t **plane) {
    static const BoardView VIEW = {build};
    *plane = NULL;
    if (!board->grid->links && !board->grid->wrap) {
        return MAZED_OK;
    }
    const void *view;
    MazedStatus status = board_view(board, &VIEW, context, &view);
    if (status == MAZED_OK) {
        *plane = (const uint64_t *)view + GRID_GUARD_WORDS;
    }
    return status;
}
