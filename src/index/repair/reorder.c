#include "index/repair/reorder.h"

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
static MazedStatus join(const Board *board, Cone cone, MazedCell first, MazedCell last,
                        MazedWorkspace *workspace, MazedCellList *corners) {
    bool goes_left = last.col < first.col;
    Cone reversed = {{direction_opposite(cone.ways[0]), direction_opposite(cone.ways[1])}};
    Sweep sweep = {.board = board,
                   .cone = goes_left ? reversed : cone,
                   .from = goes_left ? last : first,
                   .to = goes_left ? first : last,
                   .words = (size_t)abs(last.col - first.col) / 64 + 1};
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

typedef struct {
    const Board *board;
    MazedWorkspace *workspace;
    MazedCells old;
    size_t next; /* of the old corners; `mended` ends at the one before */
    MazedRoute mended;
    MazedCellList stretch;
} Mending;

/* Tries to replace the longest stretch around the next run that keeps to the cone. */
static MazedStatus replace_stretch(Mending *mending, Cone cone) {
    const MazedCell *done = mending->mended.corners.cells;
    const MazedCell *old = mending->old.cells;
    size_t first = mending->mended.corners.count - 1;
    size_t last = mending->next;
    while (first > 0 && cone_has(cone, direction_between(done[first - 1], done[first]))) {
        first--;
    }
    while (last + 1 < mending->old.count &&
           cone_has(cone, direction_between(old[last], old[last + 1]))) {
        last++;
    }
    bool is_one_run = first == mending->mended.corners.count - 1 && last == mending->next;
    mending->stretch.count = 0;
    MazedStatus status = is_one_run ? MAZED_OK
                                    : join(mending->board, cone, done[first], old[last],
                                           mending->workspace, &mending->stretch);
    if (mending->stretch.count > 0) {
        mending->mended.corners.count = first + 1;
        mending->next = last + 1;
    }
    for (size_t i = 0; i < mending->stretch.count && status == MAZED_OK; i++) {
        status = route_extend(&mending->mended, mending->stretch.cells[i]);
    }
    return status;
}

/* Leaves `next` as it is if the run is closed and no stretch can replace it. */
static MazedStatus take_run(Mending *mending, const Changes *changes) {
    size_t next = mending->next;
    MazedCell from = mending->old.cells[next - 1];
    MazedCell to = mending->old.cells[next];
    if (changes_spare_run(changes, from, to)) {
        mending->next++;
        return route_extend(&mending->mended, to);
    }
    MazedDiagonal rule = mending->board->rules.diagonal;
    MazedStatus status = MAZED_OK;
    for (unsigned side = 0; side < 2 && status == MAZED_OK && mending->next == next; side++) {
        status = replace_stretch(mending, cone_beside(rule, direction_between(from, to), side));
    }
    return status;
}

MazedStatus reorder_route(const Changes *changes, MazedWorkspace *workspace, MazedRoute *route,
                          bool *is_mended) {
    const Board *board = changes->repair.board;
    *is_mended = false;
    if (!changes_keep_one_cost(changes)) {
        return MAZED_OK;
    }
    Mending mending = {
        .board = board, .workspace = workspace, .old = cell_list_view(&route->corners), .next = 1};
    MazedStatus status = route_extend(&mending.mended, mending.old.cells[0]);
    for (size_t tried = 0;
         status == MAZED_OK && tried < mending.next && mending.next < mending.old.count;) {
        tried = mending.next;
        status = take_run(&mending, changes);
    }
    *is_mended = status == MAZED_OK && mending.next == mending.old.count;
    if (*is_mended) {
        MazedCellList old = route->corners;
        route->corners = mending.mended.corners;
        mending.mended.corners = old;
    }
    route_free(&mending.mended);
    cell_list_free(&mending.stretch);
    return status;
}
