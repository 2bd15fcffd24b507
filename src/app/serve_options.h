/* The flags of `mazed serve`, and their defaults. */
#ifndef MAZED_APP_SERVE_OPTIONS_H
#define MAZED_APP_SERVE_OPTIONS_H

#include "app/flags.h"
#include "app/machine.h"
#include "http/server.h"

#define DEFAULT_HOST "127.0.0.1"

enum { DEFAULT_PORT = 8080 };

typedef struct {
    HttpOptions http; /* but for these two lists */
    FlagList cors_origins;
    FlagList allowed_hosts;
    uint64_t memory;
    uint64_t drain_delay_ms;
    uint64_t drain_timeout_ms; /* 0 to follow --timeout-ms */
    uint64_t log_level;        /* a LogLevel */
    uint64_t portable_cpu;
} ServeOptions;

extern const FlagSet SERVE_FLAGS;

ServeOptions serve_default_options(Machine machine);

#endif
