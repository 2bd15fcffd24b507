/* The limits of a request by name, for front ends that report or set them. */
#ifndef MAZED_REQUEST_LIMITS_H
#define MAZED_REQUEST_LIMITS_H

#include "request/request.h"

typedef struct {
    const char *name;
    size_t offset; /* in RequestLimits */
} LimitSpec;

enum { LIMIT_COUNT = sizeof(RequestLimits) / sizeof(uint64_t) };

#define LIMIT(name)                                                                                \
    { #name, offsetof(RequestLimits, name) }

static const LimitSpec LIMITS[] = {
    LIMIT(timeout_ms),      LIMIT(max_body),  LIMIT(max_cells),  LIMIT(max_queries),
    LIMIT(max_table_cells), LIMIT(max_stops), LIMIT(max_agents), LIMIT(max_list),
};

_Static_assert(sizeof LIMITS / sizeof *LIMITS == LIMIT_COUNT, "each limit needs a row");

static inline uint64_t *limit_in(RequestLimits *limits, const LimitSpec *spec) {
    return (uint64_t *)((char *)limits + spec->offset);
}

#endif
