#include "solver/bitboard/tiles.h"

#include "base/memory.h"

enum { TILES_PER_WORD = 64 / TILE_SIDE };

static int32_t tiles_along(int32_t cells) {
    return (cells + TILE_SIDE - 1) / TILE_SIDE;
}

/* Swaps the high bytes of each group in one word with the low bytes in the word `span` later. */
static inline void swap_groups(uint64_t words[TILE_SIDE], int span, uint64_t low_bytes) {
#pragma GCC unroll 8
    for (int i = 0; i < TILE_SIDE; i++) {
        if (!(i & span)) {
            uint64_t change = (words[i] >> 8 * span ^ words[i + span]) & low_bytes;
            words[i] ^= change << 8 * span;
            words[i + span] ^= change;
        }
    }
}

/* Eight rows of 64 cells become eight tiles when their bytes are transposed. */
static inline void read_tiles(const MazedGrid *grid, MazedCell corner, uint64_t words[TILE_SIDE]) {
    int32_t cols = grid->cols - corner.col;
    uint64_t inside = cols < 64 ? (UINT64_C(1) << cols) - 1 : UINT64_MAX;
    Node node = grid_node(grid, corner);
#pragma GCC unroll 8
    for (int32_t row = 0; row < TILE_SIDE; row++) {
        words[row] =
            corner.row + row < grid->rows ? grid_bits(grid, node + row * grid->pitch) & inside : 0;
    }
    swap_groups(words, 4, UINT64_C(0x00000000ffffffff));
    swap_groups(words, 2, UINT64_C(0x0000ffff0000ffff));
    swap_groups(words, 1, UINT64_C(0x00ff00ff00ff00ff));
}

static void fill(Tiles *tiles, const MazedGrid *grid) {
    for (MazedCell corner = {0, 0}; corner.row < grid->rows; corner.row += TILE_SIDE) {
        for (corner.col = 0; corner.col < grid->cols; corner.col += 64) {
            uint64_t words[TILES_PER_WORD];
            read_tiles(grid, corner, words);
            uint64_t *first = tiles->open + tile_of(tiles, corner);
            int32_t wanted = tiles_along(grid->cols - corner.col);
#pragma GCC unroll 8
            for (int32_t i = 0; i < TILES_PER_WORD; i++) {
                if (i < wanted) {
                    first[i] = words[i];
                }
            }
        }
    }
}

static void *build(const Board *board) {
    int32_t pitch = tiles_along(board->grid->cols) + 1;
    int32_t count = (tiles_along(board->grid->rows) + 2) * pitch + 1;
    Tiles *tiles = memory_zeroed(1, sizeof *tiles + (size_t)count * sizeof *tiles->open);
    if (tiles) {
        *tiles = (Tiles){pitch, count};
        fill(tiles, board->grid);
    }
    return tiles;
}

const Tiles *board_tiles(const Board *board) {
    static const BoardView VIEW = {build};
    return board_view(board, &VIEW);
}
