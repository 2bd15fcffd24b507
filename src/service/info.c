/* GET /v1/info */
#include <inttypes.h>

#include "base/cpu.h"
#include "base/memory.h"
#include "base/version.h"
#include "request/request.h"
#include "request/write.h"

static void write_limit(Buffer *out, const char *name, uint64_t value) {
    buffer_printf(out, "\"%s\":%" PRIu64 ",", name, value);
}

void info_json(const FrontEnd *service, Buffer *out) {
    const RequestLimits *limits = &service->limits;
    buffer_printf(out, "{\"version\":\"%s\",\"cpu\":\"%s\",\"algorithms\":[", MAZED_VERSION,
                  cpu_path_name());
    for (MazedAlgorithm algorithm = MAZED_AUTO; algorithm < MAZED_INDEX; algorithm++) {
        buffer_printf(out, "\"%s\",", mazed_algorithm_name(algorithm));
    }
    write_list_end(out, ']');
    buffer_append_char(out, ',');
    write_limit(out, "workers", service->workers);
    write_limit(out, "queue", service->queue);
    buffer_append_text(out, "\"limits\":{");
    write_limit(out, "timeout_ms", limits->timeout_ms);
    write_limit(out, "max_body", limits->max_body);
    write_limit(out, "max_cells", limits->max_cells);
    write_limit(out, "max_queries", limits->max_queries);
    write_limit(out, "max_table_cells", limits->max_table_cells);
    write_limit(out, "max_stops", limits->max_stops);
    write_limit(out, "max_agents", limits->max_agents);
    write_limit(out, "max_list", limits->max_list);
    write_limit(out, "memory", memory_budget());
    write_list_end(out, '}');
    buffer_append_text(out, "}\n");
}
