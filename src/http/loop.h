/* An I/O thread: a libmicrohttpd daemon, driven by an event loop of our own. The library's epoll
 * thread stalls when exactly 128 events come at once, and its poll thread pays for every idle
 * connection. The thread ends by itself once the site is closed and its requests are answered. */
#ifndef MAZED_HTTP_LOOP_H
#define MAZED_HTTP_LOOP_H

#include "http/site.h"

typedef struct Loop Loop;

/* NULL on failure. */
Loop *loop_start(Site *site, struct Counters *counters);

/* Hands over an accepted socket, and counts it in the site's connections. */
void loop_adopt(Loop *loop, int fd);
size_t loop_connections(const Loop *loop);

/* Call it after changing the site's stage. */
void loop_wake(Loop *loop);

bool loop_has_ended(const Loop *loop);
void loop_join(Loop *loop);

/* Call it once the pool is freed. */
void loop_free(Loop *loop);

#endif
