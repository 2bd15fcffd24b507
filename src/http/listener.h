/* The listening socket, and a thread that gives each new connection to the I/O thread with the
 * fewest. At --max-connections it stops accepting, and clients wait in the kernel's backlog. */
#ifndef MAZED_HTTP_LISTENER_H
#define MAZED_HTTP_LISTENER_H

#include <pthread.h>

#include "http/loop.h"

typedef struct {
    Site *site;
    Loop *const *loops;
    int fd;
    int stop_bell;
    bool started;
    pthread_t thread;
} Listener;

/* Binds the site's address, and notes it in the site's `hosts`. Close the listener even if this
 * fails. */
bool listener_open(Listener *listener, Site *site, Problem *problem);

/* `loops` has one for each of the site's I/O threads. */
bool listener_start(Listener *listener, Loop *const *loops);

/* Hands over the clients that have connected already, and refuses any more. It may be repeated. */
void listener_close(Listener *listener);

#endif
