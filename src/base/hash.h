/* Fibonacci hashing: multiples of the golden ratio spread evenly, and fall in step with no pattern.
 */
#ifndef MAZED_BASE_HASH_H
#define MAZED_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The ratio's fraction, in 64 bits. It is odd. */
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* A number below 2 to the power of `bits`, for a hash table. */
static inline size_t hash_slot(uint64_t key, int bits) {
    return (size_t)(key * GOLDEN_RATIO >> (64 - bits));
}

/* Where to take sample number `sample` among `count` places, which are fewer than 2^32. */
static inline uint64_t sample_place(uint32_t sample, uint64_t count) {
    uint32_t fraction = sample * (uint32_t)(GOLDEN_RATIO >> 32);
    return fraction * count >> 32;
}

#endif
