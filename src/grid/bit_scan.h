/* Bitmaps of a grid that are transposed or mirrored, so that one straight direction runs toward
 * higher bits. One scan then serves all four. They are little-endian, so that a scan may start at
 * any byte, and have eight spare bytes at the end. */
#ifndef MAZED_GRID_BIT_SCAN_H
#define MAZED_GRID_BIT_SCAN_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#include "mazed/grid.h"

/* Eight bytes of 0 or 1 from the low eight bits, the lowest first in memory. */
static inline uint64_t bytes_of_bits(uint64_t bits) {
    uint64_t own_bits = (bits & 0xff) * 0x0101010101010101 & 0x8040201008040201;
    return htole64((own_bits + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101);
}

/* Where such a bitmap keeps each cell. */
typedef struct {
    int64_t origin;
    int64_t per_row;
    int64_t per_col;
} ScanFrame;

static inline int64_t scan_position(const ScanFrame *frame, MazedCell cell) {
    return frame->origin + cell.row * frame->per_row + cell.col * frame->per_col;
}

/* How many clear bits follow `position`. The count may end once it is `enough` or more. */
static inline int32_t scan_clear_bits(const void *bitmap, int64_t position, int32_t enough) {
    enum { WINDOW = 56 };
    const uint8_t *bytes = (const uint8_t *)bitmap + ((position + 1) >> 3);
    int shift = (int)((position + 1) & 7);
    for (int32_t count = 0;; count += WINDOW, bytes += WINDOW / 8) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        int32_t clear = __builtin_ctzll(le64toh(word) >> shift | UINT64_C(1) << WINDOW);
        if (clear < WINDOW || count + WINDOW >= enough) {
            return count + clear;
        }
    }
}

#endif
