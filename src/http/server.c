#include "http/server.h"

#include <sodium.h>

#include "base/clock.h"
#include "base/memory.h"
#include "http/listener.h"
#include "http/log.h"
#include "http/metrics.h"

static const uint64_t LONG_IDLE_NS = 2 * NS_PER_SECOND;
static const uint64_t WARNING_PAUSE_NS = 60 * NS_PER_SECOND;

struct HttpServer {
    Site site;
    Listener listener;
    CatalogStats at_last_warning;
    uint64_t next_warning_ns;
    size_t loop_count;
    Loop *loops[];
};

static bool cannot_start(Problem *problem) {
    return problem_fail(problem, PROBLEM_OVERLOADED,
                        "there is no room for the threads; lower --workers or --io-threads, or "
                        "raise --memory or the system's limits");
}

/* The pool comes before the catalog and is freed after it: the catalog's threads allocate, and
 * the pool may add and remove its reclaimer only while none does. */
static bool open_site(Site *site, Problem *problem) {
    const HttpOptions *options = &site->options;
    site->service = (Service){.workers = options->workers, .queue = options->queue};
    site->counters = memory_zeroed(options->io_threads, sizeof(Counters));
    site->pool = site->counters ? pool_new(options->workers, options->queue) : NULL;
    if (!site->pool) {
        return cannot_start(problem);
    }
    return service_open(&site->service, options->limits, &options->store, problem);
}

static bool start_threads(HttpServer *server) {
    Site *site = &server->site;
    for (; server->loop_count < site->options.io_threads; server->loop_count++) {
        server->loops[server->loop_count] = loop_start(site, &site->counters[server->loop_count]);
        if (!server->loops[server->loop_count]) {
            return false;
        }
    }
    return listener_start(&server->listener, server->loops);
}

HttpServer *http_server_start(const HttpOptions *options, Problem *problem) {
    HttpServer *server = memory_zeroed(1, sizeof *server + options->io_threads * sizeof(Loop *));
    if (!server || sodium_init() < 0) {
        memory_free(server);
        cannot_start(problem);
        return NULL;
    }
    Site *site = &server->site;
    site->options = *options;
    server->listener.fd = -1;
    site->hosts = (HostPolicy){options->allowed_hosts, options->allowed_host_count,
                               &site->options.cors, .listening_name = options->host};
    if (!cors_check_policy(&options->cors, problem) || !hosts_prepare(&site->hosts, problem) ||
        (options->api_key_file && !keys_load(&site->keys, options->api_key_file, problem)) ||
        !open_site(site, problem) || !listener_open(&server->listener, site, problem) ||
        !(start_threads(server) || cannot_start(problem))) {
        http_server_free(server);
        return NULL;
    }
    return server;
}

unsigned http_server_port(const HttpServer *server) {
    return server->site.hosts.port;
}

static void warn_of_small_cache(HttpServer *server) {
    CatalogStats stats = catalog_stats(server->site.service.catalog);
    uint64_t evictions = stats.evictions - server->at_last_warning.evictions;
    uint64_t reduced = stats.reduced_indexes - server->at_last_warning.reduced_indexes;
    LogLine line;
    if (evictions + reduced > 0 && clock_now_ns() >= server->next_warning_ns &&
        log_begin(&line, LOG_WARN, "cache_too_small")) {
        log_add_text(&line, "message", "The maps in use need more memory. Raise --memory.");
        log_add_number(&line, "evictions", evictions);
        log_add_number(&line, "reduced_indexes", reduced);
        log_end(&line);
        server->at_last_warning = stats;
        server->next_warning_ns = clock_now_ns() + WARNING_PAUSE_NS;
    }
}

void http_server_tidy(HttpServer *server) {
    warn_of_small_cache(server);
    pool_trim(server->site.pool, LONG_IDLE_NS);
}

static void enter_stage(HttpServer *server, SiteStage stage) {
    server->site.stage = stage;
    for (size_t i = 0; i < server->loop_count; i++) {
        loop_wake(server->loops[i]);
    }
}

void http_server_leave(HttpServer *server) {
    enter_stage(server, SITE_LEAVING);
}

void http_server_close(HttpServer *server) {
    listener_close(&server->listener);
    enter_stage(server, SITE_CLOSED);
}

bool http_server_is_drained(const HttpServer *server) {
    for (size_t i = 0; i < server->loop_count; i++) {
        if (!loop_has_ended(server->loops[i])) {
            return false;
        }
    }
    return true;
}

void http_server_free(HttpServer *server) {
    Site *site = &server->site;
    listener_close(&server->listener);
    enter_stage(server, SITE_GIVING_UP);
    for (size_t i = 0; i < server->loop_count; i++) {
        loop_join(server->loops[i]);
    }
    service_close(&site->service);
    pool_free(site->pool);
    for (size_t i = 0; i < server->loop_count; i++) {
        loop_free(server->loops[i]);
    }
    keys_free(&site->keys);
    memory_free(site->counters);
    memory_free(server);
}
