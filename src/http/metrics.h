/* Counters, and the Prometheus text made of them. Each I/O thread writes a set of its own, and a
 * scrape adds them up. */
#ifndef MAZED_HTTP_METRICS_H
#define MAZED_HTTP_METRICS_H

#include <stdio.h>

#include "http/routes.h"
#include "http/site.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

typedef enum {
    REJECTED_QUEUE_FULL,
    REJECTED_MEMORY,
    REJECTED_TOO_LARGE,
    REJECTED_DRAINING,
    REJECTED_UNAUTHORIZED,
    REJECTED_ORIGIN,
    REJECTED_SLOW_CLIENT,
    REJECTION_COUNT,
} Rejection;

enum { FIRST_STATUS = 200, STATUS_COUNT = 310, BUCKET_COUNT = 17 };

typedef atomic_uint_fast64_t Counter;

typedef struct Counters {
    Counter requests[ROUTE_COUNT][STATUS_COUNT];
    Counter durations[ROUTE_COUNT][BUCKET_COUNT];
    Counter duration_ns[ROUTE_COUNT];
    Counter rejections[REJECTION_COUNT];
} Counters;

void metrics_count_request(Counters *counters, const HttpRoute *route, unsigned status,
                           uint64_t duration_ns);
void metrics_count_rejection(Counters *counters, Rejection rejection);

/* It takes nothing from the memory budget, so it works when that is spent. */
void metrics_write(const Site *site, FILE *out);

#endif
