/* The connections of one I/O thread, and libmicrohttpd's callbacks for them. */
#ifndef MAZED_HTTP_CONNECTION_H
#define MAZED_HTTP_CONNECTION_H

#include "http/dispatch.h"
#include "http/linger.h"

typedef struct {
    Site *site;
    Counters *counters;
    Dispatcher dispatcher;
    LingerSet lingering;
    LIST_HEAD(, Connection) open;
    size_t open_count;
    size_t requests; /* begun, and not yet answered in full */
} Connections;

/* A daemon without threads or a listening socket. NULL on failure. */
struct MHD_Daemon *connections_start_daemon(Connections *all);

/* Cuts off the clients that have broken a limit. */
void connections_check(Connections *all, uint64_t now_ns);

#endif
