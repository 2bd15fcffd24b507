#include "grid/footprint.h"

#include "grid/grid.h"

/* Keeps a node open only if the one `distance` after it is. Works in place, as it reads ahead. */
static void require_open_ahead(MazedGrid *grid, int64_t distance) {
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        int64_t ahead = (int64_t)word * 64 + distance;
        grid->open[word] &= ahead < grid->node_count ? grid_bits(grid, (Node)ahead) : 0;
    }
}

/* Keeps the nodes that start a run of `length` open ones, `step` apart. Each pass doubles the run
 * that a bit stands for. The border's walls end a run at the edge. */
static void require_run(MazedGrid *grid, int64_t step, int64_t length) {
    for (int64_t covered = 1; covered < length;) {
        int64_t more = covered < length - covered ? covered : length - covered;
        require_open_ahead(grid, more * step);
        covered += more;
    }
}

MazedGrid *footprint_apply(const MazedGrid *grid, MazedCells blocked, int32_t agent_size) {
    MazedGrid *standable = mazed_grid_overlay(grid);
    if (!standable) {
        return NULL;
    }
    for (size_t i = 0; i < blocked.count; i++) {
        plane_clear_bits(standable->open, grid_node(grid, blocked.cells[i]), 1);
    }
    require_run(standable, 1, agent_size);
    require_run(standable, grid->pitch, agent_size);
    return standable;
}
