/* Steps between square cells: straight and diagonal, past fences, and across wrapped edges.
 *
 * A diagonal has two ways round, of two straight moves each. A way is clear when neither move is
 * barred, and open when its middle cell is open too. */
#include "base/cpu.h"
#include "grid/world.h"
#include "solver/expansion/expansion.h"

static bool exists(const Board *board) {
    return !board->grid->hex;
}

static void describe(Board *board) {
    const MazedGrid *grid = board->grid;
    if (grid->barred) {
        board->facts &= ~BOARD_UNBARRED;
    }
    if (grid->wrap) {
        board->facts &= ~BOARD_PLAIN;
    }
    if (!grid_bars_both_ways(grid)) {
        board->facts &= ~(BOARD_REVERSIBLE | BOARD_SYMMETRIC);
    }
    if (board->rules.diagonal != MAZED_DIAGONAL_NEVER) {
        board->facts &= ~BOARD_STRAIGHT_ONLY;
        board->max_move_cost *= board->rules.diagonal_cost;
    }
}

/* What each straight step adds to `node`. A diagonal adds two of them. */
static void find_offsets(const MazedGrid *grid, Node node, Node offsets[STRAIGHT_DIRECTIONS]) {
    offsets[DOWN] = grid->pitch;
    offsets[RIGHT] = 1;
    offsets[UP] = -grid->pitch;
    offsets[LEFT] = -1;
    if (!grid->wrap) {
        return;
    }
    MazedCell cell = grid_cell(grid, node);
    if (grid->wrap & MAZED_WRAP_HORIZONTAL) {
        offsets[RIGHT] -= cell.col == grid->cols - 1 ? grid->cols : 0;
        offsets[LEFT] += cell.col == 0 ? grid->cols : 0;
    }
    if (grid->wrap & MAZED_WRAP_VERTICAL) {
        offsets[DOWN] -= cell.row == grid->rows - 1 ? grid->rows * grid->pitch : 0;
        offsets[UP] += cell.row == 0 ? grid->rows * grid->pitch : 0;
    }
}

/* Whether the edge from `near` to `far`, which lies on its side `side`, can be crossed the way that
 * the expansion runs. Across a wrapped edge, each of the two cells has a bit of its own. */
static inline bool is_clear(const Expansion *expansion, Node near, Direction side, Node far) {
    const MazedGrid *grid = expansion->board->grid;
    if (!grid->barred) {
        return true;
    }
    Direction way = expansion->backward ? direction_opposite(side) : side;
    const uint64_t *barred = barred_plane(grid, way);
    Node from = expansion->backward ? far : near;
    Node to = expansion->backward ? near : far;
    return !plane_has(barred, from) &&
           !(grid->wrap && plane_has(barred, to - direction_offset(grid, way)));
}

static inline void add_step(Expansion *expansion, Direction side, Node other) {
    const Board *board = expansion->board;
    Direction way = expansion->backward ? direction_opposite(side) : side;
    Node entered = expansion->backward ? expansion->node : other;
    expansion->moves[expansion->count] =
        (Move){other, way, move_cost(board->grid, &board->rules, way, entered)};
    expansion->count += other != expansion->node; /* as it is where a single row or column wraps */
}

/* `clear` and `open` have a bit for each straight step. */
static void add_diagonals(Expansion *expansion, const Node *offsets, unsigned clear,
                          unsigned open) {
    const Board *board = expansion->board;
    Node node = expansion->node;
    for (Direction one = DOWN; one <= LEFT; one++) {
        Direction two = (Direction)((one + 1) % STRAIGHT_DIRECTIONS);
        Node far = node + offsets[one] + offsets[two];
        if (!grid_is_open(board->grid, far)) {
            continue;
        }
        bool by_one = clear >> one & 1 && is_clear(expansion, node + offsets[one], two, far);
        bool by_two = clear >> two & 1 && is_clear(expansion, node + offsets[two], one, far);
        if ((by_one || by_two) &&
            diagonal_passes(board->rules.diagonal, by_one & open >> one, by_two & open >> two)) {
            add_step(expansion, (Direction)(DOWN_RIGHT + one), far);
        }
    }
}

static void expand_steps(Expansion *expansion) {
    const Board *board = expansion->board;
    Node node = expansion->node;
    Node offsets[STRAIGHT_DIRECTIONS];
    find_offsets(board->grid, node, offsets);
    unsigned clear = 0;
    unsigned open = 0;
    UNROLL(4)
    for (Direction side = DOWN; side <= LEFT; side++) {
        clear |= (unsigned)is_clear(expansion, node, side, node + offsets[side]) << side;
        open |= (unsigned)grid_is_open(board->grid, node + offsets[side]) << side;
    }
    for (unsigned sides = clear & open; sides; sides &= sides - 1) {
        Direction side = (Direction)__builtin_ctz(sides);
        add_step(expansion, side, node + offsets[side]);
    }
    if (board->rules.diagonal != MAZED_DIAGONAL_NEVER) {
        add_diagonals(expansion, offsets, clear, open);
    }
}

/* On a ring of `period` places, or with 0 on a line. */
static int32_t gap_on(int32_t period, int32_t low, int32_t high, int32_t other_low,
                      int32_t other_high) {
    int32_t gap = gap_between(low, high, other_low, other_high);
    int32_t span = other_high - low > high - other_low ? other_high - low : high - other_low;
    return period && period - span < gap ? period - span : gap;
}

static double lower_bound(const Board *board, Box from, Box to, double bound) {
    (void)bound;
    const MazedGrid *grid = board->grid;
    MazedCell apart = {gap_on(grid->wrap & MAZED_WRAP_VERTICAL ? grid->rows : 0, from.low.row,
                              from.high.row, to.low.row, to.high.row),
                       gap_on(grid->wrap & MAZED_WRAP_HORIZONTAL ? grid->cols : 0, from.low.col,
                              from.high.col, to.low.col, to.high.col)};
    return cost_at_least(grid, &board->rules, (MazedCell){0, 0}, apart);
}

const MoveKind SQUARE_STEPS = {exists, describe, expand_steps, lower_bound};
