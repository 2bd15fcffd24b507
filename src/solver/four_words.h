/* Four words at a time. It is one register in CPU_AVX2 code, and plain C elsewhere. */
#ifndef MAZED_SOLVER_FOUR_WORDS_H
#define MAZED_SOLVER_FOUR_WORDS_H

#include <string.h>

#include "grid/grid.h"

typedef uint64_t FourWords __attribute__((vector_size(32)));

/* plane_bits() for 256 nodes, from one of the grid's or the one before its first. */
static inline void four_words_read(FourWords *bits, const uint64_t *plane, Node node) {
    FourWords low;
    FourWords high;
    memcpy(&low, plane + (node >> 6), sizeof low);
    memcpy(&high, plane + (node >> 6) + 1, sizeof high);
    *bits = low >> (node & 63) | high << 1 << (63 - (node & 63));
}

#endif
