#include "http/connection.h"

#include <limits.h>
#include <netdb.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "http/access_log.h"
#include "http/admission.h"
#include "http/headers.h"
#include "http/respond.h"

enum {
    HEADER_BYTES = 32 * 1024,
    OWN_BYTES = 4 * 1024, /* a Connection, and the library's counterpart */
    /* A refused body is discarded up to this far past the limit, so the client sees the answer. */
    MOST_DISCARDED = 1 << 30,
    /* The idle timeout while other clients wait to connect. */
    CROWDED_IDLE_MS = 1000,
    /* Only in logs and metrics, with the meaning that nginx gave it. */
    STATUS_CLIENT_LEFT = 499,
};

typedef struct Connection {
    LIST_ENTRY(Connection) link;
    int fd;
    char client[INET6_ADDRSTRLEN];
    const char *target; /* as it came, in the library's buffer */
    const char *target_end;
    Watch watch;
    WatchVerdict verdict;
    Request request;
} Connection;

_Static_assert(sizeof(Connection) < OWN_BYTES, "it counts in http_connection_bytes()");

/* For headers and for reading. The library clears it for each request, so more is slower. From
 * version 1.0 it makes a copy of every cookie there. */
static size_t library_bytes(void) {
    return MHD_get_version()[0] == '0' ? HEADER_BYTES : 2 * HEADER_BYTES;
}

size_t http_connection_bytes(void) {
    return library_bytes() + OWN_BYTES;
}

static void describe_client(struct MHD_Connection *handle, char *out, socklen_t room) {
    const struct sockaddr *address =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t size =
        address->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
    getnameinfo(address, size, out, room, NULL, 0, NI_NUMERICHOST);
}

/* Like the library's part, it stands outside the budget, so that probes connect when that is spent.
 * --max-connections bounds it. */
static Connection *open_connection(Connections *all, struct MHD_Connection *handle) {
    int fd = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        shutdown(fd, SHUT_RDWR);
        return NULL;
    }
    connection->fd = fd;
    describe_client(handle, connection->client, sizeof connection->client);
    watch_enter(&connection->watch, WATCH_IDLE, clock_now_ns());
    LIST_INSERT_HEAD(&all->open, connection, link);
    return connection;
}

static void on_connection(void *context, struct MHD_Connection *handle, void **slot,
                          enum MHD_ConnectionNotificationCode event) {
    Connections *all = context;
    Connection *connection = *slot;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        all->open_count++;
        *slot = open_connection(all, handle);
        return;
    }
    all->open_count--;
    if (connection) {
        LIST_REMOVE(connection, link);
        free(connection);
    }
}

/* NULL if there was no memory for it. */
static Connection *connection_of(struct MHD_Connection *handle) {
    return MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void *on_request_line(void *context, const char *target, struct MHD_Connection *handle) {
    (void)context;
    Connection *connection = connection_of(handle);
    if (connection) {
        connection->target = target;
        connection->target_end = target + strlen(target);
    }
    /* Before 1.0, the library copies only the first Cookie line, to split it. Nothing here reads
     * cookies, so an empty line goes ahead of the client's. */
    MHD_set_connection_value(handle, MHD_HEADER_KIND, MHD_HTTP_HEADER_COOKIE, "");
    return NULL;
}

/* Called for the path, and for each name and value of the query. Those come with their sizes, so
 * they may hold any byte. */
static size_t on_escaped_text(void *context, struct MHD_Connection *handle, char *text) {
    (void)context;
    const Connection *connection = connection_of(handle);
    return connection && text == connection->target ? headers_decode_path(text)
                                                    : MHD_http_unescape(text);
}

/* Before 1.0, the library lets a raw NUL end the target. The rest of it then still lies in the
 * request line, ahead of the version. */
static bool was_cut_short(const Connection *connection, const char *version) {
    for (const char *at = connection->target_end; *version && at < version; at++) {
        if (*at != '\0' && *at != ' ') {
            return true;
        }
    }
    return false;
}

static void release(Request *request) {
    dispatch_release(request);
    upload_free(&request->upload);
    headers_free(request);
    account_close(&request->account);
}

static bool answer(Connection *connection) {
    watch_enter(&connection->watch, WATCH_ANSWER, 0);
    bool queued = respond(&connection->request);
    release(&connection->request);
    return queued;
}

static bool take_headers(Connections *all, Connection *connection, struct MHD_Connection *handle,
                         const char *method, const char *path, const char *version) {
    uint64_t now_ns = clock_now_ns();
    Request *request = &connection->request;
    *request = (Request){
        .site = all->site, .connection = handle, .fd = connection->fd, .started_ns = now_ns};
    account_open(&request->account);
    headers_read_target(request, path);
    if (was_cut_short(connection, version)) {
        problem_set(&request->problem, PROBLEM_NOT_FOUND,
                    "The request's URL has a NUL byte in it.");
    }
    all->requests++;
    watch_enter(&connection->watch, WATCH_BODY, now_ns);
    access_log_begin(request, method);
    if (admit(request, method) || !admission_answers_early(request)) {
        return true;
    }
    uint64_t until_ns = now_ns + all->site->options.clients.client_timeout_ms * NS_PER_MS;
    return !linger_add(&all->lingering, connection->fd, until_ns) || answer(connection);
}

static bool take_body(Request *request, const char *bytes, size_t size) {
    request->body_bytes += size;
    if (!request->problem.code && request->route->kind == ROUTE_API) {
        memory_use_account(&request->account);
        upload_append(&request->upload, bytes, size, &request->problem);
        memory_use_account(NULL);
    }
    return request->body_bytes <= request->site->options.limits.max_body + MOST_DISCARDED;
}

/* Called when the body has come, and again in each run of the library until there is an answer. */
static bool go_on(Connections *all, Connection *connection) {
    Request *request = &connection->request;
    if (request->route->kind == ROUTE_API && !request->problem.code && !request->call &&
        dispatch(&all->dispatcher, request, clock_now_ns())) {
        watch_enter(&connection->watch, WATCH_WORKING, 0);
    }
    return request->stage != REQUEST_AT_HAND || answer(connection);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *handle, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *size, void **slot) {
    Connection *connection = *slot;
    bool keep;
    if (!connection) {
        connection = *slot = connection_of(handle);
        keep = connection && take_headers(context, connection, handle, method, path, version);
    } else if (*size > 0) {
        keep = take_body(&connection->request, bytes, *size);
        *size = 0;
    } else {
        keep = go_on(context, connection);
    }
    return keep ? MHD_YES : MHD_NO;
}

/* REJECTION_COUNT for a request that was not rejected. */
static Rejection rejection_of(const Request *request) {
    switch (request->problem.code) {
    case PROBLEM_OVERLOADED:
        return request->found_queue_full ? REJECTED_QUEUE_FULL : REJECTED_MEMORY;
    case PROBLEM_TOO_LARGE:
        return REJECTED_TOO_LARGE;
    case PROBLEM_DRAINING:
        return request->route->kind == ROUTE_API ? REJECTED_DRAINING : REJECTION_COUNT;
    case PROBLEM_UNAUTHORIZED:
    case PROBLEM_FORBIDDEN:
        return REJECTED_UNAUTHORIZED;
    case PROBLEM_HOST_NOT_ALLOWED:
    case PROBLEM_ORIGIN_NOT_ALLOWED:
        return REJECTED_ORIGIN;
    default:
        return REJECTION_COUNT;
    }
}

static void on_request_end(void *context, struct MHD_Connection *handle, void **slot,
                           enum MHD_RequestTerminationCode how) {
    (void)handle;
    Connections *all = context;
    Connection *connection = *slot;
    if (!connection) {
        return;
    }
    Request *request = &connection->request;
    uint64_t now_ns = clock_now_ns();
    bool given_up = request->client_left && request->problem.code;
    if (how != MHD_REQUEST_TERMINATED_COMPLETED_OK || given_up || !request->status) {
        request->status =
            connection->verdict == WATCH_TOO_SLOW ? MHD_HTTP_REQUEST_TIMEOUT : STATUS_CLIENT_LEFT;
    }
    Rejection rejection = rejection_of(request);
    if (rejection != REJECTION_COUNT) {
        metrics_count_rejection(all->counters, rejection);
    }
    metrics_count_request(all->counters, request->route, request->status,
                          now_ns - request->started_ns);
    access_log_write(request, connection->client, now_ns - request->started_ns);
    release(request);
    watch_enter(&connection->watch, WATCH_IDLE, now_ns);
    all->requests--;
}

struct MHD_Daemon *connections_start_daemon(Connections *all) {
    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
        on_request, all,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, all,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, NULL,
        MHD_OPTION_UNESCAPE_CALLBACK, on_escaped_text, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, all,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, library_bytes(),
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_END);
    /* clang-format on */
}

static void check_client(Connections *all, Connection *connection, const ClientLimits *limits,
                         uint64_t now_ns) {
    connection->verdict = watch_judge(&connection->watch, connection->fd, limits, now_ns);
    if (connection->verdict != WATCH_FINE) {
        watch_cut_off(&connection->watch, connection->fd);
    }
    if (connection->verdict == WATCH_TOO_SLOW) {
        metrics_count_rejection(all->counters, REJECTED_SLOW_CLIENT);
    }
}

/* A body that is still coming gives way to older jobs too. The rest of it is discarded. */
static void drop_displaced_body(Connection *connection) {
    Request *request = &connection->request;
    if (connection->watch.stage == WATCH_BODY && request->account.displaced) {
        upload_free(&request->upload);
        account_close(&request->account);
        problem_no_memory(&request->problem);
    }
}

void connections_check(Connections *all, uint64_t now_ns) {
    ClientLimits limits = all->site->options.clients;
    if (all->site->crowded && limits.idle_timeout_ms > CROWDED_IDLE_MS) {
        limits.idle_timeout_ms = CROWDED_IDLE_MS;
    }
    for (Connection *each = LIST_FIRST(&all->open); each; each = LIST_NEXT(each, link)) {
        drop_displaced_body(each);
        if (each->verdict == WATCH_FINE) {
            check_client(all, each, &limits, now_ns);
        }
    }
}
