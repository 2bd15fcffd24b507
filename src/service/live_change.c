/* PATCH and DELETE /v1/live/{name} */
#include "request/patch.h"
#include "service/maps.h"

typedef struct {
    LiveName name;
    Patch patch;
} PatchQuestion;

static bool read_change(Call *call) {
    PatchQuestion *question = call->question;
    if (!require_patch(call) || !read_live_name(call, &question->name)) {
        return false;
    }
    LiveRead read = live_read_of(call, &question->name);
    return adopt_map(call, live_acquire_shape(live_maps_of(call), &read)) &&
           read_patch(call, &question->patch);
}

static bool answer_patch(Call *call, const MazedContext *context) {
    const PatchQuestion *question = call->question;
    LiveWrite write = live_write_of(call, &question->name, context->stop);
    if (!live_patch(live_maps_of(call), &write, &question->patch)) {
        return false;
    }
    reply_with_live_facts(call, &write.facts);
    return true;
}

static void release_patch(void *data) {
    PatchQuestion *question = data;
    patch_free(&question->patch);
}

const Operation PATCH_LIVE_OPERATION = {sizeof(PatchQuestion), read_change, answer_patch,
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
