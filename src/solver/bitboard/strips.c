#include "solver/bitboard/strips.h"

#include "base/cpu.h"
#include "solver/four_words.h"

enum { TILES_AT_ONCE = 4 * 64 / WIDE_SIDE };

/* Swaps the high `bits` of each group in one word with the low ones in another. */
SPECIALISED void swap_groups(FourWords *low, FourWords *high, int bits, uint64_t low_bits) {
    FourWords change = (*low >> bits ^ *high) & low_bits;
    *low ^= change << bits;
    *high ^= change;
}

/* Four rows of 256 cells. Word w of `quarters[q]` becomes those rows of tile 4w + q. */
SPECIALISED void read_quarters(const MazedGrid *grid, const uint64_t *plane, Node first,
                               int32_t rows_left, FourWords quarters[4]) {
    UNROLL(4)
    for (int32_t row = 0; row < 4; row++) {
        int32_t place = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? row : 3 - row;
        quarters[place] = (FourWords){0};
        if (row < rows_left) {
            four_words_read(&quarters[place], plane, first + row * grid->pitch);
        }
    }
    swap_groups(&quarters[0], &quarters[2], 32, UINT64_C(0x00000000ffffffff));
    swap_groups(&quarters[1], &quarters[3], 32, UINT64_C(0x00000000ffffffff));
    swap_groups(&quarters[0], &quarters[1], 16, UINT64_C(0x0000ffff0000ffff));
    swap_groups(&quarters[2], &quarters[3], 16, UINT64_C(0x0000ffff0000ffff));
}

/* Sixteen rows of 256 cells, of which `count` tiles are kept. */
SPECIALISED void read_tiles(const MazedGrid *grid, const uint64_t *plane, Node first,
                            int32_t rows_left, WideTile *tiles, size_t stride, int32_t count) {
    FourWords parts[4][4];
    UNROLL(4)
    for (int32_t i = 0; i < 4; i++) {
        read_quarters(grid, plane, first + 4 * i * grid->pitch, rows_left - 4 * i, parts[i]);
    }
    UNROLL(4)
    for (int32_t q = 0; q < 4; q++) {
        FourWords even[] = {__builtin_shufflevector(parts[0][q], parts[1][q], 0, 4, 2, 6),
                            __builtin_shufflevector(parts[2][q], parts[3][q], 0, 4, 2, 6)};
        FourWords odd[] = {__builtin_shufflevector(parts[0][q], parts[1][q], 1, 5, 3, 7),
                           __builtin_shufflevector(parts[2][q], parts[3][q], 1, 5, 3, 7)};
        FourWords whole[] = {__builtin_shufflevector(even[0], even[1], 0, 1, 4, 5),
                             __builtin_shufflevector(odd[0], odd[1], 0, 1, 4, 5),
                             __builtin_shufflevector(even[0], even[1], 2, 3, 6, 7),
                             __builtin_shufflevector(odd[0], odd[1], 2, 3, 6, 7)};
        UNROLL(4)
        for (int32_t word = 0; word < 4; word++) {
            if (4 * word + q < count) {
                tiles[(size_t)(4 * word + q) * stride] = (WideTile)whole[word];
            }
        }
    }
}

static void read_band(const MazedGrid *grid, const uint64_t *plane, Node offset, int32_t band,
                      WideTile *tiles, size_t stride) {
    int32_t top = (band - 1) * WIDE_SIDE;
    int32_t rows_left = band == 0 ? 0 : grid->rows - top;
    int32_t count = (grid->cols + WIDE_SIDE - 1) / WIDE_SIDE;
    for (size_t i = 0; i < BORDER_STRIPS; i++) {
        tiles[i * stride] = tiles[(i + BORDER_STRIPS + (size_t)count) * stride] = (WideTile){0};
    }
    tiles += BORDER_STRIPS * stride;
    Node first = grid_node(grid, (MazedCell){rows_left > 0 ? top : 0, 0}) + offset;
    for (int32_t done = 0; done < count; done += TILES_AT_ONCE) {
        read_tiles(grid, plane, first + done * WIDE_SIDE, rows_left, tiles + (size_t)done * stride,
                   stride, count - done);
    }
    tiles[(size_t)(count - 1) * stride] &= (uint16_t)(UINT16_MAX >> (-grid->cols & 15));
}

CPU_AVX2 __attribute__((flatten)) static void read_band_with_avx2(const MazedGrid *grid,
                                                                  const uint64_t *plane,
                                                                  Node offset, int32_t band,
                                                                  WideTile *tiles, size_t stride) {
    read_band(grid, plane, offset, band, tiles, stride);
}

void strips_read_band(const MazedGrid *grid, const uint64_t *plane, Node offset, int32_t band,
                      WideTile *tiles, size_t stride) {
    (cpu_uses_avx2() ? read_band_with_avx2 : read_band)(grid, plane, offset, band, tiles, stride);
}
