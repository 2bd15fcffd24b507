/* Hexagons in offset coordinates. A move is named by the Direction nearest to it in the picture, so
 * shifted rows have no UP or DOWN, and shifted columns no LEFT or RIGHT. */
#ifndef MAZED_GRID_HEX_H
#define MAZED_GRID_HEX_H

#include "grid/moves.h"

static inline bool hex_shifts_rows(MazedHex hex) {
    return hex == MAZED_HEX_ODD_R || hex == MAZED_HEX_EVEN_R;
}

/* 1 if the cell's row or column is shifted, else 0. */
static inline int32_t hex_shift(MazedHex hex, MazedCell cell) {
    int32_t line = hex_shifts_rows(hex) ? cell.row : cell.col;
    return (line & 1) == (hex == MAZED_HEX_ODD_R || hex == MAZED_HEX_ODD_Q);
}

/* The cell's place with the shifted axis counted in half cells. There a straight run is a line. */
static inline MazedCell hex_doubled(MazedHex hex, MazedCell cell) {
    int32_t shift = hex_shift(hex, cell);
    return hex_shifts_rows(hex) ? (MazedCell){cell.row, 2 * cell.col + shift}
                                : (MazedCell){2 * cell.row + shift, cell.col};
}

static inline bool hex_has_direction(MazedHex hex, Direction direction) {
    return hex_shifts_rows(hex) ? DIRECTION_COL[direction] : DIRECTION_ROW[direction];
}

static inline MazedCell hex_step(MazedHex hex, MazedCell cell, Direction direction) {
    MazedCell next = cell_step(cell, direction);
    if (direction_is_diagonal(direction) && hex_shifts_rows(hex)) {
        next.col = cell.col + hex_shift(hex, cell) - (DIRECTION_COL[direction] < 0);
    } else if (direction_is_diagonal(direction)) {
        next.row = cell.row + hex_shift(hex, cell) - (DIRECTION_ROW[direction] < 0);
    }
    return next;
}

/* These two hold for squares too, with MAZED_HEX_NONE. */

static inline MazedCell run_step(MazedHex hex, MazedCell cell, Direction direction) {
    return hex ? hex_step(hex, cell, direction) : cell_step(cell, direction);
}

/* The direction of a straight run. moves_between() gives its length on either shape. */
static inline Direction run_direction(MazedHex hex, MazedCell from, MazedCell to) {
    return hex ? direction_between(hex_doubled(hex, from), hex_doubled(hex, to))
               : direction_between(from, to);
}

#endif
