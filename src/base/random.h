/* SplitMix64. Its own, so that a seed gives the same maze or plan with every C library. */
#ifndef MAZED_BASE_RANDOM_H
#define MAZED_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#include "base/hash.h"

typedef struct {
    uint64_t state;
} Rng;

/* Scrambles bits, so it also serves as a hash. */
static inline uint64_t rng_mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint64_t rng_next(Rng *rng) {
    return rng_mix(rng->state += GOLDEN_RATIO);
}

/* `count` is below 2^32. */
static inline uint32_t rng_below(Rng *rng, size_t count) {
    return (uint32_t)((rng_next(rng) >> 32) * count >> 32);
}

/* Above 0, and at most 1. */
static inline double rng_fraction(Rng *rng) {
    return (double)((rng_next(rng) >> 11) + 1) * 0x1p-53;
}

#endif
