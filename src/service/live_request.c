#include "service/live_request.h"

#include <inttypes.h>

#include "request/map.h"
#include "service/precondition.h"

bool read_live_name(Call *call, LiveName *name) {
    const char *text = call->request.map_id;
    return live_name_parse(text, name) ||
           problem_fail(call->problem, PROBLEM_MAP_NOT_FOUND,
                        "There is no live map \"%s\". GET /v1/live lists them.",
                        excerpt_of(text, strlen(text)).text);
}

bool request_map_acquire_live(Call *call, const LiveName *name) {
    const Value *field = &call->fields[FIELD_MIN_VERSION];
    int64_t min_version = 0;
    if (!read_integer(field, 0, INT64_C(1) << 53, &min_version, call->problem)) {
        return false;
    }
    const StoredMap *map = live_acquire(live_maps_of(call), name, min_version, &call->stop,
                                        &call->map.live, call->problem);
    if (!map && call->problem->code == PROBLEM_VERSION_AHEAD) {
        value_point_at(field, call->problem);
    }
    return request_map_adopt(call, map);
}

LiveWrite live_write_of(Call *call, const LiveName *name, const MazedStop *stop) {
    return (LiveWrite){{.name = *name}, precondition_of(&call->request), stop, call->problem};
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

/* Questions take `blocked`; uploads do not. */
void reply_add_version(Call *call, bool is_json) {
    Reply *reply = &call->reply;
    if (!call->map.live.version || !field_applies(FIELD_BLOCKED, call->request.operation)) {
        return;
    }
    reply->map_version = call->map.live.version;
    if (is_json && !reply->body.failed) {
        reply->body.size--;
        buffer_append_text(&reply->body, ",\"version\":");
        buffer_append_int(&reply->body, reply->map_version);
        buffer_append_char(&reply->body, '}');
    }
}
