#include "app/serve_options.h"

#include "base/array.h"
#include "http/log.h"
#include "mazed/fleet.h"

#define GIB (UINT64_C(1) << 30)
#define AT(field) offsetof(ServeOptions, field)

enum { MOST_THREADS = 4096, MOST_JOBS = 1000000, DAY_MS = 24 * 3600 * 1000 };

static const Flag FLAGS[] = {
    {"host", FLAG_TEXT, AT(http.host), "ADDRESS", .heading = "Listening",
     .help = "the address to listen on; 0.0.0.0 or :: for all"},
    {"port", FLAG_NUMBER, AT(http.port), "N", .max = UINT16_MAX, .variable = "PORT",
     .help = "the TCP port; 0 picks a free one"},
    {"cors-origin", FLAG_LIST, AT(cors_origins), "ORIGIN", .default_text = "pages on loopback",
     .help = "an origin whose pages may call, or *; repeat it or use commas. The server's own "
             "pages always may"},
    {"allow-host", FLAG_LIST, AT(allowed_hosts), "NAME", .default_text = "this machine's names",
     .help = "a further name under which a server on loopback answers, or *; repeat it or use "
             "commas"},
    {"api-key-file", FLAG_TEXT, AT(http.api_key_file), "FILE",
     .help = "keys, one per line; /v1/* then needs \"Authorization: Bearer KEY\""},

    {"workers", FLAG_NUMBER, AT(http.workers), "N", .heading = "Capacity", .min = 1,
     .max = MOST_THREADS, .help = "threads that solve; one per CPU"},
    {"queue", FLAG_NUMBER, AT(http.queue), "N", .max = MOST_JOBS,
     .help = "jobs that may wait for a worker; more get 503"},
    {"memory", FLAG_SIZE, AT(memory), "SIZE", .min = 1 << 20,
     .help = "the budget for bodies, searches, answers and cached maps"},
    {"io-threads", FLAG_NUMBER, AT(http.io_threads), "N", .min = 1, .max = MOST_THREADS,
     .help = "threads that read and write; one per two CPUs, and one more"},
    {"max-connections", FLAG_NUMBER, AT(http.max_connections), "N", .min = 1,
     .help = "open connections; more clients wait"},

    {"timeout-ms", FLAG_NUMBER, AT(http.limits.timeout_ms), "MS", .heading = "Limits of a request",
     .max = DAY_MS, .help = "its deadline, queue time included; 0 for none"},
    {"max-body", FLAG_SIZE, AT(http.limits.max_body), "SIZE", .min = 1, .help = "its body"},
    {"max-cells", FLAG_NUMBER, AT(http.limits.max_cells), "N", .min = 1, .help = "cells in a maze"},
    {"max-queries", FLAG_NUMBER, AT(http.limits.max_queries), "N", .min = 1,
     .help = "queries in a batch"},
    {"max-table-cells", FLAG_NUMBER, AT(http.limits.max_table_cells), "N", .min = 1,
     .help = "sources times destinations in a table"},
    {"max-stops", FLAG_NUMBER, AT(http.limits.max_stops), "N", .min = 1, .help = "stops in via"},
    {"max-agents", FLAG_NUMBER, AT(http.limits.max_agents), "N", .min = 1, .max = MAZED_MAX_AGENTS,
     .help = "agents in a fleet"},
    {"max-list", FLAG_NUMBER, AT(http.limits.max_list), "N", .min = 1,
     .help = "entries in any other list"},

    {"idle-timeout-ms", FLAG_NUMBER, AT(http.clients.idle_timeout_ms), "MS",
     .heading = "Slow clients", .min = 1, .max = DAY_MS,
     .help = "how long a connection may stay open between requests"},
    {"client-timeout-ms", FLAG_NUMBER, AT(http.clients.client_timeout_ms), "MS", .min = 1,
     .max = DAY_MS, .help = "the time to send the headers, and over which --min-rate is judged"},
    {"min-rate", FLAG_SIZE, AT(http.clients.min_rate), "SIZE", .max = 10 * GIB,
     .help = "bytes a second at which a body must be sent and an answer read"},

    {"store", FLAG_TEXT, AT(http.store.location), "WHERE", .heading = "Stored maps",
     .default_text = "a file in the XDG data folder",
     .help = "a SQLite file, \"memory\", or a postgresql:// URL"},
    {"store-quota", FLAG_SIZE, AT(http.store.quota_bytes), "SIZE",
     .help = "the room that they may take; 0 for no limit"},
    {"max-age-ms", FLAG_NUMBER, AT(http.store.max_age_ms), "MS",
     .help = "how old a live map's version may be, unless a question gives max_age_ms"},

    {"drain-delay-ms", FLAG_NUMBER, AT(drain_delay_ms), "MS", .heading = "Running", .max = DAY_MS,
     .help = "how long work is still accepted after SIGTERM has made /readyz fail"},
    {"drain-timeout-ms", FLAG_NUMBER, AT(drain_timeout_ms), "MS", .min = 1, .max = DAY_MS,
     .default_text = "--timeout-ms plus --client-timeout-ms",
     .help = "how long accepted requests then have to finish"},
    {"log-level", FLAG_CHOICE, AT(log_level), LOG_LEVEL_NAMES,
     .help = "what goes to the JSON log on stdout; info has a line per request"},
    {"cpu", FLAG_CHOICE, AT(portable_cpu), "auto|portable",
     .help = "portable uses no vector instructions, and gives the same answers"},
};

const FlagSet SERVE_FLAGS = {
    .name = "serve",
    .usage = "[FLAGS]",
    .about = "Runs the HTTP service, with a playground at /.",
    .epilogue = "Each flag is also a variable: --max-body is MAZED_MAX_BODY. The flag wins.\n"
                "Sizes take a unit, as in 512KiB, 64MiB or 1.5GB.\n",
    .flags = FLAGS,
    .flag_count = COUNT_OF(FLAGS),
    .reads_environment = true,
};

static uint64_t at_most(uint64_t most, uint64_t value) {
    return value < most ? value : most;
}

/* Under a memory limit, the budget takes three quarters and connections at most a sixth. Even two
 * CPUs get two I/O threads: a lone one stalls every connection whenever it is preempted. */
ServeOptions serve_default_options(Machine machine) {
    uint64_t connections = machine.memory_limit / 6 / http_connection_bytes();
    return (ServeOptions){
        .http =
            {
                .host = DEFAULT_HOST,
                .port = DEFAULT_PORT,
                .workers = machine.cpus,
                .queue = 256,
                .io_threads = machine.cpus / 2 + 1,
                .max_connections = at_most(10000, connections + 1),
                .limits = request_default_limits(),
                .clients = {.idle_timeout_ms = 75000, .client_timeout_ms = 10000, .min_rate = 4096},
                .store = {.quota_bytes = 10 * GIB},
            },
        .memory = at_most(GIB, machine.memory_limit / 4 * 3),
        .log_level = LOG_INFO,
    };
}
