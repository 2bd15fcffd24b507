/* Finds clients that drip bytes, never read, stay idle or have gone. The library's timeout sees
 * only silence, so progress is read from the kernel's counters, and only for connections that have
 * spent some time in one stage. A quick request costs no system call. */
#ifndef MAZED_HTTP_WATCHDOG_H
#define MAZED_HTTP_WATCHDOG_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t idle_timeout_ms;
    uint64_t client_timeout_ms; /* for the headers, and the period over which a rate is judged */
    uint64_t min_rate;          /* bytes a second, of a body or an answer */
} ClientLimits;

typedef enum { WATCH_IDLE, WATCH_HEADERS, WATCH_BODY, WATCH_WORKING, WATCH_ANSWER } WatchStage;

typedef struct {
    WatchStage stage;
    uint64_t since_ns;
    uint64_t measured_ns; /* 0 until the stage is first measured */
    uint64_t bytes;       /* moved by then */
} Watch;

static inline void watch_enter(Watch *watch, WatchStage stage, uint64_t now_ns) {
    *watch = (Watch){.stage = stage, .since_ns = now_ns};
}

typedef enum { WATCH_FINE, WATCH_GONE, WATCH_IDLE_TOO_LONG, WATCH_TOO_SLOW } WatchVerdict;

/* Judges the client on `fd`. Call it several times per client timeout. */
WatchVerdict watch_judge(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns);

/* Ends the connection, and drops what it has not sent. The owner still closes `fd`. */
void watch_cut_off(const Watch *watch, int fd);

#endif
