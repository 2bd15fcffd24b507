#include "index/repair/changes.h"

#include <math.h>
#include <string.h>

#include "solver/workspace.h"

static const ScratchKey CHANGES = {"repair changes"};
static const ScratchKey PORTAL_COSTS = {"repair portal costs"};

/* With more changed cells than this, looking for the subgoals beside them would not pay. */
enum { MOST_CELLS_FOR_SUBGOALS = 1024 };

size_t cell_set_place(const CellSet *set, MazedCell cell) {
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        MazedCell middle = set->cells[(low + high) / 2];
        if (middle.row < cell.row || (middle.row == cell.row && middle.col < cell.col)) {
            low = (low + high) / 2 + 1;
        } else {
            high = (low + high) / 2;
        }
    }
    return low;
}

static void cell_set_add(CellSet *set, MazedCell cell) {
    if (cell_set_has(set, cell)) {
        return;
    }
    set->overflows |= set->count == MOST_LISTED;
    if (!set->overflows) {
        size_t place = cell_set_place(set, cell);
        memmove(set->cells + place + 1, set->cells + place, (set->count++ - place) * sizeof cell);
        set->cells[place] = cell;
    }
}

static void add_portals_around(Changes *changes, Node node) {
    const Board *board = changes->repair.board;
    cell_set_add(&changes->portals, grid_cell(board->grid, node));
    for (int backward = 0; backward < 2; backward++) {
        Expansion moves;
        for (const Move *move = expand(&moves, board, node, backward); move;
             move = next_move(&moves)) {
            cell_set_add(&changes->portals, grid_cell(board->grid, move->node));
        }
    }
}

static void find_portals(Changes *changes) {
    const Difference *difference = changes->repair.difference;
    const MazedGrid *grid = changes->repair.board->grid;
    const MazedGrid *old = changes->old->grid;
    CellSet *portals = &changes->portals;
    bool improves = difference->opens || difference->lowers_costs;
    portals->count = 0;
    portals->overflows = improves && difference->has_many;
    for (size_t i = 0; improves && i < difference->count && !portals->overflows; i++) {
        Node node = difference->nodes[i];
        if (grid_is_open(grid, node) &&
            (!grid_is_open(old, node) || grid_node_cost(grid, node) < grid_node_cost(old, node))) {
            add_portals_around(changes, node);
        }
    }
    changes->portal_box = box_around((MazedCells){portals->cells, portals->count});
}

static Box find_box(const Difference *difference, const MazedGrid *grid) {
    if (difference->has_many || difference->count > MOST_LISTED) {
        return (Box){{0, 0}, {grid->rows, grid->cols}};
    }
    Box box = box_around((MazedCells){0});
    for (size_t i = 0; i < difference->count; i++) {
        box_add(&box, grid_cell(grid, difference->nodes[i]));
    }
    return (Box){cell_step(box.low, UP_LEFT), cell_step(box.high, DOWN_RIGHT)};
}

Changes *changes_of(const Repair *repair, MazedWorkspace *workspace) {
    Changes *changes = scratch_zeroed(workspace, &CHANGES, 1, sizeof *changes);
    if (!changes) {
        return NULL;
    }
    changes->repair = *repair;
    changes->old = repair->index->board;
    if (changes->serials[0] != changes->old->serial ||
        changes->serials[1] != repair->board->serial) {
        changes->serials[0] = changes->old->serial;
        changes->serials[1] = repair->board->serial;
        changes->box = find_box(repair->difference, repair->board->grid);
        changes->portal_costs = NULL;
        changes->knows_subgoals = false;
        find_portals(changes);
    }
    return changes;
}

MazedStatus changes_find_portal_costs(Changes *changes, const MazedContext *context) {
    const Board *board = changes->repair.board;
    const CellSet *portals = &changes->portals;
    MazedCells cells = {portals->cells, portals->count};
    if (changes->portal_costs || cells.count == 0) {
        return MAZED_OK;
    }
    double *costs =
        scratch_get(context->workspace, &PORTAL_COSTS, cells.count * cells.count, sizeof *costs);
    MazedContext alone = {.workspace = context->workspace, .stop = context->stop};
    MazedStatus status =
        costs ? index_table(changes->repair.index, cells, cells, &alone, costs) : MAZED_NO_MEMORY;
    for (size_t from = 0; from < cells.count && status == MAZED_OK; from++) {
        Expansion moves;
        for (const Move *move =
                 successors(&moves, board, grid_node(board->grid, cells.cells[from]));
             move; move = next_move(&moves)) {
            MazedCell to = grid_cell(board->grid, move->node);
            if (cell_set_has(portals, to)) {
                double *cost = &costs[from * cells.count + cell_set_place(portals, to)];
                *cost = fmin(*cost, move->cost);
            }
        }
    }
    changes->portal_costs = status == MAZED_OK ? costs : NULL;
    return status;
}

const CellSet *changes_subgoals(Changes *changes) {
    const Difference *difference = changes->repair.difference;
    const MazedGrid *grid = changes->repair.board->grid;
    CellSet *subgoals = &changes->subgoals;
    if (!subgoals_serve(changes->old) || !changes_keep_one_cost(changes)) {
        return NULL;
    }
    if (changes->knows_subgoals) {
        return subgoals;
    }
    changes->knows_subgoals = true;
    *subgoals = changes->portals;
    subgoals->overflows |= difference->has_many || difference->count > MOST_CELLS_FOR_SUBGOALS;
    for (size_t i = 0; i < difference->count && !subgoals->overflows; i++) {
        for (Node down = -1; down <= 1; down++) {
            Node first = difference->nodes[i] + down * grid->pitch - 1;
            for (uint64_t bits = subgoal_bits(grid, first) & 7; bits; bits &= bits - 1) {
                cell_set_add(subgoals, grid_cell(grid, first + __builtin_ctzll(bits)));
            }
        }
    }
    return subgoals;
}

static inline bool spans_meet(int32_t one, int32_t other, int32_t low, int32_t high) {
    return (one >= low || other >= low) && (one <= high || other <= high);
}

bool changes_spare_run(const Changes *changes, MazedCell from, MazedCell to) {
    const Box *box = &changes->box;
    if (!spans_meet(from.row, to.row, box->low.row, box->high.row) ||
        !spans_meet(from.col, to.col, box->low.col, box->high.col)) {
        return true;
    }
    const Board *board = changes->repair.board;
    const MazedGrid *grid = board->grid;
    Direction way = direction_between(from, to);
    Node step = direction_offset(grid, way);
    Node end = grid_node(grid, to);
    bool is_diagonal = direction_is_diagonal(way);
    bool raises_costs = changes->repair.difference->raises_costs;
    for (Node node = grid_node(grid, from); node != end; node += step) {
        if (!(is_diagonal ? moves_from(grid, board->rules.diagonal, node) >> way & 1
                          : grid_is_open(grid, node + step)) ||
            (raises_costs &&
             grid_node_cost(grid, node + step) > grid_node_cost(changes->old->grid, node + step))) {
            return false;
        }
    }
    return true;
}

bool changes_spare_route(const Changes *changes, const MazedRoute *route, bool *is_late) {
    const Board *board = changes->repair.board;
    const MazedCell *corners = route->corners.cells;
    *is_late = false;
    if (!board_is(board, BOARD_PLAIN)) {
        MazedRoute measured = *route;
        if (changes->repair.difference->raises_costs) {
            route_measure(&measured, board->grid, &board->rules);
        }
        return measured.cost <= route->cost && board_allows_route(board, route);
    }
    for (size_t i = 1; i < route->corners.count; i++) {
        if (!changes_spare_run(changes, corners[i - 1], corners[i])) {
            *is_late = 2 * i > route->corners.count;
            return false;
        }
    }
    return true;
}
