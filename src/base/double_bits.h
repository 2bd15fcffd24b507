/* A double's bit pattern. Doubles of 0 or more are in the order of their patterns. */
#ifndef MAZED_BASE_DOUBLE_BITS_H
#define MAZED_BASE_DOUBLE_BITS_H

#include <stdint.h>
#include <string.h>

#include "base/hash.h"

static inline uint64_t double_bits(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* A number below 2 to the power of `bits`, for a hash table. */
static inline size_t double_hash(double number, int bits) {
    return hash_slot(double_bits(number), bits);
}

#endif
