#include "solver/bitboard/tiles.h"

#include "base/cpu.h"
#include "solver/bitboard/cell_grid.h"
#include "solver/four_words.h"
#include "solver/workspace.h"

static const ScratchKey TILES = {"tiles"};
static const ScratchKey OPEN = {"open cells of tiles"};
static const ScratchKey BANDS = {"bands of tiles"};

enum { TILES_AT_ONCE = 4 * 64 / TILE_SIDE };

static int32_t tiles_along(int32_t cells) {
    return (cells + TILE_SIDE - 1) / TILE_SIDE;
}

/* Swaps the high bytes of each group in one word with the low bytes in the word `apart` later. */
SPECIALISED void swap_groups(FourWords words[TILE_SIDE], int apart, uint64_t low_bytes) {
    UNROLL(8)
    for (int i = 0; i < TILE_SIDE; i++) {
        if (!(i & apart)) {
            FourWords change = (words[i] >> 8 * apart ^ words[i + apart]) & low_bytes;
            words[i] ^= change << 8 * apart;
            words[i + apart] ^= change;
        }
    }
}

/* Eight rows of 64 cells become eight tiles when their bytes are transposed. */
SPECIALISED void read_tiles(const MazedGrid *grid, MazedCell corner, uint64_t *tiles) {
    FourWords words[TILE_SIDE];
    UNROLL(8)
    for (int32_t i = 0; i < TILE_SIDE; i++) {
        words[i] = (FourWords){0};
        if (corner.row + i < grid->rows) {
            four_words_read(&words[i], grid->open, grid_node(grid, corner) + i * grid->pitch);
        }
    }
    swap_groups(words, 4, UINT64_C(0x00000000ffffffff));
    swap_groups(words, 2, UINT64_C(0x0000ffff0000ffff));
    swap_groups(words, 1, UINT64_C(0x00ff00ff00ff00ff));
    UNROLL(32)
    for (int i = 0; i < TILES_AT_ONCE; i++) {
        tiles[i] = words[i % TILE_SIDE][i / TILE_SIDE];
    }
}

static void read_band(Tiles *tiles, int32_t band) {
    const MazedGrid *grid = tiles->grid;
    uint64_t *open = tiles->open + (size_t)band * (size_t)tiles->pitch;
    int32_t count = tiles->pitch - 1;
    MazedCell corner = {(band - 1) * TILE_SIDE, 0};
    if (band == 0 || corner.row >= grid->rows) {
        memset(open, 0, (size_t)tiles->pitch * sizeof *open);
        return;
    }
    *open++ = 0;
    int32_t done = 0;
    for (; done + TILES_AT_ONCE <= count; done += TILES_AT_ONCE) {
        read_tiles(grid, (MazedCell){corner.row, done * TILE_SIDE}, open + done);
    }
    if (done < count) {
        uint64_t rest[TILES_AT_ONCE];
        read_tiles(grid, (MazedCell){corner.row, done * TILE_SIDE}, rest);
        memcpy(open + done, rest, (size_t)(count - done) * sizeof *open);
    }
    open[count - 1] &= tile_first_cols(grid->cols - (count - 1) * TILE_SIDE);
}

CPU_AVX2 __attribute__((flatten)) static void read_band_with_avx2(Tiles *tiles, int32_t band) {
    read_band(tiles, band);
}

void tiles_read_around(Tiles *tiles, int32_t band) {
    for (int32_t each = band - 1; each <= band + 1; each++) {
        if (tiles->bands[each] == BAND_UNREAD) {
            (cpu_uses_avx2() ? read_band_with_avx2 : read_band)(tiles, each);
            tiles->bands[each] = BAND_READ;
        }
    }
    tiles->bands[band] = BAND_READ_AROUND;
}

MazedStatus board_tiles(const Board *board, const MazedContext *context, Tiles **found) {
    MazedWorkspace *workspace = context->workspace;
    Tiles *tiles = *found = scratch_zeroed(workspace, &TILES, 1, sizeof *tiles);
    const MazedGrid *grid = NULL;
    MazedStatus status = tiles ? cell_grid(board, context, &grid) : MAZED_NO_MEMORY;
    if (status != MAZED_OK || tiles->board_serial == board->serial) {
        return status;
    }
    int32_t bands = tiles_along(grid->rows) + 2;
    *tiles = (Tiles){.grid = grid, .pitch = tiles_along(grid->cols) + 1};
    tiles->count = bands * tiles->pitch + 1;
    tiles->open = scratch_get(workspace, &OPEN, (size_t)tiles->count, sizeof *tiles->open);
    tiles->bands = scratch_get(workspace, &BANDS, (size_t)bands, sizeof *tiles->bands);
    if (!tiles->open || !tiles->bands) {
        return MAZED_NO_MEMORY;
    }
    memset(tiles->bands, BAND_UNREAD, (size_t)bands);
    tiles->board_serial = board->serial;
    return MAZED_OK;
}
