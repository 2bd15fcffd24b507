#include "request/edits.h"

#include "base/array.h"
#include "base/memory.h"
#include "request/points.h"

static bool read_edit(const Value *item, const Coordinates *coordinates, MazedEdit *edit,
                      Problem *problem) {
    static const char *const NAMES[] = {"cell", "rect", "cost"};
    Value cost = value_member(item, "cost");
    if (cJSON_IsObject(item->node) && !check_members(item, NAMES, COUNT_OF(NAMES), problem)) {
        return false;
    }
    if (!read_area(item, coordinates, &edit->area, problem)) {
        return false;
    }
    if (!cost.node) {
        return value_fail(&cost, problem, PROBLEM_MISSING_FIELD,
                          "An edit needs a `cost`: 0 for a wall, 1 for plain floor.");
    }
    if (!read_number(&cost, 0, MAZED_MAX_COST, &edit->cost, problem) ||
        (edit->cost > 0 && edit->cost < MAZED_MIN_COST)) {
        return value_refuse(&cost, "0 for a wall, or a cost from 1e-100 to 1e100", problem);
    }
    return true;
}

bool read_edits(Call *call, EditList *edits) {
    return read_edit_list(call, &call->fields[FIELD_EDITS], edits);
}

bool read_edit_list(Call *call, const Value *field, EditList *edits) {
    if (!field->node) {
        return true;
    }
    if (!read_list_size(field, "an array such as [{\"cell\": [0,1], \"cost\": 0}]",
                        call_list_limit(call), &edits->count, call->problem)) {
        return false;
    }
    edits->items = memory_zeroed(edits->count, sizeof *edits->items);
    bool ok = edits->items || problem_no_memory(call->problem);
    for (Value item = value_first(field); ok && item.node; value_next(&item)) {
        ok = read_edit(&item, &call->map.coordinates, &edits->items[item.index], call->problem);
    }
    return ok;
}
