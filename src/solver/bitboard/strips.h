/* A plane of bits cut into strips 16 cells wide. A strip is an array with an element for each row,
 * so 16 rows of it, a wide tile, fill one vector. To move a tile up or down is to load it from the
 * next element, and to move it sideways is to shift it and take a column from the next strip.
 *
 * Tiles are numbered down each strip in turn. There is a tile of walls above and below each strip,
 * and two strips of them on either side. A row of tiles is a band. */
#ifndef MAZED_SOLVER_BITBOARD_STRIPS_H
#define MAZED_SOLVER_BITBOARD_STRIPS_H

#include <string.h>

#include "base/cpu.h"
#include "grid/grid.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

/* Vectors pass only between functions that are always inlined, so no calling convention applies. */
#pragma GCC diagnostic ignored "-Wpsabi"

enum { WIDE_SIDE = 16, BORDER_STRIPS = 2 };

/* Element r is row r, and bit c of it column c. */
typedef uint16_t WideTile __attribute__((vector_size(32)));

typedef struct {
    int32_t bands; /* which is also the step from a tile to the one on its right */
    int32_t count; /* of tiles */
} StripLayout;

static inline StripLayout strip_layout(const MazedGrid *grid) {
    /* An odd number, so that the tiles of a band do not compete for a few lines of the cache. */
    int32_t bands = ((grid->rows + WIDE_SIDE - 1) / WIDE_SIDE + 2) | 1;
    int32_t strips = (grid->cols + WIDE_SIDE - 1) / WIDE_SIDE + 2 * BORDER_STRIPS;
    return (StripLayout){bands, bands * strips};
}

static inline int32_t wide_tile_of(StripLayout layout, MazedCell cell) {
    return ((cell.col >> 4) + BORDER_STRIPS) * layout.bands + (cell.row >> 4) + 1;
}

/* The top left cell of a tile. */
static inline MazedCell wide_tile_corner(StripLayout layout, int32_t tile) {
    return (MazedCell){(tile % layout.bands - 1) * WIDE_SIDE,
                       (tile / layout.bands - BORDER_STRIPS) * WIDE_SIDE};
}

static inline bool wide_tile_has(const WideTile *tile, MazedCell cell) {
    return (*tile)[cell.row & 15] >> (cell.col & 15) & 1;
}

/* The cell alone, in its tile. */
SPECIALISED WideTile wide_tile_with(MazedCell cell) {
    static const WideTile ROWS = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (WideTile)(ROWS == (uint16_t)(cell.row & 15)) & (uint16_t)(1U << (cell.col & 15));
}

/* For each cell of a tile, the bit of the cell that is `rows` down and `cols` to the right of it.
 * Each is from -1 to 1. */
SPECIALISED WideTile wide_tile_beside(const WideTile *tile, ptrdiff_t bands, int rows, int cols) {
    WideTile own;
    WideTile next;
    memcpy(&own, (const uint16_t *)tile + rows, sizeof own);
    memcpy(&next, (const uint16_t *)(tile + cols * bands) + rows, sizeof next);
    if (cols == 0) {
        return own;
    }
    return cols > 0 ? own >> 1 | next << 15 : own << 1 | next >> 15;
}

#if CPU_CAN_BUILD_AVX2
CPU_AVX2 static inline bool wide_tiles_meet_with_avx2(const WideTile *a, const WideTile *b) {
    return !_mm256_testz_si256((__m256i)*a, (__m256i)*b);
}
#endif

/* Whether they have a cell in common. `with_avx2` is a constant. */
SPECIALISED bool wide_tiles_meet(const WideTile *a, const WideTile *b, bool with_avx2) {
#if CPU_CAN_BUILD_AVX2
    if (with_avx2) {
        return wide_tiles_meet_with_avx2(a, b);
    }
#endif
    (void)with_avx2;
    uint64_t words[4];
    memcpy(words, &(WideTile[]){*a & *b}, sizeof words);
    return words[0] | words[1] | words[2] | words[3];
}

/* Copies one band of a plane, as seen from `offset` nodes further on. The band's tiles go to
 * `tiles[0]`, `tiles[stride]` and so on, from the first strip of the border to the last. */
void strips_read_band(const MazedGrid *grid, const uint64_t *plane, Node offset, int32_t band,
                      WideTile *tiles, size_t stride);

#endif
