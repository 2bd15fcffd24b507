/* A query mostly waits for memory. So each step asks for all that the next will read, and the
 * waits overlap. */
#ifndef MAZED_INDEX_PREFETCH_H
#define MAZED_INDEX_PREFETCH_H

#include <stddef.h>
#include <stdint.h>

static const size_t CACHE_LINE = 64;

/* The bytes need not exist. */
static inline void prefetch_bytes(const void *start, size_t size) {
    const char *bytes = start;
    for (size_t at = 0; at < size + (uintptr_t)start % CACHE_LINE; at += CACHE_LINE) {
        __builtin_prefetch(bytes + at);
    }
}

#endif
