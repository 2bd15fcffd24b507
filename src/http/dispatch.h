/* The way from an I/O thread to the pool and back. Only that thread calls libmicrohttpd: a worker
 * leaves its finished request on a list, and rings the bell only if the thread is asleep. So under
 * load whole batches pass each way without a system call. */
#ifndef MAZED_HTTP_DISPATCH_H
#define MAZED_HTTP_DISPATCH_H

#include "http/request.h"

/* How often dispatcher_check() should be called while requests are out. */
enum { DISPATCH_CHECK_MS = 10 };

typedef struct Dispatcher {
    Site *site;
    int bell;                  /* an eventfd */
    TAILQ_HEAD(, Request) out; /* suspended, oldest first */
    bool owes_wake;
    _Atomic(Request *) finished;
    atomic_bool asleep;
} Dispatcher;

bool dispatcher_open(Dispatcher *dispatcher, Site *site);

/* Workers may ring until the pool is freed. */
void dispatcher_close(Dispatcher *dispatcher);

/* Wakes the I/O thread. Any thread may call it. */
void dispatcher_ring(Dispatcher *dispatcher);

/* Takes a request whose body has come. Returns true if it is now suspended and will be resumed
 * with its reply or problem; if not, it has a problem already. */
bool dispatch(Dispatcher *dispatcher, Request *request, uint64_t now_ns);

/* Wakes the pool for what has been dispatched. */
void dispatcher_flush(Dispatcher *dispatcher);

/* Call it before waiting on the bell. Returns false if there is something to collect already. */
bool dispatcher_may_sleep(Dispatcher *dispatcher);

/* Resumes the requests that have finished. */
void dispatcher_collect(Dispatcher *dispatcher);

/* Ends requests whose client has left, whose deadline passed in the queue, whose memory an
 * older one needs, or that the server has given up on. */
void dispatcher_check(Dispatcher *dispatcher, uint64_t now_ns);

/* Frees what dispatch() made for a request that is not out. */
void dispatch_release(Request *request);

#endif
