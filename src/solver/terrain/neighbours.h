/* A number for each of the eight neighbours of a node, in two vectors. */
#ifndef MAZED_SOLVER_TERRAIN_NEIGHBOURS_H
#define MAZED_SOLVER_TERRAIN_NEIGHBOURS_H

#include "base/cpu.h"
#include "grid/moves.h"
#include "solver/four_words.h"

#if CPU_CAN_BUILD_AVX2
#include <immintrin.h>
#endif

typedef double FourCosts __attribute__((vector_size(32)));
typedef int32_t EightInts __attribute__((vector_size(32)));

/* The order in which they are cheapest to load. */
static const Direction NEIGHBOUR_WAYS[ALL_DIRECTIONS] = {UP_LEFT, UP,        UP_RIGHT, RIGHT,
                                                         LEFT,    DOWN_LEFT, DOWN,     DOWN_RIGHT};

/* `at` is a cell's place in an array by node. */
SPECIALISED void neighbours_load(FourCosts costs[2], const double *at, ptrdiff_t pitch) {
    FourCosts above, to_right, from_left, below;
    memcpy(&above, at - pitch - 1, sizeof above);
    memcpy(&to_right, at - 2, sizeof to_right);
    memcpy(&from_left, at - 1, sizeof from_left);
    memcpy(&below, at + pitch - 2, sizeof below);
    costs[0] = __builtin_shufflevector(above, to_right, 0, 1, 2, 7);
    costs[1] = __builtin_shufflevector(from_left, below, 0, 5, 6, 7);
}

/* The costs of entering the neighbours, on a grid that is not uniform. */
SPECIALISED void neighbours_load_terrain(FourCosts costs[2], const MazedGrid *grid, Node node) {
    ptrdiff_t pitch = grid->pitch;
    if (!grid->classes) {
        neighbours_load(costs, grid->numbers + node, pitch);
        return;
    }
    const double *palette = grid->palette->costs;
    const uint8_t *at = grid->classes + node;
    costs[0] = (FourCosts){palette[at[-pitch - 1]], palette[at[-pitch]], palette[at[-pitch + 1]],
                           palette[at[1]]};
    costs[1] = (FourCosts){palette[at[-1]], palette[at[pitch - 1]], palette[at[pitch]],
                           palette[at[pitch + 1]]};
}

/* A bit for each neighbour whose word has its top bit set. */
typedef unsigned TopBits(const FourWords words[2]);

static inline unsigned top_bits(const FourWords words[2]) {
    unsigned bits = 0;
#pragma GCC unroll 8
    for (int i = 0; i < ALL_DIRECTIONS; i++) {
        bits |= (unsigned)(words[i / 4][i % 4] >> 63) << i;
    }
    return bits;
}

CPU_AVX2 static inline unsigned top_bits_with_avx2(const FourWords words[2]) {
#if CPU_CAN_BUILD_AVX2
    return (unsigned)(_mm256_movemask_pd((__m256d)words[0]) | _mm256_movemask_pd((__m256d)words[1])
                                                                  << 4);
#else
    return top_bits(words);
#endif
}

/* For each set of neighbours that are walls, those that the rule allows a move to. */
static inline void neighbours_list_moves(uint8_t moves[256], MazedDiagonal rule) {
    enum { UP_BIT = 1, RIGHT_BIT = 3, LEFT_BIT = 4, DOWN_BIT = 6, STRAIGHT = 0x5a };
    for (unsigned walls = 0; walls < 256; walls++) {
        unsigned open = ~walls;
        unsigned vertical = (open >> UP_BIT & 1) * 0x05 | (open >> DOWN_BIT & 1) * 0xa0;
        unsigned horizontal = (open >> LEFT_BIT & 1) * 0x21 | (open >> RIGHT_BIT & 1) * 0x84;
        moves[walls] = (uint8_t)(open & (STRAIGHT | diagonal_passes(rule, vertical, horizontal)));
    }
}

#endif
