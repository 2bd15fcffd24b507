#include "request/level_read.h"

#include "base/memory.h"

static const Field LIST_FIELDS[LEVEL_LIST_COUNT] = {[LAYERS] = FIELD_LAYERS,
                                                    [WALL_LAYERS] = FIELD_WALL_LAYERS,
                                                    [WALL_PROPERTIES] = FIELD_WALL_PROPERTY,
                                                    [COST_PROPERTIES] = FIELD_COST_PROPERTY};

static bool read_names(const Value *field, ListLimit limit, LevelNames *list, Problem *problem) {
    const char *only = cJSON_GetStringValue(field->node);
    size_t count = 1;
    if (!only && !read_list_size(field, "a name, or an array of names", limit, &count, problem)) {
        return false;
    }
    *list = (LevelNames){field->name, true, memory_alloc(count, sizeof *list->names), count};
    if (!list->names) {
        return problem_no_memory(problem);
    }
    if (only) {
        list->names[0] = only;
    }
    for (Value item = value_first(field); item.node; value_next(&item)) {
        if (!cJSON_IsString(item.node)) {
            return value_refuse(&item, "a name", problem);
        }
        list->names[item.index] = item.node->valuestring;
    }
    return true;
}

bool read_level_options(Call *call, LevelOptions *options) {
    *options = (LevelOptions){.max_inflated = call->front_end->limits.max_body,
                              .finder = call->request.finder};
    for (size_t i = 0; i < LEVEL_LIST_COUNT; i++) {
        const Value *field = &call->fields[LIST_FIELDS[i]];
        if (field->node &&
            !read_names(field, call_list_limit(call), &options->lists[i], call->problem)) {
            return false;
        }
    }
    return true;
}

void level_options_free(LevelOptions *options) {
    for (size_t i = 0; i < LEVEL_LIST_COUNT; i++) {
        memory_free(options->lists[i].names);
    }
}

bool check_level_fields_apply(Call *call) {
    for (size_t i = 0; i < LEVEL_LIST_COUNT && !call->map.evidence.is_of_level; i++) {
        const Value *field = &call->fields[LIST_FIELDS[i]];
        if (field->node) {
            return value_fail(field, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                              "`%s` is for a whole Tiled map, and this maze is not one.",
                              field->name);
        }
    }
    return true;
}
