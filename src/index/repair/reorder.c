#include "index/repair/reorder.h"

#include "grid/class_set.h"
#include "solver/workspace.h"

static const ScratchKey REACHED = {"reorder reached cells"};

/* A larger stretch takes longer to sweep than to search. */
enum { MOST_WORDS = 8192 };

/* Two neighbouring directions, of which the first is straight. */
typedef struct {
    Direction ways[2];
} Cone;

/* The cells that a cone's moves reach from the left end of a stretch, a row of bits at a time. */
typedef struct {
    const Board *board;
    Cone cone;
    MazedCell from;
    MazedCell to;
    size_t words; /* in a row */
    uint64_t *reached;
    const ClassSet *terrain; /* the only cells that it may enter; NULL for all */
    Node start;              /* of the stretch, which is not entered, and so may cost anything */
} Sweep;

static bool cone_has(Cone cone, Direction way) {
    return cone.ways[0] == way || cone.ways[1] == way;
}

/* The cone on one side of a direction, or on the other. */
static Cone cone_beside(MazedDiagonal rule, Direction way, unsigned side) {
    if (direction_is_diagonal(way)) {
        return (Cone){{(Direction)((way + side) % STRAIGHT_DIRECTIONS), way}};
    }
    unsigned other = rule == MAZED_DIAGONAL_NEVER
                         ? (way + 1 + 2 * side) % STRAIGHT_DIRECTIONS
                         : DOWN_RIGHT + (way + 3 * side) % STRAIGHT_DIRECTIONS;
    return (Cone){{way, (Direction)other}};
}

static uint64_t terrain_bits(const Sweep *sweep, Node first) {
    if (!sweep->terrain) {
        return UINT64_MAX;
    }
    Node offset = sweep->start - first;
    return class_set_bits(sweep->terrain, sweep->board->grid, first) |
           (offset >= 0 && offset < 64 ? UINT64_C(1) << offset : 0);
}

/* `before` is the row that moves come from, or NULL for the first. Returns whether any arrive. */
static bool sweep_row(const Sweep *sweep, Node node, Node step, const uint64_t *before,
                      uint64_t *row) {
    const MazedGrid *grid = sweep->board->grid;
    bool goes_right = cone_has(sweep->cone, RIGHT);
    bool goes_vertically = cone_has(sweep->cone, DOWN) || cone_has(sweep->cone, UP);
    MazedDiagonal rule = sweep->board->rules.diagonal;
    uint64_t carried = before == NULL;
    uint64_t any = 0;
    for (size_t word = 0; word < sweep->words; word++, node += 64) {
        uint64_t open = grid_bits(grid, node);
        uint64_t earlier = before ? before[word] : 0;
        uint64_t slanting =
            earlier ? earlier & diagonal_passes(rule, grid_bits(grid, node - step + 1), open) : 0;
        open &= earlier | carried ? terrain_bits(sweep, node) : 0;
        uint64_t reached = open & (carried | slanting << 1 | (goes_vertically ? earlier : 0));
        /* Adding a cell to its run of open ones carries to the end of the run. */
        reached |= goes_right ? open & ~(open + reached) : 0;
        carried = (slanting | (goes_right ? reached : 0)) >> 63;
        any |= row[word] = reached;
    }
    return any != 0;
}

static bool has_reached(const Sweep *sweep, MazedCell cell) {
    int32_t col = cell.col - sweep->from.col;
    int32_t row =
        sweep->to.row < sweep->from.row ? sweep->from.row - cell.row : cell.row - sweep->from.row;
    return row >= 0 && col >= 0 && plane_has(sweep->reached + (size_t)row * sweep->words, col);
}

static bool sweep_rows(const Sweep *sweep, size_t rows) {
    const MazedGrid *grid = sweep->board->grid;
    Node step = sweep->to.row < sweep->from.row ? -grid->pitch : grid->pitch;
    Node node = grid_node(grid, sweep->from);
    for (size_t i = 0; i < rows; i++, node += step) {
        uint64_t *row = sweep->reached + i * sweep->words;
        if (!sweep_row(sweep, node, step, i ? row - sweep->words : NULL, row)) {
            return false;
        }
    }
    return has_reached(sweep, sweep->to);
}

static bool can_come_by(const Sweep *sweep, MazedCell cell, Direction way) {
    const MazedGrid *grid = sweep->board->grid;
    MazedCell before = cell_step(cell, direction_opposite(way));
    return has_reached(sweep, before) &&
           (!direction_is_diagonal(way) ||
            diagonal_passes(sweep->board->rules.diagonal,
                            grid_cell_is_open(grid, (MazedCell){before.row, cell.col}),
                            grid_cell_is_open(grid, (MazedCell){cell.row, before.col})));
}

/* Lists the corners from the right end to the left, turning only where it must. */
static MazedStatus trace(const Sweep *sweep, MazedCellList *corners) {
    MazedCell cell = sweep->to;
    MazedStatus status = cell_list_push(corners, cell);
    for (size_t turn = 0; status == MAZED_OK && !cell_equal(cell, sweep->from); turn++) {
        Direction way = sweep->cone.ways[turn % 2];
        while (can_come_by(sweep, cell, way)) {
            cell = cell_step(cell, direction_opposite(way));
        }
        status = cell_list_push(corners, cell);
    }
    return status;
}

/* Lists the corners of a way from `first` to `last` within the cone, if there is one. */
static MazedStatus join(const Board *board, const ClassSet *terrain, Cone cone, MazedCell first,
                        MazedCell last, MazedWorkspace *workspace, MazedCellList *corners) {
    bool goes_left = last.col < first.col;
    Cone reversed = {{direction_opposite(cone.ways[0]), direction_opposite(cone.ways[1])}};
    Sweep sweep = {.board = board,
                   .cone = goes_left ? reversed : cone,
                   .from = goes_left ? last : first,
                   .to = goes_left ? first : last,
                   .words = (size_t)abs(last.col - first.col) / 64 + 1,
                   .terrain = terrain,
                   .start = grid_node(board->grid, first)};
    size_t rows = (size_t)abs(last.row - first.row) + 1;
    corners->count = 0;
    if (rows * sweep.words > MOST_WORDS) {
        return MAZED_OK;
    }
    sweep.reached = scratch_get(workspace, &REACHED, rows * sweep.words, sizeof *sweep.reached);
    if (!sweep.reached || !sweep_rows(&sweep, rows)) {
        return sweep.reached ? MAZED_OK : MAZED_NO_MEMORY;
    }
    MazedStatus status = trace(&sweep, corners);
    if (!goes_left) {
        cell_list_reverse(corners);
    }
    return status;
}

/* Both lists have a corner wherever the cost changes too, so that every cell that a run enters
 * costs what its last one does. */
typedef struct {
    const Changes *changes;
    MazedWorkspace *workspace;
    MazedCells old;
    size_t next; /* of the old corners; `mended` ends at the one before */
    MazedCellList mended;
    MazedCellList stretch;
} Mending;

static double old_cost_at(const Changes *changes, MazedCell cell) {
    const MazedGrid *grid = changes->old->grid;
    return grid_node_cost(grid, grid_node(grid, cell));
}

static bool fits_stretch(const Mending *mending, Cone cone, double cost, const MazedCell run[2]) {
    return cone_has(cone, direction_between(run[0], run[1])) &&
           old_cost_at(mending->changes, run[1]) == cost;
}

static MazedStatus add_corner(MazedCellList *corners, MazedCell cell) {
    bool repeats = corners->count > 0 && cell_equal(corners->cells[corners->count - 1], cell);
    return repeats ? MAZED_OK : cell_list_push(corners, cell);
}

/* Tries to replace the longest stretch around the next run that keeps to the cone and to one cost.
 */
static MazedStatus replace_stretch(Mending *mending, Cone cone) {
    const Board *board = mending->changes->repair.board;
    const MazedCell *done = mending->mended.cells;
    const MazedCell *old = mending->old.cells;
    size_t first = mending->mended.count - 1;
    size_t last = mending->next;
    double cost = old_cost_at(mending->changes, old[last]);
    while (first > 0 && fits_stretch(mending, cone, cost, done + first - 1)) {
        first--;
    }
    while (last + 1 < mending->old.count && fits_stretch(mending, cone, cost, old + last)) {
        last++;
    }
    if (first == mending->mended.count - 1 && last == mending->next) {
        return MAZED_OK; /* one run has no other order */
    }
    ClassSet terrain;
    if (board->grid->classes) {
        class_set_of_cost(board->grid->palette, cost, &terrain);
    }
    MazedStatus status = join(board, board->grid->classes ? &terrain : NULL, cone, done[first],
                              old[last], mending->workspace, &mending->stretch);
    if (mending->stretch.count > 0) {
        mending->mended.count = first + 1;
        mending->next = last + 1;
    }
    for (size_t i = 0; i < mending->stretch.count && status == MAZED_OK; i++) {
        status = add_corner(&mending->mended, mending->stretch.cells[i]);
    }
    return status;
}

/* Leaves `next` as it is if the run is closed and no stretch can replace it. */
static MazedStatus take_run(Mending *mending) {
    size_t next = mending->next;
    MazedCell from = mending->old.cells[next - 1];
    MazedCell to = mending->old.cells[next];
    if (changes_spare_run(mending->changes, from, to)) {
        mending->next++;
        return cell_list_push(&mending->mended, to);
    }
    MazedDiagonal rule = mending->changes->old->rules.diagonal;
    MazedStatus status = MAZED_OK;
    for (unsigned side = 0; side < 2 && status == MAZED_OK && mending->next == next; side++) {
        status = replace_stretch(mending, cone_beside(rule, direction_between(from, to), side));
    }
    return status;
}

static MazedStatus split_by_cost(const Changes *changes, const MazedRoute *route,
                                 MazedCellList *corners) {
    const MazedCell *old = route->corners.cells;
    MazedStatus status = cell_list_push(corners, old[0]);
    for (size_t i = 1; i < route->corners.count && status == MAZED_OK; i++) {
        Direction way = direction_between(old[i - 1], old[i]);
        MazedCell cell = cell_step(old[i - 1], way);
        for (; !cell_equal(cell, old[i]) && status == MAZED_OK; cell = cell_step(cell, way)) {
            if (old_cost_at(changes, cell) != old_cost_at(changes, cell_step(cell, way))) {
                status = cell_list_push(corners, cell);
            }
        }
        if (status == MAZED_OK) {
            status = cell_list_push(corners, cell);
        }
    }
    return status;
}

static MazedStatus mend(Mending *mending) {
    MazedStatus status = cell_list_push(&mending->mended, mending->old.cells[0]);
    for (size_t tried = 0;
         status == MAZED_OK && tried < mending->next && mending->next < mending->old.count;) {
        tried = mending->next;
        status = take_run(mending);
    }
    return status;
}

bool reorder_suits(const Repair *repair) {
    const MazedGrid *grid = repair->board->grid;
    const MazedGrid *old = repair->index->board->grid;
    bool has_one_cost =
        grid_is_uniform(grid) && grid_is_uniform(old) && grid->min_cost == old->min_cost;
    return board_is(repair->board, BOARD_PLAIN) && board_is(repair->index->board, BOARD_PLAIN) &&
           (has_one_cost || (grid->classes && !repair->difference->lowers_costs));
}

MazedStatus reorder_route(const Changes *changes, MazedWorkspace *workspace, MazedRoute *route,
                          bool *is_mended) {
    *is_mended = false;
    if (!reorder_suits(&changes->repair)) {
        return MAZED_OK;
    }
    MazedCellList split = {0};
    bool has_terrain = !grid_is_uniform(changes->old->grid);
    MazedStatus status = has_terrain ? split_by_cost(changes, route, &split) : MAZED_OK;
    Mending mending = {changes, workspace, cell_list_view(has_terrain ? &split : &route->corners),
                       .next = 1};
    if (status == MAZED_OK) {
        status = mend(&mending);
    }
    *is_mended = status == MAZED_OK && mending.next == mending.old.count;
    route->corners.count = *is_mended ? 0 : route->corners.count;
    for (size_t i = 0; *is_mended && i < mending.mended.count && status == MAZED_OK; i++) {
        status = route_extend(route, mending.mended.cells[i]);
    }
    cell_list_free(&split);
    cell_list_free(&mending.mended);
    cell_list_free(&mending.stretch);
    return status;
}
