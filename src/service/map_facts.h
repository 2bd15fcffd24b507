#ifndef MAZED_SERVICE_MAP_FACTS_H
#define MAZED_SERVICE_MAP_FACTS_H

#include "request/write.h"
#include "store/catalog.h"

/* Opens the object that describes a stored map, and leaves it open for more. */
static inline void write_map_facts(Buffer *out, const MapFacts *facts) {
    buffer_printf(out, "{\"id\":\"%s\"", facts->id.text);
    if (facts->name[0]) {
        buffer_append_text(out, ",\"name\":");
        write_string(out, facts->name);
    }
    buffer_printf(out, ",\"rows\":%d,\"cols\":%d,\"prepared\":%s", facts->rows, facts->cols,
                  facts->prepared ? "true" : "false");
}

#endif
