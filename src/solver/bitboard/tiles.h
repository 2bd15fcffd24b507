/* A grid's open cells as tiles of 8 by 8, a word each: byte r is row r, and bit c of it column c.
 * Tiles are numbered as a grid's nodes are, with a tile of walls before each row and a row of
 * them above and below, so that every neighbour of a tile exists. A row of tiles is a band, and is
 * read from the grid when a search first comes near it. */
#ifndef MAZED_SOLVER_BITBOARD_TILES_H
#define MAZED_SOLVER_BITBOARD_TILES_H

#include "mazed/context.h"
#include "solver/board.h"

enum { TILE_SIDE = 8 };

#define TILE_FIRST_COL UINT64_C(0x0101010101010101)
#define TILE_LAST_COL (TILE_FIRST_COL << 7)

enum { BAND_UNREAD, BAND_READ, BAND_READ_AROUND };

/* They live in a workspace, until a search of another board there. */
typedef struct {
    const MazedGrid *grid;
    uint64_t board_serial;
    int32_t pitch; /* from a tile to the one below it */
    int32_t count;
    uint64_t *open;
    uint8_t *bands;
} Tiles;

/* Those of the board's cell_grid(). */
MazedStatus board_tiles(const Board *board, const MazedContext *context, Tiles **found);

void tiles_read_around(Tiles *tiles, int32_t band);

/* Makes `open` valid for a tile of the grid and its neighbours. */
static inline void tiles_approach(Tiles *tiles, int32_t tile) {
    int32_t band = tile / tiles->pitch;
    if (__builtin_expect(tiles->bands[band] != BAND_READ_AROUND, false)) {
        tiles_read_around(tiles, band);
    }
}

/* `cell` may be one step outside the grid. */
static inline int32_t tile_of(const Tiles *tiles, MazedCell cell) {
    return ((cell.row >> 3) + 1) * tiles->pitch + (cell.col >> 3) + 1;
}

static inline uint64_t tile_bit(MazedCell cell) {
    return UINT64_C(1) << ((cell.row & 7) * TILE_SIDE + (cell.col & 7));
}

/* The cells of the first `count` rows or columns, from 0 to 8. */
static inline uint64_t tile_first_rows(int32_t count) {
    return (UINT64_C(1) << 4 * count << 4 * count) - 1;
}

static inline uint64_t tile_first_cols(int32_t count) {
    return TILE_FIRST_COL * ((1U << count) - 1);
}

/* Moves cells, and lets those that pass the end of a row wrap. */
static inline uint64_t tile_shift(uint64_t cells, Direction way, int moves) {
    int bits = way == DOWN || way == UP ? moves * TILE_SIDE : moves;
    return way == DOWN || way == RIGHT ? cells << bits : cells >> bits;
}

/* Where one move takes the cells that stay in their tile... */
static inline uint64_t tile_step_within(uint64_t cells, Direction way) {
    uint64_t wrapped = way == RIGHT ? TILE_FIRST_COL : way == LEFT ? TILE_LAST_COL : 0;
    return tile_shift(cells, way, 1) & ~wrapped;
}

/* ...and those that land in the next one. */
static inline uint64_t tile_step_across(uint64_t cells, Direction way) {
    uint64_t edge = way == RIGHT ? TILE_LAST_COL : way == LEFT ? TILE_FIRST_COL : UINT64_MAX;
    return tile_shift(cells & edge, direction_opposite(way), TILE_SIDE - 1);
}

#endif
