/* Numbers the set bits of a bitmap in order, in two bits of memory for each of its bits. */
#ifndef MAZED_GRID_RANKS_H
#define MAZED_GRID_RANKS_H

#include "grid/grid.h"

typedef struct {
    uint32_t bits;
    uint32_t before; /* how many are set in earlier words */
} RankWord;

static inline size_t ranks_word_count(const MazedGrid *grid) {
    return grid_word_count(grid) * 2;
}

/* Stores 64 bits as words 2 * at and 2 * at + 1, and returns `before` with them added. */
static inline uint32_t ranks_store(RankWord *words, size_t at, uint64_t bits, uint32_t before) {
    words[2 * at] = (RankWord){(uint32_t)bits, before};
    words[2 * at + 1] =
        (RankWord){(uint32_t)(bits >> 32), before + (uint32_t)__builtin_popcount((uint32_t)bits)};
    return before + (uint32_t)__builtin_popcountll(bits);
}

/* Without -mpopcnt the builtin is a call, which a query would make for every subgoal it sees. */
static inline uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* The number of the last set bit at or before `node`. */
static inline uint32_t ranks_of(const RankWord *words, Node node) {
    RankWord word = words[node >> 5];
    return word.before + count_bits(word.bits << (31 - (node & 31))) - 1;
}

#endif
