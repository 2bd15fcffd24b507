/* Edits are applied last to first, each to the cells that none has claimed, and the old maze fills
 * the rest. No cost is ever overwritten, so the result is the grid that reading it would give. */
#include "grid/edit.h"

#include "base/stop.h"
#include "grid/grid.h"

typedef struct {
    MazedGrid *grid;
    MazedGrid *claimed; /* open where an edit has decided */
    StopMeter meter;
} Editing;

static MazedStatus apply(Editing *editing, const Edit *edit) {
    MazedStatus status = MAZED_OK;
    for (int32_t row = edit->first.row; row <= edit->last.row && status == MAZED_OK; row++) {
        Node node = grid_node(editing->grid, (MazedCell){row, edit->first.col});
        Node last = node + edit->last.col - edit->first.col;
        for (; node <= last && status == MAZED_OK; node += 64) {
            uint64_t cells = last - node < 63 ? (UINT64_C(2) << (last - node)) - 1 : UINT64_MAX;
            cells &= ~grid_bits(editing->claimed, node);
            grid_set_bits(editing->claimed, node, cells);
            status = grid_open_bits(editing->grid, node, edit->cost > 0 ? cells : 0, edit->cost,
                                    editing->meter.stop);
            status = status == MAZED_OK ? stop_meter_add(&editing->meter, 1) : status;
        }
    }
    return status;
}

static MazedStatus copy_unclaimed(Editing *editing, const MazedGrid *old) {
    MazedStatus status = MAZED_OK;
    for (Node first = 0; first < old->node_count && status == MAZED_OK; first += 64) {
        uint64_t cells = grid_bits(old, first) & ~grid_bits(editing->claimed, first);
        while (cells && status == MAZED_OK) {
            uint64_t same_cost = grid_is_uniform(old) ? cells : cells & -cells;
            double cost = grid_node_cost(old, first + __builtin_ctzll(cells));
            status = grid_open_bits(editing->grid, first, same_cost, cost, editing->meter.stop);
            cells ^= same_cost;
        }
        status = status == MAZED_OK ? stop_meter_add(&editing->meter, 16) : status;
    }
    return status;
}

MazedStatus maze_edit(const Maze *maze, const Edit *edits, size_t count, const MazedStop *stop,
                      Maze *edited) {
    const MazedGrid *old = maze->grid;
    Editing editing = {.grid = mazed_grid_new(old->rows, old->cols),
                       .claimed = mazed_grid_new(old->rows, old->cols),
                       .meter = {.stop = stop}};
    *edited = (Maze){.grid = editing.grid, .has_source = maze->has_source, .source = maze->source};
    MazedStatus status = editing.grid && editing.claimed ? MAZED_OK : MAZED_NO_MEMORY;
    for (size_t i = 0; i < maze->destinations.count && status == MAZED_OK; i++) {
        status = cell_list_push(&edited->destinations, maze->destinations.cells[i]);
    }
    for (size_t i = count; i > 0 && status == MAZED_OK; i--) {
        status = apply(&editing, &edits[i - 1]);
    }
    status = status == MAZED_OK ? copy_unclaimed(&editing, old) : status;
    mazed_grid_free(editing.claimed);
    return status;
}
