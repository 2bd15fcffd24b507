/* Edits are applied last to first, each to the cells that none has claimed. So a cell is written
 * once, however many edits cover it. Where even looking at each edit's area would take longer than
 * a pass over the grid, grid/overlap.h first cuts them into pieces that do not overlap. */
#include "grid/edit.h"

#include <math.h>

#include "base/memory.h"
#include "base/stop.h"
#include "grid/grid.h"
#include "grid/overlap.h"
#include "grid/values.h"

typedef struct {
    MazedGrid *grid;
    MazedGrid *claimed; /* open where an edit has decided; NULL if no edits overlap */
    /* While the costs are borrowed: whether a cell at that bound was closed. */
    bool closed_cheapest;
    bool closed_costliest;
    StopMeter meter;
} Editing;

static bool cost_already(const MazedGrid *grid, Node first, uint64_t cells, double cost) {
    bool same = cost >= grid->min_cost && cost <= grid->max_cost;
    for (; same && !grid_is_uniform(grid) && cells; cells &= cells - 1) {
        same = grid_node_cost(grid, first + __builtin_ctzll(cells)) == cost;
    }
    return same;
}

static void close_cells(Editing *editing, Node first, uint64_t cells) {
    MazedGrid *grid = editing->grid;
    if (!grid_is_uniform(grid) && grid->borrowed & GRID_COSTS) {
        for (uint64_t open = cells & grid_bits(grid, first); open; open &= open - 1) {
            double cost = grid_node_cost(grid, first + __builtin_ctzll(open));
            editing->closed_cheapest |= cost == grid->min_cost;
            editing->closed_costliest |= cost == grid->max_cost;
        }
    }
    grid_clear_bits(grid, first, cells);
}

static MazedStatus edit_cells(Editing *editing, Node first, uint64_t cells, double cost) {
    MazedGrid *grid = editing->grid;
    if (editing->claimed) {
        cells &= ~grid_bits(editing->claimed, first);
        grid_set_bits(editing->claimed, first, cells);
    }
    MazedStatus status = stop_meter_add(&editing->meter, 1 + (uint64_t)__builtin_popcountll(cells));
    if (cost == 0) {
        close_cells(editing, first, cells);
    } else if (cost_already(grid, first, cells, cost)) {
        grid_set_bits(grid, first, cells);
    } else if (status == MAZED_OK) {
        status = grid_open_bits(grid, first, cells, cost, editing->meter.stop);
    }
    return status;
}

static MazedStatus apply(void *owner, const MazedEdit *edit) {
    Editing *editing = owner;
    MazedArea area = edit->area;
    MazedStatus status = MAZED_OK;
    for (int32_t row = area.low.row; row <= area.high.row && status == MAZED_OK; row++) {
        Node node = grid_node(editing->grid, (MazedCell){row, area.low.col});
        Node last = node + area.high.col - area.low.col;
        for (; node <= last && status == MAZED_OK; node += 64) {
            status = edit_cells(editing, node, bits_up_to(node, last), edit->cost);
        }
    }
    return status;
}

static bool overlap_heavily(const MazedGrid *grid, const MazedEdit *edits, size_t count) {
    uint64_t words = 0;
    for (const MazedEdit *edit = edits; edit < edits + count; edit++) {
        words += (uint64_t)(edit->area.high.row - edit->area.low.row + 1) *
                 (uint64_t)((edit->area.high.col - edit->area.low.col) / 64 + 1);
    }
    return words > (uint64_t)grid->node_count + 8 * count;
}

static MazedStatus apply_all(Editing *editing, const MazedEdit *edits, size_t count) {
    const MazedGrid *grid = editing->grid;
    if (overlap_heavily(grid, edits, count)) {
        return overlap_resolve(grid, edits, count, editing->meter.stop, apply, editing);
    }
    editing->claimed = count > 1 ? mazed_grid_new(grid->rows, grid->cols) : NULL;
    MazedStatus status = count > 1 && !editing->claimed ? MAZED_NO_MEMORY : MAZED_OK;
    for (size_t i = count; i > 0 && status == MAZED_OK; i--) {
        status = apply(editing, &edits[i - 1]);
    }
    mazed_grid_free(editing->claimed);
    return status;
}

/* Makes the bounds on the costs exact, and drops the costs if only one is left. It looks no further
 * once it has seen both bounds, and a new one is likely to be `latest`, a cell that was edited. */
static MazedStatus tighten_costs(const Editing *editing, MazedCell latest) {
    MazedGrid *grid = editing->grid;
    if (grid_is_uniform(grid)) {
        return MAZED_OK;
    }
    double most = mazed_grid_cost(grid, latest);
    double least = most > 0 ? most : INFINITY;
    if (grid->borrowed & GRID_COSTS) { /* no cost has changed, so a bound can only have closed */
        least = editing->closed_cheapest ? least : grid->min_cost;
        most = editing->closed_costliest ? most : grid->max_cost;
    }
    StopMeter meter = editing->meter;
    MazedStatus status = MAZED_OK;
    for (Node first = 0; first < grid->node_count && status == MAZED_OK &&
                         (least > grid->min_cost || most < grid->max_cost);
         first += 64) {
        for (uint64_t open = grid->open[first >> 6]; open; open &= open - 1) {
            double cost = grid_node_cost(grid, first + __builtin_ctzll(open));
            least = cost < least ? cost : least;
            most = cost > most ? cost : most;
        }
        status = stop_meter_add(&meter, 64);
    }
    if (status != MAZED_OK) {
        return status;
    }
    grid->min_cost = fmin(least, most);
    grid->max_cost = most;
    if (grid->min_cost == most) {
        grid_make_uniform(grid, most);
    }
    return MAZED_OK;
}

MazedStatus grid_tighten_costs(MazedGrid *grid, const MazedStop *stop) {
    Editing editing = {grid, NULL, true, true, {.stop = stop}};
    return tighten_costs(&editing, (MazedCell){0, 0});
}

/* Drops the classes that no open cell has, or a map that is edited for long would run out. It
 * rewrites every cell, so a draft goes without. */
static MazedStatus compact_palette(MazedGrid *grid) {
    Palette *old = grid->palette;
    Palette *palette = memory_zeroed(1, sizeof *palette);
    if (!palette) {
        return MAZED_NO_MEMORY;
    }
    bool is_used[PALETTE_SIZE] = {0};
    for (Node node = 0; node < grid->node_count; node++) {
        is_used[grid->classes[node]] |= grid_is_open(grid, node);
    }
    uint8_t renamed[PALETTE_SIZE] = {0};
    for (int cell_class = 0; cell_class < old->count; cell_class++) {
        renamed[cell_class] =
            is_used[cell_class] ? (uint8_t)palette_add(palette, old->costs[cell_class]) : 0;
    }
    for (Node node = 0; node < grid->node_count; node++) {
        grid->classes[node] = renamed[grid->classes[node]];
    }
    grid->palette = palette;
    memory_free(old);
    return MAZED_OK;
}

/* How many times 64 classes have been handed out. */
static int palette_quarters(const MazedGrid *grid) {
    return grid->palette ? grid->palette->count / (PALETTE_SIZE / 4) : 0;
}

MazedStatus grid_edit(MazedGrid *grid, const MazedEdit *edits, size_t count,
                      const MazedStop *stop) {
    Editing editing = {.grid = grid, .meter = {.stop = stop}};
    int quarters = palette_quarters(grid);
    MazedStatus status = apply_all(&editing, edits, count);
    MazedCell latest = count > 0 ? edits[count - 1].area.low : (MazedCell){0, 0};
    if (status == MAZED_OK) {
        status = tighten_costs(&editing, latest);
    }
    if (status == MAZED_OK && !grid->pool && palette_quarters(grid) > quarters) {
        status = compact_palette(grid);
    }
    return status;
}

MazedStatus mazed_grid_edit(MazedGrid *grid, const MazedEdit *edits, size_t count) {
    bool is_valid = grid && (edits || count == 0);
    for (size_t i = 0; i < count && is_valid; i++) {
        is_valid = grid_contains_area(grid, edits[i].area) && edit_cost_is_valid(edits[i].cost);
    }
    return is_valid ? grid_edit(grid, edits, count, NULL) : MAZED_INVALID_ARGUMENT;
}

MazedStatus maze_with_grid(const Maze *maze, MazedGrid *grid, Maze *derived) {
    *derived = (Maze){.grid = grid,
                      .profiles = shared_hold(maze->profiles),
                      .frame = maze->frame,
                      .unsound_diagonals = maze->unsound_diagonals,
                      .lacks_default_ends = maze->lacks_default_ends,
                      .has_source = maze->has_source,
                      .source = maze->source};
    MazedStatus status = grid ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t i = 0; i < maze->destinations.count && status == MAZED_OK; i++) {
        status = cell_list_push(&derived->destinations, maze->destinations.cells[i]);
    }
    return status;
}

MazedStatus maze_overlay(const Maze *maze, const MazedEdit *edits, size_t count,
                         const MazedStop *stop, Maze *edited) {
    MazedStatus status = maze_with_grid(maze, mazed_grid_overlay(maze->grid), edited);
    if (status != MAZED_OK) {
        return status;
    }
    return grid_edit(edited->grid, edits, count, stop);
}

MazedStatus maze_edit(const Maze *maze, const MazedEdit *edits, size_t count, const MazedStop *stop,
                      Maze *edited) {
    MazedStatus status = maze_with_grid(maze, mazed_grid_overlay(maze->grid), edited);
    if (status == MAZED_OK) {
        status = grid_own(edited->grid, GRID_ALL_PARTS);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return grid_edit(edited->grid, edits, count, stop);
}
