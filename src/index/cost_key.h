/* A cost as an integer that is larger when the cost is smaller, and 0 for none. Zeroed memory is
 * then "nothing reached", and taking the better of two needs no branch. */
#ifndef MAZED_INDEX_COST_KEY_H
#define MAZED_INDEX_COST_KEY_H

#include <stdint.h>
#include <string.h>

typedef int64_t CostKey;

static const int64_t INFINITY_BITS = INT64_C(0x7ff0000000000000);

static inline CostKey key_of(double cost) {
    int64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return INFINITY_BITS - bits;
}

static inline double key_cost(CostKey key) {
    int64_t bits = INFINITY_BITS - key;
    double cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

#endif
