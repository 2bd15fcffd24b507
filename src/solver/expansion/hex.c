/* Steps between hexagons: six from each, and each costs the cell that it enters. */
#include "solver/expansion/expansion.h"

static bool exists(const Board *board) {
    return board->grid->hex;
}

static void describe(Board *board) {
    board->facts &= ~(BOARD_PLAIN | BOARD_STRAIGHT_ONLY);
}

static void expand_steps(Expansion *expansion) {
    const MazedGrid *grid = expansion->board->grid;
    MazedCell cell = grid_cell(grid, expansion->node);
    for (Direction side = DOWN; side <= DOWN_LEFT; side++) {
        Node other = grid_node(grid, hex_step(grid->hex, cell, side));
        if (hex_has_direction(grid->hex, side) && grid_is_open(grid, other)) {
            expansion->moves[expansion->count++] =
                expansion->backward
                    ? (Move){other, direction_opposite(side), grid_node_cost(grid, expansion->node)}
                    : (Move){other, side, grid_node_cost(grid, other)};
        }
    }
}

/* A box around the cells in doubled coordinates, turned so that its rows are the shifted lines. */
static Box doubled(MazedHex hex, Box box) {
    MazedCell low = hex_doubled(hex, box.low);
    MazedCell high = hex_doubled(hex, box.high);
    if (!hex_shifts_rows(hex)) {
        low = (MazedCell){low.col, low.row};
        high = (MazedCell){high.col, high.row};
    }
    if (low.row < high.row) { /* it has lines of both kinds */
        low.col &= ~1;
        high.col |= 1;
    }
    return (Box){low, high};
}

/* A step crosses one line and half a cell, or no line and a whole one. */
static double lower_bound(const Board *board, Box from, Box to, double bound) {
    (void)bound;
    from = doubled(board->grid->hex, from);
    to = doubled(board->grid->hex, to);
    double lines = gap_between(from.low.row, from.high.row, to.low.row, to.high.row);
    double halves = gap_between(from.low.col, from.high.col, to.low.col, to.high.col);
    return board->grid->min_cost * (halves > lines ? (lines + halves) / 2 : lines);
}

const MoveKind HEX_STEPS = {exists, describe, expand_steps, lower_bound};
