/* A cost as an integer that is larger when the cost is smaller, and 0 for none. Zeroed memory is
 * then "nothing reached", and taking the better of two needs no branch. */
#ifndef MAZED_INDEX_COST_KEY_H
#define MAZED_INDEX_COST_KEY_H

#include "base/double_bits.h"

typedef int64_t CostKey;

static const int64_t INFINITY_BITS = INT64_C(0x7ff0000000000000);

static inline CostKey key_of(double cost) {
    return INFINITY_BITS - (int64_t)double_bits(cost);
}

static inline double key_cost(CostKey key) {
    return double_of_bits((uint64_t)(INFINITY_BITS - key));
}

#endif
