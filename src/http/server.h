/* The HTTP server. One thread makes these calls, and stops it in this order:
 *
 *     http_server_leave()    readiness fails, so that the balancer looks elsewhere
 *     http_server_close()    no new connection or work is accepted
 *     http_server_is_drained() ... until it is, or the drain times out
 *     http_server_free() */
#ifndef MAZED_HTTP_SERVER_H
#define MAZED_HTTP_SERVER_H

#include "http/origin.h"
#include "http/watchdog.h"
#include "request/request.h"
#include "store/catalog.h"

/* What an open connection takes, outside the memory budget. */
size_t http_connection_bytes(void);

/* Each is set by the flag of its name. The texts must outlive the server. */
typedef struct {
    const char *host;
    uint64_t port; /* 0 picks a free one */
    uint64_t workers;
    uint64_t queue;
    uint64_t io_threads;
    uint64_t max_connections;
    RequestLimits limits;
    ClientLimits clients;
    CorsPolicy cors;
    const char *const *allowed_hosts;
    size_t allowed_host_count;
    const char *api_key_file; /* may be NULL */
    CatalogOptions store;
} HttpOptions;

typedef struct HttpServer HttpServer;

/* Call request_init() first. No other thread may be allocating, here or in http_server_free(). */
HttpServer *http_server_start(const HttpOptions *options, Problem *problem);

unsigned http_server_port(const HttpServer *server);

/* Gives back the scratch of workers that have long been idle. Call it about once a second. */
void http_server_tidy(HttpServer *server);

void http_server_leave(HttpServer *server);
void http_server_close(HttpServer *server);

/* Whether, since the close, every accepted request has been answered in full. */
bool http_server_is_drained(const HttpServer *server);

/* Gives up on whatever is still under way. */
void http_server_free(HttpServer *server);

#endif
