#include "service/maps.h"

#include <inttypes.h>

#include "request/map.h"
#include "request/write.h"
#include "service/precondition.h"

bool read_map_id(Call *call, const char *text, MapId *id) {
    return map_id_parse(text, id) ||
           problem_fail(call->problem, PROBLEM_MAP_NOT_FOUND,
                        "There is no map \"%s\". An id is the %d hexadecimal digits that POST "
                        "/v1/maps answers with.",
                        excerpt_of(text, strlen(text)).text, MAP_ID_LENGTH);
}

bool read_live_name(Call *call, LiveName *name) {
    const char *text = call->request.map_id;
    return live_name_parse(text, name) ||
           problem_fail(call->problem, PROBLEM_MAP_NOT_FOUND,
                        "There is no live map \"%s\". GET /v1/live lists them.",
                        excerpt_of(text, strlen(text)).text);
}

const StoredMap *acquire_stored(Call *call, const char *id_text) {
    MapId id;
    return read_map_id(call, id_text, &id)
               ? catalog_acquire(catalog_of(call), &id, &call->stop, call->problem)
               : NULL;
}

/* The server's default is for questions. A write that reads a map must not store a stale one. */
static uint64_t max_age_ms(const Call *call) {
    if (call_has(call, FIELD_MAX_AGE_MS)) {
        return (uint64_t)call->options.max_age_ms;
    }
    OperationKind kind = call->request.operation;
    bool writes = kind == OP_CREATE_MAP || kind == OP_PUT_LIVE || kind == OP_PATCH_LIVE;
    return writes ? 0 : catalog_max_age_ms(catalog_of(call));
}

LiveRead live_read_of(Call *call, const LiveName *name) {
    uint64_t received_ns = call->request.received_ns;
    uint64_t age_ms = max_age_ms(call);
    return (LiveRead){.facts.name = *name,
                      .since_ns =
                          age_ms < received_ns / NS_PER_MS ? received_ns - age_ms * NS_PER_MS : 0,
                      .min_version = call->options.min_version,
                      .stop = &call->stop,
                      .problem = call->problem};
}

const StoredMap *acquire_live(Call *call, LiveRead *read) {
    const StoredMap *map = live_acquire(live_maps_of(call), read);
    if (!map && call->problem->code == PROBLEM_VERSION_AHEAD) {
        value_point_at(&call->fields[FIELD_MIN_VERSION], call->problem);
    }
    return map;
}

static KeptMap kept_map(const StoredMap *map, int64_t version) {
    return (KeptMap){&map->maze, map->rules, map->map, version, .handle = map};
}

bool adopt_map(Call *call, const StoredMap *map) {
    return map && request_map_adopt(call, kept_map(map, 0));
}

bool resolve_map(Call *call, const char *name, KeptMap *kept) {
    LiveName live_name;
    LiveRead read = {0};
    const StoredMap *map;
    if (live_name_parse(name, &live_name)) {
        read = live_read_of(call, &live_name);
        map = acquire_live(call, &read);
    } else {
        map = acquire_stored(call, name);
    }
    if (map) {
        *kept = kept_map(map, read.facts.version);
    }
    return map != NULL;
}

LiveWrite live_write_of(Call *call, const LiveName *name, const MazedStop *stop) {
    return (LiveWrite){{.name = *name}, precondition_of(&call->request), stop, call->problem};
}

void write_map_facts(Buffer *out, const MapFacts *facts) {
    buffer_printf(out, "{\"id\":\"%s\"", facts->id.text);
    if (facts->name[0]) {
        buffer_append_text(out, ",\"name\":");
        write_string(out, facts->name);
    }
    buffer_printf(out, ",\"rows\":%d,\"cols\":%d,\"prepared\":%s", facts->rows, facts->cols,
                  facts->prepared ? "true" : "false");
}

void write_live_facts(Buffer *out, const LiveFacts *facts) {
    buffer_printf(
        out, "{\"name\":\"%s\",\"version\":%" PRId64 ",\"rows\":%d,\"cols\":%d,\"prepared\":%s",
        facts->name.text, facts->version, facts->rows, facts->cols,
        facts->prepared ? "true" : "false");
}

void reply_with_live_facts(Call *call, const LiveFacts *facts) {
    call_end_phase(call, &call->reply.solve_ns);
    call->reply.etag = facts->version;
    write_live_facts(&call->reply.body, facts);
}
