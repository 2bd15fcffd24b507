#include "http/respond.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "http/headers.h"
#include "http/log.h"
#include "http/unsent.h"
#include "request/diagnostics.h"
#include "service/openapi.h"
#include "web/assets.h"

#define JSON_CONTENT_TYPE "application/json"

/* Once anything fails, `response` is NULL and later steps do nothing. */
typedef struct {
    struct MHD_Response *response;
    unsigned status;
    size_t size;
} Answer;

static void add_header(Answer *answer, const char *name, const char *value) {
    if (answer->response && MHD_add_response_header(answer->response, name, value) != MHD_YES) {
        MHD_destroy_response(answer->response);
        answer->response = NULL;
    }
}

/* The answer owns `bytes`, and gives them to `release`; with NULL it keeps a copy. */
static Answer answer_of(unsigned status, const char *content_type, const char *bytes, size_t size,
                        void (*release)(void *)) {
    Answer answer = {.status = status, .size = size};
    answer.response =
        release ? MHD_create_response_from_buffer_with_free_callback(size, (void *)bytes, release)
                : MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (!answer.response && release) {
        release((void *)bytes);
    }
    if (content_type) {
        add_header(&answer, "Content-Type", content_type);
    }
    return answer;
}

static Answer problem_answer(const Request *request) {
    char json[PROBLEM_JSON_ROOM];
    size_t size = problem_json(&request->problem, json);
    unsigned status = problem_http_status(request->problem.code);
    Answer answer = answer_of(status, PROBLEM_CONTENT_TYPE, json, size, NULL);
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        add_header(&answer, "Retry-After", "1");
    } else if (status == MHD_HTTP_UNAUTHORIZED) {
        add_header(&answer, "WWW-Authenticate", "Bearer");
    } else if (status == MHD_HTTP_METHOD_NOT_ALLOWED) {
        add_header(&answer, "Allow", routes_allowed_methods(request->path).text);
    } else if (status == MHD_HTTP_UNSUPPORTED_MEDIA_TYPE) {
        add_header(&answer, "Accept-Encoding", "gzip");
    }
    return answer;
}

static Answer take_buffer(Request *request, unsigned status, const char *content_type,
                          Buffer *body) {
    if (!unsent_admit(body, &request->problem)) {
        buffer_free(body);
        return problem_answer(request);
    }
    Answer answer = answer_of(status, content_type, body->data, body->size, unsent_free);
    *body = (Buffer){0};
    return answer;
}

static void add_version(Answer *answer, const char *name, const char *quote, int64_t version) {
    if (version > 0) {
        char text[DECIMAL_ROOM + 3];
        stpcpy(decimal_write_int(stpcpy(text, quote), version), quote);
        add_header(answer, name, text);
    }
}

static Answer api_answer(Request *request) {
    Reply *reply = call_reply(request->call);
    Answer answer = take_buffer(request, reply->status, reply->content_type, &reply->body);
    if (reply->location[0]) {
        add_header(&answer, "Location", reply->location);
    }
    add_version(&answer, "ETag", "\"", reply->etag);
    if (reply->etag) { /* `prepared` changes under one tag, so a browser must not keep the body */
        add_header(&answer, "Cache-Control", "no-store");
    }
    add_version(&answer, "Map-Version", "", reply->map_version);
    if (reply->content_type && strcmp(reply->content_type, JSON_CONTENT_TYPE) != 0) {
        add_header(&answer, "X-Content-Type-Options", "nosniff");
    }
    return answer;
}

/* Tags an answer that depends only on `source`, and makes it a 304 if the client has it already.
 * The library then leaves the body out. */
static void make_conditional(Answer *answer, Request *request, const WebAsset *source) {
    unsigned char hash[crypto_generichash_BYTES_MIN];
    char tag[2 * sizeof hash + sizeof "\"\""] = "\"";
    crypto_generichash(hash, sizeof hash, (const unsigned char *)source->bytes, source->size, NULL,
                       0);
    sodium_bin2hex(tag + 1, sizeof tag - 1, hash, sizeof hash);
    tag[sizeof tag - 2] = '"';
    add_header(answer, "ETag", tag);
    add_header(answer, "Cache-Control", "no-cache");
    const char *held = request_header_list(request, "If-None-Match");
    if (held && (strcmp(held, "*") == 0 || strstr(held, tag))) {
        answer->status = MHD_HTTP_NOT_MODIFIED;
        answer->size = 0;
    }
}

static Answer self_description(Request *request) {
    Buffer body = {0};
    const WebAsset *yaml = web_asset_find("/openapi.yaml");
    if (request->route->kind == ROUTE_INFO) {
        info_json(&request->site->service, &body);
    } else {
        openapi_json(yaml->bytes, yaml->size, &body);
    }
    if (body.failed) {
        buffer_free(&body);
        problem_no_memory(&request->problem);
        return problem_answer(request);
    }
    Answer answer = take_buffer(request, MHD_HTTP_OK, JSON_CONTENT_TYPE, &body);
    if (request->route->kind == ROUTE_OPENAPI_JSON && !request->problem.code) {
        make_conditional(&answer, request, yaml);
    }
    return answer;
}

static Answer metrics_answer(const Site *site) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return (Answer){0};
    }
    metrics_write(site, stream);
    if (ferror(stream) | fclose(stream)) {
        free(text);
        return (Answer){0};
    }
    return answer_of(MHD_HTTP_OK, METRICS_CONTENT_TYPE, text, size, free);
}

static void leave_in_place(void *bytes) {
    (void)bytes;
}

static Answer asset_answer(Request *request) {
    const WebAsset *asset = web_asset_find(request->path);
    Answer answer =
        answer_of(MHD_HTTP_OK, asset->content_type, asset->bytes, asset->size, leave_in_place);
    add_header(&answer, "Content-Security-Policy", WEB_CONTENT_SECURITY_POLICY);
    add_header(&answer, "X-Content-Type-Options", "nosniff");
    make_conditional(&answer, request, asset);
    return answer;
}

/* A page may send any header, such as one that its tracing adds. */
static Answer preflight_answer(Request *request) {
    Answer answer = answer_of(MHD_HTTP_NO_CONTENT, NULL, "", 0, NULL);
    AllowedMethods allowed = routes_allowed_methods(request->path);
    add_header(&answer, "Allow", allowed.text);
    if (request->origin) {
        const char *wanted = request_header_list(request, "Access-Control-Request-Headers");
        bool echoes = wanted && is_header_text(wanted, strlen(wanted));
        add_header(&answer, "Access-Control-Allow-Methods", allowed.text);
        add_header(&answer, "Access-Control-Allow-Headers",
                   echoes ? wanted : "Authorization, Content-Type, If-Match, X-Request-Id");
        add_header(&answer, "Access-Control-Max-Age", "7200");
    }
    return answer;
}

static Answer route_answer(Request *request) {
    static const char HEALTHY[] = "{\"status\":\"ok\"}\n";
    switch (request->route->kind) {
    case ROUTE_API:
        return api_answer(request);
    case ROUTE_INFO:
    case ROUTE_OPENAPI_JSON:
        return self_description(request);
    case ROUTE_METRICS:
        return metrics_answer(request->site);
    case ROUTE_ASSET:
        return asset_answer(request);
    case ROUTE_PREFLIGHT:
        return preflight_answer(request);
    default:
        return answer_of(MHD_HTTP_OK, JSON_CONTENT_TYPE, HEALTHY, strlen(HEALTHY), leave_in_place);
    }
}

static void add_timings(Answer *answer, const Request *request) {
    const Reply *reply = call_reply(request->call);
    char text[4 * (DECIMAL_ROOM + sizeof ", encode;dur=.000")];
    char *end = milliseconds_write(stpcpy(text, "decode;dur="), reply->decode_ns);
    end = milliseconds_write(stpcpy(end, ", queue;dur="), request->queue_ns);
    end = milliseconds_write(stpcpy(end, ", solve;dur="), reply->solve_ns);
    *milliseconds_write(stpcpy(end, ", encode;dur="), reply->encode_ns) = '\0';
    add_header(answer, "Server-Timing", text);
}

static void add_cors_headers(Answer *answer, const Request *request) {
    if (request->origin) {
        add_header(answer, "Access-Control-Allow-Origin", request->origin);
        add_header(answer, "Access-Control-Expose-Headers",
                   "ETag, Location, Map-Version, Retry-After, Server-Timing, X-Request-Id");
        add_header(answer, "Timing-Allow-Origin", request->origin);
    }
    bool may_be_cached = strcmp(request->route->method, "POST") != 0;
    if (request->origin || may_be_cached) {
        add_header(answer, "Vary", "Origin");
    }
}

bool respond(Request *request) {
    Answer answer = request->problem.code ? problem_answer(request) : route_answer(request);
    add_header(&answer, "X-Request-Id", request->id);
    add_cors_headers(&answer, request);
    if (request->call) {
        add_timings(&answer, request);
    }
    if (request->site->stage != SITE_SERVING) {
        add_header(&answer, "Connection", "close");
    }
    if (!answer.response) {
        return false;
    }
    request->status = answer.status;
    request->answer_bytes = answer.size;
    bool queued = MHD_queue_response(request->connection, answer.status, answer.response);
    MHD_destroy_response(answer.response);
    return queued;
}
