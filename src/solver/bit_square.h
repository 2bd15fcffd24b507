/* A square of 64 by 64 bits, a word for each line. Its loops have no branches and a fixed length,
 * so that they compile to vector code. */
#ifndef MAZED_SOLVER_BIT_SQUARE_H
#define MAZED_SOLVER_BIT_SQUARE_H

#include "base/cpu.h"
#include "solver/four_words.h"

enum { SQUARE_SIDE = 64 };

typedef union {
    uint64_t lines[SQUARE_SIDE];
    FourWords fours[SQUARE_SIDE / 4];
} BitSquare;

/* Swaps bit c of line r with bit r of line c, by exchanging ever smaller squares. */
SPECIALISED void square_transpose(FourWords fours[SQUARE_SIDE / 4]) {
    uint64_t mask = UINT32_MAX;
    UNROLL(4)
    for (int size = 32; size >= 4; size /= 2) {
        UNROLL(16)
        for (int i = 0; i < SQUARE_SIDE / 4; i++) {
            if (!(i & size / 4)) {
                FourWords swapped = (fours[i] >> size ^ fours[i + size / 4]) & mask;
                fours[i] ^= swapped << size;
                fours[i + size / 4] ^= swapped;
            }
        }
        mask ^= mask << size / 2;
    }
    for (int i = 0; i < SQUARE_SIDE / 4; i++) {
        FourWords four = fours[i];
        FourWords swapped = (four >> 2 ^ __builtin_shufflevector(four, four, 2, 3, 0, 1)) &
                            (FourWords){mask, mask, 0, 0};
        four ^= swapped << 2 | __builtin_shufflevector(swapped, swapped, 2, 3, 0, 1);
        swapped = (four >> 1 ^ __builtin_shufflevector(four, four, 1, 0, 3, 2)) &
                  (FourWords){UINT64_MAX / 3, 0, UINT64_MAX / 3, 0};
        fours[i] = four ^ (swapped << 1 | __builtin_shufflevector(swapped, swapped, 1, 0, 3, 2));
    }
}

static inline uint64_t bits_reversed(uint64_t bits) {
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

#endif
