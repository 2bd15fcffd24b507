#include "request/patch.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/memory.h"
#include "request/edits.h"
#include "request/world_read.h"

bool require_patch(Call *call) {
    if (!call->body_is_file && (call_has(call, FIELD_EDITS) || call_has(call, FIELD_OVERLAYS))) {
        return true;
    }
    return value_fail(&call->fields[FIELD_EDITS], call->problem, PROBLEM_MISSING_FIELD,
                      "A patch is a JSON object with `edits` or `overlays`, such as {\"edits\": "
                      "[{\"cell\": [0,1], \"cost\": 0}]}. To replace the whole map, use PUT.");
}

static bool read_overlay(Call *call, const Value *overlay, MazedOverlays *overlays) {
    static const char *const NAMES[] = {"edits", "fences", "one_way", "links"};
    if (!cJSON_IsObject(overlay->node)) {
        return value_refuse(overlay, "an object such as {\"edits\": [...]}, or null to remove it",
                            call->problem);
    }
    Value lists[COUNT_OF(NAMES)];
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        lists[i] = value_member(overlay, NAMES[i]);
    }
    EditList edits = {0};
    MazedOverlay changes = {0};
    bool ok = check_members(overlay, NAMES, COUNT_OF(NAMES), call->problem) &&
              read_edit_list(call, &lists[0], &edits) &&
              read_world_lists(call, &lists[1], &lists[2], &lists[3], &changes);
    changes.edits = edits.items;
    changes.edit_count = edits.count;
    ok = ok && problem_check(call->problem, overlays_append(overlays, overlay->name, &changes));
    memory_free(edits.items);
    world_lists_free(&changes);
    return ok;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(Overlay *const *)a)->name, (*(Overlay *const *)b)->name);
}

static bool refuse_repeats(const Value *field, MazedOverlays *overlays, Problem *problem) {
    if (overlays->count > 1) {
        qsort(overlays->items, overlays->count, sizeof(Overlay *), by_name);
    }
    for (size_t i = 1; i < overlays->count; i++) {
        if (by_name(&overlays->items[i - 1], &overlays->items[i]) == 0) {
            Value repeated = {.parent = field, .name = overlays->items[i]->name};
            return value_fail(&repeated, problem, PROBLEM_INVALID_FIELD,
                              "The overlay \"%s\" is given twice. Keep one.", repeated.name);
        }
    }
    return true;
}

static bool read_overlays(Call *call, MazedOverlays *overlays) {
    const Value *field = &call->fields[FIELD_OVERLAYS];
    if (!field->node) {
        return true;
    }
    if (!cJSON_IsObject(field->node)) {
        return value_refuse(field, "an object such as {\"door-2\": {\"edits\": [...]}}",
                            call->problem);
    }
    bool ok = true;
    for (const cJSON *node = field->node->child; node && ok; node = node->next) {
        const char *name = node->string;
        if (!name_is_valid(name)) {
            return value_fail(field, call->problem, PROBLEM_INVALID_FIELD,
                              "An overlay's name has 1 to %d characters from A-Z a-z 0-9 . _ -, "
                              "unlike \"%s\".",
                              NAME_MAX_LENGTH, excerpt_of(name, strlen(name)).text);
        }
        ok = cJSON_IsNull(node)
                 ? problem_check(call->problem, overlays_append(overlays, name, NULL))
                 : read_overlay(call, &(Value){node, field, name, 0}, overlays);
    }
    return ok && refuse_repeats(field, overlays, call->problem);
}

bool read_patch(Call *call, Patch *patch) {
    EditList edits = {0};
    bool ok = read_edits(call, &edits);
    patch->edits = edits.items;
    patch->edit_count = edits.count;
    return ok && read_overlays(call, &patch->overlays);
}

void patch_free(Patch *patch) {
    memory_free((void *)patch->edits);
    overlays_clear(&patch->overlays);
}
