#include "service/service.h"

#include <inttypes.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "grid/conflicts.h"
#include "mazed/library.h"
#include "request/write.h"
#include "service/maps.h"

static const Operation *const MAP_OPERATIONS[OP_COUNT] = {
    [OP_CREATE_MAP] = &CREATE_MAP_OPERATION,   [OP_LIST_MAPS] = &LIST_MAPS_OPERATION,
    [OP_GET_MAP] = &GET_MAP_OPERATION,         [OP_DELETE_MAP] = &DELETE_MAP_OPERATION,
    [OP_PUT_LIVE] = &PUT_LIVE_OPERATION,       [OP_PATCH_LIVE] = &PATCH_LIVE_OPERATION,
    [OP_LIST_LIVE] = &LIST_LIVE_OPERATION,     [OP_GET_LIVE] = &GET_LIVE_OPERATION,
    [OP_DELETE_LIVE] = &DELETE_LIVE_OPERATION,
};

static void release_map(void *catalog, const KeptMap *map) {
    catalog_release(catalog, map->handle);
}

static bool reclaim_fleet_tables(void *cache, ReclaimStep step, size_t bytes_needed) {
    (void)bytes_needed;
    return step != RECLAIM_SCRATCH && mazed_fleet_cache_trim(cache);
}

bool service_open(Service *service, RequestLimits limits, const CatalogOptions *store,
                  Problem *problem) {
    MazedFleetCache *fleet_cache = mazed_fleet_cache_new();
    if (!fleet_cache) {
        return problem_no_memory(problem);
    }
    service->fleet_reclaimer =
        (MemoryReclaimer){.reclaim = reclaim_fleet_tables, .owner = fleet_cache};
    memory_add_reclaimer(&service->fleet_reclaimer);
    service->catalog = catalog_open(store, problem);
    service->front_end = (FrontEnd){.limits = limits,
                                    .maps = {resolve_map, release_map, service->catalog},
                                    .fleet_cache = fleet_cache,
                                    .map_operations = MAP_OPERATIONS};
    return service->catalog != NULL;
}

void service_close(Service *service) {
    if (service->catalog) {
        catalog_close(service->catalog);
    }
    if (service->front_end.fleet_cache) {
        memory_remove_reclaimer(&service->fleet_reclaimer);
        mazed_fleet_cache_free(service->front_end.fleet_cache);
    }
}

static void write_conflicts(Buffer *out) {
    buffer_append_text(out, ",\"conflicts\":[");
    for (size_t i = 0; i < CONFLICT_COUNT; i++) {
        buffer_printf(out, "[\"%s\",\"%s\"],", FEATURE_NAMES[CONFLICTS[i].feature],
                      FEATURE_NAMES[CONFLICTS[i].other]);
    }
    write_list_end(out, ']');
}

static void write_limit(Buffer *out, const char *name, uint64_t value) {
    buffer_printf(out, "\"%s\":%" PRIu64 ",", name, value);
}

void info_json(const Service *service, Buffer *out) {
    RequestLimits limits = service->front_end.limits;
    buffer_printf(out, "{\"version\":\"%s\",\"cpu\":\"%s\",\"algorithms\":[", MAZED_VERSION,
                  cpu_path_name());
    for (MazedAlgorithm algorithm = MAZED_AUTO; algorithm < MAZED_INDEX; algorithm++) {
        buffer_printf(out, "\"%s\",", mazed_algorithm_name(algorithm));
    }
    write_list_end(out, ']');
    write_conflicts(out);
    buffer_append_char(out, ',');
    write_limit(out, "workers", service->workers);
    write_limit(out, "queue", service->queue);
    buffer_append_text(out, "\"limits\":{");
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        write_limit(out, LIMITS[i].name, *limit_in(&limits, &LIMITS[i]));
    }
    write_limit(out, "memory", memory_budget());
    write_list_end(out, '}');
    buffer_append_text(out, "}\n");
}
