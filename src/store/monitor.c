#include "store/monitor.h"

#include <signal.h>

void monitor_init(Monitor *monitor) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&monitor->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&monitor->mutex, NULL);
}

void monitor_destroy(Monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

void monitor_wait_until(Monitor *monitor, uint64_t deadline_ns) {
    struct timespec deadline = {.tv_sec = (time_t)(deadline_ns / NS_PER_SECOND),
                                .tv_nsec = (long)(deadline_ns % NS_PER_SECOND)};
    pthread_cond_timedwait(&monitor->changed, &monitor->mutex, &deadline);
}

MazedStatus monitor_wait(Monitor *monitor, const MazedStop *stop) {
    if (stop) {
        monitor_wait_until(monitor, clock_now_ns() + STOP_POLL_MS * NS_PER_MS);
    } else {
        // NOLINTNEXTLINE(*-spuriously-wake-up-functions,cert-con36-c,cert-con54-cpp): callers loop
        pthread_cond_wait(&monitor->changed, &monitor->mutex);
    }
    return stop_check(stop);
}

bool background_start(Background *background, const char *name, void *(*run)(void *), void *owner) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    background->started = pthread_create(&background->thread, NULL, run, owner) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (background->started) {
        pthread_setname_np(background->thread, name);
    }
    return background->started;
}

void background_join(Background *background) {
    if (background->started) {
        pthread_join(background->thread, NULL);
        background->started = false;
    }
}

static void *keep_ticking(void *argument) {
    Ticker *ticker = argument;
    while (stop_check(&ticker->stop) == MAZED_OK) {
        ticker->tick(ticker->owner, &ticker->stop);
        monitor_lock(&ticker->sleep);
        if (stop_check(&ticker->stop) == MAZED_OK) {
            monitor_wait_until(&ticker->sleep, clock_now_ns() + ticker->pause_ms * NS_PER_MS);
        }
        monitor_unlock(&ticker->sleep);
    }
    return NULL;
}

bool ticker_start(Ticker *ticker, const char *name, uint64_t pause_ms, Tick *tick, void *owner) {
    *ticker = (Ticker){.pause_ms = pause_ms, .tick = tick, .owner = owner};
    monitor_init(&ticker->sleep);
    return background_start(&ticker->background, name, keep_ticking, ticker);
}

void ticker_stop(Ticker *ticker) {
    if (!ticker->tick) {
        return;
    }
    monitor_lock(&ticker->sleep);
    atomic_store(&ticker->stop.abandoned, true);
    monitor_notify(&ticker->sleep);
    monitor_unlock(&ticker->sleep);
    background_join(&ticker->background);
    monitor_destroy(&ticker->sleep);
    ticker->tick = NULL;
}
