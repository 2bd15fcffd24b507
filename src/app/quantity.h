/* Counts and sizes as people write them in flags: 256, 64MiB, 1.5G. */
#ifndef MAZED_APP_QUANTITY_H
#define MAZED_APP_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

/* Exact as a double, and far from overflowing a sum. */
#define QUANTITY_MAX (UINT64_C(1) << 52)

/* K, M, G and T, alone or with "i" or "iB", are powers of 1024; KB, MB, GB and TB, of 1000.
 * Anything above QUANTITY_MAX comes out as QUANTITY_MAX + 1. */
bool quantity_parse(const char *text, bool is_size, uint64_t *value);

typedef struct {
    char text[32];
} QuantityText;

QuantityText quantity_format(uint64_t value, bool is_size);

#endif
