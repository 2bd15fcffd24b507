/* A lock with a condition to wait on, and the background threads that sleep there. */
#ifndef MAZED_STORE_MONITOR_H
#define MAZED_STORE_MONITOR_H

#include <pthread.h>

#include "base/stop.h"

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} Monitor;

void monitor_init(Monitor *monitor);
void monitor_destroy(Monitor *monitor);

static inline void monitor_lock(Monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

static inline void monitor_unlock(Monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

static inline void monitor_notify(Monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

/* Call these with the lock held, and in a loop: they may return early. */
void monitor_wait_until(Monitor *monitor, uint64_t deadline_ns);
MazedStatus monitor_wait(Monitor *monitor, const MazedStop *stop);

typedef struct {
    pthread_t thread;
    bool started;
} Background;

/* Starts a thread that takes no signals. `name` shows in ps and gdb. */
bool background_start(Background *background, const char *name, void *(*run)(void *), void *owner);

/* Does nothing if it never started. */
void background_join(Background *background);

/* A thread that does the same again after each pause. Start it as {0}. */
typedef void Tick(void *owner, const MazedStop *stop);

typedef struct {
    Background background;
    Monitor sleep;
    MazedStop stop;
    uint64_t pause_ms;
    Tick *tick;
    void *owner;
} Ticker;

bool ticker_start(Ticker *ticker, const char *name, uint64_t pause_ms, Tick *tick, void *owner);

/* Fires the stop of a tick under way, and waits for it. Does nothing unless it is running. */
void ticker_stop(Ticker *ticker);

#endif
