/* What an operator learns of the store: whether it is up, and a warning for each new trouble
 * rather than for each request that meets it. Thread-safe. */
#ifndef MAZED_STORE_HEALTH_H
#define MAZED_STORE_HEALTH_H

#include <pthread.h>

#include "store/database.h"

typedef struct {
    void (*warn)(const char *message); /* may be NULL */
    atomic_bool is_down;
    pthread_mutex_t mutex; /* guards what follows */
    Problem last_warning;
    uint64_t last_warning_ns;
    bool owes_all_clear;
} Health;

void health_init(Health *health, void (*warn)(const char *message));
void health_destroy(Health *health);

/* Hears how a session ended. */
void health_note(Health *health, const Session *session, bool succeeded);

#endif
