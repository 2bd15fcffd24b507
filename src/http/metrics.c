#include "http/metrics.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "budget/budget.h"
#include "http/log.h"
#include "http/unsent.h"
#include "mazed/library.h"

static const double BUCKET_SECONDS[BUCKET_COUNT] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,    0.05,
    0.1,    0.25,    0.5,    1,     2.5,    5,     10,   INFINITY,
};

static const char *const REJECTION_NAMES[REJECTION_COUNT] = {
    [REJECTED_QUEUE_FULL] = "queue_full",     [REJECTED_MEMORY] = "memory",
    [REJECTED_TOO_LARGE] = "too_large",       [REJECTED_DRAINING] = "draining",
    [REJECTED_UNAUTHORIZED] = "unauthorized", [REJECTED_ORIGIN] = "origin",
    [REJECTED_SLOW_CLIENT] = "slow_client",
};

static void add(Counter *counter, uint64_t amount) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

static double seconds(uint64_t ns) {
    return (double)ns / (double)NS_PER_SECOND;
}

void metrics_count_request(Counters *counters, const HttpRoute *route, unsigned status,
                           uint64_t duration_ns) {
    size_t bucket = 0;
    while (seconds(duration_ns) > BUCKET_SECONDS[bucket]) {
        bucket++;
    }
    add(&counters->requests[route - ROUTES][status - FIRST_STATUS], 1);
    add(&counters->durations[route - ROUTES][bucket], 1);
    add(&counters->duration_ns[route - ROUTES], duration_ns);
}

void metrics_count_rejection(Counters *counters, Rejection rejection) {
    add(&counters->rejections[rejection], 1);
}

/* The sum over all threads of a counter, given as it stands in the first set. */
static uint64_t total(const Site *site, const Counter *first) {
    uint64_t sum = 0;
    for (size_t set = 0; set < site->options.io_threads; set++) {
        sum += *(const Counter *)((const char *)first + set * sizeof(Counters));
    }
    return sum;
}

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_single(FILE *out, const char *name, uint64_t value, const char *help) {
    describe(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    fprintf(out, "%s %" PRIu64 "\n", name, value);
}

/* Leaves the labels open. */
static void begin_route_sample(FILE *out, const char *name, size_t route) {
    fprintf(out, "%s{route=\"%s\",method=\"%s\"", name, ROUTES[route].path, ROUTES[route].method);
}

static void write_requests(const Site *site, FILE *out) {
    describe(out, "mazed_requests_total", "counter", "Requests ended, by route and status.");
    for (size_t route = 0; route < ROUTE_COUNT; route++) {
        for (size_t status = 0; status < STATUS_COUNT; status++) {
            uint64_t count = total(site, &site->counters->requests[route][status]);
            if (count > 0) {
                begin_route_sample(out, "mazed_requests_total", route);
                fprintf(out, ",status=\"%zu\"} %" PRIu64 "\n", FIRST_STATUS + status, count);
            }
        }
    }
}

static void write_durations(const Site *site, size_t route, FILE *out) {
    uint64_t sum_ns = total(site, &site->counters->duration_ns[route]);
    if (sum_ns == 0) {
        return;
    }
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        count += total(site, &site->counters->durations[route][bucket]);
        begin_route_sample(out, "mazed_request_duration_seconds_bucket", route);
        if (isinf(BUCKET_SECONDS[bucket])) {
            fprintf(out, ",le=\"+Inf\"} %" PRIu64 "\n", count);
        } else {
            fprintf(out, ",le=\"%g\"} %" PRIu64 "\n", BUCKET_SECONDS[bucket], count);
        }
    }
    begin_route_sample(out, "mazed_request_duration_seconds_sum", route);
    fprintf(out, "} %.9f\n", seconds(sum_ns));
    begin_route_sample(out, "mazed_request_duration_seconds_count", route);
    fprintf(out, "} %" PRIu64 "\n", count);
}

static void write_rejections(const Site *site, FILE *out) {
    describe(out, "mazed_rejections_total", "counter", "Requests refused or cut off, by reason.");
    for (size_t reason = 0; reason < REJECTION_COUNT; reason++) {
        fprintf(out, "mazed_rejections_total{reason=\"%s\"} %" PRIu64 "\n", REJECTION_NAMES[reason],
                total(site, &site->counters->rejections[reason]));
    }
}

static void write_load(const Site *site, FILE *out) {
    PoolLoad load = pool_load(site->pool);
    write_single(out, "mazed_queue_depth", load.waiting_jobs, "Jobs waiting for a worker.");
    write_single(out, "mazed_queue_capacity", site->options.queue, "Jobs that may wait.");
    write_single(out, "mazed_workers_busy", load.busy_workers, "Workers at work.");
    write_single(out, "mazed_spares_busy", load.busy_spares, "Spare threads at work.");
    write_single(out, "mazed_store_waits", load.blocked_jobs, "Jobs waiting for the store.");
    write_single(out, "mazed_workers", site->options.workers, "Worker threads.");
    write_single(out, "mazed_connections", site->connections, "Open connections.");
    write_single(out, "mazed_draining", site->stage != SITE_SERVING, "1 once told to stop.");
    write_single(out, "mazed_memory_used_bytes", memory_in_use(), "Memory counted in the budget.");
    write_single(out, "mazed_memory_peak_bytes", memory_peak(), "The most that was ever counted.");
    write_single(out, "mazed_memory_budget_bytes", memory_budget(), "The memory budget.");
    write_single(out, "mazed_unsent_bytes", unsent_bytes(), "Large answers not yet sent.");
    write_single(out, "process_resident_memory_bytes", resident_bytes(), "Resident memory.");
    write_single(out, "mazed_log_dropped_lines_total", log_dropped_lines(),
                 "Log lines lost because the reader fell behind.");
}

static void write_store(const Site *site, FILE *out) {
    CatalogStats stats = catalog_stats(site->service.catalog);
    write_single(out, "mazed_store_up", stats.store_up, "0 while the store fails reads or writes.");
    write_single(out, "mazed_cached_maps", stats.cached_maps, "Stored maps held in memory.");
    write_single(out, "mazed_cached_maps_bytes", stats.cached_bytes, "Their size, with indexes.");
    write_single(out, "mazed_map_preparations_total", stats.preparations, "Indexes built.");
    write_single(out, "mazed_cache_evictions_total", stats.evictions,
                 "Maps dropped for lack of memory while in recent use.");
    write_single(out, "mazed_cache_reduced_indexes_total", stats.reduced_indexes,
                 "Indexes given less memory for the sake of other maps.");
}

void metrics_write(const Site *site, FILE *out) {
    describe(out, "mazed_build_info", "gauge", "Always 1; the labels describe the program.");
    fprintf(out, "mazed_build_info{version=\"%s\",cpu=\"%s\"} 1\n", MAZED_VERSION, cpu_path_name());
    write_requests(site, out);
    describe(out, "mazed_request_duration_seconds", "histogram",
             "Time from a request's headers to the last byte of its answer.");
    for (size_t route = 0; route < ROUTE_COUNT; route++) {
        write_durations(site, route, out);
    }
    write_rejections(site, out);
    write_load(site, out);
    write_store(site, out);
}
