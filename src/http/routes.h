/* The table of routes. */
#ifndef MAZED_HTTP_ROUTES_H
#define MAZED_HTTP_ROUTES_H

#include "request/request.h"

typedef enum {
    ROUTE_UNMATCHED,
    ROUTE_PREFLIGHT,
    ROUTE_ASSET,
    ROUTE_API, /* runs on the pool; the I/O thread answers every other kind */
    ROUTE_INFO,
    ROUTE_OPENAPI_JSON,
    ROUTE_HEALTH,
    ROUTE_READINESS,
    ROUTE_METRICS,
} RouteKind;

typedef struct {
    const char *method;
    /* It may end in {id} or {name}. One without a leading slash only labels metrics. */
    const char *path;
    RouteKind kind;
    OperationKind operation;
} HttpRoute;

enum { ROUTE_COUNT = 24 };

extern const HttpRoute ROUTES[ROUTE_COUNT];

/* HEAD goes where GET does, and OPTIONS is a preflight on any path that exists. Never NULL. */
const HttpRoute *routes_find(const char *method, const char *path);

/* The part of `path` that stands for either, or NULL if the route has none. */
const char *routes_id(const HttpRoute *route, const char *path);

/* Whether it stores, changes or deletes a map. */
bool routes_writes(const HttpRoute *route);

/* The value of an Allow header; empty if there is no such path. */
typedef struct {
    char text[48];
} AllowedMethods;

AllowedMethods routes_allowed_methods(const char *path);

#endif
