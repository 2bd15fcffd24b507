#include "http/access_log.h"

#include <sodium.h>

#include "http/headers.h"
#include "http/log.h"
#include "request/diagnostics.h"

/* Random bytes cost a system call, so each thread fetches them for many ids at once. */
static void make_id(char *out) {
    enum { ID_BYTES = 12, IDS_AT_ONCE = 64 };
    static _Thread_local unsigned char supply[IDS_AT_ONCE][ID_BYTES];
    static _Thread_local size_t left;
    if (left == 0) {
        randombytes_buf(supply, sizeof supply);
        left = IDS_AT_ONCE;
    }
    sodium_bin2hex(out, REQUEST_ID_MAX + 1, supply[--left], ID_BYTES);
}

static void copy_start(char *out, size_t room, const char *text) {
    *(char *)mempcpy(out, text, strnlen(text, room - 1)) = '\0';
}

void access_log_begin(Request *request, const char *method) {
    const char *given = request_header(request, "X-Request-Id");
    size_t size = given ? strlen(given) : 0;
    if (given && size <= REQUEST_ID_MAX && is_header_text(given, size)) {
        copy_start(request->id, sizeof request->id, given);
    } else {
        make_id(request->id);
    }
    copy_start(request->method, sizeof request->method, method);
    copy_start(request->logged_path, sizeof request->logged_path, request->path);
}

/* Probes come every few seconds for ever, and would drown the rest. */
static LogLevel level_of(const Request *request) {
    RouteKind kind = request->route->kind;
    if (kind == ROUTE_HEALTH || kind == ROUTE_READINESS || kind == ROUTE_METRICS) {
        return request->status == MHD_HTTP_OK ? LOG_DEBUG : LOG_INFO;
    }
    if (request->status == MHD_HTTP_INTERNAL_SERVER_ERROR) {
        return LOG_ERROR;
    }
    return request->status > MHD_HTTP_INTERNAL_SERVER_ERROR ? LOG_WARN : LOG_INFO;
}

void access_log_write(const Request *request, const char *client, uint64_t duration_ns) {
    LogLine line;
    if (!log_begin(&line, level_of(request), "request")) {
        return;
    }
    log_add_text(&line, "request_id", request->id);
    log_add_text(&line, "client", client);
    log_add_text(&line, "method", request->method);
    log_add_text(&line, "path", request->logged_path);
    log_add_number(&line, "status", request->status);
    if (request->problem.code && request->status == problem_http_status(request->problem.code)) {
        log_add_text(&line, "code", problem_code_name(request->problem.code));
    }
    log_add_milliseconds(&line, "duration_ms", duration_ns);
    log_add_number(&line, "bytes_in", request->body_bytes);
    log_add_number(&line, "bytes_out", request->answer_bytes);
    log_end(&line);
}
