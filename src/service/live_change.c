/* PATCH and DELETE /v1/live/{name} */
#include "base/memory.h"
#include "request/edits.h"
#include "service/maps.h"

typedef struct {
    LiveName name;
    EditList edits;
} PatchQuestion;

static bool read_patch(Call *call) {
    PatchQuestion *question = call->question;
    const Value *edits = &call->fields[FIELD_EDITS];
    if (call->body_is_file || !edits->node) {
        return value_fail(edits, call->problem, PROBLEM_MISSING_FIELD,
                          "A patch is a JSON object such as {\"edits\": [{\"cell\": [0,1], "
                          "\"cost\": 0}]}. To replace the whole map, use PUT.");
    }
    if (!read_live_name(call, &question->name)) {
        return false;
    }
    LiveRead read = live_read_of(call, &question->name);
    return adopt_map(call, live_acquire_shape(live_maps_of(call), &read)) &&
           read_edits(call, &question->edits);
}

static bool answer_patch(Call *call, const MazedContext *context) {
    const PatchQuestion *question = call->question;
    LiveWrite write = live_write_of(call, &question->name, context->stop);
    Patch patch = {.edits = question->edits.items, .edit_count = question->edits.count};
    if (!live_patch(live_maps_of(call), &write, &patch)) {
        return false;
    }
    reply_with_live_facts(call, &write.facts);

    return true;
}

static void release_patch(void *data) {
    PatchQuestion *question = data;
    memory_free(question->edits.items);
}

const Operation PATCH_LIVE_OPERATION = {sizeof(PatchQuestion), read_patch, answer_patch,
                                        release_patch};

static bool read_delete(Call *call) {
    return read_live_name(call, call->question);
}

static bool answer_delete(Call *call, const MazedContext *context) {
    LiveWrite write = live_write_of(call, call->question, context->stop);
    call->reply.status = 204;
    call->reply.content_type = NULL;
    bool ok = live_delete(live_maps_of(call), &write);
    call_end_phase(call, &call->reply.solve_ns);
    return ok;
}

const Operation DELETE_LIVE_OPERATION = {sizeof(LiveName), read_delete, answer_delete, NULL};
