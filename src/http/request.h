/* One request, from its headers to the last byte of its answer:
 *
 *     admission.c   route, host, origin, key, size
 *     upload.c      the body
 *     dispatch.c    decode, queue, run on a worker; the connection waits meanwhile
 *     respond.c     the answer
 *     connection.c  calls each in turn, then counts and logs
 *
 * Its I/O thread owns it. While it is in the pool, the worker owns `upload` and `call`. */
#ifndef MAZED_HTTP_REQUEST_H
#define MAZED_HTTP_REQUEST_H

#include <microhttpd.h>

#include "budget/budget.h"
#include "http/form.h"
#include "http/metrics.h"
#include "http/routes.h"
#include "http/site.h"
#include "http/upload.h"
#include "request/diagnostics.h"

enum { REQUEST_ID_MAX = 128 };

typedef enum {
    REQUEST_AT_HAND,
    REQUEST_FRESH,     /* dispatched, and not yet in the pool */
    REQUEST_SUBMITTED, /* only within dispatcher_flush() */
    REQUEST_SUSPENDED,
} RequestStage;

typedef struct Request {
    PoolJob job; /* first, so that the job leads back to its request */
    Site *site;
    struct MHD_Connection *connection;
    int fd;
    struct HeaderText *header_texts;
    const char *path;   /* these three are good until the answer is queued */
    const char *host;   /* may be NULL */
    const char *origin; /* allowed or not, so that a page can read its refusal; may be NULL */
    const HttpRoute *route;
    char id[REQUEST_ID_MAX + 1];
    MemoryAccount account; /* for all from the body to the reply */
    Upload upload;
    Form form;
    uint64_t body_bytes; /* kept or discarded */
    Problem problem;     /* once its code is set, this is the answer */

    TextOption *options;
    Call *call;
    RequestStage stage;
    struct Dispatcher *dispatcher;
    TAILQ_ENTRY(Request) dispatched;
    struct Request *next_finished;
    uint64_t deadline_ns; /* as it stood on submission, since the worker may move the call's */
    uint64_t queue_ns;
    bool found_queue_full;
    bool client_left;
    bool is_gzip;

    /* For the log: */
    char method[16];
    char logged_path[160];
    uint64_t started_ns;
    unsigned status; /* 0 until the answer is queued */
    uint64_t answer_bytes;
} Request;

#endif
