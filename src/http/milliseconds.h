#ifndef MAZED_HTTP_MILLISECONDS_H
#define MAZED_HTTP_MILLISECONDS_H

#include "base/clock.h"
#include "base/decimal.h"

/* Writes a duration such as 0.042, in the manner of base/decimal.h. */
static inline char *milliseconds_write(char *out, uint64_t ns) {
    out = decimal_write_int(out, (int64_t)(ns / NS_PER_MS));
    *out++ = '.';
    return mempcpy(out, decimal_table[ns / 1000 % 1000] + 1, 3);
}

#endif
