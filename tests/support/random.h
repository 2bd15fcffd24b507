/* Seeded random numbers, the same on every machine: `Random random = {seed}`. */
#ifndef MAZED_TESTS_RANDOM_H
#define MAZED_TESTS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* SplitMix64, by Steele, Lea and Flood. */
static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* From `low` to `high`, both included. */
static inline int32_t random_between(Random *random, int32_t low, int32_t high) {
    return low + (int32_t)(random_next(random) % (uint64_t)(high - low + 1));
}

static inline bool random_chance(Random *random, int32_t percent) {
    return random_between(random, 1, 100) <= percent;
}

#endif
