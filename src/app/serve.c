/* `mazed serve`: starts the server, and drains it when a signal says so. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/commands.h"
#include "app/heap.h"
#include "app/serve_options.h"
#include "base/clock.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "http/log.h"
#include "mazed/library.h"

enum { TIDY_MS = 250, DRAIN_POLL_MS = 2, OWN_FILES = 64, FILES_PER_THREAD = 4 };

static const char EXAMPLE_REQUEST[] =
    "{\"maze\":[\"1111100111\",\"0111110101\",\"0010111001\",\"1011101101\",\"0001000101\","
    "\"1011100110\",\"0000100101\",\"0111111100\",\"1111100111\",\"0010011001\"],"
    "\"source\":[0,0],\"destination\":[7,5]}";

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

/* The signal that came within that time, or a negative number. */
static int wait_for_signal(uint64_t ms) {
    sigset_t signals = stop_signals();
    return sigtimedwait(&signals, NULL, &(struct timespec){.tv_nsec = (long)(ms * NS_PER_MS)});
}

static void warn_of_store(const char *message) {
    log_message(LOG_WARN, "store", message);
}

/* Connections must leave files for the store and the threads. */
static void fit_connections_to_files(HttpOptions *http) {
    uint64_t files = machine_allow_open_files();
    uint64_t own = OWN_FILES + FILES_PER_THREAD * (http->workers + http->io_threads);
    uint64_t room = files > 2 * own ? files - own : files / 2;
    if (room < http->max_connections) {
        http->max_connections = room;
        log_message(LOG_WARN, "open_files",
                    "The limit on open files (ulimit -Hn) lowers --max-connections.");
    }
}

/* Every thread inherits the blocked signals, so only wait_for_signal() sees them. */
static void prepare_process(const ServeOptions *options) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    memory_set_budget(options->memory);
    heap_configure(options->http.workers + options->http.io_threads);
    cpu_force_portable(options->portable_cpu);
    request_init();
}

static void announce(const ServeOptions *options, unsigned port) {
    const HttpOptions *http = &options->http;
    bool is_ipv6 = strchr(http->host, ':');
    char url[320];
    snprintf(url, sizeof url, "http://%s%s%s:%u", is_ipv6 ? "[" : "", http->host,
             is_ipv6 ? "]" : "", port);
    fprintf(stderr,
            "mazed " MAZED_VERSION " listening on %s\n"
            "Open that address for the playground, or try:\n"
            "  curl %s/v1/solve%s -d '%s'\n",
            url, url, http->api_key_file ? " -H \"Authorization: Bearer $KEY\"" : "",
            EXAMPLE_REQUEST);
    LogLine line;
    if (log_begin(&line, LOG_INFO, "started")) {
        log_add_text(&line, "version", MAZED_VERSION);
        log_add_text(&line, "url", url);
        log_add_number(&line, "workers", http->workers);
        log_add_number(&line, "io_threads", http->io_threads);
        log_add_number(&line, "max_connections", http->max_connections);
        log_add_number(&line, "memory_bytes", options->memory);
        log_end(&line);
    }
}

/* Waits until the server has drained or `ms` have passed. Returns false if Ctrl-C cut that short;
 * SIGTERM does not, as supervisors often send it twice. */
static bool wait_for_drain(const HttpServer *server, uint64_t ms) {
    uint64_t until_ns = clock_now_ns() + ms * NS_PER_MS;
    while (!http_server_is_drained(server) && clock_now_ns() < until_ns) {
        if (wait_for_signal(DRAIN_POLL_MS) == SIGINT) {
            return false;
        }
    }
    return true;
}

static uint64_t drain_timeout_ms(const ServeOptions *options) {
    uint64_t job_ms = options->http.limits.timeout_ms;
    if (options->drain_timeout_ms) {
        return options->drain_timeout_ms;
    }
    return job_ms ? job_ms + options->http.clients.client_timeout_ms : UINT32_MAX;
}

static void drain(HttpServer *server, const ServeOptions *options) {
    http_server_leave(server);
    log_message(LOG_INFO, "draining", "Stopping once the accepted requests are answered.");
    if (wait_for_drain(server, options->drain_delay_ms)) {
        http_server_close(server);
        log_message(LOG_INFO, "closed", "No more work is accepted.");
        wait_for_drain(server, drain_timeout_ms(options));
    }
    if (!http_server_is_drained(server)) {
        log_message(LOG_WARN, "giving_up", "Stopping without waiting for the requests under way.");
    }
}

static int serve(ServeOptions *options) {
    HttpOptions *http = &options->http;
    http->cors = (CorsPolicy){options->cors_origins.items, options->cors_origins.count};
    http->allowed_hosts = options->allowed_hosts.items;
    http->allowed_host_count = options->allowed_hosts.count;
    http->store.warn = warn_of_store;
    fit_connections_to_files(http);
    Problem problem;
    HttpServer *server = http_server_start(http, &problem);
    if (!server) {
        return flags_complain(&SERVE_FLAGS, "%s", problem.detail);
    }
    announce(options, http_server_port(server));
    while (wait_for_signal(TIDY_MS) < 0) {
        http_server_tidy(server);
        heap_tidy();
    }
    drain(server, options);
    http_server_free(server);
    log_message(LOG_INFO, "stopped", "Stopped.");
    return EXIT_SUCCESS;
}

int serve_command(int argc, char **argv) {
    ServeOptions options = serve_default_options(machine_measure());
    int status;
    if (!flags_read(&SERVE_FLAGS, argc, argv, &options, NULL, &status)) {
        return status;
    }
    prepare_process(&options);
    if (!log_open(STDOUT_FILENO, (LogLevel)options.log_level)) {
        return flags_complain(&SERVE_FLAGS, "cannot start a thread");
    }
    status = serve(&options);
    log_close();
    return status;
}
