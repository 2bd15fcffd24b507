#include "http/admission.h"

#include <stdlib.h>

#include "http/headers.h"

#define SHOWN(string) excerpt_of(string, strlen(string)).text

static bool check_host(Request *request) {
    return !request->host || hosts_allow(&request->site->hosts, request->host) ||
           problem_fail(&request->problem, PROBLEM_HOST_NOT_ALLOWED,
                        "This server listens on loopback, and does not know itself as \"%s\". Use "
                        "localhost, or allow that name with --allow-host.",
                        SHOWN(request->host));
}

static bool check_origin(Request *request) {
    const char *origin = request_header(request, "Origin");
    if (!origin ||
        (request->origin && cors_allows(&request->site->options.cors, origin, request->host))) {
        return true;
    }
    return problem_fail(&request->problem, PROBLEM_ORIGIN_NOT_ALLOWED,
                        "Pages from \"%s\" may not call this server. %s", SHOWN(origin),
                        cors_can_list(origin)
                            ? "Allow that origin with --cors-origin."
                            : "That is no origin that can be listed: the page may have been opened "
                              "from a file. Serve it over HTTP, or allow every page with "
                              "--cors-origin '*'.");
}

static bool check_key(Request *request) {
    const Site *site = request->site;
    if (!site->options.api_key_file || strncmp(request->path, "/v1/", strlen("/v1/")) != 0) {
        return true;
    }
    const char *authorization = request_header(request, "Authorization");
    KeyAccess access = keys_access(&site->keys, authorization);
    if (access == KEY_UNKNOWN) {
        return problem_fail(&request->problem, PROBLEM_UNAUTHORIZED,
                            "%s Send the header \"Authorization: Bearer KEY\".",
                            authorization ? "The API key was not accepted."
                                          : "This server needs an API key.");
    }
    if (access == KEY_READ_ONLY && routes_writes(request->route)) {
        return problem_fail(&request->problem, PROBLEM_FORBIDDEN,
                            "This API key may ask questions and read maps, but not store, change "
                            "or delete them. Use a key that is not marked \"read\".");
    }
    return true;
}

/* Every preflight passes. It does no work, and a browser would hide its refusal from the page,
 * which can read the refusal of the request that follows. */
static bool check_access(Request *request) {
    return request->route->kind == ROUTE_PREFLIGHT ||
           (check_host(request) && check_origin(request) && check_key(request));
}

static bool check_route(Request *request, const char *method) {
    if (request->route->kind != ROUTE_UNMATCHED) {
        return true;
    }
    AllowedMethods allowed = routes_allowed_methods(request->path);
    if (allowed.text[0]) {
        return problem_fail(&request->problem, PROBLEM_METHOD_NOT_ALLOWED, "%s takes %s, not %s.",
                            SHOWN(request->path), allowed.text, SHOWN(method));
    }
    return problem_fail(&request->problem, PROBLEM_NOT_FOUND,
                        "There is nothing at \"%s\". POST a maze to /v1/solve; /openapi.yaml "
                        "lists every route.",
                        SHOWN(request->path));
}

static bool check_stage(Request *request) {
    RouteKind kind = request->route->kind;
    SiteStage stage = request->site->stage;
    bool refused =
        kind == ROUTE_API ? stage >= SITE_CLOSED : kind == ROUTE_READINESS && stage >= SITE_LEAVING;
    return !refused || problem_fail(&request->problem, PROBLEM_DRAINING,
                                    "This server is stopping. Try again, or try another replica.");
}

static bool check_transfer_encoding(Request *request) {
    const char *encoding = request_header_list(request, "Transfer-Encoding");
    return !encoding || strcasecmp(encoding, "chunked") == 0 ||
           problem_fail(&request->problem, PROBLEM_UNREADABLE_FILE,
                        "The Transfer-Encoding \"%s\" is not supported. Send the body as it is, or "
                        "with the Content-Encoding gzip.",
                        SHOWN(encoding));
}

/* Only POST, PUT and PATCH have a body that matters. */
static bool check_content_encoding(Request *request) {
    const char *encoding = request_header_list(request, "Content-Encoding");
    if (!encoding || !*encoding || strcasecmp(encoding, "identity") == 0 ||
        request->route->method[0] != 'P') {
        return true;
    }
    request->is_gzip = strcasecmp(encoding, "gzip") == 0 || strcasecmp(encoding, "x-gzip") == 0;
    return request->is_gzip ||
           problem_fail(&request->problem, PROBLEM_UNSUPPORTED_ENCODING,
                        "The Content-Encoding \"%s\" is not supported. Send the body as it is, or "
                        "compress it with gzip.",
                        SHOWN(encoding));
}

/* The library has refused any Content-Length that is not a number. */
static uint64_t claimed_size(const Request *request) {
    const char *length = request_header(request, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

bool admit(Request *request, const char *method) {
    request->route = routes_find(method, request->path);
    const char *origin = request_header(request, "Origin");
    request->origin = origin && is_header_text(origin, strlen(origin)) ? origin : NULL;
    return !request->problem.code && check_access(request) && check_route(request, method) &&
           check_stage(request) && check_transfer_encoding(request) &&
           check_content_encoding(request) &&
           upload_begin(&request->upload, claimed_size(request),
                        request->site->options.limits.max_body, &request->problem);
}

bool admission_answers_early(const Request *request) {
    const char *encoding = request_header(request, "Transfer-Encoding");
    bool has_no_end = encoding && strcasecmp(encoding, "chunked") != 0;
    return has_no_end || request_header(request, "Expect") ||
           request->problem.code == PROBLEM_TOO_LARGE ||
           claimed_size(request) > request->site->options.limits.max_body;
}
