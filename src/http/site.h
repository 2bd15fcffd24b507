/* What the server's threads share. Only the atomics and the counters change after the start. */
#ifndef MAZED_HTTP_SITE_H
#define MAZED_HTTP_SITE_H

#include "http/keys.h"
#include "http/server.h"
#include "pool/pool.h"
#include "service/service.h"

typedef enum { SITE_SERVING, SITE_LEAVING, SITE_CLOSED, SITE_GIVING_UP } SiteStage;

typedef struct {
    HttpOptions options;
    Service service;
    ApiKeys keys;
    HostPolicy hosts;
    Pool *pool;
    struct Counters *counters; /* a set for each I/O thread */
    _Atomic SiteStage stage;
    atomic_size_t connections;
    atomic_bool crowded; /* clients wait for a connection to close */
} Site;

#endif
