/* The way from an I/O thread to the pool and back. Only that thread calls libmicrohttpd. The
 * requests of one run of the library are submitted together, and a worker leaves each finished one
 * on a list, writing to the eventfd only if the thread waits for it. So under load whole batches
 * pass each way on one system call. */
#ifndef MAZED_HTTP_DISPATCH_H
#define MAZED_HTTP_DISPATCH_H

#include "http/request.h"

/* How often dispatcher_check() should be called while requests are out. */
enum { DISPATCH_CHECK_MS = 10 };

typedef TAILQ_HEAD(RequestList, Request) RequestList;

typedef struct Dispatcher {
    Site *site;
    int event_fd;
    RequestList fresh; /* until the library's run ends */
    RequestList out;   /* in the pool, oldest first */
    size_t collected_count;
    size_t tiny_run;  /* how many of the latest jobs were tiny */
    bool has_answers; /* collected since the library's last run */
    _Atomic(Request *) finished;
    atomic_size_t finished_count;
    atomic_size_t wake_at; /* the job that brings the count to this wakes the thread */
} Dispatcher;

bool dispatcher_open(Dispatcher *dispatcher, Site *site);

/* Workers may wake it until the pool is freed. */
void dispatcher_close(Dispatcher *dispatcher);

/* Wakes the I/O thread. Any thread may call it. */
void dispatcher_wake(Dispatcher *dispatcher);

/* Takes a request whose body has come. Returns true if the handler will be called again once it
 * has its reply or problem; if not, it has a problem already. */
bool dispatch(Dispatcher *dispatcher, Request *request, uint64_t now_ns);

/* Submits what has been dispatched. Call it after each run of the library, which may close any
 * connection that is not suspended: on return, each request is either suspended or back. */
void dispatcher_flush(Dispatcher *dispatcher);

/* Call it before waiting on `event_fd`. Returns false if there is something to collect already. */
bool dispatcher_may_sleep(Dispatcher *dispatcher);

/* Takes back the requests that have finished. Returns whether any awaits its answer. */
bool dispatcher_collect(Dispatcher *dispatcher);

/* Ends requests whose client has left, whose deadline passed in the queue, whose memory an
 * older one needs, or that the server has given up on. */
void dispatcher_check(Dispatcher *dispatcher, uint64_t now_ns);

/* Frees what dispatch() made for a request that is not out. */
void dispatch_release(Request *request);

#endif
