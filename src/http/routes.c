#include "http/routes.h"

#include "web/assets.h"

enum { UNMATCHED_ROW = ROUTE_COUNT - 1, PREFLIGHT_ROW = ROUTE_COUNT - 2 };

const HttpRoute ROUTES[ROUTE_COUNT] = {
    {"POST", "/v1/solve", ROUTE_API, OP_SOLVE},
    {"POST", "/v1/batch", ROUTE_API, OP_BATCH},
    {"POST", "/v1/table", ROUTE_API, OP_TABLE},
    {"POST", "/v1/field", ROUTE_API, OP_FIELD},
    {"POST", "/v1/fleet", ROUTE_API, OP_FLEET},
    {"POST", "/v1/fleet/next", ROUTE_API, OP_FLEET_NEXT},
    {"POST", "/v1/generate", ROUTE_API, OP_GENERATE},
    {"GET", "/v1/maps", ROUTE_API, OP_LIST_MAPS},
    {"POST", "/v1/maps", ROUTE_API, OP_CREATE_MAP},
    {"GET", "/v1/maps/{id}", ROUTE_API, OP_GET_MAP},
    {"DELETE", "/v1/maps/{id}", ROUTE_API, OP_DELETE_MAP},
    {"GET", "/v1/live", ROUTE_API, OP_LIST_LIVE},
    {"GET", "/v1/live/{name}", ROUTE_API, OP_GET_LIVE},
    {"PUT", "/v1/live/{name}", ROUTE_API, OP_PUT_LIVE},
    {"PATCH", "/v1/live/{name}", ROUTE_API, OP_PATCH_LIVE},
    {"DELETE", "/v1/live/{name}", ROUTE_API, OP_DELETE_LIVE},
    {"GET", "/v1/info", .kind = ROUTE_INFO},
    {"GET", "/healthz", .kind = ROUTE_HEALTH},
    {"GET", "/readyz", .kind = ROUTE_READINESS},
    {"GET", "/metrics", .kind = ROUTE_METRICS},
    {"GET", "/openapi.json", .kind = ROUTE_OPENAPI_JSON},
    {"GET", "asset", .kind = ROUTE_ASSET},
    [PREFLIGHT_ROW] = {"OPTIONS", "preflight", .kind = ROUTE_PREFLIGHT},
    [UNMATCHED_ROW] = {"any", "unmatched", .kind = ROUTE_UNMATCHED},
};

const char *routes_id(const HttpRoute *route, const char *path) {
    size_t fixed = strcspn(route->path, "{");
    bool has_id = route->path[fixed] && strncmp(route->path, path, fixed) == 0 && path[fixed] &&
                  !strchr(path + fixed, '/');
    return has_id ? path + fixed : NULL;
}

static bool serves(const HttpRoute *route, const char *path) {
    if (route->kind == ROUTE_ASSET) {
        return web_asset_find(path) != NULL;
    }
    return route->path[0] == '/' && (strcmp(route->path, path) == 0 || routes_id(route, path));
}

const HttpRoute *routes_find(const char *method, const char *path) {
    bool is_preflight = strcmp(method, "OPTIONS") == 0;
    method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (const HttpRoute *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        if ((is_preflight || strcmp(route->method, method) == 0) && serves(route, path)) {
            return is_preflight ? &ROUTES[PREFLIGHT_ROW] : route;
        }
    }
    return &ROUTES[UNMATCHED_ROW];
}

bool routes_writes(const HttpRoute *route) {
    bool is_of_maps = strncmp(route->path, "/v1/maps", strlen("/v1/maps")) == 0 ||
                      strncmp(route->path, "/v1/live", strlen("/v1/live")) == 0;
    return is_of_maps && strcmp(route->method, "GET") != 0;
}

AllowedMethods routes_allowed_methods(const char *path) {
    AllowedMethods allowed = {{0}};
    char *end = allowed.text;
    for (const HttpRoute *route = ROUTES; route < ROUTES + ROUTE_COUNT; route++) {
        if (serves(route, path)) {
            bool is_get = strcmp(route->method, "GET") == 0;
            end = stpcpy(stpcpy(end, route->method), is_get ? ", HEAD, " : ", ");
        }
    }
    if (end > allowed.text) {
        stpcpy(end, "OPTIONS");
    }
    return allowed;
}
