/* What an operator learns of the store: whether it is up, and a warning for each new trouble
 * rather than for each request that meets it. Thread-safe.
 *
 * A database that answers one kind of access may still refuse the next, as a standby refuses
 * writes. So it is down from any failure until an access that asks at least as much succeeds. */
#ifndef MAZED_STORE_HEALTH_H
#define MAZED_STORE_HEALTH_H

#include <pthread.h>

#include "store/database.h"

/* Each asks more of the database than the one before. */
typedef enum { ACCESS_NONE, ACCESS_POLL, ACCESS_READ, ACCESS_WRITE } Access;

typedef struct {
    void (*warn)(const char *message); /* may be NULL */
    _Atomic Access failing;            /* the most demanding one that has failed, if any */
    pthread_mutex_t mutex;             /* guards what follows, and changes of `failing` */
    Problem last_warning;
    uint64_t last_warning_ns;
} Health;

void health_init(Health *health, void (*warn)(const char *message));
void health_destroy(Health *health);

/* Hears how a session ended. With ACCESS_NONE it only warns. */
void health_note(Health *health, const Session *session, Access access, bool succeeded);

#endif
